"""Data as short Python-like text."""

from __future__ import annotations

import itertools
from collections.abc import Iterable

from .data import ARRAY, Data, Entries, Items, NoData, Numbers, Record, Text, digest

_SHOWN_ITEMS, _SHOWN_TEXT = 6, 120
_MAX_BITS = 4000  # Python refuses to write a longer integer in decimal.
_BRACKETS = {"tuple": ("(", ")"), "set": ("{", "}")}


def show(data: Data) -> str:
    if type(data) is Numbers:
        return _show_numbers(data)
    if type(data) is Record:
        return f"{data.cls}({_listed(f'{key}={show(item)}' for key, item in data.items.items())})"
    if type(data) is Entries:
        return "{" + _listed(f"{key}: {show(item)}" for key, item in data.items.items()) + "}"
    if type(data) is Items:
        return _show_items(data)
    if type(data) is NoData:
        return f"<{data.cls}>"
    if type(data) is Text:
        text = data.text
    else:
        text = hex(data) if type(data) is int and data.bit_length() > _MAX_BITS else repr(data)
    return text if len(text) <= _SHOWN_TEXT else text[:_SHOWN_TEXT] + "..."


def show_apart(left: Data, right: Data) -> tuple[str, str]:
    """Write floats in full only where that tells them apart, since their last digits vary with the processor."""
    if _briefly(left) == _briefly(right):
        return show(left), show(right)
    return _briefly(left), _briefly(right)


def show_key(data: Data) -> str:
    """Write a dict's key or a set's item, so that unlike ones are written otherwise however long they are."""
    if type(data) is Text:
        return data.canonical or data.text
    text = show(data)
    return f"{text} #{digest(data):x}" if "..." in text else text


def _show_numbers(numbers: Numbers) -> str:
    elements = _listed(_briefly(numbers.element(position)) for position in range(len(numbers.elements)))
    if numbers.form != ARRAY:
        return f"{numbers.dtype}({elements})"
    head = f"{numbers.dtype}{list(numbers.shape)}"
    return f"{head} [{elements}]" if elements or not numbers.size else head


def _show_items(data: Items) -> str:
    if data.names:
        return f"({_listed(f'{name}={show(item)}' for name, item in zip(data.names, data.items))})"
    opening, closing = _BRACKETS.get(data.kind, ("[", "]"))
    comma = "," if data.kind == "tuple" and len(data.items) == 1 else ""
    text = f"{opening}{_listed(map(show, data.items))}{comma}{closing}"
    return f"iter({text})" if data.kind == "iterator" else text


def _briefly(data: Data) -> str:
    return f"{data:.6g}" if type(data) in (float, complex) else show(data)


def _listed(items: Iterable[str]) -> str:
    shown = list(itertools.islice(items, _SHOWN_ITEMS + 1))
    return ", ".join([*shown[:_SHOWN_ITEMS], "..."] if len(shown) > _SHOWN_ITEMS else shown)
