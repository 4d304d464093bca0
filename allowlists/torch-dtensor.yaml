# PyTorch's tensor against its DTensor, as of torch 2.13.0.
version: 1
left: torch.Tensor
right: torch.distributed.tensor.DTensor
labels: {left: local, right: sharded}
behaviour:
  probe: attrcheck.probes.torch_dtensor
  processes: 2
allow:
  only-right:
    - names: [device_mesh, from_local, full_tensor, placements, redistribute, to_local]
      reason: These describe, reach or rearrange the shards, which a local tensor does not have.
    - names: [
        __coerce_same_metadata_as_tangent__, __coerce_tangent_metadata__, __tensor_flatten__, __tensor_unflatten__,
      ]
      reason: Hooks through which the compiler traces a tensor subclass.
    - names: [__create_chunk_list__, __create_write_items__, __get_tensor_shard__]
      reason: Hooks through which distributed checkpoints save and load shards.
  raises:
    - names: [
        __ifloordiv__, __setitem__, as_strided_, bernoulli, bernoulli_, cumprod_, cumsum_, dense_dim, dequantize,
        floor_divide_, hash_tensor, histogram, is_set_to, masked_scatter, masked_scatter_, nonzero_static, put, put_,
        random_, renorm, renorm_, resize_, resize_as_, scatter_reduce, scatter_reduce_, set_, sparse_dim, swapaxes_,
        swapdims_, t_, to_sparse, to_sparse_coo, transpose_, tril_, triu_, unfold, unsqueeze_,
      ]
      reason: The operator behind each has no sharding strategy registered.
    - names: [__array__, numpy, tolist]
      reason: PyTorch refuses these for a tensor subclass that wraps another tensor.
    - names: [__getitem__, allclose, argwhere, bincount, masked_select, nonzero, unique, unique_consecutive]
      reason: The result, or its shape, depends on the data, and sharding propagation works without data.
    - names: [
        __bool__, __complex__, __float__, __int__, __long__, __nonzero__, amax, amin, argmax, argmin, is_nonzero,
        item, max, min,
      ]
      reason: Where a shard is empty, its rank fails to reduce it or to read a scalar from it.
    - names: [diagflat, flatten, kron, nanquantile, quantile, ravel, repeat_interleave]
      reason: These flatten the tensor, which DTensor refuses while its shards are uneven.
    - names: [__iter__, inner, squeeze, squeeze_, unbind]
      reason: These would remove or reshape the sharded dimension, which needs a redistribution first.
    - names: [baddbmm_, index_fill_, index_put_, scatter_]
      reason: These would have to change the placement, which an in-place operation may not.
    - names: [as_strided, fill_diagonal_]
      reason: DTensor does not support as_strided, which fill_diagonal_ uses.
    - names: [storage, tensor_split, untyped_storage]
      reason: >-
        These read the wrapper's own storage, which is never allocated. tensor_split does so for a tensor of indices.
    - names: [to_mkldnn, to_sparse_bsc, to_sparse_bsr, to_sparse_csc, to_sparse_csr]
      reason: DTensor needs the strides or the storage of a result, and these layouts have none.
    - names: [slice_inverse, unsafe_chunk, unsafe_split]
      reason: Sharding propagation miscounts their tensor arguments or, for a single piece, their outputs.
    - names: [__lshift__, __rshift__]
      reason: Sharding propagation refuses a bool tensor, which the CPU kernel promotes.
    - names: [narrow_copy]
      reason: With a negative dim, the range is checked against a shard's size, not the whole.
  result:
    - names: [__contains__]
      reason: Each rank answers for its own shard.
    - names: [__lshift__, __rshift__]
      reason: With a tensor operand, the result is the receiver unshifted.
    - names: [__setitem__]
      reason: Assigning to an index of the sharded dimension leaves the tensor as it was.
    - names: [cumprod, cumsum]
      reason: When the sharded dimension is given as -1, each shard accumulates on its own.
    - names: [index_add_, index_copy_, scatter_add_]
      reason: Along the sharded dimension, the gathered result has a shard's size, not the whole tensor's.
  crash:
    - names: [apply_, share_memory_]
      reason: >-
        A segmentation fault: they work on the wrapper's own storage, which is never allocated.
