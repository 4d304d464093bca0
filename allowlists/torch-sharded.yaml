left: torch.Tensor
right: torch.distributed._shard.sharded_tensor.ShardedTensor
labels: {left: local, right: sharded}
behaviour:
  probe: attrcheck.probes.torch_sharded
  processes: 2
