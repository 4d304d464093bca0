left: torch.Tensor
right: torch.distributed.tensor.DTensor
labels: {left: local, right: sharded}
behaviour:
  probe: attrcheck.probes.torch_dtensor
  processes: 2
