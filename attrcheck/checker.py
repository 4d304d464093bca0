"""Pairs in, results out: the one place that joins the steps."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from attrcheck.allowlist import locations, match
from attrcheck.cache import results as cached
from attrcheck.cache import store
from attrcheck.errors import CheckError
from attrcheck.model.finding import Doubt, Fact, Finding, Uncompared, Verdict
from attrcheck.model.pair import Overrides, Pair
from attrcheck.model.report import PairResult
from attrcheck.model.surface import Surface
from attrcheck.model.twins import Twins
from attrcheck.rules import names
from attrcheck.rules.catalogue import RULES
from attrcheck.rules.matching import match_up
from attrcheck.surfaces import load
from attrcheck.system import files
from attrcheck.system.progress import Progress, silent

_RULE_ORDER = {rule: rank for rank, rule in enumerate(RULES)}
_NO_PROBE = "the behaviour check needs a probe: add `behaviour: {probe: pkg.module}` to the pair's allow-list"


class Settings(NamedTuple):
    timeout: float = 300
    use_cache: bool = True
    progress: Progress = silent


def check_files(paths: Sequence[str], overrides: Overrides, settings: Settings) -> list[PairResult]:
    """Check each allow-list. One that cannot be read gives a result with an error, and the others are still checked."""
    pairs: dict[str, Pair] = {}
    results: dict[str, PairResult] = {}
    for path in paths:
        try:
            pairs[path] = overrides.applied_to(read_allowlist(path, settings.use_cache))
        except CheckError as error:
            results[path] = PairResult(Pair("", "", path), str(error))
    results.update(zip(pairs, check_pairs(list(pairs.values()), settings), strict=True))
    return [results[path] for path in paths]


def read_allowlist(path: str, use_cache: bool) -> Pair:
    """Raises CheckError."""
    data = files.read(path, locations.MAX_BYTES)

    def parse() -> Pair:
        from attrcheck.allowlist import document, read

        return read.parse(document.Document(path, data))

    return cached.remembered(["allow-list", path], store.digest(data), parse) if use_cache else parse()


def check_pairs(pairs: Sequence[Pair], settings: Settings) -> list[PairResult]:
    results = []
    for pair, loaded in zip(
        pairs, load.load(pairs, settings.timeout, settings.use_cache, settings.progress), strict=True
    ):
        try:
            if isinstance(loaded, CheckError):
                raise loaded
            # In a folder where some pairs have a probe, those without one are reported as uncompared.
            results.append(
                check_surfaces(pair, *loaded, settings, needs_probe=not any(each.runtime.probe for each in pairs))
            )
        except CheckError as error:
            results.append(PairResult(pair, f"{pair.allowlist}:{pair.line}: {error}" if pair.allowlist else str(error)))
    return results


def check_pair(pair: Pair, settings: Settings) -> PairResult:
    """Raises CheckError."""
    [result] = check_pairs([pair], settings)
    if result.error:
        raise CheckError(result.error)
    return result


def check_surfaces(
    pair: Pair, left: Surface, right: Surface, settings: Settings, needs_probe: bool = True
) -> PairResult:
    twins = match_up(pair, left, right)
    checks: dict[str, Callable[[Twins], Verdict]] = {
        "names": names.check,
        "signatures": _check_signatures,
        "types": _check_types,
    }
    if "behaviour" in pair.checks:
        checks["behaviour"] = _behaviour_check(twins, settings, needs_probe)
    verdicts = {name: checks[name](twins) for name in pair.checks}
    found = [finding for verdict in verdicts.values() for finding in verdict.findings]
    uncompared = [each for verdict in verdicts.values() for each in verdict.uncompared]
    findings, unused = match.apply(twins, found)
    stale = {}
    if unused:
        both_ways = twins._replace(pair=pair._replace(direction="both"))
        wider = [checks[name](both_ways) for name in pair.checks] if pair.direction != "both" else verdicts.values()
        differences = [finding for verdict in wider for finding in verdict.findings]
        stale = match.stale(twins, unused, differences, (each for verdict in wider for each in verdict.uncompared))
    return PairResult(
        pair,
        findings=tuple(sorted(_with_relative_paths([*findings, *stale.values()]), key=_order)),
        uncompared=tuple(uncompared),
        twins=twins,
        compared={name: verdict.compared for name, verdict in verdicts.items()},
        stale=frozenset(stale),
    )


def _check_signatures(twins: Twins) -> Verdict:
    def compute() -> Verdict:
        from attrcheck.rules.signatures.check import check

        return check(twins)

    pair, origins = twins.pair, [twins.left.origin, twins.right.origin]
    inputs = [origins, pair._replace(allowlist=None, line=1, entries=())]
    return (
        cached.remembered(["signatures", pair.targets, pair.direction], inputs, compute) if all(origins) else compute()
    )


def _check_types(twins: Twins) -> Verdict:
    from attrcheck.rules.types.check import check

    return check(twins)


def _behaviour_check(twins: Twins, settings: Settings, needs_probe: bool) -> Callable[[Twins], Verdict]:
    if not twins.pair.runtime.probe:
        if needs_probe:
            raise CheckError(_NO_PROBE)
        unprobed = tuple(Uncompared("behaviour", name, (Doubt(Fact("no-probe")),)) for name in twins.shared)
        return lambda _: Verdict((), unprobed, len(unprobed))
    from attrcheck.behaviour import sweep
    from attrcheck.rules.behaviour.check import check

    observations = sweep.observe(twins, settings.timeout, settings.progress)
    return lambda directed: check(directed, observations)


def _with_relative_paths(findings: list[Finding]) -> list[Finding]:
    shown = {file: files.relative(file) for file in {finding.file for finding in findings} if file}
    return [finding._replace(file=shown[finding.file]) if finding.file else finding for finding in findings]


def _order(finding: Finding) -> tuple[int, str, str, tuple[str, ...]]:
    return _RULE_ORDER[finding.rule], finding.member, finding.parameter or "", finding.fact.values
