"""The types check: annotations, compared by meaning, and deprecation."""

from collections.abc import Callable, Iterator, Sequence

from attrcheck.model.finding import Fact, Verdict
from attrcheck.model.surface import Signature
from attrcheck.model.twins import Shared, Twins
from attrcheck.rules import differences
from attrcheck.rules.differences import BOTH, Difference
from attrcheck.rules.matching import OBJECT
from attrcheck.rules.signatures import spelling
from attrcheck.rules.types import slots
from attrcheck.rules.types.annotations import Annotations
from attrcheck.rules.types.slots import Slot

Forms = Sequence[Signature]
Compare = Callable[[list[Slot]], list[Difference]]
# `@deprecated` on a class adds these two to it.
_OF_A_DEPRECATED_CLASS = ("__new__", "__init_subclass__")


def check(twins: Twins) -> Verdict:
    unread = [side for side, surface in enumerate((twins.left, twins.right)) if surface.classes is None]
    if unread:
        doubt = Difference(None, None, Fact("no-types", unread[0]), BOTH)
        return differences.verdict("types", twins, lambda shared: [] if _is_objects(shared) else [doubt])
    annotations = Annotations(twins)
    return differences.verdict("types", twins, lambda shared: _once_each(_compare(twins, annotations, shared)))


def _is_objects(shared: Shared) -> bool:
    return shared.left.owner == shared.right.owner == OBJECT


def _compare(twins: Twins, annotations: Annotations, shared: Shared) -> Iterator[Difference]:
    left, right = shared.members
    if twins.left.is_deprecated != twins.right.is_deprecated:
        if shared.name == "__init__":
            yield _deprecated("deprecated-class", twins.right.is_deprecated)
        elif shared.name in _OF_A_DEPRECATED_CLASS:
            return
    if _is_objects(shared) or (differences.is_one_definition(twins, shared) and annotations.inherit_alike(shared)):
        return
    if left.is_deprecated != right.is_deprecated:
        yield _deprecated("deprecated", right.is_deprecated)
    if left.is_callable != right.is_callable:
        yield Difference(None, None, Fact("callable-against-data", int(right.is_callable)), BOTH)
    elif not left.is_callable or (left.type and right.type):
        yield from annotations.compare(shared, [Slot(None, left.type, right.type)])
    elif not (left.signatures and right.signatures):
        side = int(bool(left.signatures)) if left.signatures or right.signatures else None
        yield Difference(None, None, Fact("no-signature", side), BOTH)
    else:
        yield from _calls(twins, annotations, shared)


def _calls(twins: Twins, annotations: Annotations, shared: Shared) -> Iterator[Difference]:
    # What these return is fixed, whether it is annotated or not.
    has_result = shared.name not in ("__init__", "__init_subclass__") and shared.left.kind != "class"

    def compare(facing: list[Slot]) -> list[Difference]:
        return annotations.compare(shared, [slot for slot in facing if slot.parameter or has_result])

    bindings, declared, _ = spelling.comparable(twins, shared)
    yield from _forms(*declared, compare, twins.pair.direction == "both")
    if shared.left.overloads and shared.right.overloads:
        # Callers see only the overloads, so the function behind them need not be annotated.
        yield from (each for each in compare(slots.of_forms(bindings[0][0], bindings[1][0])) if each.rule)


def _forms(left: Forms, right: Forms, compare: Compare, is_both_ways: bool) -> list[Difference]:
    """Set each form against the one most like it. Where their numbers differ, set all against all."""

    def between(one: Signature, other: Signature) -> list[Difference]:
        found = compare(slots.of_forms(one, other))
        if one.is_deprecated != other.is_deprecated:
            found.append(_deprecated("deprecated-form", other.is_deprecated, (other if other.is_deprecated else one)))
        return found

    def agree(one: Signature, other: Signature) -> bool:
        return _names(one) <= _names(other) and not any(each.rule for each in between(one, other))

    if len(left) == len(right) == 1:
        return between(left[0], right[0])
    if not is_both_ways:
        served = [next((other for other in right if agree(one, other)), None) for one in left]
        if all(served):
            return [each for one, other in zip(left, served, strict=True) if other for each in between(one, other)]
    if len(left) != len(right):
        return compare(slots.of_overloads(left, right))
    found: list[Difference] = []
    spare, unmatched = list(right), []
    for one in left:
        if other := next((other for other in spare if agree(one, other)), None):
            found += between(one, other)
            spare.remove(other)
        else:
            unmatched.append(one)
    for one in unmatched:
        closest = min(spare, key=lambda other: (len(_names(one) ^ _names(other)), len(between(one, other))))
        found += between(one, closest)
        spare.remove(closest)
    return found


def _names(form: Signature) -> set[str | int]:
    """What a caller knows each parameter by."""
    return {each.name if each.by_keyword else at for at, each in enumerate(form.parameters)}


def _deprecated(kind: str, is_right: bool, form: Signature | None = None) -> Difference:
    """Code that was written for the other twin starts to warn."""
    side = int(is_right)
    values = (", ".join(each.spelling for each in form.parameters),) if form else ()
    return Difference("deprecated", None, Fact(kind, side, values), (1 - side,))


def _once_each(found: Iterator[Difference]) -> list[Difference]:
    """Keep one finding for each rule and parameter, with what its other overloads add under `also`."""
    groups: dict[object, list[Difference]] = {}
    for each in dict.fromkeys(found):
        groups.setdefault((each.rule, each.parameter, each.breaks_from) if each.rule else each, []).append(each)
    return [
        first._replace(fact=first.fact._replace(also=tuple(" / ".join(each.fact.values[:2]) for each in rest)))
        for first, *rest in (sorted(group, key=lambda each: each.fact.values) for group in groups.values())
    ]
