"""Which calls a form takes, worked out without calling anything."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from attrcheck.model.surface import KEYWORD_ONLY, POSITIONAL_ONLY, VAR_KEYWORD, VAR_POSITIONAL, Parameter, Signature

Bound = list[tuple[Parameter, Parameter]]
_MAX_COMBINATIONS = 1024


class Call(NamedTuple):
    """Each argument is the parameter that it was written for."""

    positional: tuple[Parameter, ...]
    keywords: tuple[Parameter, ...]

    def spell(self) -> str:
        return ", ".join([*(each.name for each in self.positional), *(f"{each.name}=..." for each in self.keywords)])


class TooManyCallsError(Exception):
    pass


def bind(call: Call, form: Signature) -> Bound | None:
    """Each argument with the parameter that takes it, or None if the call is refused."""
    positional = [each for each in form.parameters if each.by_position]
    variadic = {each.kind: each for each in form.parameters if each.is_variadic}
    by_keyword = {each.name: each for each in form.parameters if each.by_keyword}
    takers = [
        positional[at] if at < len(positional) else variadic.get(VAR_POSITIONAL) for at in range(len(call.positional))
    ]
    takers += [by_keyword.get(each.name, variadic.get(VAR_KEYWORD)) for each in call.keywords]
    named = [taker.name for taker in takers if taker and not taker.is_variadic]
    if None in takers or len(named) > len(set(named)):
        return None
    if not {each.name for each in form.parameters if each.is_required} <= set(named):
        return None
    return [(given, taker) for given, taker in zip(call.positional + call.keywords, takers, strict=True) if taker]


def typical_calls(form: Signature) -> list[Call]:
    """The shortest call by position, the shortest by keyword, and then calls that add each optional parameter."""
    positional = tuple(each for each in form.parameters if each.by_position)
    required = tuple(each for each in form.parameters if each.is_required)
    fewest = sum(each.by_position for each in required)
    fixed = sum(not each.by_keyword for each in required)
    calls = [Call(positional[:fewest], required[fewest:]), Call(positional[:fixed], required[fixed:])]
    for at, each in enumerate(form.parameters):
        if each.default and each.by_position:
            calls.append(Call(positional[: at + 1], required[fewest:]))
        if each.default and each.by_keyword:
            calls.append(Call(positional[:fewest], (*required[fewest:], each)))
    return calls


def refused_call(form: Signature, others: Sequence[Signature]) -> Call | None:
    """A call that `form` takes and none of `others` does. Raises TooManyCallsError."""
    calls = itertools.chain(typical_calls(form), _doubtful_calls(form, others))
    return next((call for call in calls if all(bind(call, other) is None for other in others)), None)


def _doubtful_calls(form: Signature, others: Sequence[Signature]) -> Iterator[Call]:
    for shortest, optional in _families(form, others):
        longest = shortest._replace(keywords=shortest.keywords + optional)
        # A form that takes the shortest call and the longest takes all between.
        if any(bind(shortest, other) is not None and bind(longest, other) is not None for other in others):
            continue
        choices = (each for size in range(len(optional) + 1) for each in itertools.combinations(optional, size))
        for chosen in itertools.islice(choices, _MAX_COMBINATIONS):
            yield shortest._replace(keywords=shortest.keywords + chosen)
        if next(choices, None):
            yield longest
            raise TooManyCallsError


def _families(form: Signature, others: Sequence[Signature]) -> Iterator[tuple[Call, tuple[Parameter, ...]]]:
    """For each number of positional arguments, the shortest call and the keywords that may be added to it."""
    positional = [each for each in form.parameters if each.by_position]
    keywords = [each for each in form.parameters if each.by_keyword]
    for rest in (each for each in form.parameters if each.kind == VAR_POSITIONAL):
        # One more than any of the others names.
        spare = max(max(len(each.parameters) for each in others) - len(positional), 0) + 1
        positional += [Parameter(f"{rest.name}[{at}]", POSITIONAL_ONLY) for at in range(spare)]
    strangers = []
    if form.has(VAR_KEYWORD):
        names = {each.name for other in others for each in other.parameters if each.by_keyword}
        strangers = [
            Parameter(name, KEYWORD_ONLY) for name in [*sorted(names - {each.name for each in keywords}), "<any name>"]
        ]
    fewest = sum(each.is_required and each.kind == POSITIONAL_ONLY for each in form.parameters)
    for count in range(fewest, len(positional) + 1):
        filled = set(positional[:count])
        left = [each for each in keywords if each not in filled]
        shortest = Call(tuple(positional[:count]), tuple(each for each in left if each.is_required))
        yield shortest, (*(each for each in left if not each.is_required), *strangers)
