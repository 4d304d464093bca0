"""Types in less detail, as snapshots of type format 1 hold them and as findings usually spell them."""

import re

from attrcheck.model.surface import Member, Type
from attrcheck.rules.types import normal
from attrcheck.rules.types.normal import ELLIPSIS, PARAMETERS, UNPACK

_NEW_TYPE = "typing.NewType."
_LIST_GIVEN_TO_AN_ALIAS = re.compile(r"(?<!Callable)\[\[|, \[")


def outline(whole: Type) -> Type:
    """Leave out the kind of a variable, the brackets of a parameter list, and the like."""
    name, arguments = whole.name, tuple(map(outline, whole.arguments))
    if whole.kind == "union":
        return normal.union(arguments)
    if whole.kind == "variable":
        limits = [each for each in arguments if each != ELLIPSIS and each.kind != "variable"]
        return whole._replace(arguments=(normal.union(limits),) if limits else ())
    if name == "types.EllipsisType":
        return ELLIPSIS
    if name.startswith(_NEW_TYPE):
        name = _NEW_TYPE + name.rpartition(".")[2]
    arguments = tuple(part for each in arguments for part in (each.arguments if each.name == PARAMETERS else [each]))
    return Type(whole.kind, name, arguments[:1] if name in normal.CONTEXT_MANAGERS else arguments)


def without_stars(whole: Type) -> Type:
    """Format 1 lost the star of `*tuple[int, ...]`, unless the annotation was text."""

    def unstarred(part: Type) -> Type | None:
        return without_stars(part.arguments[0]) if part.name == UNPACK and part.arguments else None

    return normal.rewrite(whole, unstarred)


def with_strays_as(stored: Type, other: Type, replacement: Type) -> Type:
    """Replace the variables among a class's arguments that the other type lacks.

    Format 1 kept those of an alias that was given no arguments, and those that a default named.
    """
    strays = set(normal.names_in(stored, "variable")).difference(normal.names_in(other, "variable"))
    return stored if stored.kind == "variable" else normal.substitute(stored, dict.fromkeys(strays, replacement))


def texts(member: Member, parameter: str | None) -> set[str]:
    """The annotations of a parameter or of the result, as they were written."""
    forms = (*member.signatures, *member.overloads)
    found = [each.annotation for form in forms for each in form.parameters if each.name == parameter]
    return set(filter(None, found if parameter else [member.annotation, *(form.returns for form in forms)]))


def may_have_lost_arguments(stored: Type, written: set[str]) -> bool:
    """Format 1 kept only the first of the types that an alias was given for a `ParamSpec` or a `TypeVarTuple`."""
    starred = (each.arguments[0] for each in normal.walk(stored) if each.name == UNPACK and each.arguments)
    is_cut = any(each.kind != "variable" and each.name != normal.TUPLE for each in starred)
    is_callable = normal.CALLABLE in normal.names_in(stored, "class")
    return is_cut or (is_callable and any(map(_LIST_GIVEN_TO_AN_ALIAS.search, written)))
