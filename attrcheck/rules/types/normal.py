"""One form for each type, however it was written, and the text that a finding shows of it."""

import functools
from collections.abc import Callable, Container, Iterable, Iterator, Mapping

from attrcheck.model.surface import Type

ANY, SELF, NO_ITEMS = Type("any"), Type("self"), Type("literal", "()")
NONE, ELLIPSIS, NEVER, BOOL, OBJECT = (
    Type("class", name)
    for name in ("builtins.NoneType", "builtins.ellipsis", "typing.Never", "builtins.bool", "builtins.object")
)
CALLABLE, TUPLE = "collections.abc.Callable", "builtins.tuple"
_TRUTH_VALUES = {Type("literal", "True"), Type("literal", "False")}
_NUMBERS = [Type("class", f"builtins.{name}") for name in ("bool", "int", "float", "complex")]
# Later versions of Python fill in defaults for these classes' last arguments.
_GENERATOR_ARGUMENTS = {"collections.abc.Generator": 3, "collections.abc.AsyncGenerator": 2}
_CONTEXT_MANAGERS = ("contextlib.AbstractContextManager", "contextlib.AbstractAsyncContextManager")
_MAX_SHARED_SHOWN = 4


@functools.lru_cache(maxsize=4096)
def normal(written: Type) -> Type:
    arguments = tuple(map(normal, written.arguments))
    if written.kind == "union":
        return union(arguments)
    if written.kind != "class" or not arguments:
        return written._replace(arguments=arguments)
    if written.name in _CONTEXT_MANAGERS:
        arguments = arguments[:1]
    arguments += (NONE,) * (_GENERATOR_ARGUMENTS.get(written.name, 0) - len(arguments))
    bare = {CALLABLE: (ELLIPSIS, ANY), TUPLE: (ANY, ELLIPSIS)}.get(written.name, (ANY,) * len(arguments))
    return written._replace(arguments=() if arguments == bare else arguments)


def union(types: Iterable[Type]) -> Type:
    """Flattened and sorted, without the alternatives that Python's own rules fold into another."""
    found = {each for one in types for each in one.alternatives} - {NEVER}
    if found >= _TRUTH_VALUES:
        found.add(BOOL)
    found -= {each for each in found if each.kind == "literal" and class_of_literal(each) in found}
    found.difference_update([each for each in _NUMBERS if each in found][:-1])
    if OBJECT in found:
        return OBJECT
    if ANY in found:
        found.discard(NONE)
    if len(found) < 2:
        return found.pop() if found else NEVER
    return Type("union", "", tuple(sorted(found)))


def class_of_literal(literal: Type) -> Type:
    if literal.arguments:
        return literal.arguments[0]
    if literal in _TRUTH_VALUES:
        return BOOL
    is_quoted = literal.name.endswith(("'", '"'))
    return Type("class", "builtins." + (("bytes" if literal.name[0] == "b" else "str") if is_quoted else "int"))


def walk(whole: Type) -> Iterator[Type]:
    yield whole
    for each in whole.arguments:
        yield from walk(each)


@functools.lru_cache(maxsize=4096)
def names_in(whole: Type, kind: str) -> tuple[str, ...]:
    """The names of its parts of one kind, in the order in which they first appear."""
    return tuple(dict.fromkeys(each.name for each in walk(whole) if each.kind == kind))


def rewrite(whole: Type, replacement: Callable[[Type], Type | None]) -> Type:
    """Replace each part for which `replacement` returns a type."""
    if replaced := replacement(whole):
        return replaced
    arguments = tuple(rewrite(each, replacement) for each in whole.arguments)
    return union(arguments) if whole.kind == "union" else whole._replace(arguments=arguments)


def substitute(whole: Type, values: Mapping[str, Type]) -> Type:
    """Replace type variables by name."""
    if not values or not names_in(whole, "variable"):
        return whole
    return normal(rewrite(whole, lambda part: values.get(part.name) if part.kind == "variable" else None))


def spell_both(left: Type, right: Type) -> tuple[str, str]:
    """Classes go by their last name, so that moving one changes nothing, unless that would hide the difference."""
    if left != right:
        left, right = _abridged(left, right), _abridged(right, left)
    if _spell(left, ()) != _spell(right, ()):
        return _spell(left, ()), _spell(right, ())
    in_full = set(names_in(left, "class")) ^ set(names_in(right, "class"))
    return _spell(left, in_full), _spell(right, in_full)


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
    if whole.kind == "variable" and arguments:
        return f"({name}: {arguments[0]})"
    if whole.name == CALLABLE and arguments and arguments[:-1] != ["..."]:
        arguments = [f"[{', '.join(arguments[:-1])}]", arguments[-1]]
    return f"{name}[{', '.join(arguments)}]" if arguments else name
