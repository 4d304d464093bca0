"""A wrapper with a field of its own. Its `neg` forgets the field, and its `mul` expects only its own kind."""

import torch
from torch.utils._python_dispatch import return_and_correct_aliasing
from torch.utils._pytree import tree_leaves, tree_map_only


class Tagged(torch.Tensor):
    __torch_function__ = torch._C._disabled_torch_function_impl

    def __new__(cls, inner, tag=None):
        return cls._make_wrapper_subclass(cls, inner.shape, inner.stride(), inner.storage_offset(), dtype=inner.dtype)

    def __init__(self, inner, tag=None):
        self.inner, self.tag = inner, tag

    def __repr__(self):
        return f"Tagged({self.inner!r}, {self.tag!r})"

    @classmethod
    def __torch_dispatch__(cls, operator, types, arguments=(), keywords=None):
        keywords = keywords or {}
        tag = next(each.tag for each in tree_leaves((arguments, keywords)) if isinstance(each, cls))
        if operator is torch.ops.aten.neg.default:
            return cls(-arguments[0].inner)
        if operator is torch.ops.aten.mul.Tensor and isinstance(arguments[1], torch.Tensor):
            return cls(arguments[0].inner * arguments[1].inner, tag)
        inner_arguments, inner_keywords = tree_map_only(cls, lambda each: each.inner, (arguments, keywords))
        result = tree_map_only(torch.Tensor, lambda each: cls(each, tag), operator(*inner_arguments, **inner_keywords))
        return return_and_correct_aliasing(operator, arguments, keywords, result)
