"""Whether a type that one twin names fits one that the other names. Each answer is None where it cannot be told."""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from attrcheck.model.surface import Type
from attrcheck.rules.types import normal
from attrcheck.rules.types.hierarchy import IGNORED, Hierarchy
from attrcheck.rules.types.normal import ANY, CALLABLE, ELLIPSIS, NEVER, OBJECT, TUPLE

Answer = bool | None


def every(answers: Iterable[Answer]) -> Answer:
    result: Answer = True
    for answer in answers:
        if answer is False:
            return False
        result = result and answer
    return result


def some(answers: Iterable[Answer]) -> Answer:
    result: Answer = False
    for answer in answers:
        if answer:
            return True
        result = None if answer is None else result
    return result


class Terms(NamedTuple):
    """What holds for every comparison between two twins."""

    hierarchies: tuple[Hierarchy, Hierarchy]
    correspond: Callable[[str, str], bool]  # a class of the left twin's, and another of the right's
    async_side: int | None
    # One way, the question is what a type checker would accept, so `Any` fits everything and protocols may.
    is_one_way: bool


class Relation:
    """Works on normal types. `side` is always that of the twin which names `given`."""

    def __init__(self, terms: Terms, misplaced: Collection[str]) -> None:
        """Of the classes that both twins name, those in `misplaced` are right on only one."""
        self._hierarchies, self._correspond, self._async_side, self._is_one_way = terms
        self._misplaced = set(misplaced)
        self._answers: dict[tuple[Type, Type, int], Answer] = {}

    def same(self, given: Type, wanted: Type, side: int) -> Answer:
        return every(self.fits(*each) for each in [(given, wanted, side), (wanted, given, 1 - side)])

    def fits(self, given: Type, wanted: Type, side: int) -> Answer:
        key = (given, wanted, side)
        if key not in self._answers:
            self._answers[key] = False  # A question that leads back to itself, as `await client` may, shows nothing.
            same = set(wanted.alternatives)
            others = (each for each in given.alternatives if each not in same or self._is_misplaced(each))
            self._answers[key] = every(self._fits_any(each, wanted, side) for each in others)
        return self._answers[key]

    def _is_misplaced(self, whole: Type) -> bool:
        return bool(self._misplaced) and not self._misplaced.isdisjoint(normal.names_in(whole, "class"))

    def _are_one_class(self, left: str, right: str) -> bool:
        return left not in self._misplaced if left == right else self._correspond(left, right)

    def _fits_any(self, given: Type, wanted: Type, side: int) -> Answer:
        direct = some(self._fits_one(given, each, side) for each in wanted.alternatives)
        if direct or self._async_side is None:
            return direct
        plain_form = self._hierarchies[self._async_side].plain_form
        if side == self._async_side:
            plain = plain_form(given)
            return some([direct, self.fits(plain, wanted, side)]) if plain else direct
        plain_forms = filter(None, map(plain_form, wanted.alternatives))
        return some([direct, *(self.fits(given, each, side) for each in plain_forms)])

    def _fits_one(self, given: Type, wanted: Type, side: int) -> Answer:
        kinds = (given.kind, wanted.kind)
        if IGNORED in (given, wanted) or given == NEVER or (self._is_one_way and "any" in kinds):
            return True
        if "unresolved" in kinds:
            return given == wanted or wanted == OBJECT or None
        if "any" in kinds or kinds == ("self", "self"):
            return given == wanted
        if wanted == OBJECT:
            return True
        if "variable" in kinds:
            return self._fits_variable(given, wanted, side)
        if kinds == ("literal", "literal"):
            if not (given.arguments and wanted.arguments):
                return given == wanted
            is_one_member = given.name.rpartition(".")[2] == wanted.name.rpartition(".")[2]
            return is_one_member and self.fits(given.arguments[0], wanted.arguments[0], side)
        if wanted.kind != "class" or given.kind == "self":
            return False
        return self._fits_class(normal.class_of_literal(given) if given.kind == "literal" else given, wanted, side)

    def _fits_variable(self, given: Type, wanted: Type, side: int) -> Answer:
        bound, wanted_bound = (
            (*each.arguments, OBJECT)[0] if each.kind == "variable" else each for each in (given, wanted)
        )
        if given.kind == wanted.kind:
            return given.name == wanted.name and self.fits(bound, wanted_bound, side)
        if not self._is_one_way:
            return False
        fits_bound = self.fits(bound, wanted_bound, side)
        # What a variable stands for depends on the call.
        return (fits_bound or None) if given.kind == "variable" else (fits_bound and None)

    def _fits_class(self, given: Type, wanted: Type, side: int) -> Answer:
        has_unknown_base = False
        for each in self._hierarchies[side].ancestors(given):
            names = (wanted.name, each.name) if side else (each.name, wanted.name)
            if each.kind == "class" and self._are_one_class(*names):
                return self._arguments_fit(each, wanted, side)
            has_unknown_base = has_unknown_base or each.kind != "class"
        is_open = has_unknown_base or self._hierarchies[1 - side].may_fit_unseen(given.name, wanted.name)
        is_typed_dict = self._hierarchies[side].facts(given.name).is_structural and wanted.name.endswith(".Mapping")
        return None if self._is_one_way and (is_open or is_typed_dict) else False

    def _arguments_fit(self, given: Type, wanted: Type, side: int) -> Answer:
        if wanted.name == CALLABLE:
            return self._callable_fits(given.arguments or (ELLIPSIS, ANY), wanted.arguments or (ELLIPSIS, ANY), side)
        if wanted.name == TUPLE:
            return self._items_fit(given.arguments or (ANY, ELLIPSIS), wanted.arguments or (ANY, ELLIPSIS), side)
        variances = [variance for _, variance in self._hierarchies[1 - side].facts(wanted.name).parameters]
        return every(
            self._argument_fits(one, other, variances[at] if at < len(variances) else "unknown", side)
            for at, (one, other) in enumerate(zip_longest(given.arguments, wanted.arguments, fillvalue=ANY))
        )

    def _argument_fits(self, given: Type, wanted: Type, variance: str, side: int) -> Answer:
        if variance == "covariant":
            return self.fits(given, wanted, side)
        if variance == "contravariant":
            return self.fits(wanted, given, 1 - side)
        same = self.same(given, wanted, side)
        if same is False and variance == "unknown" and self._is_one_way:
            return some([self.fits(given, wanted, side), self.fits(wanted, given, 1 - side)]) is not False and None
        return same

    def _callable_fits(self, given: Sequence[Type], wanted: Sequence[Type], side: int) -> Answer:
        (*takes, result), (*is_passed, wanted_result) = given, wanted
        if self._is_one_way and [ELLIPSIS] in (takes, is_passed):
            takes = is_passed = []
        if len(takes) != len(is_passed):
            return False
        parameters = (self.fits(one, other, 1 - side) for one, other in zip(is_passed, takes, strict=True))
        return every([self.fits(result, wanted_result, side), *parameters])

    def _items_fit(self, given: Sequence[Type], wanted: Sequence[Type], side: int) -> Answer:
        if wanted[-1] == ELLIPSIS:
            items = [each for each in given if each not in (ELLIPSIS, normal.NO_ITEMS)]
            return every(self.fits(each, wanted[0], side) for each in items)
        if given[-1] == ELLIPSIS:
            return self._is_one_way and given[0] == ANY
        return len(given) == len(wanted) and every(self.fits(*each, side) for each in zip(given, wanted, strict=True))
