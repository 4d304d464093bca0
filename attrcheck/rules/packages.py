"""What concerns a package as a whole: its pairs, the classes with no twin, and the modules that were not read."""

from attrcheck.model.finding import Doubt, Fact, Finding, Uncompared
from attrcheck.model.package import Package, Unpaired
from attrcheck.model.pair import Pair
from attrcheck.model.report import PairResult
from attrcheck.patterns import endings, matches, shortest_endings

LOST = "twin-lost"


def pairs(whole: Pair, package: Package) -> list[Pair]:
    prefixes = shortest_endings(left for left, _ in package.pairs)
    # Every pair is checked for the members that `--member` names, since a difference may be allowed on a base.
    members = tuple(dict.fromkeys(pattern.rpartition(".")[2] for pattern in whole.members))
    whole = whole._replace(listed_members=tuple(pattern.rpartition(".")[2] for pattern in whole.listed_members))
    found = []
    for left, right in package.pairs:
        pair = whole._replace(left=left, right=right, prefix=prefixes[left], members=members)
        found.append(pair._replace(async_side=None) if (left, right) in package.variants else pair)
    return found


def counterparts(package: Package) -> dict[str, str]:
    described = [[package.surfaces.get(name) for name in pair] for pair in package.pairs]
    return {left.lineage[0]: right.lineage[0] for left, right in described if left and right}


def is_selected(whole: Pair, cls: str, member: str | None = None) -> bool:
    """Whether `--member` asks for this member of the class, or for any of them."""
    for pattern in whole.members:
        holder, _, name = pattern.rpartition(".")
        fits_class = not holder or any(matches(holder, ending) for ending in endings(cls))
        if fits_class and (member is None or matches(name, member)):
            return True
    return not whole.members


def selected(whole: Pair, results: list[PairResult]) -> list[PairResult]:
    """Leave out the pairs, and the uncompared members, that `--member` does not ask for."""
    if not whole.members:
        return results
    return [
        result._replace(uncompared=tuple(each for each in result.uncompared if is_selected(whole, cls, each.member)))
        for result in results
        if is_selected(whole, cls := result.pair.left) and result.twins and any(result.twins.sizes)
    ]


def own_result(whole: Pair, package: Package, direction: str) -> PairResult:
    subjects = shortest_endings(each.name for each in package.unpaired)
    findings = tuple(
        Finding("unpaired", subjects[each.name], None, _fact(each), each.file, each.line)
        for each in package.unpaired
        if "names" in whole.checks and (direction == "both" or each.side == 0) and _is_named(whole, each.name)
    )
    uncompared = tuple(
        Uncompared("names", module, (Doubt(Fact("unimported", values=(error,)) if error else Fact("script")),))
        for module, error, _ in package.unimported
    )
    return PairResult(whole, None, findings, uncompared)


def _is_named(whole: Pair, cls: str) -> bool:
    named = (pattern.removesuffix(".*") for pattern in whole.members)
    return not whole.members or any(matches(pattern, ending) for pattern in named for ending in endings(cls))


def _fact(lone: Unpaired) -> Fact:
    """The class's dotted name comes first among the values."""
    if lone.locked_as:
        return Fact(LOST, lone.side, (lone.name, lone.locked_as))
    if lone.base:
        return Fact("no-twin-unlike-base", lone.side, (lone.name, lone.base))
    if lone.expected:
        return Fact("no-twin-at", lone.side, (lone.name, lone.expected))
    return Fact("no-twin", lone.side, (lone.name,))
