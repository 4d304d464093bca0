"""The parts of a type alias, whether it is a live object or is known only from a file."""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence
from typing import Any

from ...static import is_a
from . import lookup, terms
from .lookup import Context, Definition
from .terms import Term


def is_alias(value: Any) -> bool:
    """Whether a value that has been given a name stands for another type, and may take arguments."""
    if type(value) is Definition:
        is_assignment = type(value.node).__name__ in ("Assign", "AnnAssign", "TypeAlias")
        return is_assignment and lookup.maker(value.node) not in (*lookup.VARIABLES, "NewType")
    return type(value) is str or type(value).__name__ == "TypeAliasType" or lookup.is_subscripted(value)


def parts(alias: Any, context: Context) -> tuple[Any, Sequence[Any] | None, Context]:
    """What it stands for, the variables that it declares if it has a list of them, and where both were written."""
    if type(alias) is Definition:
        return _parts_in_file(alias)
    if type(alias).__name__ != "TypeAliasType":
        return alias, None, context
    home = lookup.at_home(alias, context)
    try:
        local = {each.__name__: each for each in alias.__type_params__}
        return alias.__value__, alias.__type_params__, home._replace(local={**home.local, **local}) if local else home
    except (NameError, AttributeError):
        # Its value is evaluated late, and may name what was never imported.
        defined = lookup.in_source(home.module, alias.__name__)
        return _parts_in_file(defined) if type(defined) is Definition else (alias.__name__, (), Context(""))


def variables_in_order(meaning: Term, written: Any) -> list[Term]:
    """An alias that declares no variables takes its arguments in the order in which its variables were written."""
    found = terms.variables(meaning)
    if len(found) < 2:
        return [*found.values()]
    order = [*re.findall(r"\w+", ast.unparse(written) if is_a(written, ast.AST) else repr(written)), *found]
    return sorted(found.values(), key=lambda each: order.index(each.name))


def _parts_in_file(alias: Definition) -> tuple[Any, Sequence[Any] | None, Context]:
    context, name, node = alias
    if isinstance(node, ast.AnnAssign) and not (node.value and ast.unparse(node.annotation).endswith("TypeAlias")):
        return name, (), Context("")  # a variable, whose name resolves to nothing there
    if lookup.maker(node) == "TypeAliasType":
        declared = (each.value.elts for each in node.value.keywords if each.arg == "type_params")
        return node.value.args[1], next(declared, ()), context
    if type(node).__name__ != "TypeAlias":
        return node.value, None, context
    local = lookup.type_parameters(node, context)
    return node.value, [*local.values()], context._replace(local=local)
