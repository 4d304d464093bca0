"""A difference that many pairs of a package inherit is reported on one of them."""

import itertools
from collections.abc import Callable, Sequence

from attrcheck.model.finding import Finding
from attrcheck.model.report import Inherited, PairResult
from attrcheck.model.twins import Twins
from attrcheck.patterns import words

Occurrence = tuple[int, Finding]  # the index of a pair's result, and one of its findings


def report_once(results: Sequence[PairResult], is_wanted: Callable[[PairResult, str], bool]) -> list[PairResult]:
    """Move each repeat from `findings` to `inherited`. `is_wanted` says whether the run asks for a pair's member."""
    causes: dict[object, list[Occurrence]] = {}
    family = _Family([result.twins for result in results if result.twins])
    for index, result in enumerate(results):
        for finding in result.findings:
            origin = family.origin(result.twins, finding.member) if result.twins else index
            causes.setdefault((finding.rule, finding.subject, finding.fact, origin), []).append((index, finding))
    kept: list[list[Finding]] = [[] for _ in results]
    inherited: list[list[Inherited]] = [[] for _ in results]
    for occurrences in causes.values():
        occurrences.sort(key=lambda each: _rank(results[each[0]], each[1]))
        wanted = [each for each in occurrences if is_wanted(results[each[0]], each[1].member)]
        for index, finding in wanted:
            judged = finding._replace(allowed=occurrences[0][1].allowed, reason=occurrences[0][1].reason)
            if index == wanted[0][0]:
                kept[index].append(judged)
            else:
                inherited[index].append(Inherited(judged, results[wanted[0][0]].pair.prefix))
    return [
        result._replace(findings=tuple(kept[index]), inherited=tuple(inherited[index])) if result.findings else result
        for index, result in enumerate(results)
    ]


def _classes(twins: Twins) -> tuple[str, str]:
    return twins.left.lineage[0], twins.right.lineage[0]


def _owners(twins: Twins, member: str) -> list[str | None]:
    if shared := twins.shared.get(member):
        return [shared.left.owner, shared.right.owner]
    return [side.members[member].owner if member in side.members else None for side in (twins.left, twins.right)]


class _Family:
    """The pairs of a package, and their bases."""

    def __init__(self, pairs: Sequence[Twins]) -> None:
        self._paired = {_classes(twins): twins for twins in pairs}
        self._has_twin = {name for names in self._paired for name in names}
        heirs: dict[tuple[int, str], list[int]] = {}
        for index, twins in enumerate(pairs):
            for side, surface in enumerate((twins.left, twins.right)):
                for base in surface.lineage:
                    heirs.setdefault((side, base), []).append(index)
        numbers: dict[tuple[int, ...], int] = {}
        # Two bases have the same number if the same pairs derive from them.
        self._heirs = {base: numbers.setdefault(tuple(each), len(numbers)) for base, each in heirs.items()}

    def origin(self, twins: Twins, member: str) -> tuple[str | None, ...]:
        """The two classes between which the member's difference arises."""
        owners = _owners(twins, member)
        if all(owners):
            return tuple(owners)
        having = int(not owners[0])
        # The class that should have had the member is the twin of its owner, or of the nearest heir that has a twin.
        for bases in itertools.product(reversed(twins.left.lineage), reversed(twins.right.lineage)):
            if pair := self._paired.get(bases):
                if owners[having] in (pair.left, pair.right)[having].lineage:
                    return bases
            elif bases[having] == owners[having] and self._correspond(twins, *bases):
                return bases
        return _classes(twins)

    def _correspond(self, twins: Twins, left: str, right: str) -> bool:
        """Whether two bases that are no pair play the same part, as `Module` and `Layer` may."""
        have_same_heirs = self._heirs[0, left] == self._heirs[1, right] and self._has_twin.isdisjoint([left, right])
        is_shared = left in twins.right.lineage or right in twins.left.lineage
        return not is_shared and (have_same_heirs or _are_named_alike(twins, left, right))


def _are_named_alike(twins: Twins, one: str, other: str) -> bool:
    """Whether two bases differ in name only as the twins do."""
    own, bases = (
        [{word.lower() for word in words(name.rpartition(".")[2])} for name in names]
        for names in (_classes(twins), (one, other))
    )
    return bases[0] ^ bases[1] <= (own[0] ^ own[1]) | {"sync", "async"}


def _rank(result: PairResult, finding: Finding) -> tuple[int, bool, int, str]:
    """The pair that defines the member comes first. Among mere heirs, one whose entry allows it speaks for all."""
    if not (twins := result.twins):
        return 0, False, 0, ""
    defining = sum(owner == cls for owner, cls in zip(_owners(twins, finding.member), _classes(twins), strict=True))
    depth = len(twins.left.lineage) + len(twins.right.lineage)
    return -defining, not finding.allowed, depth, result.pair.left
