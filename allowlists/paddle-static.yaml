# Paddle's eager tensor against its graph value, as of paddlepaddle 3.3.1.
version: 1
left: paddle.Tensor
right: paddle.pir.Value
labels: {left: eager, right: static}
behaviour:
  probe: attrcheck.probes.paddle_static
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
  raises:
    - names: [__bool__, split_with_sizes]
      reason: These take the truth value of a tensor, which a graph value refuses.
    - names: [clear_gradient, numpy, tolist]
      reason: Value has these only to say that they need eager mode.
    - names: [as_strided, bernoulli_, cauchy_, geometric_, log_normal_, normal_, unfold, uniform_, view, view_as]
      reason: Marked as for dynamic graph mode only.
    - names: [
        __getitem__, gcd, inner, isin, lcm, lcm_, masked_select, mm, nanmean, put_along_axis_, scatter_add_, std,
        vander, var,
      ]
      reason: Graph mode checks dtypes against a list, and eager mode takes more than the list has.
    - names: [
        acos_, acosh_, asin_, asinh_, atan_, atanh_, cos_, cosh_, digamma_, erfinv_, hypot_, i0_, lgamma_, logit_,
        polygamma_, reciprocal_, rsqrt_, sigmoid_, sin_, sinh_, sqrt_, tan_, tanh_,
      ]
      reason: Eager mode has no in-place kernel for integers. A graph runs the out-of-place operation, which casts.
    - names: [equal_, floor_divide_, floor_mod_, mod_, pow_, remainder_, where_]
      reason: The eager in-place form refuses operands that the out-of-place form, which a graph runs instead, takes.
    - names: [less_, set_]
      reason: A graph looks for the out-of-place form by dropping the underscore, and the module has no such function.
    - names: [histogram_bin_edges, ldexp_]
      reason: Their type checks do not list Value.
    - names: [broadcast_shape, broadcast_shapes]
      reason: These expect lists of integers. An eager tensor can be read as one, and a graph value cannot.
    - names: [hsplit, tensor_split, vsplit]
      reason: Graph mode refuses more sections than the dimension has items. Eager mode makes empty ones.
    - names: [concat, index_fill, index_fill_, topk]
      reason: >-
        Eager mode refuses a lone tensor to concatenate, a fill value that is no scalar, and a k of 0. A graph lets
        them by.
    - names: [logaddexp]
      reason: On integers the graph is built, and its log1p kernel then fails on the dtype.
    - names: [narrow]
      reason: It reads strides, which Value lacks.
    - names: [tile]
      reason: Graph mode wants a list of repeats, where eager mode also takes one integer.
    - names: [to]
      reason: Given another tensor, Value.to refuses a dtype as well.
  result:
    - names: [
        acos_, acosh_, add_, addmm_, asin_, asinh_, atan_, atanh_, bitwise_invert_, bitwise_left_shift_, bitwise_not_,
        bitwise_right_shift_, bitwise_xor_, cast_, ceil_, clamp_, clip_, cos_, cosh_, cumprod_, cumsum_, digamma_,
        div_, divide_, equal_, erfinv_, exp_, flatten_, floor_, floor_divide_, floor_mod_, frac_, gammainc_,
        gammaincc_, gammaln_, greater_equal_, greater_than_, hypot_, i0_, index_add_, index_fill_, less_equal_,
        less_than_, lgamma_, log10_, log1p_, log2_, log_, logical_and_, logical_not_, logical_or_, logical_xor_,
        logit_, masked_fill_, mod_, mul_, multigammaln_, multiply_, neg_, not_equal_, polygamma_, pow_,
        put_along_axis_, reciprocal_, remainder_, renorm_, reshape_, round_, rsqrt_, scatter_, scatter_add_, sigmoid_,
        sin_, sinc_, sinh_, sqrt_, square_, squeeze_, sub_, subtract_, tan_, tanh_, tril_, triu_, trunc_, unsqueeze_,
      ]
      reason: In a graph an in-place operation returns a new value and leaves its receiver alone.
    - names: [__setitem__, item, size]
      reason: A graph gives a value to be computed, where eager mode gives a Python number or None.
    - names: [device, get_device, place]
      reason: A graph value has no place until its program runs, so these give None.
    - names: [gcd_]
      reason: In graph mode it returns None.
    - names: [cumulative_trapezoid, trapezoid]
      reason: Along a dimension of size 1, the empty result has another shape in a graph.
