"""Two call forms, compared by which calls would work on each."""

from collections.abc import Iterator

from attrcheck.model.finding import Fact
from attrcheck.model.surface import EITHER, POSITIONAL_ONLY, VAR_KEYWORD, VAR_POSITIONAL, Parameter, Signature
from attrcheck.rules.differences import BOTH, Difference
from attrcheck.rules.signatures import defaults

Match = tuple[int, int]
LOST = ("keyword-dropped", "keyword-refused")
_ONLY_ON = ("parameter-only-left", "parameter-only-right")


def compare(left: Signature, right: Signature, sides: tuple[int, ...] = BOTH) -> list[Difference]:
    """The differences that break calls written for one of `sides`: 0 is the left twin, 1 the right."""
    forms = (left.parameters, right.parameters)
    if left.takes_anything or right.takes_anything:
        side = None if left.takes_anything == right.takes_anything else int(right.takes_anything)
        lost = (each for each in _unmatched(left, right, []) if each.fact.kind in LOST and each.fact.side in sides)
        return [*lost, Difference(None, None, Fact("takes-anything", side), BOTH)]
    if len(forms[0]) == len(forms[1]) and all(map(_is_plainly_same, *forms)):
        return []
    matches = facing_positions(*forms)
    found = [*_unmatched(left, right, matches), *_kinds((left, right), matches), *_defaults(forms, matches)]
    found = [each for each in found if set(each.breaks_from) & set(sides)]
    reported = (each for each in found if each.rule not in (None, "parameter-default"))
    return found + _order(forms, matches, {name for each in reported for name in (each.parameter, *each.fact.also)})


def _is_plainly_same(one: Parameter, other: Parameter) -> bool:
    is_readable = one.default is None or one.default.key is not None
    return (one.name, one.kind, one.default) == (other.name, other.kind, other.default) and is_readable


def facing_positions(left: tuple[Parameter, ...], right: tuple[Parameter, ...]) -> list[Match]:
    """The positions of the parameters that stand for each other, other than `*args` and `**kwargs`."""
    by_name = {each.name: at for at, each in enumerate(right) if not each.is_variadic}
    namesakes = [
        (at, by_name[each.name]) for at, each in enumerate(left) if each.name in by_name and not each.is_variadic
    ]
    by_keyword = [(i, j) for i, j in namesakes if left[i].by_keyword and right[j].by_keyword]
    by_position = [
        (at, at)
        for at, (one, other) in enumerate(zip(left, right, strict=False))
        if one.by_position and other.by_position and POSITIONAL_ONLY in (one.kind, other.kind)
    ]
    matches: dict[int, int] = {}
    taken = set()
    for i, j in by_keyword + by_position + namesakes:
        if i not in matches and j not in taken:
            matches[i] = j
            taken.add(j)
    return sorted(matches.items())


def _unmatched(left: Signature, right: Signature, matches: list[Match]) -> Iterator[Difference]:
    forms = (left, right)
    unmatched = [_left_over(forms[side], {match[side] for match in matches}) for side in BOTH]
    absorbs = [False, False]
    for side, other in ((0, 1), (1, 0)):
        for at, each in unmatched[side].items():
            breaks_from = BOTH if each.is_required else (side,)
            if taker := _variadic_taking(each, forms[other], unmatched[other].get(at)):
                absorbs[other] = True
                if _is_lost(each, forms[other]):
                    yield _lost(each, side, forms[other], taker)
                else:
                    yield Difference(None, each.name, Fact("may-be-absorbed", other, (taker,)), BOTH)
            elif _is_private(each):
                yield Difference(None, each.name, Fact("private-parameter", side), breaks_from)
            else:
                kind = "required" if each.is_required else "taken"
                yield Difference(_ONLY_ON[side], each.name, Fact(kind, side), breaks_from)
    for side, other in ((0, 1), (1, 0)):
        for each in forms[side].parameters:
            if each.is_variadic and not forms[other].has(each.kind):
                rule = None if absorbs[side] else _ONLY_ON[side]
                yield Difference(rule, each.name, Fact("variadic", side, (each.spelling,)), (side,))


def _left_over(form: Signature, matched: set[int]) -> dict[int, Parameter]:
    return {at: each for at, each in enumerate(form.parameters) if at not in matched and not each.is_variadic}


def _is_private(parameter: Parameter) -> bool:
    return parameter.name.startswith("_") and parameter.by_keyword and not parameter.is_required


def _is_lost(parameter: Parameter, form: Signature) -> bool:
    """Whether the parameter, passed by keyword, goes into the form's `**kwargs` and is dropped or refused."""
    is_absorbed = parameter.by_keyword and form.has(VAR_KEYWORD) and not _is_private(parameter)
    return is_absorbed and form.extras is not None and form.extras.loses(parameter.name)


def _lost(parameter: Parameter, side: int, form: Signature, taker: str) -> Difference:
    assert form.extras
    rule = "parameter-kind" if parameter.by_position and form.has(VAR_POSITIONAL) else _ONLY_ON[side]
    return Difference(rule, parameter.name, Fact(f"keyword-{form.extras.keywords}", side, (taker,)), (side,))


def _absorbed_one_way(forms: tuple[Signature, Signature], matches: list[Match], side: int, missing: str) -> list[str]:
    """The parameters that can be passed both ways on `side`, where the other twin lacks the `missing` variadic."""
    other = forms[1 - side]
    if other.extras is None or other.has(missing):
        return []
    ours, theirs = (_left_over(forms[each], {match[each] for match in matches}) for each in (side, 1 - side))
    return [
        each.name
        for at, each in ours.items()
        if each.kind == EITHER and _variadic_taking(each, other, theirs.get(at))
        if not _is_lost(each, other) and not _is_private(each)
    ]


def _variadic_taking(parameter: Parameter, form: Signature, facing: Parameter | None) -> str | None:
    # Where the other twin requires another name in this place, no `**kwargs` can make the call work.
    if facing and facing.is_required and facing.by_position and parameter.by_position:
        return None
    kinds = [VAR_KEYWORD] * parameter.by_keyword + [VAR_POSITIONAL] * parameter.by_position
    return next((each.spelling for kind in kinds for each in form.parameters if each.kind == kind), None)


def known_name(one: Parameter, other: Parameter) -> str:
    """The name that a caller knows: a positional-only parameter's means nothing."""
    # Between two such names the choice must not depend on the side. `arg0` is made up by pybind11.
    return min(
        one, other, key=lambda each: (not each.by_keyword, each.name.rstrip("0123456789") == "arg", each.name)
    ).name


def _kinds(forms: tuple[Signature, Signature], matches: list[Match]) -> Iterator[Difference]:
    found: dict[str, Difference] = {}
    for way, variadic in (("position", VAR_POSITIONAL), ("keyword", VAR_KEYWORD)):
        for side, other in ((0, 1), (1, 0)):
            pairs = [
                (forms[side].parameters[match[side]], forms[other].parameters[match[other]])
                for match in sorted(matches, key=lambda match: match[side])
            ]
            pairs = [pair for pair in pairs if getattr(pair[0], f"by_{way}") and not getattr(pair[1], f"by_{way}")]
            names = [known_name(*pair) for pair in pairs] + _absorbed_one_way(forms, matches, side, variadic)
            if not names:
                continue
            first, *rest = names
            if way == "keyword" and forms[other].source == "unsure-of-keywords":
                yield Difference(None, first, Fact("may-take-keywords", other), (side,))
                continue
            # What the other twin puts into `*args` or `**kwargs` would here give the parameter a second value.
            collides = forms[other].has(variadic) and any(ours.kind == EITHER for ours, _ in pairs)
            fact = Fact(f"by-{way}", side, also=tuple(rest))
            difference = Difference("parameter-kind", first, fact, BOTH if collides else (side,))
            found[first] = found[first]._replace(breaks_from=BOTH) if first in found else difference
    yield from found.values()


def _defaults(forms: tuple[tuple[Parameter, ...], ...], matches: list[Match]) -> Iterator[Difference]:
    for i, j in matches:
        one, other = forms[0][i].default, forms[1][j].default
        name = known_name(forms[0][i], forms[1][j])
        if one and other:
            same = defaults.are_same(one, other)
            if same is None:
                yield Difference(None, name, Fact("unreadable-default"), BOTH)
            elif not same:
                fact = Fact("defaults", values=(one.text, other.text))
                yield Difference("parameter-default", name, fact, BOTH)
        elif one or other:
            side = 0 if one else 1
            yield Difference("parameter-default", name, Fact("optional", side), (side,))


def _order(
    forms: tuple[tuple[Parameter, ...], ...], matches: list[Match], reported: set[str | None]
) -> list[Difference]:
    """Positions are counted without the parameters that have a finding, so that a gap is not reported twice."""
    shared = [(i, j) for i, j in matches if forms[0][i].by_position and forms[1][j].by_position]
    names = [{match[side]: known_name(forms[0][match[0]], forms[1][match[1]]) for match in matches} for side in (0, 1)]
    ranks = []
    for side, form in enumerate(forms):
        kept = {match[side] for match in shared}
        counted = [at for at, each in enumerate(form) if at in kept or names[side].get(at, each.name) not in reported]
        ranks.append({at: rank for rank, at in enumerate(counted)})
    # One finding for each run of parameters that changed places, or shifted, together.
    runs: list[list[tuple[int, int, str]]] = []
    reach = -1
    for i, j in shared:
        before, after = ranks[0][i], ranks[1][j]
        if i != j and before != after:
            if not runs or (min(before, after) > reach and before - after != runs[-1][-1][0] - runs[-1][-1][1]):
                runs.append([])
            runs[-1].append((before, after, names[0][i]))
            reach = max(reach, before, after)
    found = []
    for run in runs:
        first, *rest = [name for *_, name in sorted(run, key=lambda at: (-abs(at[0] - at[1]), min(at[:2]), at[2]))]
        i, j = next(match for match in shared if names[0][match[0]] == first)
        fact = Fact("positions", values=(str(i + 1), str(j + 1)), also=tuple(rest))
        found.append(Difference("parameter-order", first, fact, BOTH))
    return found
