"""What a C method's table entry says, which its hand-written signature may contradict."""

from __future__ import annotations

import struct
import sys
from types import MethodDescriptorType

_METH_KEYWORDS = 0x0002
_POINTER = struct.calcsize("P")


def is_handed_keywords(function: object) -> bool:
    """Python offers no way to ask, so the flags are read from CPython's own structures."""
    if type(function) is not MethodDescriptorType or sys.implementation.name != "cpython":
        return False
    import ctypes

    # A method descriptor holds its class, name and qualified name, and then its PyMethodDef: name, code, flags.
    definition = ctypes.c_size_t.from_address(id(function) + object.__basicsize__ + 3 * _POINTER).value
    return bool(ctypes.c_int.from_address(definition + 2 * _POINTER).value & _METH_KEYWORDS)
