"""A difference that many pairs of a package inherit is reported on one of them."""

import itertools
from collections.abc import Callable, Mapping, Sequence

from attrcheck.model.finding import Finding
from attrcheck.model.report import Inherited, PairResult
from attrcheck.model.twins import Twins
from attrcheck.patterns import words

Occurrence = tuple[int, Finding]  # the index of a pair's result, and one of its findings


def report_once(results: Sequence[PairResult], is_wanted: Callable[[PairResult, str], bool]) -> list[PairResult]:
    """Move each repeat from `findings` to `inherited`. `is_wanted` says whether the run asks for a pair's member."""
    causes: dict[object, list[Occurrence]] = {}
    paired = {_classes(result.twins): result.twins for result in results if result.twins}
    for index, result in enumerate(results):
        for finding in result.findings:
            origin = _origin(result.twins, finding.member, paired) if result.twins else index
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


def _origin(twins: Twins, member: str, paired: Mapping[tuple[str, str], Twins]) -> tuple[str | None, ...]:
    """The two classes between which the difference arises."""
    owners = _owners(twins, member)
    if all(owners):
        return tuple(owners)
    if not any(owners):
        return _classes(twins)
    having = int(not owners[0])
    # The class that should have had the member is the twin of its owner, or of the nearest heir that has a twin.
    for left, right in itertools.product(reversed(twins.left.lineage), reversed(twins.right.lineage)):
        if base := paired.get((left, right)):
            if owners[having] in (base.left, base.right)[having].lineage:
                return left, right
        elif (left, right)[having] == owners[having] and _are_named_alike(twins, left, right):
            return left, right
    return _classes(twins)


def _are_named_alike(twins: Twins, one: str, other: str) -> bool:
    """Whether two bases that are no pair, as private ones may not be, differ in name only as the twins do."""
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
