"""How `attrcheck run` sees the calls of a Paddle program. Paddle has no hook, so its members are wrapped."""

from __future__ import annotations

import functools
import inspect
import os
import sys
import threading
from collections.abc import Callable
from types import FrameType, MethodDescriptorType, WrapperDescriptorType
from typing import Any

import paddle

CLASS = paddle.Tensor
TAKE_GRADIENTS = ("backward", "grad")
_MODULES = ("paddle.nn.functional", "paddle", "paddle.linalg", "paddle.fft", "paddle.signal", "paddle.metric")
# The convolutional layers call this in place of the public functions.
_PRIVATE_FUNCTIONS = (("paddle.nn.functional.conv", "_conv_nd"),)
_OF_EVERY_OBJECT = ("__init__", "__new__", "__hash__", "__class__", "__dict__", "__del__", "__getattribute__")
_OWN_FOLDER = os.path.join(os.path.dirname(paddle.__file__), "")
_LAYERS = os.path.join(_OWN_FOLDER, "nn", "layer", "")
_thread = threading.local()


def install(note: Callable[..., None]) -> None:
    functions = [(module, name) for module in _MODULES for name in getattr(sys.modules[module], "__all__", ())]
    wrappers: dict[int, Any] = {}
    for module, name in (*functions, *_PRIVATE_FUNCTIONS):
        function = getattr(sys.modules[module], name, None)
        if inspect.isroutine(function) and not hasattr(function, "__enter__"):
            wrappers.setdefault(id(function), _noting(note, function, module, name, "call"))
    # A layer may have imported a function by its name.
    layers = [name for name in sys.modules if name.startswith("paddle.nn.layer.")]
    for module in (*_MODULES, *(module for module, _ in _PRIVATE_FUNCTIONS), *layers):
        for name, value in list(vars(sys.modules[module]).items()):
            if id(value) in wrappers:
                setattr(sys.modules[module], name, wrappers[id(value)])
    for name in dir(CLASS):
        is_special = name.startswith("__") and name.endswith("__")
        if not name.startswith("_") or (is_special and name not in _OF_EVERY_OBJECT):
            _wrap_member(note, name)


def _wrap_member(note: Callable[..., None], name: str) -> None:
    member = inspect.getattr_static(CLASS, name)
    if member is vars(object).get(name):
        return
    if inspect.isdatadescriptor(member):
        if not name.startswith("_"):
            read, assign = (
                _noting(note, getattr(member, method), "", name, action)
                for method, action in (("__get__", "read"), ("__set__", "assign"))
            )
            setattr(CLASS, name, property(read, assign))
    elif inspect.isfunction(member) or isinstance(member, (MethodDescriptorType, WrapperDescriptorType)):
        setattr(CLASS, name, _noting(note, member, "", name, "call"))


def _noting(note: Callable[..., None], function: Any, holder: str, name: str, action: str) -> Any:
    @functools.wraps(function)
    def noted(*arguments: Any, **keywords: Any) -> Any:
        if getattr(_thread, "is_in_a_call", False):
            return function(*arguments, **keywords)
        _thread.is_in_a_call = True
        try:
            if _is_the_programs(caller := sys._getframe(1), action):
                note(holder, name, action, arguments, keywords, caller)
            return function(*arguments, **keywords)
        finally:
            _thread.is_in_a_call = False

    return noted


def _is_the_programs(caller: FrameType, action: str) -> bool:
    """Apart from its layers' calls, Paddle's own code has another branch for graphs, and so needs no twin."""
    file = caller.f_code.co_filename
    is_a_layers = file.startswith(_LAYERS) and not file.endswith("layers.py")
    return not file.startswith(_OWN_FOLDER) or (is_a_layers and action == "call")


def metadata(tensor: Any) -> tuple[object, tuple[int, ...], bool] | None:
    if not tensor.is_dense() or tensor.is_dist() or not tensor._is_initialized():
        return None
    return tensor.dtype, tuple(tensor.shape), not tensor.stop_gradient and paddle.is_grad_enabled()


def numbers(tensor: Any) -> list[Any]:
    readable = tensor.astype("float32") if tensor.dtype == paddle.bfloat16 else tensor
    return list(readable.numpy().ravel().tolist())


def source_of(option: object) -> str | None:
    return str(option) if isinstance(option, paddle.dtype) else None


def changes_its_receiver(name: str) -> bool:
    return name == "__setitem__" or (name.endswith("_") and not name.endswith("__"))
