"""Whether a result has kept the class of its operands, and the fields that a copy of them keeps."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Sequence
from typing import Any

from . import stored
from .data import Loss
from .messages import Look
from .reader import dtype_name

_SCALARS = (type(None), bool, int, float, str)


def fields_kept_by(copy: Any, original: Any) -> tuple[str, ...] | None:
    """Return None if the copy is of another class."""
    if type(copy) is not type(original):
        return None
    return tuple(name for name in stored.attributes(original) if not _has_lost(copy, name, [original]))


def loss_in(
    result: Any, operands: Sequence[Any], dtype: str, fields: Sequence[str], is_plain: Callable[[Any], bool]
) -> Loss | None:
    """`operands` are the wrapped ones. Only a result of their `dtype` has to be like them, and an index need not."""
    is_several = isinstance(result, (list, tuple))
    for position, item in enumerate(result if is_several else [result]):
        if not (is_plain(item) or type(item) is type(operands[0])) or _dtype_of(item) != dtype:
            continue
        steps = (f"{{}}[{position}]",) if is_several else ()
        name = type(item).__name__
        if is_plain(item):
            return Loss(f"a plain {name}", Look((*steps, "type({}).__name__"), f"actual != {name!r}"))
        for field in fields:
            if _has_lost(item, field, operands):
                lost = stored.attributes(item).get(field)
                look = Look((*steps, f"getattr({{}}, {field!r}, None)"), f"actual != {lost!r}")
                return Loss(f"a {name} that has lost its `{field}`", look)
    return None


def _has_lost(result: Any, field: str, operands: Sequence[Any]) -> bool:
    """Whether every operand has a value there, and the result has none, or only the constructor's default."""

    def is_unset(holder: Any) -> bool:
        value = stored.attributes(holder).get(field)
        cls: Any = type(holder)
        default = _defaults(cls).get(field.strip("_"))
        return value is None or (type(value) is type(default) and bool(value == default))

    return is_unset(result) and not any(map(is_unset, operands))


@functools.lru_cache(maxsize=16)
def _defaults(cls: Any) -> dict[str, Any]:
    found = {}
    for constructor in filter(inspect.isfunction, (cls.__new__, cls.__init__)):
        parameters = inspect.signature(constructor).parameters.values()
        found.update({each.name: each.default for each in parameters if type(each.default) in _SCALARS})
    return found


def _dtype_of(array: Any) -> str:
    try:
        return dtype_name(array.dtype)
    except Exception:
        return ""
