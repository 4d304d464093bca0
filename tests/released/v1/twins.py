"""The twins that the sample files of format version 1 describe."""

from typing import overload


class Eager:
    unit = "m"

    def __init__(self, data, *rest, name: str = "x", **options):
        self.data = data

    @property
    def size(self) -> int:
        return len(self.data)

    @overload
    def pick(self, key: int) -> int: ...
    @overload
    def pick(self, key: str) -> str: ...
    def pick(self, key):
        return key

    def tensor_sum(self, dim=0, /, keep=False):
        return sum(self.data)

    def top(self, dim=0):
        return max(self.data)

    @classmethod
    def empty(cls):
        raise NotImplementedError

    def backward(self): ...
    def is_sparse_coo(self): ...


class Lazy:
    def __init__(self, data, *rest, name="x", **options):
        self.data = data

    @property
    def size(self):
        return len(self.data)

    def pick(self, key: int):
        return key

    async def sum(self, axis=0, /):
        return sum(self.data)

    def top(self, axis=0):
        return max(self.data)

    @classmethod
    def empty(cls):
        return cls([])
