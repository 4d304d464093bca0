"""Which classes of a package look like synchronous and asynchronous twins, by their names and their members."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from attrcheck.discovery.inventory import Class
from attrcheck.discovery.spelling import ASYNC_WORDS, SYNC_WORDS, asynchrony, lower_words, unmarked

Candidate = tuple[Class, Class]
Score = tuple[float, ...]
_MOST_NAMESAKES = 50


class Likely(NamedTuple):
    twins: list[Candidate]
    doubtful: list[Candidate]  # alike enough to mention, and not to pair


def async_twins(classes: Sequence[Class]) -> Likely:
    """Take the surest kind of evidence first. Each later kind sees only the classes that are left."""
    sure = _marked_twins(classes)
    sure += _moved_twins(_without(classes, sure))
    others = _twins_by_another_word(_without(classes, sure))
    uses = Counter(map(_edit, others))
    found = Likely(list(sure), [])
    for pair in others:
        # Beside a convention that is known, one such pair alone may be chance, unless the two have the same members.
        if not sure or uses[_edit(pair)] > 1 or _have_same_members(*pair):
            found.twins.append(pair)
        else:
            found.doubtful.append(pair)
    return found


def is_async_twin(left: Class, right: Class) -> bool:
    return _turns_async(left, right) or max(map(asynchrony, right.offered)) > min(map(asynchrony, left.offered))


def have_nothing_in_common(left: Class, right: Class) -> bool:
    """Whether both have members, and no name on one is even part of a name on the other, as `get` is of `aget`."""
    ones, others = ordinary(left), ordinary(right)
    return bool(ones and others) and not any(one in other or other in one for one in ones for other in others)


def _marked_twins(classes: Sequence[Class]) -> list[Candidate]:
    """Their paths differ only by words that say sync or async."""
    rivals: dict[int, list[tuple[Score, Candidate]]] = {}
    for group in grouped(classes, lambda path: [unmarked(path)]):
        for one, left in group:
            for other, right in group:
                if left is not right and _can_face(one, left, other, right):
                    rivals.setdefault(right.number, []).append((_nearness(one, left, other, right), (left, right)))
    return _best(rivals.values())


def _can_face(one: str, left: Class, other: str, right: Class) -> bool:
    is_async = not ASYNC_WORDS.isdisjoint(lower_words(other)) or _turns_async(left, right)
    is_marked = is_async and asynchrony(other) > asynchrony(one)
    return is_marked and not have_nothing_in_common(left, right) and not _turns_async(right, left)


def _nearness(one: str, left: Class, other: str, right: Class) -> Score:
    """`BaseAsyncPage` is nearer to `BaseSyncPage` than to `BasePage`, and `aio.Db` to `Db` than to `SyncDb`."""
    left_words, right_words = (set(lower_words(path)) for path in (one, other))
    is_as_private = _name(one).startswith("_") == _name(other).startswith("_")
    says_sync = not left_words.isdisjoint(SYNC_WORDS)
    is_named_in_kind = asynchrony(_name(one)) == -asynchrony(_name(other))
    return is_named_in_kind, says_sync, -len(left_words ^ right_words), is_as_private, _overlap(left, right)


def _moved_twins(classes: Sequence[Class]) -> list[Candidate]:
    """Their names differ at most by such a word, their modules in any way, and one awaits the other's methods."""
    return _awaited_twins(grouped(classes, lambda path: [unmarked(_name(path))]), lambda one, other: True)


def _twins_by_another_word(classes: Sequence[Class]) -> list[Candidate]:
    """Their names differ by some other word, and one's methods are the other's, awaited."""

    def is_plain(one: str, other: str) -> bool:
        """`aio.ClusterCursor` is no twin of `Cursor`: the paths must differ by that word alone."""
        names, paths = ([set(lower_words(spell(path))) for path in (one, other)] for spell in (_name, str))
        added, removed = names[1] - names[0], names[0] - names[1]
        is_one_word = len(added) <= 1 and len(removed) <= 1 and bool(added | removed)
        return is_one_word and paths[0] ^ paths[1] <= added | removed

    found = _awaited_twins(grouped(classes, less_a_word), is_plain)
    # `TcpSite` fills in `BaseSite`, and a left twin is synchronous throughout.
    return [
        (left, right)
        for left, right in found
        if not left.asynchronous and (left.number not in right.ancestors or len(_edit((left, right))) == 1)
    ]


def _awaited_twins(groups: Iterable[list[tuple[str, Class]]], can_face: Callable[[str, str], bool]) -> list[Candidate]:
    scored = []
    for group in groups:
        for other, right in (each for each in group if each[1].asynchronous):
            for one, left in group:
                if _turns_async(left, right) and _overlap(left, right) >= 0.5 and can_face(one, other):
                    distance = len(set(lower_words(one)) ^ set(lower_words(other)))
                    scored.append(((-distance, _overlap(left, right)), (left, right)))
    # Each class takes the nearest that is still free, though one may have several asynchronous twins.
    found: list[Candidate] = []
    best: dict[int, Score] = {}
    for score, (left, right) in sorted(scored, key=lambda each: each[0], reverse=True):
        if right.number not in best and best.setdefault(left.number, score)[0] == score[0]:
            best[right.number] = score
            found.append((left, right))
    return found


def less_a_word(path: str) -> Iterator[tuple[str, ...]]:
    """Yield the words of the class's name, and then the same without each in turn."""
    name = lower_words(_name(path))
    yield name
    yield from (name[:at] + name[at + 1 :] for at in range(len(name)) if name[1:])


def grouped(
    classes: Sequence[Class], keys: Callable[[str], Iterable[tuple[str, ...]]]
) -> list[list[tuple[str, Class]]]:
    groups: dict[tuple[str, ...], list[tuple[str, Class]]] = {}
    for cls in classes:
        for path in cls.offered:
            for key in keys(path):
                groups.setdefault(key, []).append((path, cls))
    return [group for group in groups.values() if 1 < len(group) <= _MOST_NAMESAKES]


def _without(classes: Sequence[Class], found: list[Candidate]) -> list[Class]:
    taken = {each.number for pair in found for each in pair}
    return [each for each in classes if each.number not in taken]


def _best(rivalries: Iterable[list[tuple[Score, Candidate]]]) -> list[Candidate]:
    winners = (max(rivals, key=lambda each: each[0])[1] for rivals in rivalries if rivals)
    return list({(left.number, right.number): (left, right) for left, right in winners}.values())


def _turns_async(left: Class, right: Class) -> bool:
    """Whether more of the methods that both have are `async def` on the right."""
    shared = set(left.members) & set(right.members)
    return len(shared.intersection(right.asynchronous)) > len(shared.intersection(left.asynchronous))


def _have_same_members(left: Class, right: Class) -> bool:
    return len(ordinary(left)) > 1 and ordinary(left) == ordinary(right)


def _overlap(left: Class, right: Class) -> float:
    ones, others = ordinary(left), ordinary(right)
    return len(ones & others) / max(len(ones), len(others), 1)


def ordinary(cls: Class) -> set[str]:
    return {name for name in cls.members if not name.startswith("__")}


def _edit(pair: Candidate) -> frozenset[str]:
    return frozenset(lower_words(_name(pair[0].name))) ^ frozenset(lower_words(_name(pair[1].name)))


def _name(path: str) -> str:
    return path.rpartition(".")[2]
