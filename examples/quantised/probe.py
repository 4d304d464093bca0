from torchao.quantization import Int8Tensor, PerRow

OPERANDS = {"linear": ["weight"], "embedding": ["weight"]}


def wrap(array):
    if array.ndim < 2 or not array.is_floating_point() or not array.numel():
        raise NotImplementedError("a quantised weight is a matrix of floats")
    return Int8Tensor.from_hp(array, PerRow())


def settle(result):
    return result.dequantize() if isinstance(result, Int8Tensor) else result
