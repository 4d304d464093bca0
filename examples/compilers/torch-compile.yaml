# PyTorch's tensor in eager mode against the same under torch.compile with aot_eager, as of torch 2.13.0.
version: 1
left: torch.Tensor
right: torch.Tensor
labels: {left: eager, right: compiled}
checks: [names, signatures]
behaviour:
  probe: attrcheck.probes.torch_compile
allow:
  result:
    - names: [pinverse]
      reason: For some complex matrices, the compiled result has other values.
    - names: [new_tensor]
      reason: Compiled, `dtype=None` keeps the dtype of the data, where eager mode takes the receiver's.
    - names: [storage_type]
      reason: Compiled, it returns None.
    - names: [addmm_, addmv_, baddbmm_, masked_scatter_]
      reason: >-
        Where the receiver is also an operand, eager mode reads items that it has already overwritten. Compiled, the
        result is computed apart.
    - names: [fill_]
      reason: >-
        Compiled, filling an expanded view gives other numbers than the fill value: [1, 2, 3] filled with 0 becomes
        [-1, -2, -3].
  gradient:
    - names: [
        __idiv__, __imod__, __imul__, __ipow__, __itruediv__, abs_, absolute_, acos_, arccos_, arcsin_, arctan2_,
        arctan_, asin_, atan2_, atan_, clamp_max_, cos_, cosh_, digamma_, div_, divide_, erf_, erfc_, erfinv_, fmod_,
        hypot_, i0_, lerp_, lgamma_, log10_, log1p_, log2_, log_, logit_, mul_, multiply_, mvlgamma_, pow_,
        remainder_, sin_, sinc_, sinh_, square_, true_divide_, xlogy_,
      ]
      reason: The graph saves its input for the backward pass, and the write is then copied back onto that input.
    - names: [__init__]
      reason: torch.compile with aot_autograd does not support a backward pass of the second order.
  raises:
    - names: [__imul__, addcdiv_, addcmul_, ldexp_, logit_, mul_, multiply_]
      reason: Compiled, the result is computed apart and copied back, so it is cast where eager mode refuses to.
    - names: [cumprod_, cumsum_, hardshrink]
      reason: Eager mode has no kernel for this dtype, and the compiled form takes it.
    - names: [numpy]
      reason: Compiled, it takes a tensor that wants a gradient, which eager mode refuses.
    - names: [istft]
      reason: Eager mode and the decomposition check the lengths apart, so each takes an input that the other refuses.
    - names: [is_contiguous]
      reason: Compiled, it takes the memory format by position, which eager mode does not.
    - names: [__dlpack_device__]
      reason: The tracer cannot hold the enum that it returns.
    - names: [__array__, __dlpack__, __format__]
      reason: These are run on a fake tensor, which has no data.
    - names: [__ilshift__, __irshift__, __lshift__, __rshift__]
      reason: The meta function refuses a bool tensor, which the CPU kernel promotes.
    - names: [dequantize]
      reason: >-
        The backward graph is traced at once, and there is no derivative. Eager mode fails only in a backward pass.
    - names: [fill_diagonal_]
      reason: Compiled, the offset of a view is applied to a copy that has none, and so is out of bounds.
    - names: [polygamma_]
      reason: Functionalization does not know this operator.
    - names: [slice_inverse]
      reason: The fake tensor expects a view to have one tensor argument.
    - names: [masked_select]
      reason: The bound on the result's length ignores that the mask broadcasts the tensor.
    - names: [unsqueeze_]
      reason: After another in-place operation on the same input, the compiled function fails with an IndexError.
    - names: [addbmm_]
      reason: The CPU kernel resizes the receiver to the result's shape, and the decomposition cannot.
    - names: [__setitem__, addmv_, conj_physical_, fill_, index_put_, masked_fill_, nan_to_num_, zero_]
      reason: Compiled, a write is copied back whole, which an expanded tensor refuses. The eager kernels do not check.
    - names: [arcsinh_]
      reason: The compiler bans a write to a view whose items overlap, as those of unfold do. Eager mode takes it.
    - names: [new_tensor]
      reason: Eager mode refuses this on a tensor that is lazily conjugated, and the compiled form takes it.
    - names: [type]
      reason: For a complex tensor, the tracer fails with an internal StopIteration.
  error:
    - names: [acosh_, arccosh_, arcsinh_, arctanh_, asinh_, atanh_, igamma, igammac, unique, unique_consecutive]
      reason: The backward graph is traced at once, so a missing derivative fails the compilation.
    - names: [
        __complex__, __float__, __floordiv__, __getitem__, __ifloordiv__, __index__, __int__, __invert__, __ipow__,
        __long__, __rfloordiv__, __setitem__, addmv, argmax, argmin, cuda, divide, divide_, floor_divide,
        floor_divide_, geometric_, histc, igamma_, igammac_, index_add, index_add_, index_copy, index_copy_,
        index_fill, kthvalue, log_normal_, logaddexp2, module_load, mv, new_tensor, normal_, pow_, scatter, scatter_,
        scatter_add, scatter_add_, scatter_reduce, scatter_reduce_, trace, type, xpu,
      ]
      reason: A bad argument fails on fake tensors, and the tracer turns every such error into its own RuntimeError.
    - names: [
        __iter__, __len__, narrow_copy, permute, split, split_with_sizes, unsafe_chunk, unsafe_split,
        unsafe_split_with_sizes,
      ]
      reason: The tracer or the decomposition meets the bad argument in its own code, and raises another class of error.
