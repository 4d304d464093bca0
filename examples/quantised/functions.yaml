# The functions that take torchao's Int8Tensor as a weight, as of torch 2.13.0 and torchao 0.18.0.
version: 1
left: torch.nn.functional
right: torch.nn.functional
members: [linear, embedding]
labels: {left: plain, right: quantised}
behaviour:
  probe: examples/quantised/probe.py
  unsupported: [NotImplementedError]
allow:
  result:
    - names: [linear]
      reason: >-
        Int8Tensor's linear looks for the bias only by position, so one that is passed by keyword is silently left
        out.
  gradient:
    - names: [linear]
      reason: Int8Tensor's linear computes from the integers and the scale, so no gradient reaches the weight.
  raises:
    - names: [__init__]
      reason: torchao does not quantise float64.
    - names: [embedding]
      reason: >-
        With `max_norm` it detaches the weight. In inference mode that fails for an Int8Tensor that was made outside
        it.
    - names: [linear]
      reason: >-
        Int8Tensor's linear looks for the input and the weight only by position, and fails when they come by keyword.
