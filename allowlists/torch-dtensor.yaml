# PyTorch's tensor against its DTensor, as of torch 2.13.0.
version: 1
left: torch.Tensor
right: torch.distributed.tensor.DTensor
labels: {left: local, right: sharded}
checks: [names, signatures]
behaviour:
  probe: attrcheck.probes.torch_dtensor
  processes: 2
  timeout: 5  # A scenario takes under a second, and eight never end.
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
  result:
    - names: [__bool__, __complex__, __float__, __index__, __int__, __long__, item]
      reason: >-
        It reads this rank's local value, and a Partial tensor, such as a sum, has not been reduced over the ranks yet.
    - names: [__contains__]
      reason: Each rank answers for its own shard.
    - names: [__lshift__, __rshift__]
      reason: The result is the receiver itself, unshifted.
    - names: [__setitem__]
      reason: Assigning to an index of the sharded dimension leaves the tensor as it was.
    - names: [__getitem__, chunk, diagonal, narrow, select, split, split_with_sizes, unsafe_split_with_sizes]
      reason: The tensor is redistributed first, so the result is a copy and a write to it is lost.
    - names: [amax, amin, aminmax, max, min]
      reason: The ranks' extremes are combined by a reduction that drops a NaN on the second rank.
    - names: [cumprod, cumsum, logcumsumexp]
      reason: When the sharded dimension is given as a negative number, each shard accumulates on its own.
    - names: [__matmul__, __rmatmul__, matmul, nanquantile, quantile, squeeze_]
      reason: The result goes on declaring a leading dimension of length 1, which the local operation drops.
    - names: [gather, scatter_add]
      reason: An operand with more rows than the index is sharded by its own rows, so the shards no longer line up.
    - names: [index_add_, index_copy_, scatter_add_]
      reason: >-
        In place, the result keeps the receiver's placement though the operation changed it, so it gathers wrongly.
    - names: [fill_]
      reason: Each rank fills its own part of a Partial tensor, so the sum is the value times the number of ranks.
    - names: [any]
      reason: The ranks' answers are summed, so a uint8 result counts the ranks that found a true value.
    - names: [byte, sum]
      reason: Each rank casts its own term of a Partial tensor to integers, before the terms are summed.
    - names: [histc]
      reason: With `min` equal to `max`, each rank takes its bins from its own shard.
    - names: [cauchy_]
      reason: Where a shard is empty, the receiver is marked as replicated, though each rank still holds only its shard.
    - names: [pinverse]
      reason: For a complex matrix, some rows of the result have the wrong sign.
    - names: [squeeze_]
      reason: Given several axes, it squeezes the local tensor, and the DTensor goes on declaring its old shape.
    - names: [__and__, __or__, __xor__]
      reason: In inference mode the result is the receiver itself, unchanged.
    - names: [addmv_]
      reason: >-
        In place on a tensor of one item, the receiver is marked as replicated, though one rank still holds an empty
        shard.
    - names: [is_neg]
      reason: The bit that marks a view as negated is on the shard, and the DTensor does not report it.
    - names: [logsumexp]
      reason: With an empty list of dimensions and `keepdim`, the result is that of the first shard alone.
    - names: [outer]
      reason: Each term of a Partial tensor is multiplied apart, so an infinite factor gives inf - inf, which is NaN.
    - names: [prod]
      reason: >-
        Each rank multiplies its own shard. Where one product overflows and the other is zero, the result is NaN and
        not 0.
    - names: [view]
      reason: >-
        Each rank reads the bits of its own term of a Partial tensor as the new dtype, before the terms are summed.
    - names: [new_tensor, svd]
      reason: The values agree. The new tensor, and the zeros that svd gives without `compute_uv`, are plain tensors.
  gradient:
    - names: [amax, amin]
      reason: >-
        The backward pass compares each shard with the result, and counts the matches on each rank alone. The gradient
        is too large, or NaN where a shard has no match.
    - names: [addcdiv, lerp]
      reason: With a Partial operand beside a sharded one, the gradient is wrong. That of addcdiv is doubled.
    - names: [hardshrink, orgqr, prelu, take]
      reason: The operator of the backward pass has no sharding strategy registered.
    - names: [
        cummax, cummin, cumprod, det, diagonal_scatter, index_put, index_put_, mvlgamma, mvlgamma_, orgqr, ormqr,
        prod, select_scatter, slice_scatter, trace,
      ]
      reason: The backward pass makes a plain tensor of its own, which DTensor refuses as an operand.
    - names: [dist, norm]
      reason: The backward pass masks a Partial tensor in place, which would change its placement.
    - names: [__rmatmul__, nanquantile, quantile]
      reason: The result declares a dimension that it lacks, and the backward pass fails on its strides.
  crash:
    - names: [apply_, share_memory_]
      reason: A segmentation fault. They work on the wrapper's own storage, which is never allocated.
    - names: [logsumexp]
      reason: >-
        The strategy misses `keepdim`, and marks the wrong dimension as sharded. The ranks then exchange pieces of
        unlike sizes, and gloo aborts.
    - names: [index_add_, view]
      reason: The result records another shape or placement than its shards have, and gathering it kills the process.
    - names: [index_copy_]
      reason: >-
        In place on a tensor that is sharded by rows, with a source that is sharded by columns, the process aborts.
  hang:
    - names: [__matmul__, diagflat, flatten, kron, ravel, repeat_interleave, take, take_along_dim, view]
      reason: They flatten the tensor. For an empty one that is sharded, DTensor's `view_groups` loops for ever.
  raises:
    - names: [
        __ifloordiv__, __setitem__, addbmm, addbmm_, addr_, as_strided_, bernoulli, bernoulli_, conj_physical,
        cumprod_, cumsum_, dense_dim, dequantize, fill_, floor_divide_, hash_tensor, histogram, is_set_to,
        masked_scatter, masked_scatter_, nonzero_static, put, put_, random_, renorm, renorm_, repeat_interleave,
        scatter, scatter_, scatter_reduce, scatter_reduce_, set_, sparse_dim, stft, swapaxes_, swapdims_, t_, take,
        to_sparse, to_sparse_coo, transpose_, tril_, triu_, unfold, unsafe_split, unsqueeze_,
      ]
      reason: The operator behind each has no sharding strategy registered.
    - names: [__array__, map2_, map_, numpy, tolist]
      reason: PyTorch refuses these for a tensor subclass that wraps another tensor.
    - names: [
        __imod__, __ipow__, __lshift__, __rshift__, __setitem__, abs_, absolute_, acos_, acosh_, addcdiv_, addcmul_,
        addmm_, arccos_, arccosh_, arcsin_, arcsinh_, arctan2_, arctan_, arctanh_, asin_, asinh_, atan2_, atan_,
        atanh_, baddbmm_, bernoulli_, bitwise_not_, ceil_, clamp_, clamp_max_, clamp_min_, clip_, conj_physical_,
        copysign_, cos_, cosh_, deg2rad_, digamma_, divide_, eq_, erf_, erfc_, erfinv_, exp2_, exp_, expm1_,
        exponential_, fix_, floor_, fmod_, frac_, ge_, geometric_, greater_, greater_equal_, gt_, heaviside_, hypot_,
        i0_, igamma_, igammac_, index_fill_, index_put_, index_reduce_, ldexp_, le_, lerp_, less_, less_equal_,
        lgamma_, log10_, log1p_, log2_, log_, log_normal_, logical_and_, logical_not_, logical_or_, logical_xor_,
        logit_, lt_, masked_fill_, mvlgamma_, nan_to_num_, ne_, nextafter_, normal_, not_equal_, polygamma_, pow_,
        rad2deg_, reciprocal_, relu_, remainder_, round_, rsqrt_, scatter_, sgn_, sigmoid_, sign_, sin_, sinc_, sinh_,
        sqrt_, square_, subtract_, tan_, tanh_, trunc_, uniform_, xlogy_,
      ]
      reason: These would have to change the placement, as of a Partial tensor, which an in-place operation may not.
    - names: [__iadd__, __isub__, add_, copy_, module_load, sub_]
      reason: The operand would have to go from Shard to Partial, which DTensor cannot do.
    - names: [
        __bool__, __complex__, __float__, __int__, __long__, __nonzero__, amax, amin, argmax, argmin, is_nonzero,
        item, max, min,
      ]
      reason: Where a shard is empty, its rank fails to reduce it or to read a scalar from it.
    - names: [kron, repeat_interleave]
      reason: These flatten the tensor, which DTensor refuses while its shards are uneven.
    - names: [
        __iter__, __matmul__, __rmatmul__, diagflat, flatten, ger, inner, matmul, nanquantile, outer, prelu, quantile,
        ravel, reshape, reshape_as, resize, resize_as, squeeze, squeeze_, take_along_dim, unbind, unflatten, view,
        view_as,
      ]
      reason: These would remove or reshape the sharded dimension, which needs a redistribution first.
    - names: [as_strided, fill_diagonal_, stft]
      reason: DTensor does not support as_strided, which these use.
    - names: [set_, storage, tensor_split, untyped_storage]
      reason: >-
        These read the wrapper's own storage, which is never allocated. tensor_split does so for a tensor of indices.
    - names: [to_mkldnn, to_sparse_bsc, to_sparse_bsr, to_sparse_csc, to_sparse_csr]
      reason: DTensor needs the strides or the storage of a result, and these layouts have none.
    - names: [slice_inverse, split, unsafe_chunk, unsafe_split, unsafe_split_with_sizes]
      reason: Sharding propagation miscounts their tensor arguments or, for one piece or none, their outputs.
    - names: [__ilshift__, __irshift__]
      reason: Sharding propagation refuses a bool tensor, which the CPU kernel promotes.
    - names: [broadcast_to, expand]
      reason: Sharding propagation cannot expand a sharded dimension of size 1.
    - names: [__getitem__, allclose, argwhere, bincount, masked_select, nonzero, unique, unique_consecutive]
      reason: The result, or its shape, depends on the data, and sharding propagation works without data.
    - names: [istft, matrix_power]
      reason: These make a plain tensor of their own, which DTensor refuses as an operand.
    - names: [imag, logsumexp, swapaxes, swapdims, transpose]
      reason: Sharding propagation does not take a tensor with no dimensions as having one.
    - names: [addbmm_]
      reason: The CPU kernel resizes the receiver to the result's shape, and sharding propagation refuses to.
    - names: [__format__]
      reason: Tensor.__format__ formats a scalar as a number only when its type is exactly Tensor.
    - names: [equal]
      reason: One operand is given the other's placement, even when it lacks the sharded dimension.
    - names: [index_add, index_add_]
      reason: Sharding propagation refuses a float alpha for an integer tensor, which the CPU kernel accepts.
    - names: [detach_]
      reason: A transposed local tensor is a view, which refuses this. A DTensor made from it is none.
    - names: [corrcoef, cov]
      reason: A complex shard that is lazily conjugated cannot be sent to another rank.
    - names: [prod]
      reason: A product of complex numbers cannot be reduced over the ranks.
    - names: [narrow_copy]
      reason: The start and the length are applied to each shard, and not to the whole.
    - names: [float_power, float_power_]
      reason: On a complex tensor the exponent becomes a complex number, which DTensor's dispatch fails to hash.
    - names: [detach, diagonal, narrow, permute, select, split_with_sizes, t, unsqueeze]
      reason: In inference mode, a view of a DTensor that was made outside it fails to set its version counter.
    - names: [__contains__, __index__]
      reason: In inference mode, sharding propagation fails for `item`, which these call.
    - names: [chunk, dsplit, hsplit, vsplit]
      reason: In inference mode, sharding propagation miscounts the outputs where there is one piece.
    - names: [count_nonzero, mean, nanmean, nansum, norm, std, sum, var]
      reason: >-
        An empty list of dimensions means all of them on a local tensor. On a DTensor the call fails, or gathering its
        result does.
    - names: [__dlpack__, new_tensor]
      reason: A local tensor that is lazily conjugated refuses these, and a DTensor with such shards does not.
    - names: [__init__]
      reason: DTensor refuses a plain tensor as an operand beside a DTensor.
  error:
    - names: [
        addbmm, addmv, addmv_, all, aminmax, any, baddbmm, count_nonzero, cummax, cummin, cumprod, cumprod_, cumsum,
        cumsum_, diag_embed, diagonal, flip, gather, index_copy, index_copy_, index_select, kthvalue, log_softmax,
        logcumsumexp, mean, median, mode, mv, nanmean, nanmedian, norm, orgqr, ormqr, renorm, renorm_, roll, scatter,
        scatter_add, scatter_add_, scatter_reduce, scatter_reduce_, select, select_scatter, split_with_sizes, std,
        sum, swapaxes_, swapdims_, topk, trace, transpose_, unfold, var,
      ]
      reason: A bad argument fails in sharding propagation, which turns every error into a RuntimeError.
    - names: [
        __floordiv__, __ifloordiv__, __rfloordiv__, divide, floor_divide, floor_divide_, frac, histc, log_softmax,
        logaddexp2,
      ]
      reason: A dtype with no CPU kernel fails earlier, in sharding propagation, and so with a RuntimeError.
    - names: [index_select]
      reason: Each rank gets one item of the index, and so finds it out of range, where the whole index is too long.
    - names: [index_put]
      reason: >-
        On the result of count_nonzero, DTensor complains that the destination and the source differ in dtype, before
        it comes to an index that is out of range.
