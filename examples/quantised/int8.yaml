# PyTorch's tensor against torchao's Int8Tensor, as of torch 2.13.0 and torchao 0.18.0.
version: 1
left: torch.Tensor
right: torchao.quantization.Int8Tensor
labels: {left: plain, right: quantised}
behaviour:
  probe: examples/quantised/probe.py
  unsupported: [NotImplementedError]
allow:
