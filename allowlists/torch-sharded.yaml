# PyTorch's tensor against its ShardedTensor, as of torch 2.13.0.
version: 1
left: torch.Tensor
right: torch.distributed._shard.sharded_tensor.ShardedTensor
labels: {left: local, right: sharded}
checks: [names, signatures]
behaviour:
  probe: attrcheck.probes.torch_sharded
  processes: 2
allow:
  only-right:
    - names: [local_shards, local_tensor, metadata, remote_shards, reshard, sharding_spec]
      reason: These reach or rearrange the shards, which a local tensor does not have.
    - names: [ProcessGroupState]
      reason: It carries the ranks of the process group through pickling.
    - names: [__del__]
      reason: It takes the tensor out of the table through which RPC finds remote shards.
  parameter-only-left:
    - names: [gather(dim), gather(index), gather(sparse_grad)]
      reason: ShardedTensor.gather is another operation, which collects the shards on one rank.
    - names: [is_pinned(device)]
      reason: ShardedTensor answers from its metadata, which records one flag and no device.
  parameter-only-right:
    - names: [gather(dst), gather(dtype), gather(enforce_dtype), gather(out)]
      reason: ShardedTensor.gather is another operation, which collects the shards on one rank.
    - names: [cpu(process_group), cuda(process_group)]
      reason: Moving the shards makes a new ShardedTensor, which may need a group with another backend.
  placeholder:
    - names: [__torch_dispatch__]
      reason: >-
        ShardedTensor works at the level of __torch_function__, and refuses any call that reaches the dispatcher.
  parameter-kind:
    - names: [to(other)]
      reason: "ShardedTensor.to looks for a tensor only in *args, and ignores one that is passed by keyword. Tensor.to takes that keyword as tensor, though its stub says other."
  result:
    - names: [to]
      reason: With three arguments by position, ShardedTensor.to takes none of them, and returns the tensor as it was.
    - names: [__reduce_ex__]
      reason: An unpickled ShardedTensor has the same items, and lacks the attribute `_remote_shards`.
  raises:
    - names: [
        H, T, data, grad_dtype, imag, is_cpu, is_cuda, is_ipu, is_maia, is_mkldnn, is_mps, is_mtia, is_nested,
        is_quantized, is_sparse, is_sparse_csr, is_vulkan, is_xla, is_xpu, itemsize, mH, mT, name, nbytes, output_nr,
        real, retains_grad, volatile,
      ]
      reason: >-
        Reading or setting a property goes through __torch_function__, and no sharded implementation is registered for
        these.
    - names: [
        __abs__, __add__, __and__, __array__, __bool__, __complex__, __contains__, __div__, __dlpack__,
        __dlpack_device__, __eq__, __float__, __floordiv__, __format__, __ge__, __getitem__, __gt__, __iadd__,
        __iand__, __idiv__, __ifloordiv__, __ilshift__, __imod__, __imul__, __index__, __int__, __invert__, __ior__,
        __ipow__, __irshift__, __isub__, __iter__, __itruediv__, __ixor__, __le__, __len__, __long__, __lshift__,
        __lt__, __matmul__, __mod__, __mul__, __ne__, __neg__, __nonzero__, __or__, __pos__, __pow__, __radd__,
        __rand__, __rdiv__, __reversed__, __rfloordiv__, __rlshift__, __rmatmul__, __rmod__, __rmul__, __ror__,
        __rpow__, __rrshift__, __rshift__, __rsub__, __rtruediv__, __rxor__, __setitem__, __sub__, __truediv__,
        __xor__, abs, abs_, absolute, absolute_, acos, acos_, acosh, acosh_, add, add_, addbmm, addbmm_, addcdiv,
        addcdiv_, addcmul, addcmul_, addmm, addmm_, addmv, addmv_, addr, addr_, adjoint, all, allclose, amax, amin,
        aminmax, angle, any, apply_, arccos, arccos_, arccosh, arccosh_, arcsin, arcsin_, arcsinh, arcsinh_, arctan,
        arctan2, arctan2_, arctan_, arctanh, arctanh_, argmax, argmin, argsort, argwhere, as_strided, as_strided_,
        as_strided_scatter, asin, asin_, asinh, asinh_, atan, atan2, atan2_, atan_, atanh, atanh_, backward, baddbmm,
        baddbmm_, bernoulli, bernoulli_, bfloat16, bincount, bitwise_and, bitwise_and_, bitwise_left_shift,
        bitwise_left_shift_, bitwise_not, bitwise_not_, bitwise_or, bitwise_or_, bitwise_right_shift,
        bitwise_right_shift_, bitwise_xor, bitwise_xor_, bmm, bool, broadcast_to, byte, cauchy_, cdouble, ceil, ceil_,
        cfloat, chalf, char, cholesky, cholesky_inverse, cholesky_solve, chunk, clamp, clamp_, clamp_max, clamp_max_,
        clamp_min, clamp_min_, clip, clip_, conj, conj_physical, conj_physical_, copysign, copysign_, corrcoef, cos,
        cos_, cosh, cosh_, count_nonzero, cov, cross, cummax, cummin, cumprod, cumprod_, cumsum, cumsum_, deg2rad,
        deg2rad_, dense_dim, dequantize, det, detach_, diag, diag_embed, diagflat, diagonal, diagonal_scatter, diff,
        digamma, digamma_, dim_order, dist, div, div_, divide, divide_, dot, double, dsplit, element_size, eq, eq_,
        equal, erf, erf_, erfc, erfc_, erfinv, erfinv_, exp, exp2, exp2_, exp_, expand, expand_as, expm1, expm1_,
        exponential_, fill_, fill_diagonal_, fix, fix_, flatten, flip, fliplr, flipud, float, float_power,
        float_power_, floor, floor_, floor_divide, floor_divide_, fmax, fmin, fmod, fmod_, frac, frac_, frexp, gather,
        gcd, gcd_, ge, ge_, geometric_, geqrf, ger, get_device, greater, greater_, greater_equal, greater_equal_, gt,
        gt_, half, hardshrink, hash_tensor, heaviside, heaviside_, histc, histogram, hsplit, hypot, hypot_, i0, i0_,
        igamma, igamma_, igammac, igammac_, index_add, index_add_, index_copy, index_copy_, index_fill, index_fill_,
        index_put, index_put_, index_reduce, index_reduce_, index_select, inner, int, inverse, is_complex, is_conj,
        is_distributed, is_inference, is_neg, is_nonzero, is_same_size, is_set_to, is_shared, is_signed, isclose,
        isfinite, isinf, isnan, isneginf, isposinf, isreal, istft, item, kron, kthvalue, lcm, lcm_, ldexp, ldexp_, le,
        le_, lerp, lerp_, less, less_, less_equal, less_equal_, lgamma, lgamma_, log, log10, log10_, log1p, log1p_,
        log2, log2_, log_, log_normal_, log_softmax, logaddexp, logaddexp2, logcumsumexp, logdet, logical_and,
        logical_and_, logical_not, logical_not_, logical_or, logical_or_, logical_xor, logical_xor_, logit, logit_,
        logsumexp, long, lt, lt_, lu, lu_solve, masked_fill, masked_fill_, masked_scatter, masked_scatter_,
        masked_select, matmul, matrix_exp, matrix_power, max, maximum, mean, median, min, minimum, mm, mode,
        module_load, moveaxis, movedim, msort, mul, mul_, multinomial, multiply, multiply_, mv, mvlgamma, mvlgamma_,
        nan_to_num, nan_to_num_, nanmean, nanmedian, nanquantile, nansum, narrow, narrow_copy, ne, ne_, neg, neg_,
        negative, negative_, nelement, new_full, new_ones, new_tensor, new_zeros, nextafter, nextafter_, nonzero,
        nonzero_static, norm, normal_, not_equal, not_equal_, numel, numpy, orgqr, ormqr, outer, permute, pinverse,
        polygamma, polygamma_, positive, pow, pow_, prelu, prod, put, put_, qr, quantile, rad2deg, rad2deg_, random_,
        ravel, reciprocal, reciprocal_, register_hook, register_post_accumulate_grad_hook, relu, relu_, remainder,
        remainder_, renorm, renorm_, repeat, repeat_interleave, reshape, reshape_as, resize, resize_as, resolve_conj,
        resolve_neg, retain_grad, roll, rot90, round, round_, rsqrt, rsqrt_, scatter, scatter_, scatter_add,
        scatter_add_, scatter_reduce, scatter_reduce_, select, select_scatter, sgn, sgn_, share_memory_, short,
        sigmoid, sigmoid_, sign, sign_, signbit, sin, sin_, sinc, sinc_, sinh, sinh_, slice_inverse, slice_scatter,
        slogdet, softmax, sort, sparse_dim, split, split_with_sizes, sqrt, sqrt_, square, square_, squeeze, squeeze_,
        std, stft, storage, storage_offset, storage_type, stride, sub, sub_, subtract, subtract_, sum, sum_to_size,
        svd, swapaxes, swapaxes_, swapdims, swapdims_, t, t_, take, take_along_dim, tan, tan_, tanh, tanh_,
        tensor_split, tile, to_dense, to_mkldnn, to_sparse, to_sparse_bsc, to_sparse_bsr, to_sparse_coo,
        to_sparse_csc, to_sparse_csr, tolist, topk, trace, transpose, transpose_, triangular_solve, tril, tril_, triu,
        triu_, true_divide, true_divide_, trunc, trunc_, type, unbind, unflatten, unfold, uniform_, unique,
        unique_consecutive, unsafe_chunk, unsafe_split, unsafe_split_with_sizes, unsqueeze, unsqueeze_,
        untyped_storage, var, vdot, view, view_as, vsplit, where, xlogy, xlogy_, zero_,
      ]
      reason: >-
        ShardedTensor.__torch_function__ refuses each function that has no sharded implementation registered. These
        are such functions, or call one.
    - names: [copy_]
      reason: The sharded implementation takes only another ShardedTensor, sharded alike, as the source.
    - names: [contiguous, set_]
      reason: These reach the dispatcher, which ShardedTensor refuses. contiguous does so when it has to copy.
    - names: [copy_, type_as]
      reason: >-
        The sharded implementation looks for the other tensor only by position, and fails when it comes by keyword.
    - names: [clone, cpu]
      reason: The sharded implementations refuse most memory formats.
    - names: [to]
      reason: >-
        ShardedTensor.to reads its own arguments. It takes None for a device or a dtype, fails on a tensor that has
        more arguments after it, and ignores `memory_format` and `other`.
    - names: [cpu]
      reason: ShardedTensor.cpu takes a memory format by position, and Tensor.cpu only by keyword.
  error:
    - names: [
        __cuda_array_interface__, addbmm, addbmm_, int_repr, map2_, map_, q_per_channel_axis, q_per_channel_scales,
        q_per_channel_zero_points, q_scale, q_zero_point, qscheme, sparse_mask, sparse_resize_,
        sparse_resize_and_clear_, stft, to_padded_tensor, xpu,
      ]
      reason: >-
        ShardedTensor.__torch_function__ refuses each function that has no sharded implementation registered. These
        are such functions, or call one.
    - names: [cuda]
      reason: ShardedTensor refuses a device's number or a memory format before it looks for a device.
    - names: [gather]
      reason: ShardedTensor.gather is another operation, which takes these arguments for a rank and an output tensor.
  gradient:
    - names: [__init__]
      reason: ShardedTensor registers no handler for `torch.autograd.grad`, so no gradient can be taken through it.
  crash:
    - names: [set_]
      reason: Setting a local tensor to a ShardedTensor, with an offset and a size, ends in a segmentation fault.
