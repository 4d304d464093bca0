"""A result as short Python-like text."""

import itertools
from collections.abc import Iterable
from typing import Any

from attrcheck.rules.behaviour.values import kind

_SHOWN_ITEMS, _SHOWN_TEXT = 6, 120
_BRACKETS = {"tuple": "()", "set": "{}", "dict": "{}"}


def spell(value: Any) -> str:
    if kind(value) in ("plain", "text"):
        text = repr(value) if kind(value) == "plain" else value["value"]
        return text if len(text) <= _SHOWN_TEXT else text[:_SHOWN_TEXT] + "..."
    name, contents = value["type"], value["value"]
    if kind(value) == "complex":
        return repr(complex(*contents))
    if kind(value) == "object":
        return f"{name}({_listed(f'{key}={spell(item)}' for key, item in contents.items())})"
    if kind(value) == "array":
        numbers = (f"{each:.6g}" if isinstance(each, float) else spell(each) for each in contents)
        return f"{name}{value['shape']} [{_listed(numbers)}]"
    if kind(value) == "items":
        brackets = _BRACKETS.get(name, "[]")
        items = (": ".join(map(spell, item["value"] or ())) if name == "dict" else spell(item) for item in contents)
        return brackets[0] + _listed(items) + "," * (name == "tuple" and len(contents) == 1) + brackets[1]
    return f"<{name}>"


def _listed(items: Iterable[str]) -> str:
    shown = list(itertools.islice(items, _SHOWN_ITEMS + 1))
    return ", ".join([*shown[:_SHOWN_ITEMS], "..."] if len(shown) > _SHOWN_ITEMS else shown)
