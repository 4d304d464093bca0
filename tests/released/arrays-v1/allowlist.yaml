# Known differences between two twins. `attrcheck diff` fails on any other, and on a stale entry.
version: 1
left: torch.Tensor
right: twins.Twin
checks:
  - behaviour
behaviour:
  probe: twins
allow:
  result:
    # the result differs in dtype, under bfloat16
    - names: [cos]
    # a write to the result reaches the instance on one twin alone
    - names: [flatten]
    # the result differs in value, under transposed
    - names: [sum]
  gradient:
    # the gradient differs in value, under gradient
    - names: [square]
