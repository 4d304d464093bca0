"""Members with several call forms: each form of one twin must be taken by some form of the other."""

from collections.abc import Sequence

from attrcheck.model.finding import Fact
from attrcheck.model.surface import Signature
from attrcheck.rules.differences import BOTH, Difference
from attrcheck.rules.signatures import binding, parameters
from attrcheck.rules.signatures.binding import Call, bind

Forms = Sequence[Signature]


def compare_bindings(left: Forms, right: Forms, sides: tuple[int, ...]) -> list[Difference]:
    if len(left) == len(right) == 1:
        return parameters.compare(left[0], right[0], sides)
    found = []
    for side in sides:
        forms, others = (left, right)[side], (right, left)[side]
        found += [each for form in forms if form not in others for each in _lacks(form, others, side)]
    return _once_each(found)


def compare_types(declared: tuple[Forms, Forms], sides: tuple[int, ...]) -> list[Difference]:
    """Forms that bind on both twins, and are declared for argument types that only one of them takes."""
    found = []
    for side in sides:
        others = declared[1 - side]
        for form in declared[side] if len(declared[side]) > 1 else ():
            if any(other.parameters == form.parameters or _is_untyped_catch_all(other) for other in others):
                continue
            # Most runs never get here, and need not load Python's parser.
            from attrcheck.rules.signatures.overload_types import takes_types

            verdicts = [takes_types(call, others) for call in binding.typical_calls(form)]
            spelt = _spelt(form)
            if False in verdicts:
                found.append(_untaken(spelt, side))
            elif None in verdicts:
                found.append(Difference(None, None, Fact("unknown-form-types", side, (spelt,)), (side,)))
    return _once_each(found)


def _once_each(found: list[Difference]) -> list[Difference]:
    """Keep one difference a parameter, and merge all the forms that only one twin takes into one."""
    groups: dict[object, list[Difference]] = {}
    for each in dict.fromkeys(found):
        groups.setdefault((each.rule, each.parameter or each.breaks_from), []).append(each)
    return [
        first._replace(fact=first.fact._replace(also=tuple(form for each in rest for form in each.fact.values)))
        if first.rule == "overload"
        else first
        for first, *rest in groups.values()
    ]


def _lacks(form: Signature, others: Forms, side: int) -> list[Difference]:
    def compared(other: Signature) -> list[Difference]:
        return parameters.compare(*((other, form) if side else (form, other)), (side,))

    if form.takes_anything:
        return [each for each in compared(others[0]) if not each.rule]
    calls = binding.typical_calls(form)
    candidates = [other for other in others if any(bind(call, other) is not None for call in calls[:2])]
    if not candidates:
        return [_untaken(_spelt(form), side)]
    # Of two that differ as much, the closer takes more of the calls.
    candidates.sort(key=lambda other: sum(bind(call, other) is None for call in calls))
    closest = min(
        map(compared, candidates), key=lambda found: (sum(each.rule is not None for each in found), len(found))
    )
    try:
        refused = binding.refused_call(form, others)
    except binding.TooManyCallsError:
        return [Difference(None, None, Fact("too-many-calls", side), (side,))]
    elsewhere = {each.name for other in others for each in other.parameters}
    if refused:
        # A parameter that another overload takes is not missing: it is the combination that fails.
        kept = [each for each in closest if "only" not in (each.rule or "") or each.parameter not in elsewhere]
        # The call may fail only for what goes into `*args` or `**kwargs`, which may stand for what the others name.
        is_explained = any(each.rule or _is_variadic_in(each, form) for each in kept)
        return kept if is_explained else [_untaken(refused.spell(), side)]
    # Every call binds on some form. What remains is a call that binds and means something else, or may not work.
    by_name = all(any(_binds_by_name(call, other) for other in others) for call in calls)
    return [
        each
        for each in closest
        if (each.rule is None and not by_name)
        or (each.fact.kind in parameters.LOST and each.parameter not in elsewhere)
        or (each.rule in ("parameter-default", "parameter-order") and each.breaks_from == BOTH)
    ]


def _is_variadic_in(difference: Difference, form: Signature) -> bool:
    return any(each.is_variadic and each.name == difference.parameter for each in form.parameters)


def _spelt(form: Signature) -> str:
    from attrcheck.rules.signatures.overload_types import in_one_spelling

    listed = (
        each._replace(annotation=each.annotation and in_one_spelling(each.annotation)) for each in form.parameters
    )
    return form._replace(parameters=tuple(listed)).spell(annotated=True)


def _untaken(arguments: str, side: int) -> Difference:
    return Difference("overload", None, Fact("form", side, (arguments,)), (side,))


def _binds_by_name(call: Call, form: Signature) -> bool:
    bound = bind(call, form)
    return bound is not None and not any(taker.is_variadic for _, taker in bound)


def _is_untyped_catch_all(form: Signature) -> bool:
    return form.takes_anything and not any(each.annotation for each in form.parameters)
