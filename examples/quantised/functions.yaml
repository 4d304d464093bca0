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
