"""A tensor subclass that counts its calls, and gets two methods wrong."""

import collections

import torch

CALLS = collections.Counter()


class Logged(torch.Tensor):
    @classmethod
    def __torch_function__(cls, function, types, arguments=(), keywords=None):
        CALLS[function] += 1
        return super().__torch_function__(function, types, arguments, keywords)

    def relu(self):
        return self.where(self > 0, 0)

    def square(self):
        return self * self.detach()
