"""Pairs in, results out: the one place that joins the steps."""

import contextlib
import functools
import importlib
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from attrcheck.allowlist import locations, match
from attrcheck.allowlist.lock import enforce, facts
from attrcheck.allowlist.lock import file as lock_file
from attrcheck.cache import results as cached
from attrcheck.cache import store
from attrcheck.errors import CheckError, did_you_mean
from attrcheck.model.finding import Fact, Finding, Verdict
from attrcheck.model.lock import Lock
from attrcheck.model.observations import Observation
from attrcheck.model.package import Package
from attrcheck.model.pair import Overrides, Pair, TwinPattern
from attrcheck.model.report import Incomplete, PairResult
from attrcheck.model.surface import Surface
from attrcheck.model.twins import Twins
from attrcheck.patterns import matches
from attrcheck.rules import names, severity
from attrcheck.rules.catalogue import RULES
from attrcheck.rules.matching import is_of_every_object, match_up, may_be_supplied, with_supplied
from attrcheck.surfaces import load
from attrcheck.system import files, stopping
from attrcheck.system.progress import Progress, silent

if TYPE_CHECKING:
    from attrcheck.behaviour.run.processes import Processes
    from attrcheck.behaviour.sweep import Options

NO_PROBE = "the behaviour check needs a probe: add `behaviour: {probe: pkg.module}` to the pair's allow-list"
_NO_MEMBERS = (
    "neither twin has a member to compare. To compare the classes inside two packages, write them under `twins`; "
    "`attrcheck init PACKAGE -o FILE` does"
)


class Settings(NamedTuple):
    timeout: float = 300
    use_cache: bool = True
    progress: Progress = silent
    may_lock: bool = True  # If not, probing need not choose and confirm the scenarios that a lock would keep.
    salvages_locks: bool = False  # read what can be read of a damaged lock, and go on
    wanted: tuple[str, ...] = ()  # if any, patterns for the only members that the command is about
    head_start: "Processes | None" = None  # of the one pair that is being checked

    def for_probing(self) -> "Options":
        from attrcheck.behaviour.sweep import Options

        return Options(self.timeout, self.progress, self.use_cache, self.may_lock, self.wanted, self.head_start)


def check_files(paths: Sequence[str], overrides: Overrides, settings: Settings) -> list[PairResult]:
    """Check each allow-list. One that cannot be read gives a result with an error, and the others are still checked."""
    pairs: dict[str, Pair] = {}
    results: dict[str, list[PairResult]] = {}
    for path in paths:
        try:
            pairs[path] = overrides.applied_to(read_allowlist(path, settings.use_cache))
        except CheckError as error:
            results[path] = [PairResult(Pair("", "", path), str(error))]
    results.update(zip(pairs, _check_each(list(pairs.values()), settings), strict=True))
    return [result for path in paths for result in results[path]]


def read_allowlist(path: str, use_cache: bool) -> Pair:
    """Raises CheckError."""
    data = files.read(path, locations.MAX_BYTES)

    def parse() -> Pair:
        from attrcheck.allowlist import document, read

        return read.parse(document.Document(path, data))

    return cached.remembered(["allow-list", path], store.digest(data), parse) if use_cache else parse()


def check_pairs(pairs: Sequence[Pair], settings: Settings) -> list[PairResult]:
    """Check single pairs and whole packages. `model.report.by_file` splits the results again."""
    return [result for results in _check_each(pairs, settings) for result in results]


def check_file(pair: Pair, settings: Settings) -> list[PairResult]:
    """Check a single pair or a whole package. Raises CheckError if any of it cannot be checked."""
    results = check_pairs([pair], settings)
    raise_first_error(results)
    return results


def raise_first_error(results: Sequence[PairResult]) -> None:
    if error := next((result.error for result in results if result.error), None):
        raise CheckError(error)


def check_pair(pair: Pair, settings: Settings) -> PairResult:
    """Raises CheckError."""
    return check_file(pair, settings)[-1]


def keep_rules(results: Sequence[PairResult], rules: Sequence[str]) -> list[PairResult]:
    """Hide the findings of other rules, if any are given. Raises CheckError for a rule that no check looked for."""
    checks = {"any", *(check for result in results for check in result.pair.checks)}
    for rule in rules:
        if rule not in RULES:
            raise CheckError(f"unknown rule {rule!r}.{did_you_mean(rule, RULES)}")
        if RULES[rule].check not in checks and not any(result.error for result in results):
            raise CheckError(f"the rule {rule} belongs to the check {RULES[rule].check}, which did not run")
    return [
        result._replace(
            findings=tuple(each for each in result.findings if each.rule in (rules or RULES)),
            inherited=tuple(each for each in result.inherited if each.finding.rule in (rules or RULES)),
            hidden=tuple(each for each in result.differences if each.rule not in (rules or RULES)),
        )
        for result in results
    ]


def read_lock(pair: Pair, settings: Settings) -> Lock | None:
    """Raises CheckError."""
    return lock_file.read(pair.allowlist, pair.checks, settings.use_cache, settings.salvages_locks)


def check_surfaces(
    pair: Pair, left: Surface, right: Surface, settings: Settings, lock: Lock | None = None, needs_probe: bool = True
) -> PairResult:
    twins = match_up(pair, left, right)
    _refuse_unmatched_members(pair, [left, right])
    if not pair.members and not any(twins.sizes):
        raise CheckError(_NO_MEMBERS)
    locked = enforce.Index(lock)
    compare = _comparer(pair, [twins], locked, settings, needs_probe)
    # The environment that is running outranks one that a snapshot recorded.
    first, last = sorted((left, right), key=lambda surface: surface.is_live)
    [result] = enforce.apply(locked, match.apply(compare, pair.direction, {**first.versions, **last.versions}, locked))
    return _tidied(result)


def _refuse_unmatched_members(file: Pair, surfaces: Iterable[Surface]) -> None:
    """Raises CheckError for a pattern under `members` that matches nothing, which would pass unseen."""
    known = {name for surface in surfaces for name in (*surface.members, "__init__")} if file.listed_members else set()
    for pattern in file.listed_members:
        if not any(matches(pattern.rpartition(".")[2], name) for name in known):
            where = f" on line {file.members_line}" if file.allowlist else ""
            raise CheckError(f"`members` has {pattern}{where}, which matches no member.{did_you_mean(pattern, known)}")


def _check_each(pairs: Sequence[Pair], settings: Settings) -> list[list[PairResult]]:
    # In a folder where some pairs have a probe, those without one are reported as uncompared.
    needs_probe = not any(pair.runtime.probe for pair in pairs)

    @functools.cache
    def locks() -> list[Lock | CheckError | None]:
        return [_lock_or_error(pair, settings) for pair in pairs]

    head_start: Processes | None = None

    def get_ready() -> None:
        nonlocal head_start
        if settings.use_cache and not needs_probe:
            from attrcheck.behaviour.head_start import for_the_first_edited

            head_start = stack.enter_context(for_the_first_edited(pairs, settings.timeout))
        locks()
        importlib.import_module("attrcheck.rules.signatures.check")

    results = []
    with contextlib.ExitStack() as stack:
        everything = load.load(pairs, settings.timeout, settings.use_cache, settings.progress, get_ready)
        for pair, loaded, lock in zip(pairs, everything, locks(), strict=True):
            own = settings._replace(head_start=head_start) if head_start and head_start.pair is pair else settings
            results.append(_check_loaded(pair, loaded, lock, own, needs_probe))
    if exit_code := stopping.exit_code():
        raise Incomplete(exit_code, [result for each in results for result in each])
    store.trim()
    return _without_leads_to_checked_pairs(results)


def _check_loaded(
    pair: Pair, loaded: load.Loaded, lock: Lock | CheckError | None, settings: Settings, needs_probe: bool
) -> list[PairResult]:
    if isinstance(lock, CheckError):
        return [PairResult(pair, str(lock))]
    try:
        if isinstance(loaded, CheckError):
            raise loaded
        if isinstance(loaded, Package):
            return _check_package(pair, loaded, lock, settings, needs_probe)
        result = check_surfaces(pair, loaded.left, loaded.right, settings, lock, needs_probe)
        return [result._replace(leads=loaded.leads)]
    except CheckError as error:
        return [_failed(pair, str(error))]


def _lock_or_error(pair: Pair, settings: Settings) -> Lock | CheckError | None:
    try:
        return read_lock(pair, settings)
    except CheckError as error:
        return error


def _check_package(
    whole: Pair, package: Package, lock: Lock | None, settings: Settings, needs_probe: bool
) -> list[PairResult]:
    from attrcheck.rules import inherited, packages

    if not package.pairs:
        raise CheckError(_matching_nothing(package.unmatched or whole.patterns, package))
    _refuse_unmatched_members(whole, package.surfaces.values())
    counterparts, matched, failed = packages.counterparts(package), [], []
    for pair in packages.pairs(whole, package):
        if error := package.errors.get(pair.left) or package.errors.get(pair.right):
            failed.append(_failed(pair, error))
        else:
            twins = match_up(pair, package.surfaces[pair.left], package.surfaces[pair.right])
            matched.append(twins._replace(counterparts=counterparts))
    present = [*(left for left, _ in package.pairs), *package.unread_classes]
    locked = enforce.Index(lock and facts.following_moves(lock, present))
    if gone := locked.twins.difference(present):
        from attrcheck.discovery import survivors

        package = survivors.added_to(package, whole, gone)
    compare_pairs = _comparer(whole, matched, locked, settings, needs_probe)

    def compare(direction: str) -> list[PairResult]:
        return [*compare_pairs(direction), packages.own_result(whole, package, direction)]

    unread = [*package.unread_classes, *(each.pair.left for each in failed)]
    *results, own = match.apply(compare, whole.direction, package.versions, locked, unread)
    results = inherited.report_once(results, lambda each, member: packages.is_selected(whole, each.pair.left, member))
    *results, own = enforce.apply(locked, [*results, own])
    if lost := sorted(locked.twins.intersection(package.unread_classes)):
        own = own._replace(error=_failed(whole, _losing_twins(lost, package)).error)
    elif package.unmatched:
        own = own._replace(error=_failed(whole, _matching_nothing(package.unmatched, package)).error)
    return [*map(_tidied, packages.selected(whole, results)), *failed, _tidied(own)]


def _comparer(
    file: Pair, matched: Sequence[Twins], locked: enforce.Index, settings: Settings, needs_probe: bool
) -> Callable[[str], list[PairResult]]:
    """Return a function that runs the checks in one direction on all of a file's pairs, with no regard to entries."""
    is_probed = "behaviour" in file.checks
    probed = [_observe(twins, locked, settings, needs_probe) if is_probed else [] for twins in matched]

    def compare(direction: str) -> list[PairResult]:
        directed = [twins._replace(pair=twins.pair._replace(direction=direction)) for twins in matched]
        # What only instances supply has no signature and no annotation to compare.
        live = [
            with_supplied(twins, {each.member for each in observations}.intersection(may_be_supplied(twins)))
            for twins, observations in zip(directed, probed, strict=True)
        ]
        checks: dict[str, Callable[[], Sequence[Verdict]]] = {
            "names": lambda: [names.check(twins) for twins in live],
            "signatures": lambda: _remembered("signatures", file, directed, _check_signatures),
            "types": lambda: _remembered("types", file, directed, _check_types),
            "behaviour": lambda: [*map(_check_behaviour, live, probed)],
        }
        verdicts = {name: checks[name]() for name in file.checks}
        if file.async_side and "signatures" in verdicts and "signatures" in locked.checks:
            judged = zip(directed, verdicts["signatures"], strict=True)
            verdicts["signatures"] = [_with_lost_awaitables(twins, verdict, locked) for twins, verdict in judged]
        return [_result(twins, {name: verdicts[name][at] for name in verdicts}) for at, twins in enumerate(live)]

    return compare


def _result(twins: Twins, verdicts: dict[str, Verdict]) -> PairResult:
    return PairResult(
        twins.pair,
        findings=tuple(finding for verdict in verdicts.values() for finding in verdict.findings),
        uncompared=tuple(each for verdict in verdicts.values() for each in verdict.uncompared),
        twins=twins,
        probed={each.member: each for verdict in verdicts.values() for each in verdict.probed},
        compared={name: verdict.compared for name, verdict in verdicts.items()},
    )


def _remembered(name: str, file: Pair, matched: list[Twins], check: Callable[[Twins], Verdict]) -> Sequence[Verdict]:
    def compute() -> tuple[Verdict, ...]:
        return tuple(map(check, matched))

    origins = [matched[0].left.origin, matched[0].right.origin] if matched else [None]
    if not all(origins):
        return compute()
    settings = file._replace(allowlist=None, line=1, entries=(), direction=matched[0].pair.direction)
    return cached.remembered([name, file.targets, file.patterns, settings.direction], [origins, settings], compute)


def _check_signatures(twins: Twins) -> Verdict:
    from attrcheck.rules.signatures.check import check

    return check(twins)


def _with_lost_awaitables(twins: Twins, verdict: Verdict, locked: enforce.Index) -> Verdict:
    from attrcheck.rules.signatures import awaitable

    return verdict._replace(findings=(*verdict.findings, *awaitable.lost(twins, locked.awaitables(twins))))


def _check_types(twins: Twins) -> Verdict:
    from attrcheck.rules.types.check import check

    return check(twins)


def _check_behaviour(twins: Twins, observations: Sequence[Observation]) -> Verdict:
    from attrcheck.rules.behaviour import check

    return check(twins, observations)


def _observe(twins: Twins, locked: enforce.Index, settings: Settings, needs_probe: bool) -> list[Observation]:
    if not twins.pair.runtime.probe:
        if needs_probe:
            raise CheckError(NO_PROBE)
        own = (name for name, each in twins.shared.items() if not is_of_every_object(each))
        return [Observation(name, doubt=Fact("no-probe")) for name in own]
    from attrcheck.allowlist.lock import scenarios
    from attrcheck.behaviour import sweep

    replays = scenarios.replays(locked.classes.get(facts.class_of(twins.pair), ()))
    observations = sweep.observe(twins, replays, settings.for_probing())
    if not stopping.exit_code():
        _refuse_idle_probe(twins.pair, observations)
    return observations


def _refuse_idle_probe(pair: Pair, observations: Sequence[Observation]) -> None:
    """Raises CheckError if no member gave a result that could differ, so that the run would pass whatever they did."""
    from attrcheck.formats import sentences

    called = [each for each in observations if each.member != "__init__"]
    doubts = {
        each.member: each.doubt
        for each in called
        if each.doubt and each.doubt.kind != "no-visible-effect" and not each.refusal
    }
    if pair.runtime.probe and doubts and len(doubts) == len(called) and not any(each.ways for each in observations):
        member = min(doubts, key=lambda name: name.startswith("_"))
        why = sentences.predicate(doubts[member], pair.labels)
        raise CheckError(f"probe {pair.runtime.probe.module}: it got no result that could differ. For {member}, {why}")


def _failed(pair: Pair, error: str) -> PairResult:
    return PairResult(pair, f"{pair.allowlist}:{pair.line}: {error}" if pair.allowlist else error)


def _matching_nothing(patterns: Sequence[TwinPattern], package: Package) -> str:
    listed = ", ".join(f'"{left}": "{right}"' for left, right in patterns)
    unread = "".join(f"\n  {each.module} cannot be imported: {each.error}" for each in package.unimported if each.error)
    advice = "`**` is a module path, perhaps empty, and `*` is part of one name."
    return f"no two classes that are not excluded fit {listed}. {advice}{unread}"


def _losing_twins(classes: Sequence[str], package: Package) -> str:
    more = f" and {len(classes) - 1} more" if classes[1:] else ""
    why = "".join(
        f"\n  {each.module} " + (f"cannot be imported: {each.error}" if each.error else "now looks like a script")
        for each in package.unimported
        if each.error or any(name.startswith(f"{each.module}.") for name in classes)
    )
    return f"{classes[0]}{more} had a twin when the lock was written, and can no longer be compared.{why}"


def _without_leads_to_checked_pairs(results: list[list[PairResult]]) -> list[list[PairResult]]:
    matched = (result.twins for each in results for result in each if result.twins)
    checked = {(*twins.left.lineage[:1], *twins.right.lineage[:1]) for twins in matched}

    def still_open(result: PairResult) -> PairResult:
        shared = result.twins.shared if result.twins else {}
        return result._replace(
            leads=tuple(each for each in result.leads if each.member in shared and each[1:] not in checked)
        )

    return [list(map(still_open, each)) for each in results]


def _tidied(result: PairResult) -> PairResult:
    """Sort the findings, and make their paths relative."""
    shown = {file: files.relative(file) for file in {finding.file for finding in result.findings} if file}
    findings = (each._replace(file=shown[each.file]) if each.file else each for each in result.findings)
    return result._replace(findings=tuple(sorted(findings, key=_order)))


def _order(finding: Finding) -> tuple[object, ...]:
    return severity.rank(finding), finding.member, finding.parameter or "", finding.fact.values
