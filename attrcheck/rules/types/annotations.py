"""The rules parameter-type and return-type, on the slots of one shared member."""

from collections.abc import Collection, Iterator

from attrcheck.model.finding import Fact
from attrcheck.model.pair import SIDES
from attrcheck.model.surface import Type
from attrcheck.model.twins import Shared, Twins
from attrcheck.rules.differences import BOTH, Difference
from attrcheck.rules.types import normal, slots
from attrcheck.rules.types.counterparts import Counterparts
from attrcheck.rules.types.hierarchy import AWAITABLE, Hierarchy
from attrcheck.rules.types.normal import SELF
from attrcheck.rules.types.relation import Answer, Relation, Terms, some
from attrcheck.rules.types.slots import Slot


class Annotations:
    """Compares the annotations of one pair of twins."""

    def __init__(self, twins: Twins) -> None:
        surfaces, pair = (twins.left, twins.right), twins.pair
        hierarchies = (Hierarchy(twins.left), Hierarchy(twins.right))
        async_side = SIDES.index(pair.async_side) if pair.async_side else None
        self._counterparts = Counterparts(twins, hierarchies)
        self._terms = Terms(hierarchies, self._counterparts.correspond, async_side, pair.direction != "both")
        self._targets = [(*each.lineage, each.name)[0] for each in surfaces]
        self._variables = [list(dict(hierarchies[side].facts(self._targets[side]).parameters)) for side in BOTH]
        self._inherited = [self._arguments_of_bases(side) for side in BOTH]

    def inherit_alike(self, shared: Shared) -> bool:
        """Whether the class that holds the member gets the same type arguments from both twins."""
        left, right = self._arguments_of_owners(shared)
        return left == right

    def compare(self, shared: Shared, facing: list[Slot]) -> list[Difference]:
        left, right = self._arguments_of_owners(shared)
        facing = [Slot(name, _meaning(one, left), _meaning(other, right)) for name, one, other in facing]
        facing = slots.with_variables_numbered(facing, self._variables)
        return [difference for slot in facing if (difference := self._compare(shared, slot))]

    def _arguments_of_owners(self, shared: Shared) -> list[dict[str, Type]]:
        return [self._inherited[side].get(shared.members[side].owner or "", {}) for side in BOTH]

    def _arguments_of_bases(self, side: int) -> dict[str, dict[str, Type]]:
        hierarchy = self._terms.hierarchies[side]
        target = Type("class", self._targets[side], tuple(Type("variable", name) for name in self._variables[side]))
        return {base.name: hierarchy.arguments(base) for base in list(hierarchy.ancestors(target))[1:]}

    def _compare(self, shared: Shared, slot: Slot) -> Difference | None:
        parameter, left, right = slot
        if left is None or right is None:
            side = None if left is right else int(right is None)
            return Difference(None, parameter, Fact("no-annotation" if parameter else "no-result-type", side), BOTH)
        misplaced = self._misplaced(shared, left, right)
        if left == right and not misplaced:
            return None
        readings = self._readings(shared, parameter, left, right)
        answer = some(self._agree(parameter, *each, self._misplaced(shared, *each)) for each in readings)
        if answer:
            return None
        if answer is None:
            return Difference(None, parameter, _why_unknown(left, right), BOTH)
        spelt = normal.spell_both(left, right)
        rule = "parameter-type" if parameter else "return-type"
        if misplaced and self._agree(parameter, left, right, ()):
            name, (owner, _) = min(misplaced.items())
            fact = Fact("other-twins-class", 1 - owner, (*spelt, name.rpartition(".")[2]))
        else:
            kind = "parameter-types" if parameter else "result-types" if shared.left.is_callable else "data-types"
            fact = Fact(kind, values=spelt)
        return Difference(rule, parameter, fact, (1,) if fact.side == 0 and not self._terms.is_one_way else BOTH)

    def _misplaced(self, shared: Shared, left: Type, right: Type) -> dict[str, tuple[int, str]]:
        """The classes that both twins name though they belong to one, each with its side and its twin."""
        if shared.left.owner == shared.right.owner and shared.name == shared.right_name:
            return {}
        common = set(normal.names_in(left, "class")).intersection(normal.names_in(right, "class"))
        owners = {name: self._counterparts.owner(name) for name in common}
        # `Cursor | AsyncCursor` is at home on both.
        return {name: owner for name, owner in owners.items() if owner and owner[1] not in common}

    def _agree(self, parameter: str | None, left: Type, right: Type, misplaced: Collection[str]) -> Answer:
        relation = Relation(self._terms, misplaced)
        try:
            if not self._terms.is_one_way:
                return relation.same(left, right, 0)
            return relation.fits(left, right, 0) if parameter else relation.fits(right, left, 1)
        except RecursionError:
            return None

    def _readings(self, shared: Shared, parameter: str | None, left: Type, right: Type) -> Iterator[tuple[Type, Type]]:
        """The two types as they are written, and in the other ways in which they may be meant."""
        yield left, right
        types = (left, right)
        if any(normal.names_in(each, "self") for each in types):
            for names in (self._targets, [each.owner or "" for each in shared.members]):
                yield _with_self_as(left, names[0]), _with_self_as(right, names[1])
                yield _as_self(left, names[0]), _as_self(right, names[1])
        if not parameter and shared.left.is_async != shared.right.is_async:
            one, other = (
                Type("class", AWAITABLE, (types[side],)) if shared.members[side].is_async else types[side]
                for side in BOTH
            )
            yield one, other


def _why_unknown(left: Type, right: Type) -> Fact:
    for side, each in enumerate((left, right)):
        if unresolved := normal.names_in(each, "unresolved"):
            return Fact("unresolved", side, unresolved[:1])
    return Fact("types-may-fit", values=normal.spell_both(left, right))


def _meaning(written: Type | None, arguments: dict[str, Type]) -> Type | None:
    return written and normal.substitute(normal.normal(written), arguments)


def _with_self_as(whole: Type, name: str) -> Type:
    return normal.rewrite(whole, lambda part: Type("class", name) if part == SELF else None)


def _as_self(whole: Type, name: str) -> Type:
    """Read a generic class that is named with its own variables as `Self`."""

    def is_self(part: Type) -> bool:
        return part.kind == "class" and part.name == name and all(each.kind == "variable" for each in part.arguments)

    return normal.rewrite(whole, lambda part: SELF if is_self(part) else None)
