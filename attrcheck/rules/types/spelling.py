"""The text that a finding shows of a type. Locks hold it, so it shows detail only where the difference lies in it."""

from collections.abc import Container

from attrcheck.model.surface import Type
from attrcheck.rules.types import earlier
from attrcheck.rules.types.normal import (
    ANY,
    CALLABLE,
    ELLIPSIS,
    NO_ITEMS,
    NONE,
    PARAMETERS,
    TUPLE,
    names_in,
    rewrite,
    union,
    walk,
)

_MAX_SHARED_SHOWN = 4


def spell_both(left: Type, right: Type) -> tuple[str, str]:
    """Classes go by their last name, so that moving one changes nothing, unless that would hide the difference."""
    brief = _without_any(earlier.outline(left)), _without_any(earlier.outline(right))
    if brief[0] != brief[1] or left == right:
        left, right = brief
    if left != right:
        left, right = _abridged(left, right), _abridged(right, left)
    if _spell(left, ()) != _spell(right, ()):
        return _spell(left, ()), _spell(right, ())
    in_full = set(names_in(left, "class")) ^ set(names_in(right, "class"))
    return _spell(left, in_full), _spell(right, in_full)


def _without_any(whole: Type) -> Type:
    """With `list` for `list[Any]`."""
    arguments = tuple(map(_without_any, whole.arguments))
    if whole.kind == "union":
        return union(arguments)
    bare = {CALLABLE: (ELLIPSIS, ANY), TUPLE: (ANY, ELLIPSIS)}.get(whole.name, (ANY,) * len(arguments))
    return whole._replace(arguments=() if whole.kind == "class" and arguments == bare else arguments)


def _abridged(whole: Type, other: Type) -> Type:
    """With `...` for a long run of alternatives that the other type has too."""
    unions = [set(each.arguments) for each in walk(other) if each.kind == "union"]

    def shortened(part: Type) -> Type | None:
        shared = max((each.intersection(part.alternatives) for each in unions), key=len, default=set())
        rest = set(part.alternatives) - shared
        return Type("union", "", (*rest, ELLIPSIS)) if len(shared) > _MAX_SHARED_SHOWN else None

    return rewrite(whole, shortened)


def _spell(whole: Type, in_full: Container[str]) -> str:
    if whole.kind in ("union", "literal"):
        literals = sorted(each.name for each in whole.alternatives if each.kind == "literal")
        others = [_spell(each, in_full) for each in whole.alternatives if each.kind != "literal"]
        parts = others + [f"Literal[{', '.join(literals)}]"] * bool(literals)
        return " | ".join(sorted(parts, key=lambda part: (part == "...", part == "None", part)))
    if whole.kind in ("any", "self"):
        return whole.kind.title()
    if whole in (NONE, ELLIPSIS):
        return "None" if whole == NONE else "..."
    name = whole.name.rpartition(".")[2] if whole.kind == "class" and whole.name not in in_full else whole.name
    arguments = ["()" if each == NO_ITEMS else _spell(each, in_full) for each in whole.arguments]
    if whole.name == PARAMETERS:
        return f"[{', '.join(arguments)}]"
    if whole.kind == "variable" and arguments:
        if whole.arguments[0].kind == "variable":
            return f"({name}: of {whole.arguments[0].name})"
        limits = arguments[0] if len(arguments) == 1 else f"({', '.join(arguments)})"
        return f"**{name}" if arguments == ["..."] else f"({name}: {limits})"
    if whole.name == CALLABLE and arguments and arguments[:-1] != ["..."]:
        arguments = [f"[{', '.join(arguments[:-1])}]", arguments[-1]]
    return f"{name}[{', '.join(arguments)}]" if arguments else name
