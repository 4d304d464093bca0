"""The text of one scaffolded member. It is indented with tabs, for the file's own indentation to replace."""

import ast
import re
from typing import NamedTuple

from attrcheck.model.surface import (
    EITHER,
    POSITIONAL_ONLY,
    VAR_KEYWORD,
    VAR_POSITIONAL,
    Default,
    Member,
    Parameter,
    Signature,
)

_ANYTHING = Signature((Parameter("args", VAR_POSITIONAL), Parameter("kwargs", VAR_KEYWORD)))
_DOTTED_NAME = re.compile(r"\w+(\.\w+)*")
_BODY = "\traise NotImplementedError"


class Destination(NamedTuple):
    is_class: bool
    usable_names: set[str]
    postpones_annotations: bool
    class_names: dict[str, str]  # what stands here for each of the other twin's own classes


def definition(
    name: str,
    member: Member,
    original: ast.FunctionDef | ast.AsyncFunctionDef | None,
    parameter_names: dict[str, str],
    destination: Destination,
) -> str:
    if not member.is_callable:
        annotation = ast.unparse(original.returns) if original and original.returns else member.annotation
        getter = f"@property\ndef {name}(self){_returns(annotation, destination)}:\n{_BODY}"
        return getter + (f"\n\n@{name}.setter\ndef {name}(self, value):\n{_BODY}" if member.writable else "")
    signature = member.signatures[0] if len(member.signatures) == 1 else _ANYTHING
    spelt = (
        {each.arg: each.annotation for each in ast.walk(original.args) if isinstance(each, ast.arg)} if original else {}
    )
    defaults = _default_expressions(original.args) if original else {}
    parameters = [
        Parameter(
            parameter_names.get(each.name, each.name),
            each.kind,
            each.default and Default(_default(each.default, defaults.get(each.name), destination), None),
            _annotation(ast.unparse(node) if (node := spelt.get(each.name)) else each.annotation, destination),
        )
        for each in signature.parameters
    ]
    if member.kind == "function" and destination.is_class and parameters and parameters[0].by_position:
        del parameters[0]
    if receiver := _receiver(member, destination):
        is_positional_only = parameters and parameters[0].kind == POSITIONAL_ONLY
        parameters.insert(0, Parameter(receiver, POSITIONAL_ONLY if is_positional_only else EITHER))
    returns = _returns(
        ast.unparse(original.returns) if original and original.returns else signature.returns, destination
    )
    is_decorated = destination.is_class and member.kind in ("staticmethod", "classmethod")
    head = f"@{member.kind}\n" * is_decorated + "async " * bool(member.is_async)
    return f"{head}def {name}({Signature(tuple(parameters)).spell(annotated=True)}){returns}:\n{_BODY}"


def _receiver(member: Member, destination: Destination) -> str | None:
    if not destination.is_class:
        return "self" if member.kind == "method" else None
    return {"staticmethod": None, "classmethod": "cls"}.get(member.kind, "self")


def _default_expressions(arguments: ast.arguments) -> dict[str, ast.expr]:
    positional = zip(reversed(arguments.posonlyargs + arguments.args), reversed(arguments.defaults), strict=False)
    pairs = [*positional, *zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)]
    return {argument.arg: default for argument, default in pairs if default}


def _default(default: Default, expression: ast.expr | None, destination: Destination) -> str:
    """The value itself if it can be written out, else its source if that runs here too, else `...`."""
    try:
        ast.literal_eval(default.text)
        return default.text
    except (SyntaxError, ValueError, TypeError):
        pass
    if expression and _runs_here(expression, destination):
        return ast.unparse(expression)
    return "object()" if default.key == "sentinel" else "..."


def _returns(annotation: str | None, destination: Destination) -> str:
    return f" -> {_annotation(annotation, destination)}" if annotation else ""


def _annotation(text: str | None, destination: Destination) -> str | None:
    if not text:
        return None
    text = _DOTTED_NAME.sub(lambda name: destination.class_names.get(name[0].rpartition(".")[2], name[0]), text)
    try:
        expression = ast.parse(text, mode="eval").body
    except SyntaxError:
        return repr(text)
    is_safe = destination.postpones_annotations or _runs_here(expression, destination)
    if isinstance(expression, ast.Constant) and isinstance(expression.value, str):
        text, is_safe = expression.value, False
    return text if is_safe else repr(text) if '"' in text or "\\" in text else f'"{text}"'


def _runs_here(expression: ast.expr, destination: Destination) -> bool:
    return all(node.id in destination.usable_names for node in ast.walk(expression) if isinstance(node, ast.Name))
