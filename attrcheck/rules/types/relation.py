"""Whether a type that one twin names fits one that the other names. Each answer is None where it cannot be told."""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from attrcheck.model.surface import ClassFacts, Type
from attrcheck.rules.types import normal, sequences, typeshed
from attrcheck.rules.types.hierarchy import AWAITABLE, IGNORED, Hierarchy
from attrcheck.rules.types.normal import ANY, CALLABLE, ELLIPSIS, NEVER, OBJECT, PARAMETERS, TUPLE, TYPE
from attrcheck.rules.types.sequences import Items

Answer = bool | None
_STR = Type("class", "builtins.str")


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

    def __init__(self, terms: Terms, misplaced: Collection[str], is_parameter: bool) -> None:
        """Of the classes that both twins name, those in `misplaced` are right on only one."""
        self._hierarchies, self._correspond, self._async_side, self._is_one_way = terms
        self._misplaced, self._is_parameter = set(misplaced), is_parameter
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
        if not direct and (cases := self._cases(given, wanted, side)):
            direct = every(self.fits(each, wanted, side) for each in cases) or (direct and None)
        if direct or self._async_side is None:
            return direct
        if side == self._async_side:
            return some([direct, *(self.fits(each, wanted, side) for each in self._plain_forms(given))])
        plain_forms = (each for alternative in wanted.alternatives for each in self._plain_forms(alternative))
        return some([direct, *(self.fits(given, each, side) for each in plain_forms)])

    def _plain_forms(self, whole: Type) -> list[Type]:
        """What a type that the asynchronous twin names may stand for."""
        plain = self._hierarchies[self._async_side or 0].plain_form(whole)
        # Work that is handed over to be done later is an awaitable on one twin, and a function on the other.
        is_deferred = self._is_parameter and whole.name in (AWAITABLE, "collections.abc.Coroutine")
        return [plain, *[Type("class", CALLABLE, (plain,))] * is_deferred] if plain else []

    def _cases(self, given: Type, wanted: Type, side: int) -> list[Type]:
        """Narrower types that together make up `given`, where each may fit another alternative of `wanted`."""
        if given.name in (TYPE, TUPLE) and wanted.kind == "union" and ELLIPSIS not in given.arguments:
            for at, argument in enumerate(given.arguments):
                before, after = given.arguments[:at], given.arguments[at + 1 :]
                if argument.kind == "union":
                    return [given._replace(arguments=(*before, each, *after)) for each in argument.arguments]
        if given.kind != "class" or not any(each.kind == "literal" and each.arguments for each in wanted.alternatives):
            return []
        # An older snapshot lists no members.
        members = self._hierarchies[side].facts(given.name).members
        members = members or self._hierarchies[1 - side].facts(given.name).members
        return [Type("literal", f"{given.name.rpartition('.')[2]}.{each}", (given,)) for each in members]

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
        if given.kind == "literal" and wanted.name == "typing.LiteralString":
            return normal.class_of_literal(given) == _STR
        if wanted.kind != "class" or given.kind == "self":
            return False
        return self._fits_class(normal.class_of_literal(given) if given.kind == "literal" else given, wanted, side)

    def _fits_variable(self, given: Type, wanted: Type, side: int) -> Answer:
        if given.kind == wanted.kind:
            if given.name != wanted.name:
                return False
            if self._is_one_way and side:
                # The right twin gives back what it was given, however much more it would take.
                return some(self._ranges_within(*each) for each in [(given, wanted, 1), (wanted, given, 0)])
            return self._ranges_within(given, wanted, side)
        if not self._is_one_way:
            return False
        bound, wanted_bound = (_bound(each) if each.kind == "variable" else each for each in (given, wanted))
        fits_bound = self.fits(bound, wanted_bound, side)
        # What a variable stands for depends on the call.
        return (fits_bound or None) if given.kind == "variable" else (fits_bound and None)

    def _ranges_within(self, given: Type, wanted: Type, side: int) -> Answer:
        """Whether one variable may stand for each type that another may."""
        if len(wanted.arguments) < 2:
            return self.fits(_bound(given), _bound(wanted), side)
        return len(given.arguments) > 1 and every(
            some(self.same(one, other, side) for other in wanted.arguments) for one in given.arguments
        )

    def _fits_class(self, given: Type, wanted: Type, side: int) -> Answer:
        has_unknown_base = False
        for each in self._hierarchies[side].ancestors(given):
            names = (wanted.name, each.name) if side else (each.name, wanted.name)
            if each.kind == "class" and self._are_one_class(*names):
                return self._arguments_fit(each, wanted, side)
            has_unknown_base = has_unknown_base or each.kind != "class"
        is_typed_dict = self._hierarchies[side].facts(given.name).is_structural and wanted.name.endswith(".Mapping")
        answer = None if has_unknown_base or is_typed_dict else self._has_members(given, wanted, side)
        return answer if self._is_one_way else bool(answer)

    def _has_members(self, given: Type, wanted: Type, side: int) -> Answer:
        """Whether a class fits a protocol that it does not derive from."""
        own, other = self._hierarchies[side], self._hierarchies[1 - side]
        if wanted.name == CALLABLE:
            return None if "__call__" in own.methods(given) or own.has_unlisted_methods(given) else False
        if not other.facts(wanted.name).is_structural:
            return False
        if other.has_unlisted_methods(wanted):
            return None if given != normal.NONE else False
        methods, of_object = own.methods(given), typeshed.members(OBJECT.name) or {}

        def has(name: str, needed: typeshed.Method) -> Answer:
            if not (method := methods.get(name)):
                # A subclass may take away what `object` gives.
                return None if name not in methods and (name in of_object or own.has_unlisted_methods(given)) else False
            if not wanted.arguments or (method.result == normal.SELF and needed.result.name == wanted.name):
                return True
            if needed.result == normal.SELF or needed.takes_variables:
                return None
            return self.fits(given if method.result == normal.SELF else method.result, needed.result, side)

        return every(has(name, needed) for name, needed in other.methods(wanted).items() if needed)

    def _arguments_fit(self, given: Type, wanted: Type, side: int) -> Answer:
        if wanted.name == CALLABLE:
            (*takes, result), (*is_passed, wanted_result) = (
                each.arguments or (ELLIPSIS, ANY) for each in (given, wanted)
            )
            return every([self.fits(result, wanted_result, side), self._parameters_fit(is_passed, takes, 1 - side)])
        if wanted.name == PARAMETERS:
            return self._parameters_fit(given.arguments, wanted.arguments, side)
        if wanted.name == TUPLE:
            return self._items_fit(sequences.of_tuple(given.arguments), sequences.of_tuple(wanted.arguments), side)
        if not (given.arguments or wanted.arguments):
            return True
        hierarchies = self._hierarchies[side], self._hierarchies[1 - side]
        if given.name == wanted.name:
            # An older snapshot knows less of the same class.
            hierarchies = (max(hierarchies, key=lambda each: _detail(each.facts(given.name))),) * 2
        if _is_bare_against_any(given, wanted, hierarchies[0]) or _is_bare_against_any(wanted, given, hierarchies[1]):
            return True
        variances = [variance for _, variance in hierarchies[1].facts(wanted.name).parameters]
        arguments = _all_arguments(hierarchies[0], given), _all_arguments(hierarchies[1], wanted)
        return every(
            self._argument_fits(one, other, variances[at] if at < len(variances) else "unknown", side)
            for at, (one, other) in enumerate(zip_longest(*arguments, fillvalue=ANY))
        )

    def _argument_fits(self, given: Type, wanted: Type, variance: str, side: int) -> Answer:
        if {given, wanted} == {ANY, ELLIPSIS} or (self._is_one_way and ELLIPSIS in (given, wanted)):
            return True
        if variance == "covariant":
            return self.fits(given, wanted, side)
        if variance == "contravariant":
            return self.fits(wanted, given, 1 - side)
        same = self.same(given, wanted, side)
        if same is False and variance == "unknown" and self._is_one_way:
            return some([self.fits(given, wanted, side), self.fits(wanted, given, 1 - side)]) is not False and None
        return same

    def _parameters_fit(self, is_passed: Sequence[Type], takes: Sequence[Type], side: int) -> Answer:
        """`side` is that of the twin which passes the arguments."""
        lists = (is_passed, takes)
        is_open = [bool(each) and (each[-1] == ELLIPSIS or each[-1].arguments == (ELLIPSIS,)) for each in lists]
        if not (self._is_one_way and any(is_open)):
            return self._items_fit(sequences.of_list(is_passed), sequences.of_list(takes), side)
        if all(is_open) and is_passed[-1].name == takes[-1].name != ELLIPSIS.name:
            return self._items_fit(Items(tuple(is_passed)), Items(tuple(takes)), side)
        given, wanted = (
            Items(tuple(each[:-1]), ANY) if is_open[at] else sequences.of_list(each) for at, each in enumerate(lists)
        )
        answer = self._items_fit(given, wanted, side)
        # What a `ParamSpec` stands for depends on the call.
        return answer if any(ELLIPSIS in each for each in lists) else answer and None

    def _items_fit(self, given: Items, wanted: Items, side: int) -> Answer:
        def fits_at(length: int) -> Answer:
            ours, theirs = given.of_length(length), wanted.of_length(length)
            if ours is None or theirs is None:
                return False
            return every(self.fits(*each, side) for each in zip(ours, theirs, strict=True))

        answers = map(fits_at, sequences.lengths(given, wanted))
        # A run of `Any` is as long as it needs to be.
        return some(answers) if self._is_one_way and given.repeated == ANY else every(answers)


def _bound(variable: Type) -> Type:
    return normal.union(variable.arguments) if variable.arguments else OBJECT


def _detail(facts: ClassFacts) -> tuple[int, int]:
    return len(facts.parameters), len(facts.defaults) + ("variadic" in dict(facts.parameters).values())


def _is_bare_against_any(cls: Type, other: Type, hierarchy: Hierarchy) -> bool:
    """`ndarray` says as little as `ndarray[Any, Any]`, unless the default of its first variable says more."""
    if cls.arguments or set(other.arguments) != {ANY}:
        return False
    return ANY in normal.walk(next(iter(hierarchy.arguments(cls).values()), ANY))


def _all_arguments(hierarchy: Hierarchy, cls: Type) -> Sequence[Type]:
    """With defaults filled in and a variadic's types as one tuple, where the class's variables are known."""
    parameters = dict(hierarchy.facts(cls.name).parameters)
    is_known = len(cls.arguments) <= len(parameters) or "variadic" in parameters.values()
    return list(hierarchy.arguments(cls).values()) if is_known else cls.arguments
