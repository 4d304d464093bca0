"""One form for each type, however it was written."""

import functools
from collections.abc import Callable, Iterable, Iterator, Mapping

from attrcheck.model.surface import Type

ANY, SELF, NO_ITEMS = Type("any"), Type("self"), Type("literal", "()")
NONE, ELLIPSIS, NEVER, BOOL, OBJECT = (
    Type("class", name)
    for name in ("builtins.NoneType", "builtins.ellipsis", "typing.Never", "builtins.bool", "builtins.object")
)
CALLABLE, TUPLE, TYPE = "collections.abc.Callable", "builtins.tuple", "builtins.type"
PARAMETERS, UNPACK = "typing.Concatenate", "typing.Unpack"
CONTEXT_MANAGERS = ("contextlib.AbstractContextManager", "contextlib.AbstractAsyncContextManager")
_TRUTH_VALUES = {Type("literal", "True"), Type("literal", "False")}
_NUMBERS = [Type("class", f"builtins.{name}") for name in ("bool", "int", "float", "complex")]
# Later versions of Python fill in defaults for these classes' last arguments.
_GENERATOR_ARGUMENTS = {"collections.abc.Generator": 3, "collections.abc.AsyncGenerator": 2}


@functools.lru_cache(maxsize=4096)
def normal(written: Type) -> Type:
    arguments = tuple(map(normal, written.arguments))
    if written.kind == "union":
        return union(arguments)
    if written.kind != "class" or not arguments or written.name == UNPACK:
        return written._replace(arguments=arguments)
    arguments = tuple(part for each in arguments for part in _spliced(each, written.name))
    if written.name == TUPLE:
        if len(arguments) == 1 and (starred := starred_tuple(arguments[0])):
            return starred
        arguments = arguments or (NO_ITEMS,)
    arguments += (NONE,) * (_GENERATOR_ARGUMENTS.get(written.name, 0) - len(arguments))
    return written._replace(arguments=arguments)


def starred_tuple(item: Type) -> Type | None:
    """The tuple in `*tuple[...]`."""
    return item.arguments[0] if item.name == UNPACK and item.arguments and item.arguments[0].name == TUPLE else None


def _spliced(argument: Type, holder: str) -> Iterable[Type]:
    """The items of a starred tuple of fixed length, or the parameters in a callable's list."""
    if (starred := starred_tuple(argument)) and starred.arguments and starred.arguments[-1] != ELLIPSIS:
        return (each for each in starred.arguments if each != NO_ITEMS)
    return argument.arguments if argument.name == PARAMETERS and holder in (CALLABLE, PARAMETERS) else [argument]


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
