"""New YAML text, laid out as people write allow-lists."""

import json
import re
from collections.abc import Iterable, Mapping

Value = str | int | bool | list["Value"] | dict[str, "Value"]
COMMENT = "#"  # A list's item may have this key, for a comment above it. A list in brackets leaves it out.
_WIDTH = 100
_PLAIN = re.compile(r"[^\W\d][\w./()'`;-]*(?:(?:,? |:(?=\w))[\w./()'`;-]+)*")
_NOT_TEXT = {"y", "n", "yes", "no", "on", "off", "true", "false", "null"}


def scalar(value: str | int | bool, in_flow: bool = False) -> str:
    if not isinstance(value, str):
        return json.dumps(value)
    if _PLAIN.fullmatch(value) and value.lower() not in _NOT_TEXT and not (in_flow and re.search("[,:]", value)):
        return value
    escaped = (json.dumps(c)[1:-1] if c in '"\\\n' else c if c.isprintable() else f"\\U{ord(c):08x}" for c in value)
    return '"' + "".join(escaped) + '"'


def entries(subjects: Iterable[object], reason: str | None, cause: str = "") -> list[Value]:
    """Return the items that allow these subjects. A cause makes them one entry, which needs only one reason."""
    names: list[Value] = [*map(str, subjects)]
    group: dict[str, Value | None] = {COMMENT: cause, "names": names, "reason": reason}
    return [{key: value for key, value in group.items() if value}] if reason or cause else names


def flow(value: Value) -> str:
    if isinstance(value, list):
        return "[" + ", ".join(map(flow, value)) + "]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {flow(item)}" for key, item in value.items() if key != COMMENT) + "}"
    return scalar(value, in_flow=True)


def block(value: Mapping[str, Value] | list[Value], indent: int) -> list[str]:
    margin = " " * indent
    lines = []
    if isinstance(value, list):
        for item in value:
            if isinstance(item, dict) and COMMENT in item:
                lines.append(f"{margin}# " + "".join(c if c.isprintable() else " " for c in str(item[COMMENT])))
                item = {key: each for key, each in item.items() if key != COMMENT}
            first, *rest = block(item, indent + 2) if isinstance(item, dict) else [flow(item)]
            lines += [f"{margin}- {first.lstrip(' ')}", *rest]
        return lines
    for key, item in value.items():
        is_short_list = isinstance(item, list) and key == "names" and indent + len(flow(item)) < _WIDTH
        if is_short_list:
            lines.append(f"{margin}{key}: {flow(item)}")
        elif isinstance(item, list | dict):
            lines += [f"{margin}{key}:", *block(item, indent + 2)]
        else:
            lines.append(f"{margin}{key}: {scalar(item)}")
    return lines
