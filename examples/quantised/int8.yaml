# PyTorch's tensor against torchao's Int8Tensor, as of torch 2.13.0 and torchao 0.18.0.
version: 1
left: torch.Tensor
right: torchao.quantization.Int8Tensor
labels: {left: plain, right: quantised}
behaviour:
  probe: examples/quantised/probe.py
  unsupported: [NotImplementedError]
allow:
  only-right:
    - names: [
        act_pre_scale, act_quant_kwargs, act_quant_scale, act_quant_zero_point, block_size, from_hp, qdata,
        reduce_range, scale, zero_point,
      ]
      reason: These build or hold the quantised form, and say how activations are to be quantised.
    - names: [
        __tensor_flatten__, __tensor_unflatten__, get_layout, implements, implements_torch_function,
        optional_tensor_attribute_names, optional_tensor_data_names, tensor_attribute_names, tensor_data_names,
      ]
      reason: With these, torchao's tensors register their operators, and list their fields and their layout.
  parameter-only-right:
    - names: [dequantize(output_dtype)]
      reason: Int8Tensor has its own dequantize, which can give any dtype of floats.
  result:
    - names: [__init__]
      reason: Quantising rounds each number to one of 256 steps, on purpose.
    - names: [
        bfloat16, bool, byte, cdouble, cfloat, chalf, char, double, float, half, int, long, new_tensor, short, to,
        to_dense, type, type_as,
      ]
      reason: >-
        torchao's `_to_copy` applies only the device, so a cast silently leaves the dtype and the values as they were.
    - names: [dequantize]
      reason: Int8Tensor's own dequantize gives the dtype that was quantised, and Tensor's gives float32.
    - names: [dim_order, is_contiguous, stride]
      reason: An Int8Tensor is made from a shape without strides, so it always declares itself contiguous.
  gradient:
    - names: [contiguous]
      reason: torchao's contiguous builds a new tensor that wants no gradient, so none flows back through it.
  crash:
    - names: [apply_, set_, share_memory_]
      reason: >-
        An Int8Tensor is a wrapper whose own storage holds no data. These use that storage, and end in a segmentation
        fault.
  raises:
    - names: [__init__]
      reason: torchao does not quantise float64.
    - names: [__array__, numpy, tolist]
      reason: PyTorch refuses these for a subclass that handles dispatch.
    - names: [storage, untyped_storage]
      reason: An Int8Tensor is a wrapper whose own storage holds no data, so reading that storage fails.
    - names: [__getitem__, select]
      reason: Int8Tensor's select asserts that `dim` is 0, and does not take a negative number for it.
    - names: [diff, dsplit, hsplit, tensor_split, vsplit]
      reason: Int8Tensor's slice refuses a negative `dim`, and a tensor that has neither two nor three dimensions.
    - names: [narrow]
      reason: An empty slice is made without an error, and cannot be dequantised, since its scale is empty too.
    - names: [__setitem__, copy_, matrix_power, module_load]
      reason: >-
        torchao's copy_, which the others call, needs two Int8Tensors of one shape. It does not broadcast, and reads
        `qdata` from a plain tensor or a number.
    - names: [chalf, cpu, to]
      reason: >-
        torchao's `_to_copy` ignores `memory_format`, so it accepts one that does not suit the number of dimensions.
    - names: [detach, resize_as]
      reason: In inference mode, a view of an Int8Tensor that was made outside it fails to set its version counter.
    - names: [detach_]
      reason: >-
        A transposed plain tensor is a view, which cannot be detached in place. The Int8Tensor made from it is no
        view.
    - names: [dim_order]
      reason: With `ambiguity_check`, a plain tensor of one row is refused as ambiguous, and an Int8Tensor is not.
  error:
    - names: [map2_, map_]
      reason: PyTorch refuses these for a subclass that handles dispatch, before it calls the function.
