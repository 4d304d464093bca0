# Paddle's eager tensor against its graph value, as of paddlepaddle 3.3.1.
version: 1
left: paddle.Tensor
right: paddle.pir.Value
labels: {left: eager, right: static}
checks: [names, signatures]
behaviour:
  probe: attrcheck.probes.paddle_static
  timeout: 3  # A scenario takes milliseconds, and a dozen never end.
allow:
  only-left:
    - names: [backward, clear_grad, detach_, grad, grad_, grad_fn, gradient, inplace_version, is_leaf, retain_grads]
      reason: >-
        These drive or read the autograd tape, which only eager mode keeps. A graph builds gradients as operations.
    - names: [
        __array__, __array_ufunc__, __c_dlpack_exchange_api__, __cuda_array_interface__, __dlpack__,
        __dlpack_c_exchange_api__, __dlpack_device__, __tvm_ffi_env_stream__,
      ]
      reason: Protocols for sharing memory with other libraries. A graph value has none until its program runs.
    - names: [
        data, data_ptr, get_selected_rows, get_strides, get_tensor, layout, num_shard, offset, pin_memory, rows,
        strides, value,
      ]
      reason: These reach the tensor's storage, or say how it is laid out. A graph value has no storage.
    - names: [
        apply_, copy_, fill_, fill_diagonal_, fill_diagonal_tensor_, reconstruct_from_, set_tensor, set_value, zero_,
      ]
      reason: These overwrite the tensor's data in place, and Paddle offers them in eager mode alone.
    - names: [get_map_tensor, set_string_list, set_vocab]
      reason: These keep strings or a vocabulary in the storage of an eager tensor.
    - names: [__index__, __long__, __nonzero__]
      reason: These make a Python number or truth value out of the data, which a graph value does not hold.
    - names: [coalesce, cols, crows, is_same_shape, nnz, to_sparse_coo, to_sparse_csr]
      reason: Sparse methods that Paddle binds on the eager class alone.
    - names: [is_dense, is_selected_rows, is_sparse, is_sparse_coo, is_sparse_csr]
      reason: A graph value answers these through its type, as in is_dense_tensor_type and is_sparse_coo_tensor_type.
    - names: [__len__, fill_diagonal_tensor]
      reason: Paddle patches these onto the eager class, and not onto Value.
    - names: [__dict__]
      reason: Value is a pybind11 class without dynamic attributes.
  only-right:
    - names: [
        all_used_ops, all_used_ops_in_same_block, first_use, get_defining_op, has_one_use, index,
        replace_all_uses_with, replace_grad_users_with, use_empty,
      ]
      reason: >-
        These walk or rewire the graph: the operation that defines a value, and those that use it.
    - names: [has_name, hash, id, initialized, is_combine, is_same, value_assign]
      reason: These concern a value's identity as a node of the graph.
    - names: [
        dist_attr, is_dense_tensor_array_type, is_dense_tensor_type, is_dist_dense_tensor_type, is_selected_row_type,
        is_sparse_coo_tensor_type, is_sparse_csr_tensor_type, place_attr, set_shape, set_type, update_dist_attr,
      ]
      reason: These read or set the type and attributes that the graph records for a value.
    - names: [do_model_average, is_distributed, is_parameter, need_clip, optimize_attr, regularizer, trainable]
      reason: In a graph a parameter is a Value too. In eager mode it has a subclass of its own.
    - names: [append, pop]
      reason: A Value may be a tensor array, where eager code uses a Python list.
  kind:
    - names: [type]
      reason: On Tensor it is the kind of variable, as data. On Value it is a method that gives the IR type.
  parameter-only-left:
    - names: [clear_gradient(set_to_zero)]
      reason: Value's method takes no argument, and exists only to say that it needs eager mode.
  parameter-kind:
    - names: [apply(func)]
      reason: Value's binding leaves the parameter unnamed, so apply(func=f) is a TypeError there.
  placeholder:
    - names: [__bool__, __complex__, __float__, __int__]
      reason: A graph value has no data to convert, so these raise a TypeError that says so.
  result:
    - names: [unique]
      reason: For an empty matrix, eager mode keeps its shape, and a graph flattens it.
    - names: [shape]
      reason: A length that is not known until the graph runs is given as -1.
    - names: [__format__]
      reason: A graph value prints its definition, since it has no number.
    - names: [tensor_split, vsplit]
      reason: A length of -1 is taken for the end of the last piece, which then loses items.
    - names: [gather_nd, slogdet, solve]
      reason: A graph declares another shape for the result than its kernel computes.
    - names: [quantile, var]
      reason: A graph writes the result to `out`, which goes on declaring its old dtype and shape.
    - names: [stft]
      reason: For a signal of one dimension, a graph keeps the batch dimension that it adds.
    - names: [gather]
      reason: Neither mode refuses an index that is no integer. Eager mode gives an empty tensor, and a graph nothing.
    - names: [where_]
      reason: The eager form writes its result to `x`. A graph returns a new value.
    - names: [
        abs, acos, acosh, add, all, amax, amin, any, atanh, bmm, bucketize, ceil, clamp, clip, cos, cosh, cumprod,
        cumsum, diff, div, divide, dot, eq, equal, exp, expm1, floor, floor_divide, floor_mod, frac, ge, greater,
        greater_equal, greater_than, gt, index_add, index_select, le, less, less_equal, less_than, log, log10, log1p,
        log2, logical_and, logical_not, logical_or, logical_xor, logsumexp, lt, masked_select, matmul, maximum, mean,
        median, minimum, mod, mul, multinomial, multiply, ne, nonzero, not_equal, outer, polar, pow, prod, remainder,
        round, rsqrt, sigmoid, sign, sin, sinh, softmax, sqrt, sub, subtract, sum, take_along_axis, take_along_dim,
        tanh, topk, tril, triu, true_divide, where,
      ]
      reason: In graph mode these operations ignore `out`, and leave it as it was.
    - names: [clamp_, clip_]
      reason: >-
        On integers the eager in-place form overflows a bound that is left out, and truncates one that is a float.
    - names: [gcd_]
      reason: In graph mode it returns None.
    - names: [
        abs_, acos_, acosh_, add_, addmm_, asin_, asinh_, atan_, atanh_, baddbmm_, bitwise_and_, bitwise_invert_,
        bitwise_left_shift_, bitwise_not_, bitwise_or_, bitwise_right_shift_, bitwise_xor_, cast_, ceil_, clamp_,
        clip_, copysign_, cos_, cosh_, cumprod_, cumsum_, digamma_, div_, divide_, equal_, erfinv_, exp_, flatten_,
        floor_, floor_divide_, floor_mod_, frac_, gammaln_, greater_equal_, greater_than_, hypot_, i0_, index_add_,
        lcm_, lerp_, less_equal_, less_than_, lgamma_, log10_, log1p_, log2_, log_, logical_and_, logical_not_,
        logical_or_, logical_xor_, logit_, masked_fill_, masked_scatter_, mod_, mul_, multigammaln_, multiply_,
        nan_to_num_, neg_, not_equal_, polygamma_, pow_, put_along_axis_, reciprocal_, remainder_, renorm_, reshape_,
        round_, rsqrt_, scale_, scatter_, scatter_add_, sigmoid_, sin_, sinc_, sinh_, sqrt_, square_, squeeze_, sub_,
        subtract_, t_, tan_, tanh_, transpose_, tril_, triu_, trunc_, unsqueeze_,
      ]
      reason: In a graph an in-place operation returns a new value and leaves its receiver alone.
    - names: [householder_product, ormqr]
      reason: Eager mode overwrites the diagonal of its input as it works, and a graph does not.
    - names: [
        T, __getitem__, __pos__, as_complex, as_real, atleast_1d, atleast_2d, atleast_3d, broadcast_shapes,
        contiguous, cpu, detach, diagonal, dsplit, flatten, hsplit, imag, increment, mT, matrix_transpose, moveaxis,
        permute, ravel, real, reshape, split_with_sizes, squeeze, strided_slice, swapaxes,
        swapdims, t, tensor_split, to, transpose, type_as, unbind, unflatten, unsqueeze, view_as_complex,
        view_as_real, vsplit,
      ]
      reason: The eager result shares the tensor's memory. In a graph it is a new value, so a write to it is lost.
    - names: [item, size]
      reason: A graph gives a value to be computed, where eager mode gives a Python number or None.
    - names: [device, get_device, place]
      reason: A graph value has no place until its program runs, so these give None.
    - names: [cumulative_trapezoid]
      reason: Along a dimension of size 1, the empty result has another shape in a graph.
    - names: [__matmul__]
      reason: Given a float and an integer operand, eager mode computes in floats, and a graph in integers.
    - names: [lu_unpack]
      reason: For a part that is not unpacked, eager mode gives an empty tensor, and a graph gives None.
    - names: [trapezoid]
      reason: Along a dimension of size 1, eager mode gives zeros, and a graph gives an empty result.
    - names: [__rmatmul__, bincount, equal_all, histogram, inner, nansum, reduce_as, unique]
      reason: >-
        A graph declares another dtype for the result than its kernel computes, and later operations go by the
        declared one.
    - names: [norm]
      reason: >-
        A graph writes the result to `out`, which goes on declaring its old dtype. In eager mode it takes the
        result's.
    - names: [sinc]
      reason: A graph rounds a Python factor to float32, even where the tensor is float64.
    - names: [__rfloordiv__]
      reason: >-
        Dividing a Python number by a tensor with no dimensions gives one dimension in eager mode, and none in a
        graph.
    - names: [is_contiguous, stride]
      reason: A graph value always answers as a contiguous tensor does. An eager transpose is a strided view.
    - names: [block]
      reason: Eager mode gives the old graph's Block, and Value gives the new graph's.
    - names: [name]
      reason: Eager mode numbers its tensors as it makes them, and a graph's input has the name that it was given.
    - names: [msort]
      reason: In eager mode the result shares the memory of `out`. In a graph a later write to it does not reach `out`.
    - names: [clamp, clip]
      reason: With no bounds, both modes lower the largest int64, to limits that differ by 1.
    - names: [addmm_, hypot_, index_add_, scatter_, scatter_add_]
      reason: >-
        Where the receiver is also an operand, eager mode reads items that it has already overwritten, and a graph
        does not.
    - names: [cumsum_]
      reason: The eager in-place form keeps a small integer dtype, and overflows. A graph gives int64.
    - names: [strided_slice]
      reason: With no axes, on a tensor with no dimensions, eager mode gives the tensor, and a graph gives None.
  gradient:
    - names: [cumsum, cumsum_, gather_nd, logcumsumexp, slogdet, solve]
      reason: The result declares another shape than it has, and a graph refuses a cotangent of the true one.
    - names: [__deepcopy__]
      reason: An eager deep copy is a new leaf. In a graph it is the same value, so the gradient flows through.
    - names: [cpu]
      reason: In a graph the copy to the host passes no gradient back.
    - names: [floor_divide_]
      reason: In eager mode it keeps the receiver's gradient, though floor_divide has none. A graph gives zeros.
    - names: [masked_fill]
      reason: For a tensor of values, the two modes give the values different gradients.
    - names: [div_, divide_, exponential_]
      reason: >-
        Eager mode passes the gradient on unchanged through a truncating division or a random fill. A graph gives
        zeros.
  crash:
    - names: [unbind, unstack]
      reason: Along a length of -1, a graph asks for -1 results, and aborts.
    - names: [unique, unique_consecutive]
      reason: Along an empty axis, the graph's kernel has a segmentation fault.
  hang:
    - names: [block_diag, broadcast_shapes, nanquantile, quantile]
      reason: They iterate over a graph value, which never ends where its length is -1.
  raises:
    - names: [
        atleast_3d, block_diag, cumprod, cumprod_, detach, diagflat, diagonal, flatten, flatten_, item,
        masked_scatter, masked_scatter_, ravel, take, unbind, unsqueeze, unsqueeze_,
      ]
      reason: >-
        The operation has no ordinary kernel for this dtype. Eager mode makes a view, or takes another route, and
        needs none.
    - names: [repeat, tile]
      reason: Graph mode wants a list of repeats, where eager mode also takes one integer.
    - names: [stft]
      reason: It asks for the window's `len`, which Value lacks.
    - names: [cond, cumulative_trapezoid, topk, trapezoid]
      reason: Graph mode fails on an empty tensor, which eager mode takes.
    - names: [__setitem__, masked_fill_, nan_to_num_, neg_, reshape_, scale_, squeeze_, t_, unsqueeze_]
      reason: Eager mode refuses to write to a leaf that wants a gradient. A graph makes a new value.
    - names: [register_hook]
      reason: A graph refuses a hook, which eager mode takes for a tensor that wants a gradient.
    - names: [
        add_, bitwise_and_, bitwise_left_shift_, bitwise_or_, bitwise_right_shift_, bitwise_xor_, copysign_, div_,
        divide_, equal_, flatten_, floor_divide_, floor_mod_, greater_equal_, greater_than_, hypot_, lerp_,
        less_equal_, less_than_, logical_and_, logical_or_, logical_xor_, mod_, mul_, multiply_, not_equal_, pow_,
        remainder_, sub_, subtract_, where_,
      ]
      reason: The eager in-place form refuses operands that the out-of-place form, which a graph runs instead, takes.
    - names: [gcd_]
      reason: In graph mode it never computes the remainders, which eager mode refuses for unlike dtypes.
    - names: [
        __getitem__, __matmul__, block_diag, cdist, combinations, cond, gcd, histogramdd, householder_product, inner,
        isin, istft, lcm, lcm_, masked_select, mm, nanmean, nansum, ormqr, pinv, polar, put_along_axis_, rot90,
        scatter_add_, scatter_nd, sinc, sinc_, std, tensordot, vander, var,
      ]
      reason: Graph mode checks dtypes against a list, and eager mode takes more than the list has.
    - names: [
        addmm, addmm_, baddbmm, baddbmm_, bincount, cholesky, cholesky_inverse, cholesky_solve, combinations, cross,
        dot, eigvals, eigvalsh, histogram, householder_product, increment, index_add_, inner, isin, isneginf,
        isposinf, item, lstsq, matrix_power, mv, narrow, pca_lowrank, scatter_add, scatter_add_, scatter_nd_add,
        scatter_reduce, signbit, split_with_sizes, svd_lowrank, tensordot, unflatten, vander,
      ]
      reason: A length of -1 is taken for a real one, in a check of shapes or in arithmetic on them.
    - names: [as_strided, bernoulli_, cauchy_, geometric_, log_normal_, normal_, unfold, uniform_, view, view_as]
      reason: Marked as for dynamic graph mode only.
    - names: [clear_gradient, numpy, tolist]
      reason: Value has these only to say that they need eager mode.
    - names: [__bool__, __complex__, __float__, __format__, __int__, cov, narrow]
      reason: These need a tensor's value as a Python number or truth value, which a graph value refuses.
    - names: [
        acos_, acosh_, asin_, asinh_, atan_, atanh_, cos_, cosh_, digamma_, erfinv_, hypot_, i0_, lgamma_, logit_,
        polygamma_, reciprocal_, rsqrt_, sigmoid_, sin_, sinh_, sqrt_, tan_, tanh_,
      ]
      reason: Eager mode has no in-place kernel for this dtype. A graph runs the out-of-place operation, which casts.
    - names: [less_, set_]
      reason: A graph looks for the out-of-place form by dropping the underscore, and the module has no such function.
    - names: [
        bitwise_and, bitwise_invert, bitwise_left_shift, bitwise_not, bitwise_or, bitwise_right_shift, bitwise_xor,
      ]
      reason: The type check of `out` lists the old graph's Variable, and not Value.
    - names: [histogram_bin_edges, ldexp_]
      reason: Their type checks do not list Value.
    - names: [broadcast_shape, broadcast_shapes, create_parameter]
      reason: These expect lists of integers. An eager tensor can be read as one, and a graph value cannot.
    - names: [dsplit, hsplit, tensor_split, vsplit]
      reason: Graph mode refuses more sections than the dimension has items. Eager mode makes empty ones.
    - names: [concat]
      reason: Eager mode refuses a lone tensor to concatenate, and a graph wraps it in a list.
    - names: [logaddexp]
      reason: On integers the graph is built, and its log1p kernel then fails on the dtype.
    - names: [narrow]
      reason: It reads strides, which Value lacks.
    - names: [name]
      reason: In a graph only inputs, parameters and outputs have names.
    - names: [new_full, new_ones, new_zeros]
      reason: Eager mode refuses to pin memory on a CPU build, and a graph ignores the option.
    - names: [clamp_, clip_]
      reason: >-
        On integers the eager in-place form overflows a bound that is left out, and truncates one that is a float.
    - names: [permute, swapaxes, swapdims, transpose, transpose_]
      reason: With a faulty permutation, eager mode makes a strided view unchecked, and the graph's kernel refuses.
    - names: [slice]
      reason: >-
        With tensors among the bounds, graph mode reshapes each to one item, and eager mode does not check their size.
    - names: [inner, matmul, svd_lowrank, tensordot]
      reason: Eager mode refuses an operand of another dtype, which a graph casts.
    - names: [cast_, logical_not_]
      reason: The eager in-place form fails to change the dtype of a transposed view. A graph makes a new value.
    - names: [cumprod_]
      reason: A graph runs cumprod instead, which does not take `dtype` by position.
    - names: [isclose]
      reason: Eager mode refuses a tolerance that is an integer, and a graph converts it.
    - names: [__truediv__]
      reason: A graph multiplies by the reciprocal of a Python number, and so fails on zero.
    - names: [masked_scatter, masked_scatter_]
      reason: With too few values for the mask, eager mode reads out of bounds, and the graph's kernel refuses.
    - names: [solve]
      reason: >-
        With `left=False` and a batch, a graph declares a result with more dimensions than it computes, and fails to
        transpose it.
    - names: [dot]
      reason: A graph does not promote a float operand to complex, so the kernel gets the wrong dtype.
    - names: [__init__]
      reason: A graph value does not take an eager tensor as an operand.
    - names: [masked_fill]
      reason: Eager mode takes real values for a complex tensor, and the graph's kernel fails on their dtype.
    - names: [masked_scatter_]
      reason: Eager mode fails on an empty tensor, which a graph takes.
    - names: [median]
      reason: Eager mode fails on a dtype where the receiver is also the `out` for the indices. A graph ignores `out`.
    - names: [reduce_as]
      reason: >-
        For a target with more dimensions, eager mode returns numbers that are not from its input, and a graph fails
        on the size of its memory.
    - names: [scatter_]
      reason: A graph runs scatter instead, which does not take these arguments by position.
    - names: [strided_slice]
      reason: Eager mode refuses more strides than axes, and a graph takes them where they are tensors.
    - names: [to]
      reason: Eager mode takes `dtype` beside another tensor, and a graph refuses that keyword.
  error:
    - names: [
        __abs__, __add__, __and__, __div__, __floordiv__, __invert__, __lshift__, __mod__, __mul__, __or__, __pow__,
        __radd__, __rand__, __rdiv__, __rfloordiv__, __rlshift__, __rmatmul__, __rmod__, __rmul__, __ror__, __rpow__,
        __rrshift__, __rshift__, __rsub__, __rtruediv__, __rxor__, __sub__, __truediv__, __xor__, abs, abs_, acos,
        acosh, add, add_, add_n, addmm, addmm_, all, amax, amin, angle, any, argmax, argmin, argsort, argwhere,
        as_complex, as_real, asin, asinh, atan, atan2, atanh, bincount, bitwise_and_, bitwise_invert_, bitwise_not_,
        bitwise_or_, bitwise_xor_, bmm, bucketize, cdist, ceil, ceil_, cholesky, cholesky_inverse, cholesky_solve,
        chunk, clamp, clamp_, clip, clip_, cond, conj, copysign, copysign_, corrcoef, cos, cosh, cross, cummax,
        cummin, cumprod, cumsum, cumsum_, cumulative_trapezoid, diag, diag_embed, diagflat, digamma, dist, div,
        divide, dot, eigvals, eigvalsh, equal_all, erf, erfinv, exp, exp_, expand_as, expm1, exponential_, flip,
        floor, floor_, floor_divide, floor_divide_, floor_mod, floor_mod_, fmax, fmin, frac, frac_, gammaln,
        gammaln_, gcd_, heaviside, histogram, hypot, i0, i0e, i1, i1e, imag, increment, index_add, index_add_,
        index_sample, inverse, is_empty, isclose, isfinite, isinf, isnan, isneginf, isposinf, kron, kthvalue, lerp,
        lerp_, lgamma, log, log10, log10_, log1p, log1p_, log2, log2_, log_, logaddexp, logcumsumexp, logical_and,
        logical_and_, logical_not, logical_not_, logical_or, logical_or_, logical_xor, logical_xor_, logit, logsumexp,
        lu, lu_unpack, masked_scatter, masked_scatter_, matmul, matrix_power, max, maximum, mean, min, minimum, mod,
        mod_, mode, msort, mul, multigammaln, multigammaln_, multinomial, multiply, mv, nanmedian, nanquantile,
        nansum, nextafter, nonzero, norm, outer, pca_lowrank, pinv, polygamma, pow, pow_, prod, put_along_axis,
        put_along_axis_, qr, quantile, random_, real, reciprocal, remainder, remainder_, renorm, renorm_,
        repeat_interleave, reverse, roll, round, round_, rsqrt, scatter, scatter_, scatter_nd, scatter_nd_add,
        scatter_reduce, sgn, shard_index, sigmoid, sign, signbit, sin, sinc, sinc_, sinh, slogdet, softmax, solve,
        sort, split, sqrt, square, square_, stanh, sub, sub_, subtract, subtract_, svd_lowrank, take, take_along_axis,
        take_along_dim, tan, tanh, top_p_sampling, topk, trace, trapezoid, tril, tril_, triu, triu_, true_divide,
        trunc, trunc_, unique, unique_consecutive, unstack, view_as_complex, view_as_real, where,
      ]
      reason: For an unsupported dtype, eager mode finds no kernel, and a graph fails its own check of dtypes first.
    - names: [masked_scatter, masked_scatter_]
      reason: >-
        A graph meets the fault only when it runs, and reports the failing kernel's error in place of the eager
        check's.
    - names: [
        __getitem__, __rmatmul__, __setitem__, allclose, apply, broadcast_tensors, bucketize, chunk, create_tensor,
        diff, gather_nd, indices, lerp, logical_or, multi_dot, multiplex, scatter_add, scatter_add_, slice, split,
        stack, stft, stride, strided_slice,
      ]
      reason: The two modes check their arguments in separate code, and each raises its own class of error.
    - names: [add_]
      reason: >-
        The eager in-place form refuses the operand's shape first. A graph takes the shape, and refuses the dtype.
    - names: [cuda]
      reason: On a CPU build, eager mode finds no device, and a graph throws an IndexError.
    - names: [register_hook]
      reason: >-
        A graph always refuses a hook. Eager mode does so, with another error, for a tensor that wants no gradient.
