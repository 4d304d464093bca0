# The reference tensor against its sharded twin.
version: 1
left: attrcheck.reference.Tensor
right: attrcheck.reference.ShardedTensor
labels: {left: eager, right: sharded}
checks: [names, signatures]
behaviour:
  probe: attrcheck.probes.reference_sharded
allow:
  only-left:
    - names: [__array__, __dlpack__, __dlpack_device__, item, numpy, tolist]
      reason: These hand out all the data at once. Gathering it is left explicit, through full_tensor().
    - names: [__getitem__, __setitem__, data, data_ptr, set_, storage, storage_offset, storage_type]
      reason: These reach one storage, or a view of it, and each shard has its own.
  only-right:
    - names: [full_tensor, local_shards, metadata, sharding_spec]
      reason: These describe or reach the shards, which an eager tensor does not have.
  parameter-only-left:
    - names: [__init__(impl)]
      reason: A Tensor is built around one implementation, and a ShardedTensor from shards.
  parameter-only-right:
    - names: [__init__(make_shard), __init__(meta), __init__(spec)]
      reason: A ShardedTensor is built from shards, by the functions in the sharded module.
