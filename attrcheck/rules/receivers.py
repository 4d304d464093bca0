"""Which of a module's functions take an instance first, where the other twin is a class."""

from collections.abc import Mapping

from attrcheck.model.surface import Member, Surface

_PLAIN_TYPES = ("bool", "bytes", "float", "int", "str")


def marked(module: Surface, cls: Surface, partners: Mapping[str, str]) -> Surface:
    """Make a static method of each function that takes no instance. `partners` leads from functions to methods.

    Where a function's own parameters do not tell, it is taken to be like most of the others, or else to take one.
    """
    signs = {
        name: _takes_instance(module.members[name], cls.members[partner], cls)
        for name, partner in partners.items()
        if module.members[name].kind == "function" and cls.members[partner].kind == "method"
    }
    usually = sum(sign is True for sign in signs.values()) >= sum(sign is False for sign in signs.values())
    without = [name for name, sign in signs.items() if not (usually if sign is None else sign)]
    static = {name: module.members[name]._replace(kind="staticmethod") for name in without}
    return module._replace(members={**module.members, **static}) if static else module


def _takes_instance(function: Member, method: Member, cls: Surface) -> bool | None:
    if not (function.signatures and method.signatures):
        return None
    positional = [each for each in function.signatures[0].parameters if each.by_position]
    if not positional:
        return None
    first, *rest = positional
    names = [each.name for form in method.signatures for each in form.parameters if not each.is_variadic]
    if rest and rest[0].name in names[:1]:
        return True
    is_plain = first.annotation in _PLAIN_TYPES and f"builtins.{first.annotation}" not in cls.lineage
    # `add(x, y)` beside `add(self, x)` has one parameter more, and may only name its operands otherwise.
    is_named_alike = first.name in names and (len(positional) <= len(names) or not rest[0].is_required)
    if is_plain or is_named_alike or not first.is_required:
        return False
    return True if first.name == "self" or len(positional) == len(names) + 1 > 1 else None
