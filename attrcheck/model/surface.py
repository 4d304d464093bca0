"""What is known of a target, as plain data."""

from collections.abc import Mapping
from typing import NamedTuple

POSITIONAL_ONLY, EITHER, VAR_POSITIONAL, KEYWORD_ONLY, VAR_KEYWORD = PARAMETER_KINDS = (
    "positional-only",
    "positional-or-keyword",
    "var-positional",
    "keyword-only",
    "var-keyword",
)
CALLABLE_KINDS = ("method", "staticmethod", "classmethod", "function", "class")
# `dynamic` is read like an attribute, and may give something callable. `unknown` could not be read at all.
MEMBER_KINDS = (*CALLABLE_KINDS, "property", "attribute", "value", "dynamic", "unknown")
KEYWORD_FATES = ("dropped", "refused", "unknown")


class Default(NamedTuple):
    text: str
    key: str | None  # the same for equal values; None where the value cannot be read


class Type(NamedTuple):
    """What an annotation means, with its quotes, aliases and spellings resolved."""

    kind: str  # class, union, literal, variable, any, self or unresolved
    name: str = ""  # a class's dotted name, such as `builtins.int`; a literal's repr; the text that is unresolved
    arguments: tuple["Type", ...] = ()  # a generic class's arguments, or a union's alternatives
    # `Callable[[A, B], R]` has the arguments A, B and R, and `...` is the class `builtins.ellipsis`. Any other list of
    # parameters is a `typing.Concatenate`. A variable's one argument is its bound, which for a `ParamSpec` is `...`;
    # several are its constraints. A literal `Colour.RED` has its enum as its argument.

    @property
    def alternatives(self) -> tuple["Type", ...]:
        return self.arguments if self.kind == "union" else (self,)


class ClassFacts(NamedTuple):
    """What is known of a class that an annotation names."""

    bases: tuple[Type, ...] = ()
    parameters: tuple[tuple[str, str], ...] = ()  # each type variable's name and variance, or `variadic`
    awaited: Type | None = None  # what its own `__await__` gives
    is_structural: bool = False  # a protocol or a TypedDict, which a class can fit without deriving from it
    defaults: tuple[Type, ...] = ()  # of its last type variables
    members: tuple[str, ...] = ()  # the names of all the values of an enum


class Parameter(NamedTuple):
    name: str
    kind: str
    default: Default | None = None
    annotation: str | None = None
    type: Type | None = None

    @property
    def by_position(self) -> bool:
        return self.kind in (POSITIONAL_ONLY, EITHER)

    @property
    def by_keyword(self) -> bool:
        return self.kind in (EITHER, KEYWORD_ONLY)

    @property
    def is_variadic(self) -> bool:
        return self.kind in (VAR_POSITIONAL, VAR_KEYWORD)

    @property
    def is_required(self) -> bool:
        return self.default is None and not self.is_variadic

    @property
    def spelling(self) -> str:
        return {VAR_POSITIONAL: "*", VAR_KEYWORD: "**"}.get(self.kind, "") + self.name


class Extras(NamedTuple):
    """What a function that is written in Python does with the keywords that it does not name."""

    keywords: str = "unknown"  # or dropped, or refused
    taken: frozenset[str] = frozenset()  # the exceptions, which it or a function that it calls may read

    def loses(self, keyword: str) -> bool:
        return self.keywords != "unknown" and keyword not in self.taken


class Signature(NamedTuple):
    """One call form, without its receiver."""

    parameters: tuple[Parameter, ...]
    returns: str | None = None
    source: str = "live"
    return_type: Type | None = None
    is_deprecated: bool = False  # of one overload among several
    extras: Extras | None = None  # the member's, once its forms are made comparable

    def has(self, kind: str) -> bool:
        return any(parameter.kind == kind for parameter in self.parameters)

    @property
    def takes_anything(self) -> bool:
        return [parameter.kind for parameter in self.parameters] == [VAR_POSITIONAL, VAR_KEYWORD]

    def spell(self, annotated: bool = False) -> str:
        """The parameter list as Python source, without its brackets."""
        parts: list[str] = []
        kinds = [None, *(parameter.kind for parameter in self.parameters), None]
        for before, parameter, after in zip(kinds, self.parameters, kinds[2:], strict=False):
            if parameter.kind == KEYWORD_ONLY and before not in (KEYWORD_ONLY, VAR_POSITIONAL):
                parts.append("*")
            annotation = f": {parameter.annotation}" if annotated and parameter.annotation else ""
            default = (" = " if annotation else "=") + parameter.default.text if parameter.default else ""
            parts.append(parameter.spelling + annotation + default)
            if parameter.kind == POSITIONAL_ONLY != after:
                parts.append("/")
        return ", ".join(parts)


class Member(NamedTuple):
    kind: str
    owner: str | None = None  # the class or module that holds it
    signatures: tuple[Signature, ...] = ()  # a call works if one of these binds it
    overloads: tuple[Signature, ...] = ()  # typed forms declared on top of one live signature
    writable: bool | None = None
    is_async: bool | None = False
    placeholder: bool = False
    annotation: str | None = None
    why: str | None = None  # why the kind is unknown
    file: str | None = None
    line: int | None = None
    type: Type | None = None  # of data or a property
    is_deprecated: bool = False
    is_imported: bool = False  # a name that a module with no `__all__` only takes from another package
    may_be_async: bool = False  # compiled in a way that does not show `async def`
    # Where its body only hands the call on: `module.Class.name` if that only raises, `.name` if the class is unknown.
    forwards_to: str | None = None
    extras: Extras | None = None  # where it has `*args` or `**kwargs`, and its signature is known to be exact
    is_compiled: bool = False  # so that its body cannot be read
    abstract: str | None = None  # `declared`, or `overridden` for a placeholder that every subclass replaces
    may_be_callable: bool = False  # an attribute that is assigned what some call returns

    @property
    def is_callable(self) -> bool:
        return self.kind in CALLABLE_KINDS


class Surface(NamedTuple):
    target: str
    kind: str  # class or module
    name: str
    members: Mapping[str, Member]
    versions: Mapping[str, str]  # of Python and the installed distributions
    is_live: bool = True
    file: str | None = None
    line: int | None = None
    origin: str | None = None  # names the one import that a cached surface came from
    lineage: tuple[str, ...] = ()  # the dotted name of the target itself, then those of its bases
    classes: Mapping[str, ClassFacts] | None = None  # by dotted name; None where types were not read
    namesakes: tuple[str, ...] = ()  # other classes of its package, named like those that its annotations name
    is_deprecated: bool = False
    type_format: int = 1  # 1 where a snapshot holds its types in less detail
