"""A plain value as short Python-like text."""

from __future__ import annotations

import itertools
import marshal
import zlib
from collections.abc import Iterable
from typing import Any

_SHOWN_ITEMS, _SHOWN_TEXT, _MAX_BITS = 6, 120, 4000
_BRACKETS = {"tuple": "()", "set": "{}"}


def fingerprint(value: Any) -> bytes:
    """Equal only for the very same plain values: it tells 6 from 6.0, and takes NaN for NaN."""
    return marshal.dumps(value, 2)  # Later versions depend on which objects are shared.


def spell(value: Any) -> str:
    if type(value) is not tuple or value[0] == "text":
        is_long = type(value) is int and value.bit_length() > _MAX_BITS
        text = value[2] if type(value) is tuple else hex(value) if is_long else repr(value)
        return text if len(text) <= _SHOWN_TEXT else text[:_SHOWN_TEXT] + "..."
    kind, name, contents, extent = value
    if kind == "object":
        return f"{name}({_listed(f'{key}={spell(item)}' for key, item in contents.items())})"
    if kind == "dict":
        return "{" + _listed(f"{key}: {spell(item)}" for key, item in contents.items()) + "}"
    if kind == "items":
        brackets = _BRACKETS.get(name, "[]")
        return (
            brackets[0] + _listed(map(spell, contents)) + "," * (name == "tuple" and len(contents) == 1) + brackets[1]
        )
    if kind not in ("array", "scalar"):
        return f"<{name}>"
    numbers = _listed(map(_briefly, contents))
    return (
        f"{name}({numbers})"
        if kind == "scalar"
        else f"{name}{list(extent)}" + f" [{numbers}]" * (bool(contents) or 0 in extent)
    )


def spell_apart(left: Any, right: Any) -> list[str]:
    """Spell floats in full only where that tells them apart, since their last digits vary with the processor."""
    return [*map(spell if _briefly(left) == _briefly(right) else _briefly, (left, right))]


def spell_key(value: Any) -> str:
    """Spell a dict's key or a set's item, so that unlike ones are spelt otherwise however long they are."""
    if type(value) is tuple and value[0] == "text":
        return str(value[3] or value[2])
    text = spell(value)
    return f"{text} #{zlib.crc32(fingerprint(value)):x}" if "..." in text else text


def _briefly(item: Any) -> str:
    return f"{item:.6g}" if type(item) in (float, complex) else spell(item)


def _listed(items: Iterable[str]) -> str:
    shown = list(itertools.islice(items, _SHOWN_ITEMS + 1))
    return ", ".join([*shown[:_SHOWN_ITEMS], "..."] if len(shown) > _SHOWN_ITEMS else shown)
