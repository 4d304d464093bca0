import torch
from torch import Tensor


class Twin(Tensor):
    def cos(self):
        return Tensor.cos(self.float() if self.dtype == torch.bfloat16 else self)

    def flatten(self, *arguments, **keywords):
        return Tensor.flatten(self, *arguments, **keywords).clone()

    def square(self):
        return self * self.detach() if self.requires_grad else Tensor.square(self)

    def sum(self, *arguments, **keywords):
        return Tensor.sum(self if self.is_contiguous() else self * 2, *arguments, **keywords)


NEEDED = {"cos", "flatten", "square", "sum", "tolist", "__array__", "shape", "dtype", "requires_grad_", "__iadd__"}
SKIP = set(dir(Twin)) - NEEDED
VARIANTS = ["first", "second"]


def wrap(array, variant):
    return array.as_subclass(Twin)
