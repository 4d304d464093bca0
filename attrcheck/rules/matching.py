"""Pairing each member of one twin with its counterpart on the other."""

from collections.abc import Collection, Iterator

from attrcheck.model.pair import Pair
from attrcheck.model.surface import Member, Surface
from attrcheck.model.twins import Shared, Twins
from attrcheck.patterns import PatternIndex, matches
from attrcheck.rules import receivers

# Left by the interpreter and by class-building helpers, with no say from the class's author.
BOOKKEEPING = frozenset(
    f"__{name}__"
    for name in """
    abstractmethods annotate annotate_func annotations annotations_cache attrs_attrs attrs_init attrs_own_setattr
    attrs_post_init attrs_pre_init attrs_props callable_proto_members_only classcell classdictcell dataclass_fields
    dataclass_params dataclass_transform deprecated dictoffset doc final firstlineno match_args module mypyc_attrs
    new_member non_callable_proto_members orig_bases orig_class parameters post_init protocol_attrs pyx_vtable qualname
    reduce_cython setstate_cython slotnames slots static_attributes subclasshook type_params vectorcalloffset
    weaklistoffset weakref
    """.split()  # noqa: SIM905
)
# What any class has, and no module could offer as a function.
_OF_EVERY_CLASS = frozenset([*dir(object), "__dict__", "__getstate__"])
OBJECT = "builtins.object"
_SUPPLIED = Member("dynamic", "__getattr__", writable=False)
ASYNC_SPELLINGS = {
    "__enter__": "__aenter__",
    "__exit__": "__aexit__",
    "__iter__": "__aiter__",
    "__next__": "__anext__",
    "close": "aclose",
}


def match_up(pair: Pair, left: Surface, right: Surface) -> Twins:
    """Sort the members that the pair selects into shared and one-sided, applying renames and async spellings."""
    renames = PatternIndex((each.old.member, each) for each in pair.renames)
    if _is_one_target(left, right) and any(old.member != new.member for old, new in pair.renames):
        left, right = _divided(pair, left)
    partners: dict[str, str] = {}
    for name in left.members:
        respelt = [respell(old.member, new.member, name) for old, new in renames.find(name) if old.member != new.member]
        if partner := next((each for each in [*respelt, name] if each in right.members), None):
            partners[name] = partner
    spare_left, spare_right = _pair_async_spellings(pair, left, right, partners)
    kept = {name: right.members[name] for name in spare_right if _is_meant_for_use(right.members.get(name))}
    if (left.kind, right.kind) == ("module", "class"):
        left = receivers.marked(left, right, partners)
    elif (left.kind, right.kind) == ("class", "module"):
        right = receivers.marked(right, left, {partner: name for name, partner in partners.items()})
    ignored = BOOKKEEPING | _OF_EVERY_CLASS if left.kind != right.kind else BOOKKEEPING

    def selected(*names: str) -> bool:
        choices = filter(None, (pair.members, pair.listed_members))
        return all(any(matches(pattern, name) for pattern in patterns for name in names) for patterns in choices)

    shared = {
        name: Shared(
            name, partner, left.members[name], right.members[partner], tuple(renames.find(name)), kept.get(name)
        )
        for name, partner in sorted(partners.items())
        if selected(name, partner) and not (left.members[name].is_imported and right.members[partner].is_imported)
    }
    only_left, only_right = (
        sorted(
            name
            for name, member in surface.members.items()
            if name not in paired and name not in ignored and _is_offered(member) and selected(name)
        )
        for surface, paired in [(left, {*partners, *spare_left}), (right, {*partners.values(), *spare_right})]
    )
    sizes = len(shared) + len(only_left), len({each.right_name for each in shared.values()}) + len(only_right)
    return Twins(pair, left, right, shared, only_left, only_right, sizes)


def may_be_supplied(twins: Twins) -> list[str]:
    """Return the missing names that the right twin's `__getattr__` could give. It is never asked for special ones."""
    has_hook = twins.right.kind == "class" and "__getattr__" in twins.right.members
    return [name for name in twins.only_left if has_hook and not name.startswith("__")]


def with_supplied(twins: Twins, names: Collection[str]) -> Twins:
    """Return the twins with these names shared, since the right twin's instances supply them."""
    if not names:
        return twins
    members = {**twins.right.members, **dict.fromkeys(names, _SUPPLIED)}
    matched = match_up(twins.pair, twins.left, twins.right._replace(members=members))
    return matched._replace(counterparts=twins.counterparts)


def supplied(twins: Twins) -> list[str]:
    return [each.name for each in twins.shared.values() if each.right is _SUPPLIED]


def is_of_every_object(shared: Shared) -> bool:
    """Whether both twins have the member only because every class does."""
    return shared.name in BOOKKEEPING or shared.name == "__dict__" or shared.left.owner == shared.right.owner == OBJECT


def respell(old: str, new: str, name: str) -> str:
    """Rewrite `name`, which matches the pattern `old`, by the pattern `new`."""
    prefix, star, suffix = old.partition("*")
    return new.replace("*", name[len(prefix) : len(name) - len(suffix)]) if star else new


def parameter_spellings(pair: Pair, member: str, parameter: str) -> Iterator[str]:
    """What `rename` says that the right twin may call a parameter of the left."""
    for old, new in pair.renames:
        if old.parameter and new.parameter and matches(old.member, member) and matches(old.parameter, parameter):
            yield respell(old.parameter, new.parameter, parameter)


def _is_offered(member: Member) -> bool:
    """What `object` gives depends on the Python version alone, and what a module imports on how it is written."""
    return member.owner != OBJECT and not member.is_imported


def _is_meant_for_use(member: Member | None) -> bool:
    """An async twin may keep a plain spelling only to refuse it, or to set it to None."""
    return member is not None and not member.placeholder and member.kind != "value"


def _is_one_target(left: Surface, right: Surface) -> bool:
    return (left.name, left.lineage, left.members) == (right.name, right.lineage, right.members)


def _divided(pair: Pair, whole: Surface) -> tuple[Surface, Surface]:
    """Deal one target's members out to two twins. A member that no rename speaks of goes to neither."""
    spellings = [(old.member, new.member) for old, new in pair.renames if old.member != new.member]
    sides: dict[str, int] = {}
    # The shortest first, so that `aget` is taken by `get` before it can look for an `aaget`.
    for name in sorted(whole.members, key=len):
        respelt = (respell(old, new, name) for old, new in spellings if matches(old, name))
        partner = next((each for each in respelt if each in whole.members and each not in sides), None)
        if partner and name not in sides:
            sides.update({name: 0, partner: 1})
    has_plain = {side for name, side in sides.items() if not whole.members[name].is_async} if sides else {0, 1}
    for name, member in whole.members.items():
        lengths = [
            max((len(each[side]) for each in spellings if matches(each[side], name)), default=0) for side in (0, 1)
        ]
        if name not in sides and not name.startswith("__") and any(lengths):
            # `annotate` fits both `*` and `a*`. The longer pattern wins, unless only `async def` is spelt by it.
            ranks = [
                (bool(size), side in has_plain or bool(member.is_async), size) for side, size in enumerate(lengths)
            ]
            sides[name] = int(ranks[1] > ranks[0])
    for plain, spelt in ASYNC_SPELLINGS.items():
        if pair.async_side and plain.startswith("__"):
            sides.update({plain: int(pair.async_side == "left"), spelt: int(pair.async_side == "right")})
    left, right = ({name: each for name, each in whole.members.items() if sides.get(name) == side} for side in (0, 1))
    return whole._replace(members=left), whole._replace(members=right)


def _pair_async_spellings(pair: Pair, left: Surface, right: Surface, partners: dict[str, str]) -> tuple[set[str], ...]:
    """Adds to `partners`. Returns, for each side, the plain spellings that the async twin keeps as well."""
    spare: set[str] = set()
    if pair.async_side:
        sync, asynchronous = (right, left) if pair.async_side == "left" else (left, right)
        for plain, spelt in ASYNC_SPELLINGS.items():
            if spelt not in asynchronous.members or spelt in sync.members:
                continue
            if plain in sync.members:
                spare.add(plain)
                if not _is_meant_for_use(asynchronous.members.get(plain)):
                    partners.pop(plain, None)
                partners.update({spelt: plain} if pair.async_side == "left" else {plain: spelt})
    return (spare, set()) if pair.async_side == "left" else (set(), spare)
