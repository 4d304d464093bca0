"""Members with several call forms: each form of one twin must be taken by some form of the other."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from attrcheck.model import VAR_KEYWORD, VAR_POSITIONAL, Parameter, Signature
from attrcheck.rules import annotations, parameters
from attrcheck.rules.parameters import BOTH, Difference, literal

Forms = Sequence[Signature]


class _Call(NamedTuple):
    positional: tuple[Parameter, ...]
    keywords: tuple[Parameter, ...]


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
        for form in declared[side] if len(declared[side]) > 1 else ():
            verdicts = [_takes_types(call, declared[1 - side]) for call in _calls(form)]
            spelt = literal(form.spell(annotated=True))
            if False in verdicts:
                found.append(_untaken(form, side))
            elif None in verdicts:
                text = f"the types of {{{side}}}'s form ({spelt}) cannot be set against {{{1 - side}}}'s"
                found.append(Difference(None, None, text, (side,)))
    return _once_each(found)


def _once_each(found: list[Difference]) -> list[Difference]:
    """Overloads repeat their parameters, and so would the findings. A twin's untaken forms make one finding."""
    groups: dict[object, list[Difference]] = {}
    for each in dict.fromkeys(found):
        groups.setdefault((each.rule, each.parameter or each.breaks_from), []).append(each)
    return [
        first._replace(text=f"{first.text} (likewise {len(rest)} more)") if rest and first.rule == "overload" else first
        for first, *rest in groups.values()
    ]


def _lacks(form: Signature, others: Forms, side: int) -> list[Difference]:
    calls = list(_calls(form))
    refused = [call for call in calls if all(_bind(call, other) is None for other in others)]
    candidates = [other for other in others if any(_bind(call, other) is not None for call in calls[:2])]
    if not candidates:
        return parameters.compare(*_in_order(form, others[0], side)) if form.takes_anything else [_untaken(form, side)]
    compared = [parameters.compare(*_in_order(form, other, side), (side,)) for other in candidates]
    closest = min(compared, key=lambda found: (sum(each.rule is not None for each in found), len(found)))
    if refused:
        # A parameter that another overload takes is not missing: it is the combination that fails.
        elsewhere = {each.name for other in others for each in other.parameters}
        kept = [each for each in closest if "only" not in (each.rule or "") or each.parameter not in elsewhere]
        return kept if any(each.rule for each in kept) else [_untaken(form, side, refused[0])]
    # Every call binds on some form. What remains is a call that binds and means something else, or may not work.
    by_name = all(any(_binds_by_name(call, other) for other in others) for call in calls)
    return [
        each
        for each in closest
        if (each.rule is None and not by_name)
        or (each.rule in ("parameter-default", "parameter-order") and each.breaks_from == BOTH)
        or each.parameter in _variadics_lacking(form, others)
    ]


def _in_order(form: Signature, other: Signature, side: int) -> tuple[Signature, Signature]:
    return (other, form) if side else (form, other)


def _variadics_lacking(form: Signature, others: Forms) -> list[str]:
    return [each.name for each in form.parameters if each.is_variadic and not any(o.has(each.kind) for o in others)]


def _untaken(form: Signature, side: int, call: _Call | None = None) -> Difference:
    spelt = form.spell(annotated=True)
    if call:
        spelt = ", ".join([*(each.name for each in call.positional), *(f"{each.name}=..." for each in call.keywords)])
    text = f"takes ({literal(spelt)}) on {{{side}}}, and no form on {{{1 - side}}} does"
    return Difference("overload", None, text, (side,))


def _calls(form: Signature) -> Iterator[_Call]:
    """The shortest call by position, the shortest by keyword, and then calls that add each optional parameter."""
    positional = tuple(each for each in form.parameters if each.by_position)
    required = tuple(each for each in form.parameters if each.is_required)
    fewest = sum(each.by_position for each in required)
    fixed = sum(not each.by_keyword for each in required)
    yield _Call(positional[:fewest], required[fewest:])
    yield _Call(positional[:fixed], required[fixed:])
    for at, each in enumerate(form.parameters):
        if each.default and each.by_position:
            yield _Call(positional[: at + 1], required[fewest:])
        if each.default and each.by_keyword:
            yield _Call(positional[:fewest], (*required[fewest:], each))


def _bind(call: _Call, form: Signature) -> list[tuple[Parameter, Parameter]] | None:
    """Each argument with the parameter that takes it, or None if the call is refused."""
    positional = [each for each in form.parameters if each.by_position]
    variadic = {each.kind: each for each in form.parameters if each.is_variadic}
    by_keyword = {each.name: each for each in form.parameters if each.by_keyword}
    takers = [positional[at] if at < len(positional) else variadic.get(VAR_POSITIONAL) for at in range(len(call[0]))]
    takers += [by_keyword.get(each.name, variadic.get(VAR_KEYWORD)) for each in call.keywords]
    named = [taker.name for taker in takers if taker and not taker.is_variadic]
    if None in takers or len(named) > len(set(named)):
        return None
    if any(each.is_required and each.name not in named for each in form.parameters):
        return None
    return [(given, taker) for given, taker in zip(call.positional + call.keywords, takers, strict=True) if taker]


def _binds_by_name(call: _Call, form: Signature) -> bool:
    bound = _bind(call, form)
    return bound is not None and not any(taker.is_variadic for _, taker in bound)


def _takes_types(call: _Call, others: Forms) -> bool | None:
    bindings = [bound for other in others if (bound := _bind(call, other)) is not None]
    # The forms may share a union's types out among them, so each argument is held against all that may take it.
    verdicts = [
        annotations.is_taken(arguments[0][0].annotation, [taker.annotation for _, taker in arguments])
        for arguments in zip(*bindings, strict=True)
    ]
    # Without unions, one form has to take them all.
    if bindings and not any(annotations.is_union(given.annotation) for given, _ in bindings[0]):
        verdicts.append(not all(map(_refuses_a_type, bindings)))
    return False if False in verdicts else None if None in verdicts else True


def _refuses_a_type(bound: list[tuple[Parameter, Parameter]]) -> bool:
    return any(annotations.is_taken(given.annotation, [taker.annotation]) is False for given, taker in bound)
