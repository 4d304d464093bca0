"""What the worker is told of the twins, so that it can validate the probe."""

from attrcheck.model.surface import VAR_KEYWORD
from attrcheck.model.twins import Twins
from attrcheck.rules.signatures import spelling
from attrcheck.worker.execute.messages import Interface


def of(twins: Twins) -> Interface:
    members = {*twins.left.members, *twins.right.members}
    # ARGUMENTS also gives what is assigned to an attribute, and what goes between the brackets of `x[...]`.
    parameters = {"subscript"}
    variadic: set[str] = set()
    for name, member in (*twins.left.members.items(), *twins.right.members.items()):
        if not member.is_callable:
            parameters.add(name)
        for form in (*member.signatures, *member.overloads):
            for parameter in form.parameters:
                (variadic if parameter.kind == VAR_KEYWORD else parameters).add(parameter.name)
    signatures = {}
    for shared in twins.shared.values():
        left, right = spelling.comparable(twins, shared).bindings
        if left and right and all(form.source == "live" for form in left + right):
            forms = [[(each.name, each.kind, each.is_required) for each in form.parameters] for form in left + right]
            signatures[shared.name] = forms
        # Python's own protocols have their operands under other names.
        parameters.update(each.name for form in left + right for each in form.parameters if each.kind != VAR_KEYWORD)
    return Interface(*twins.pair.targets, sorted(members), sorted(parameters), sorted(variadic), signatures)
