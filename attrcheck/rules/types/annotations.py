"""The rules parameter-type and return-type, on the slots of one shared member."""

from collections.abc import Collection, Iterator

from attrcheck.model.finding import Fact
from attrcheck.model.pair import SIDES
from attrcheck.model.surface import Type
from attrcheck.model.twins import Shared, Twins
from attrcheck.rules.differences import BOTH, Difference
from attrcheck.rules.types import earlier, normal, slots, spelling
from attrcheck.rules.types.counterparts import Counterparts
from attrcheck.rules.types.hierarchy import AWAITABLE, IGNORED, Hierarchy
from attrcheck.rules.types.normal import ANY, OBJECT, SELF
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
        self._earlier_sides = [side for side in BOTH if surfaces[side].type_format == 1]
        self._inherited = [self._arguments_of_bases(side) for side in BOTH]

    def inherit_alike(self, shared: Shared) -> bool:
        """Whether the class that holds the member gets the same type arguments from both twins."""
        left, right = self._arguments_of_owners(shared)
        return left == right

    def compare(self, shared: Shared, facing: list[Slot]) -> list[Difference]:
        found = self._differences(shared, facing)
        if self._earlier_sides and any(found):
            excuses = self._differences(shared, [self._as_earlier(shared, slot) for slot in facing])
            found = [
                each if excuse and excuse.rule else each and excuse for each, excuse in zip(found, excuses, strict=True)
            ]
        return [each for each in found if each]

    def _differences(self, shared: Shared, facing: list[Slot]) -> list[Difference | None]:
        left, right = self._arguments_of_owners(shared)
        meant = [Slot(name, _meaning(one, left), _meaning(other, right)) for name, one, other in facing]
        found = [self._compare(shared, slot) for slot in slots.with_variables_numbered(meant, self._variables)]
        return [
            None if each and each.rule and self._take_the_same(shared, slot, meant) else each
            for each, slot in zip(found, meant, strict=True)
        ]

    def _take_the_same(self, shared: Shared, slot: Slot, facing: list[Slot]) -> bool:
        """Whether a parameter's types agree once a variable that ties it to no other is read as its bound."""
        parameter, *types = slot
        generic = [side for side in BOTH if normal.names_in(types[side] or ANY, "variable")]
        if not parameter or len(generic) != 1:
            return False
        [side] = generic
        lone = slots.lone_variables(facing, side, self._variables[side])
        for reading in _with_bounds(types[side] or ANY, lone, self._terms.hierarchies[side]):
            types[side] = reading
            if not self._compare(shared, Slot(parameter, *types)):
                return True
        return False

    def _as_earlier(self, shared: Shared, slot: Slot) -> Slot:
        """Both types in no more detail than a snapshot of type format 1 holds."""
        if not (slot.left and slot.right):
            return slot
        types = [slot.left, slot.right]
        written = [earlier.texts(each, slot.parameter) for each in shared.members]
        for side in self._earlier_sides:
            if earlier.may_have_lost_arguments(types[side], written[side]):
                types[side] = Type("unresolved", min(written[side], default=""))
            types[side] = earlier.with_strays_as(
                types[side], types[1 - side], IGNORED if written[0] == written[1] else ANY
            )
        return Slot(slot.parameter, *(earlier.outline(earlier.without_stars(each)) for each in types))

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
        spelt = spelling.spell_both(left, right)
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
        relation = Relation(self._terms, misplaced, bool(parameter))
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
    return Fact("types-may-fit", values=spelling.spell_both(left, right))


def _meaning(written: Type | None, arguments: dict[str, Type]) -> Type | None:
    return written and normal.substitute(normal.normal(written), arguments)


def _with_bounds(whole: Type, lone: Collection[str], hierarchy: Hierarchy) -> Iterator[Type]:
    """Yield the type with `Any` for those variables that have no bound, and then with each one's bound."""
    yield normal.rewrite(whole, lambda part: ANY if part.name in lone and not part.arguments else None)

    def widened(part: Type) -> Type:
        if part.kind == "variable":
            return (*part.arguments, OBJECT)[0] if part.name in lone and len(part.arguments) < 2 else part
        # `list[T]` takes any list, and `list[object]` does not.
        is_covariant = all(
            variance == "covariant" for _, variance in hierarchy.facts(part.name).parameters or [("", "")]
        )
        return (
            part._replace(arguments=tuple(map(widened, part.arguments)))
            if is_covariant or part.kind == "union"
            else part
        )

    yield normal.normal(widened(whole))


def _with_self_as(whole: Type, name: str) -> Type:
    return normal.rewrite(whole, lambda part: Type("class", name) if part == SELF else None)


def _as_self(whole: Type, name: str) -> Type:
    """Read a generic class that is named with its own variables as `Self`."""

    def is_self(part: Type) -> bool:
        return part.kind == "class" and part.name == name and all(each.kind == "variable" for each in part.arguments)

    return normal.rewrite(whole, lambda part: SELF if is_self(part) else None)
