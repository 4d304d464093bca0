# PyTorch's tensor against its DTensor, as of torch 2.13.0.
version: 1
left: torch.Tensor
right: torch.distributed.tensor.DTensor
labels: {left: local, right: sharded}
checks: [names, signatures]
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
        __ifloordiv__, __setitem__, addbmm, addbmm_, addr_, as_strided_, as_strided_scatter, bernoulli, bernoulli_,
        cumprod_, cumsum_, dense_dim, dequantize, fill_, floor_divide_, hash_tensor, histogram, is_set_to,
        masked_scatter, masked_scatter_, nanquantile, nonzero_static, put, put_, quantile, random_, renorm, renorm_,
        resize_, resize_as_, scatter, scatter_, scatter_reduce, scatter_reduce_, set_, sparse_dim, stft, swapaxes_,
        swapdims_, t_, to_sparse, to_sparse_coo, transpose_, tril_, triu_, unfold, unsqueeze_,
      ]
      reason: The operator behind each has no sharding strategy registered.
    - names: [__array__, numpy, tolist]
      reason: PyTorch refuses these for a tensor subclass that wraps another tensor.
    - names: [
        __iadd__, __imod__, __ipow__, __itruediv__, __ixor__, __setitem__, abs_, absolute_, acos_, acosh_, add_,
        addcdiv_, addcmul_, arccos_, arccosh_, arcsin_, arcsinh_, arctan2_, arctan_, arctanh_, asin_, asinh_, atan2_,
        atan_, atanh_, baddbmm_, bernoulli_, bitwise_not_, bitwise_or_, bitwise_right_shift_, ceil_, clamp_,
        clamp_max_, clamp_min_, clip_, conj_physical_, copysign_, cos_, cosh_, deg2rad_, digamma_, eq_, erf_, erfc_,
        erfinv_, exp2_, exp_, expm1_, exponential_, fix_, floor_, fmod_, frac_, ge_, geometric_, greater_,
        greater_equal_, gt_, heaviside_, hypot_, i0_, igamma_, igammac_, index_fill_, index_put_, ldexp_, le_, lerp_,
        less_, less_equal_, lgamma_, log10_, log1p_, log2_, log_, log_normal_, logical_and_, logical_not_,
        logical_or_, logical_xor_, logit_, lt_, masked_fill_, module_load, mul_, mvlgamma_, nan_to_num_, ne_, neg_,
        negative_, nextafter_, normal_, not_equal_, polygamma_, pow_, rad2deg_, reciprocal_, relu_, remainder_,
        round_, rsqrt_, scatter_, sgn_, sigmoid_, sign_, sin_, sinc_, sinh_, sqrt_, square_, tan_, tanh_, trunc_,
        uniform_, xlogy_,
      ]
      reason: These would have to change the placement, as of a Partial tensor, which an in-place operation may not.
    - names: [__isub__, copy_, sub_, subtract_]
      reason: The operand would have to go from Shard to Partial, which DTensor cannot do.
    - names: [
        __bool__, __complex__, __float__, __int__, __long__, __nonzero__, amax, amin, argmax, argmin, cov, is_nonzero,
        item, max, min,
      ]
      reason: Where a shard is empty, its rank fails to reduce it or to read a scalar from it.
    - names: [
        __matmul__, diagflat, flatten, inner, kron, matmul, nanquantile, quantile, ravel, repeat_interleave, reshape,
        reshape_as, resize, resize_as, take_along_dim, view, view_as,
      ]
      reason: These flatten the tensor, which DTensor refuses while its shards are uneven.
    - names: [__iter__, __rmatmul__, prelu, squeeze, squeeze_, unbind]
      reason: These would remove or reshape the sharded dimension, which needs a redistribution first.
    - names: [as_strided, fill_diagonal_, stft]
      reason: DTensor does not support as_strided, which these use.
    - names: [storage, tensor_split, untyped_storage]
      reason: >-
        These read the wrapper's own storage, which is never allocated. tensor_split does so for a tensor of indices.
    - names: [to_mkldnn, to_sparse_bsc, to_sparse_bsr, to_sparse_csc, to_sparse_csr]
      reason: DTensor needs the strides or the storage of a result, and these layouts have none.
    - names: [slice_inverse, unsafe_chunk, unsafe_split, unsafe_split_with_sizes]
      reason: Sharding propagation miscounts their tensor arguments or, for a single piece, their outputs.
    - names: [__ilshift__, __irshift__, __lshift__, __rshift__]
      reason: Sharding propagation refuses a bool tensor, which the CPU kernel promotes.
    - names: [broadcast_to, expand, expand_as]
      reason: Sharding propagation cannot expand a sharded dimension of size 1.
    - names: [__getitem__, allclose, argwhere, bincount, masked_select, nonzero, unique, unique_consecutive]
      reason: The result, or its shape, depends on the data, and sharding propagation works without data.
    - names: [index, matrix_power]
      reason: These make a plain tensor of their own, which DTensor refuses as an operand.
    - names: [index_add_, index_copy_, scatter_add_]
      reason: >-
        In place along the sharded dimension, the local tensor and the recorded shape come apart, and gathering fails.
    - names: [logsumexp, swapaxes, swapdims, transpose]
      reason: Sharding propagation does not take a tensor with no dimensions as having one.
    - names: [addbmm_]
      reason: The CPU kernel resizes the receiver to the result's shape, and sharding propagation refuses to.
    - names: [__format__]
      reason: Tensor.__format__ formats a scalar as a number only when its type is exactly Tensor.
    - names: [argmin]
      reason: Its handler refuses the strided shards that come of flattening a tensor sharded on a later dimension.
    - names: [equal]
      reason: One operand is given the other's placement, even when it lacks the sharded dimension.
    - names: [index_add]
      reason: Sharding propagation refuses a float alpha for an integer tensor, which the CPU kernel accepts.
  error:
    - names: [map2_, map_]
      reason: PyTorch refuses these for a tensor subclass that wraps another tensor.
    - names: [
        addbmm, addmv_, all, aminmax, any, baddbmm, count_nonzero, cummax, cummin, cumprod, cumprod_, cumsum, cumsum_,
        diag_embed, diagonal, gather, hash_tensor, index_copy, index_fill, index_select, log_softmax, logcumsumexp,
        mean, median, mode, mv, nanmean, nanmedian, nansum, narrow_copy, norm, orgqr, ormqr, prod, renorm, renorm_,
        roll, scatter, scatter_add, scatter_reduce, scatter_reduce_, select, split, split_with_sizes, std, sum,
        swapaxes_, swapdims_, transpose_, unfold, var,
      ]
      reason: A bad argument fails in sharding propagation, which turns every error into a RuntimeError.
    - names: [__floordiv__, floor_divide, floor_divide_, frac, histc, log_softmax, logaddexp]
      reason: A dtype with no CPU kernel fails earlier, in sharding propagation, and so with a RuntimeError.
    - names: [slice_scatter]
      reason: >-
        A source with too few dimensions is given the receiver's placement, which fails before its shape is checked.
    - names: [bitwise_and_, bitwise_xor_, lcm_]
      reason: On a Partial float tensor, the change of placement is refused before the CPU kernel can refuse the dtype.
  result:
    - names: [gather, scatter_add]
      reason: An operand with more rows than the index is sharded by its own rows, so the shards no longer line up.
    - names: [__contains__]
      reason: Each rank answers for its own shard.
    - names: [__lshift__, __rshift__]
      reason: The result is the receiver itself, unshifted.
    - names: [__setitem__]
      reason: Assigning to an index of the sharded dimension leaves the tensor as it was.
    - names: [__complex__, __float__, __index__, __int__, __long__, is_nonzero, item]
      reason: >-
        It reads this rank's local value, and a Partial result, as of a reduction, has not been reduced over the ranks
        yet.
    - names: [__getitem__, diagonal, index, narrow, select]
      reason: The tensor is redistributed first, so the result is a copy and a write to it is lost.
    - names: [cumprod, cumsum, logcumsumexp]
      reason: When the sharded dimension is given as a negative number, each shard accumulates on its own.
    - names: [index_add_, index_copy_, scatter_add_]
      reason: >-
        In place, the result keeps the receiver's placement though the operation changed it, so it gathers wrongly.
    - names: [fill_]
      reason: Each rank fills its own part of a Partial tensor, so the sum is the value times the number of ranks.
    - names: [histc]
      reason: With no range given, each rank takes its bins from its own shard.
    - names: [byte, ger]
      reason: The result of any is a Partial sum of bools, so as a number it counts the ranks that found a true value.
    - names: [aminmax]
      reason: With keepdim and no dim, the result is still marked as sharded, so the ranks are never combined.
    - names: [cauchy_]
      reason: Where a shard is empty, the receiver is marked as replicated, though each rank still holds only its shard.
    - names: [scatter_add_]
      reason: A Partial receiver is marked as replicated, though each rank still holds only its own unchanged part.
    - names: [unflatten]
      reason: Splitting a dimension with strided shards keeps their old split factor, so they gather in the wrong order.
  crash:
    - names: [apply_, share_memory_]
      reason: >-
        A segmentation fault: they work on the wrapper's own storage, which is never allocated.
