# The reference tensor against PyTorch's: what works on ours must work on theirs.
version: 1
left: attrcheck.reference.Tensor
right: torch.Tensor
labels: {left: reference, right: torch}
direction: left-to-right
checks: [names, signatures]
behaviour:
  probe: attrcheck.probes.reference_torch
allow:
  only-left:
    - names: [get_device_index, get_device_type, get_dtype, get_rank, get_shape]
      reason: PyTorch has no getters for these. It offers device, dtype, ndim and shape.
    - names: [names]
      reason: torch 2.13 has no named tensors.
  parameter-only-left:
    - names: [__array__(copy)]
      reason: NumPy 2 passes copy, and torch 2.13 does not take it yet.
  parameter-default:
    - names: [size(dim), stride(dim)]
      reason: None is the name of an unnamed dimension, so ours refuses it and has a sentinel for "all".
  overload:
    - names: [mean, sum]
      reason: Ours takes keepdim without dim. PyTorch needs dim for it.
    - names: [set_]
      reason: Ours takes an offset alone. PyTorch takes the offset, size and stride together.
  raises:
    - names: [__setitem__]
      reason: With a tensor as the index, PyTorch refuses a value of another dtype. Ours casts it, as with any index.
    - names: [mean, sum]
      reason: Ours takes keepdim without dim. PyTorch needs dim for it.
    - names: [__eq__, __ne__]
      reason: The reference has no element-wise comparisons, so == is identity.
  error:
    - names: [mean]
      reason: Given both a bad dim and an integer tensor, ours names the dim first, and PyTorch the dtype.
  result:
    - names: [__format__]
      reason: PyTorch formats a tensor with no dimensions as its number. Ours gives its usual text.
    - names: [__eq__, __ne__]
      reason: The reference has no element-wise comparisons, so == is identity.
    - names: [storage]
      reason: Ours is a run of bytes, like untyped_storage(). PyTorch's is typed, and iterates over its elements.
