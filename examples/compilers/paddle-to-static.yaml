# Paddle's tensor in eager mode against the same under paddle.jit.to_static, as of paddlepaddle 3.3.1.
version: 1
left: paddle.Tensor
right: paddle.Tensor
labels: {left: eager, right: to_static}
checks: [names, signatures]
behaviour:
  probe: attrcheck.probes.paddle_to_static
  timeout: 5
allow:
  result:
    - names: [
        abs, acos, acosh, add, all, amax, amin, any, atanh, bmm, bucketize, ceil, clamp, clip, cos, cosh, cumprod,
        cumsum, diff, div, divide, dot, eq, equal, exp, expm1, floor, floor_divide, floor_mod, frac, ge, greater,
        greater_equal, greater_than, gt, index_add, index_select, le, less, less_equal, less_than, log, log10, log1p,
        log2, logical_and, logical_not, logical_or, logical_xor, logsumexp, lt, masked_select, matmul, maximum, mean,
        median, minimum, mod, mul, multinomial, multiply, ne, nonzero, not_equal, outer, polar, pow, prod, remainder,
        round, rsqrt, scatter, sigmoid, sign, sin, sinh, softmax, sqrt, sub, subtract, sum, take_along_axis,
        take_along_dim, tanh, topk, tril, triu, true_divide, where,
      ]
      reason: In graph mode these operations ignore `out`, and leave it as it was.
    - names: [gather, msort, quantile, solve]
      reason: A graph writes into `out` as it is shaped. In eager mode it takes the result's shape.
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
      reason: In a graph an in-place operation returns a new, contiguous value and leaves its receiver alone.
    - names: [gcd_]
      reason: In graph mode it returns None.
    - names: [floor_divide, floor_divide_]
      reason: For an empty tensor, eager mode promotes the result to the other operand's dtype, and a graph does not.
    - names: [numpy]
      reason: The translation makes `numpy()` return the tensor itself.
    - names: [strided_slice]
      reason: With a tensor among the bounds, the two modes clamp them otherwise.
    - names: [__format__, __repr__, __str__]
      reason: A graph value prints its definition, since it has no number.
    - names: [__setitem__, increment]
      reason: A strided input is copied on its way in, so the write does not reach the caller's tensor.
    - names: [clamp_, clip_]
      reason: >-
        On integers the eager in-place form overflows a bound that is left out, and truncates one that is a float.
    - names: [householder_product]
      reason: Eager mode overwrites the diagonal of its input as it works, and a graph does not.
    - names: [
        T, __getitem__, __pos__, as_complex, as_real, atleast_3d, broadcast_shapes, cpu, diagonal, dsplit, flatten,
        float32, hsplit, imag, mT, matrix_transpose, moveaxis, permute, ravel, real, reshape, split_with_sizes,
        squeeze, strided_slice, swapaxes, swapdims, t, tensor_split, to, transpose, unbind, unflatten, unsqueeze,
        view_as_complex, view_as_real, vsplit,
      ]
      reason: >-
        The eager result shares the tensor's memory, and has the strides of a view. In a graph it is a new, contiguous
        value, so a write to it is lost.
    - names: [__setitem__, item, size]
      reason: A graph gives a value to be computed, where eager mode gives a Python number or None.
    - names: [device, get_device, place]
      reason: A graph value has no place until its program runs, so these give None.
    - names: [cumulative_trapezoid]
      reason: Along a dimension of size 1, the empty result has another shape in a graph.
    - names: [__matmul__]
      reason: Given a float and an integer operand, eager mode computes in floats, and a graph in integers.
    - names: [trapezoid]
      reason: Along a dimension of size 1, eager mode gives zeros, and a graph gives an empty result.
    - names: [sinc]
      reason: A graph rounds a Python factor to float32, even where the tensor is float64.
    - names: [__rfloordiv__]
      reason: >-
        Dividing a Python number by a tensor with no dimensions gives one dimension in eager mode, and none in a
        graph.
    - names: [is_contiguous, stride]
      reason: A graph value always answers as a contiguous tensor does. An eager transpose is a strided view.
    - names: [name]
      reason: Eager mode numbers its tensors as it makes them, and a graph's input has the name that it was given.
    - names: [var]
      reason: With the receiver as `out`, eager mode replaces it, and the translated function leaves it as it was.
    - names: [block]
      reason: Eager mode gives the old graph's Block, and Value gives the new graph's.
    - names: [
        atleast_1d, atleast_2d, detach, exponential_, float, int32, random_, requires_grad_, rot90, stft, type_as,
        vander,
      ]
      reason: The eager result is a strided tensor, and that of the translated function is contiguous.
    - names: [clamp, clip]
      reason: With no bounds, both modes lower the largest int64, to limits that differ by 1.
    - names: [addmm_, hypot_, index_add_, scatter_, scatter_add_]
      reason: >-
        Where the receiver is also an operand, eager mode reads items that it has already overwritten, and a graph
        does not.
    - names: [cumsum_]
      reason: The eager in-place form keeps a small integer dtype. A graph gives int64.
  gradient:
    - names: [atleast_1d, atleast_2d]
      reason: Where inputs of several dtypes are returned as they are, the backward pass miscounts the outputs.
    - names: [numpy]
      reason: The translation makes `numpy()` return the tensor itself, so the gradient flows through.
    - names: [msort]
      reason: With `out`, eager mode passes the gradient to `out` too, and a graph does not.
    - names: [masked_fill, masked_fill_]
      reason: For a tensor of values, the two modes give the values different gradients.
    - names: [__deepcopy__]
      reason: An eager deep copy is a new leaf. In a graph it is the same value, so the gradient flows through.
    - names: [cpu]
      reason: In a graph the copy to the host passes no gradient back.
    - names: [div_, divide_, exponential_, floor_divide_]
      reason: >-
        Eager mode passes the gradient on unchanged through a rounding division or a random fill. A graph gives zeros.
  crash:
    - names: [copy_]
      reason: Eager mode does not check these arguments, and dies. A graph value lacks the member.
    - names: [cuda, mean]
      reason: >-
        The translated function kills the process: for a mean in bfloat16, and for a move to a device that is not
        there.
    - names: [
        __add__, __div__, __radd__, __rdiv__, __rtruediv__, __truediv__, add, add_, div, div_, divide, divide_, exp,
        sigmoid, sqrt, tanh, true_divide,
      ]
      reason: >-
        On some bfloat16 inputs the translated function aborts. Eager mode says that it has no kernel for the dtype.
    - names: [imag, real]
      reason: Eager mode aborts on an empty complex matrix, which a graph takes.
  raises:
    - names: [
        __setitem__, abs_, acos_, acosh_, asin_, asinh_, atan_, atanh_, cast_, ceil_, clamp_, clip_, cos_, cosh_,
        cumprod_, cumsum_, digamma_, erfinv_, exp_, floor_, frac_, gammaln_, i0_, lgamma_, log10_, log1p_, log2_,
        log_, logit_, masked_fill_, nan_to_num_, neg_, polygamma_, pow_, random_, reciprocal_, reshape_, round_,
        rsqrt_, scale_, sigmoid_, sin_, sinc_, sinh_, sqrt_, square_, squeeze_, t_, tan_, tanh_, tril_, triu_, trunc_,
        unsqueeze_,
      ]
      reason: Eager mode refuses to write to a leaf that wants a gradient. A graph makes a new value.
    - names: [
        __array__, __array_ufunc__, __c_dlpack_exchange_api__, __dlpack__, __dlpack_c_exchange_api__,
        __dlpack_device__, __index__, __len__, __long__, __nonzero__, apply_, backward, clear_grad, data, detach_,
        fill_, fill_diagonal_, fill_diagonal_tensor_, get_selected_rows, get_strides, get_tensor, grad, grad_,
        grad_fn, gradient, inplace_version, is_dense, is_leaf, is_same_shape, is_selected_rows, is_sparse,
        is_sparse_coo, is_sparse_csr, layout, less_, narrow, num_shard, offset, reconstruct_from_, retain_grads, set_,
        set_string_list, set_value, strides, to_sparse_coo, to_sparse_csr, value, zero_,
      ]
      reason: Within the function a tensor is a graph value, which lacks these members.
    - names: [
        abs_, acos_, acosh_, asin_, atan_, atanh_, bitwise_and_, bitwise_invert_, bitwise_or_, bitwise_right_shift_,
        bitwise_xor_, ceil_, clamp_, cos_, cosh_, digamma_, erfinv_, exp_, flatten_, floor_, frac_, gammaln_, i0_,
        index_add_, less_than_, lgamma_, log10_, log1p_, log2_, log_, logit_, neg_, polygamma_, pow_, put_along_axis_,
        reciprocal_, round_, rsqrt_, scale_, sigmoid_, sinh_, sqrt_, square_, squeeze_, stft, t_, tan_, tanh_, triu_,
        trunc_, unsqueeze_,
      ]
      reason: to_static refuses an in-place operation on what eager mode would have made a view.
    - names: [__ge__, ge, int, less_than, not_equal, subtract, tile]
      reason: The step before declares another dtype than it computes, so this one picks the wrong kernel.
    - names: [masked_scatter_]
      reason: Eager mode fails on an empty tensor, which a graph takes.
    - names: [
        atleast_2d, atleast_3d, block_diag, cumprod, detach, diagflat, diagonal, flatten, item, ravel, take, unbind,
        unsqueeze, unsqueeze_,
      ]
      reason: >-
        The operation has no ordinary kernel for this dtype. Eager mode makes a view, or takes another route, and
        needs none.
    - names: [
        __getitem__, block_diag, cdist, combinations, cond, gcd, histogramdd, householder_product, inner, isin, istft,
        lcm, lcm_, masked_select, mm, nanmean, nansum, pinv, polar, put_along_axis_, rot90, scatter_add_, scatter_nd,
        sinc, sinc_, std, tensordot, vander, var,
      ]
      reason: Graph mode checks dtypes against a list, and eager mode takes more than the list has.
    - names: [gcd_]
      reason: In graph mode it never computes the remainders, which eager mode refuses for unlike dtypes.
    - names: [apply]
      reason: On a graph value it does not take its function by keyword.
    - names: [quantile]
      reason: A graph writes to `out` with an operation that checks its shape. Eager mode replaces it.
    - names: [repeat, tile]
      reason: Graph mode wants a list of repeats, where eager mode also takes one integer.
    - names: [stft]
      reason: It asks for the window's `len`, which Value lacks.
    - names: [register_hook]
      reason: A graph refuses a hook, which eager mode takes for a tensor that wants a gradient.
    - names: [
        add_, bitwise_and_, bitwise_left_shift_, bitwise_or_, bitwise_right_shift_, bitwise_xor_, copysign_, div_,
        divide_, equal_, flatten_, floor_divide_, floor_mod_, greater_equal_, greater_than_, hypot_, lerp_,
        less_equal_, less_than_, logical_and_, logical_or_, logical_xor_, mod_, mul_, multiply_, not_equal_,
        remainder_, sub_, subtract_, where_,
      ]
      reason: The eager in-place form refuses operands that the out-of-place form, which a graph runs instead, takes.
    - names: [as_strided, bernoulli_, cauchy_, geometric_, log_normal_, normal_, unfold, uniform_, view, view_as]
      reason: Marked as for dynamic graph mode only.
    - names: [clear_gradient, tolist]
      reason: Value has these only to say that they need eager mode.
    - names: [__bool__, __complex__, __float__, __format__, __int__, cov, narrow]
      reason: These need a tensor's value as a Python number or truth value, which a graph value refuses.
    - names: [
        acos_, acosh_, asin_, asinh_, atan_, atanh_, cos_, cosh_, digamma_, erfinv_, hypot_, i0_, lgamma_, logit_,
        polygamma_, reciprocal_, rsqrt_, sigmoid_, sin_, sinh_, sqrt_, tan_, tanh_,
      ]
      reason: Eager mode has no in-place kernel for this dtype. A graph runs the out-of-place operation, which casts.
    - names: [
        bitwise_and, bitwise_invert, bitwise_left_shift, bitwise_not, bitwise_or, bitwise_right_shift, bitwise_xor,
      ]
      reason: The type check of `out` lists the old graph's Variable, and not Value.
    - names: [histogram_bin_edges, ldexp_]
      reason: Their type checks do not list Value.
    - names: [broadcast_shape, broadcast_shapes, create_parameter]
      reason: These expect lists of integers. An eager tensor can be read as one, and a graph value cannot.
    - names: [tensor_split]
      reason: Graph mode refuses more sections than the dimension has items. Eager mode makes empty ones.
    - names: [concat]
      reason: Eager mode refuses a lone tensor to concatenate, and a graph wraps it in a list.
    - names: [logaddexp]
      reason: On integers the graph is built, and its log1p kernel then fails on the dtype.
    - names: [name]
      reason: In a graph only inputs, parameters and outputs have names.
    - names: [new_full, new_ones, new_zeros]
      reason: Eager mode refuses to pin memory on a CPU build, and a graph ignores the option.
    - names: [permute, swapaxes, swapdims, transpose, transpose_]
      reason: With a faulty permutation, eager mode makes a strided view unchecked, and the graph's kernel refuses.
    - names: [slice]
      reason: >-
        With tensors among the bounds, graph mode reshapes each to one item, and eager mode does not check their size.
    - names: [__matmul__, matmul, mm, svd_lowrank, tensordot]
      reason: Eager mode refuses an operand of another dtype, which a graph casts.
    - names: [logical_not_]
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
    - names: [dot, masked_fill]
      reason: Eager mode takes a real operand beside a complex tensor, and the graph's kernel fails on it.
    - names: [inner]
      reason: With an operand of no dimensions, graph mode fails with an IndexError.
    - names: [median]
      reason: Eager mode fails on a dtype where the receiver is also the `out` for the indices. A graph ignores `out`.
    - names: [scatter_]
      reason: A graph runs scatter instead, which does not take these arguments by position.
    - names: [strided_slice]
      reason: Eager mode refuses more strides than axes, and a graph takes them where they are tensors.
    - names: [to]
      reason: Eager mode takes `dtype` beside another tensor, and a graph refuses that keyword.
  error:
    - names: [__tvm_ffi_env_stream__, coalesce, cols, crows, get_map_tensor, nnz, pin_memory, rows, set_tensor]
      reason: Within the function a tensor is a graph value, which lacks these members.
    - names: [
        __abs__, __add__, __and__, __div__, __floordiv__, __invert__, __lshift__, __mod__, __mul__, __or__, __pow__,
        __radd__, __rand__, __rdiv__, __rfloordiv__, __rlshift__, __rmatmul__, __rmod__, __rmul__, __ror__, __rpow__,
        __rrshift__, __rshift__, __rsub__, __rtruediv__, __rxor__, __sub__, __truediv__, __xor__, abs, abs_, acos,
        acosh, add, add_, add_n, addmm, addmm_, all, amax, amin, angle, any, argmax, argmin, argsort, argwhere,
        as_complex, as_real, asin, asinh, atan, atan2, atanh, baddbmm, bincount, bitwise_and_, bitwise_invert_,
        bitwise_not_, bitwise_or_, bitwise_xor_, bmm, bucketize, ceil, ceil_, cholesky, cholesky_inverse,
        cholesky_solve, chunk, clamp, clamp_, clip, clip_, conj, copysign, copysign_, corrcoef, cos, cosh, cross,
        cummax, cummin, cumprod, cumprod_, cumsum, cumsum_, cumulative_trapezoid, diag, diag_embed, diagflat, digamma,
        dist, dot, eigvals, eigvalsh, equal_all, erf, erfinv, exp, exp_, expand_as, expm1, exponential_, flip, floor,
        floor_, floor_divide, floor_divide_, floor_mod, floor_mod_, fmax, fmin, frac, frac_, gammaln, gammaln_,
        gather, gather_nd, gcd_, heaviside, histogram, hypot, i0, i0e, i1, i1e, imag, increment, index_add,
        index_add_, index_sample, index_select, inverse, is_empty, isclose, isfinite, isinf, isnan, isneginf,
        isposinf, kron, kthvalue, lerp, lerp_, lgamma, log, log10, log10_, log1p, log1p_, log2, log2_, log_,
        logaddexp, logcumsumexp, logical_and, logical_and_, logical_not, logical_not_, logical_or, logical_or_,
        logical_xor, logical_xor_, logit, logsumexp, lu, lu_unpack, masked_scatter, masked_scatter_, matmul,
        matrix_power, max, maximum, mean, median, min, minimum, mod, mod_, mode, msort, mul, mul_, multigammaln,
        multigammaln_, multinomial, multiply, multiply_, mv, nanmedian, nanquantile, nextafter, nonzero, outer,
        pca_lowrank, pinv, polygamma, pow, pow_, prod, put_along_axis, put_along_axis_, qr, quantile, random_, real,
        reciprocal, remainder, remainder_, renorm, renorm_, repeat_interleave, reverse, roll, round, round_, rsqrt,
        scatter, scatter_, scatter_nd, scatter_nd_add, scatter_reduce, sgn, shard_index, sigmoid, sign, signbit, sin,
        sinh, slogdet, softmax, solve, sort, split, sqrt, square, square_, stanh, sub, sub_, subtract, subtract_,
        svd_lowrank, take, take_along_axis, take_along_dim, tan, tanh, top_p_sampling, topk, trace, trapezoid, tril,
        tril_, triu, triu_, true_divide, trunc, trunc_, unique, unique_consecutive, unstack, vander, view_as_complex,
        view_as_real, where,
      ]
      reason: For an unsupported dtype, eager mode finds no kernel, and a graph fails its own check of dtypes first.
    - names: [
        __getitem__, __matmul__, __rmatmul__, allclose, apply, bmm, broadcast_tensors, create_parameter,
        create_tensor, diff, div_, divide_, floor_mod_, gather_nd, hypot_, indices, lerp, logical_or, mod_, multi_dot,
        multiplex, nan_to_num, ormqr, remainder_, scatter_add, scatter_add_, sgn, slice, split, stack, strided_slice,
        svd_lowrank,
      ]
      reason: The two modes check their arguments in separate code, and each raises its own class of error.
  hang:
    - names: [block_diag]
      reason: It makes a block of each item of the receiver, and translating some hundreds of them outlasts the timeout.
