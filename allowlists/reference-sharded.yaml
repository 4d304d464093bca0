left: attrcheck.reference.Tensor
right: attrcheck.reference.ShardedTensor
labels: {left: eager, right: sharded}
behaviour:
  probe: attrcheck.probes.reference_sharded
