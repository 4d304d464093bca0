"""What a pair, a package or a whole run adds up to."""

from collections.abc import Sequence

from attrcheck.allowlist import locations
from attrcheck.formats.wording import INCOMPLETE, count, options_without
from attrcheck.model.pair import CHECKS
from attrcheck.model.report import PairResult, by_file
from attrcheck.rules.catalogue import STALE

_MOST_LEADS_NAMED = 4


def of(results: Sequence[PairResult]) -> list[str]:
    """Return phrases such as `2 findings` and `40 shared members`."""
    findings = [finding for result in results for finding in result.findings]
    failing = sum(not finding.allowed for finding in findings)
    ignored = sum(finding.allowed and finding.rule == STALE for finding in findings)
    pairs = [result for result in results if result.twins]
    unread = sum(len(result.uncompared) for result in results if result.pair.is_package)
    uncompared = sum(len(result.uncompared) for result in results)
    newly = sum(len(result.newly_uncompared) for result in results)
    unlocked = sum(result.unlocked for result in results)
    changed = sum(finding.changed for finding in findings)
    errors = sum(bool(result.error) for result in results)
    checks = [check for check in CHECKS if any(check in result.compared for result in results)]
    hidden = sum(not each.allowed for result in results for each in result.hidden)
    counts = [
        (any(result.is_incomplete for result in results), f"incomplete: {INCOMPLETE}"),
        (failing, count(failing, "finding") + f", {changed} changed since locked" * bool(changed)),
        (errors, f"{errors} not checked"),
        (len(findings) - failing - ignored, f"{len(findings) - failing - ignored} allowed"),
        (hidden, f"{hidden} left out by --rule"),
        (ignored, f"{ignored} stale, ignored"),
        (len(results) > 1, _pairs(pairs)),
        (True, count(sum(len(result.twins.shared) for result in pairs if result.twins), "shared member")),
        (uncompared, f"{uncompared} uncompared" + f", with {count(unread, 'module')} not read" * bool(unread)),
        (newly, f"{newly} newly uncompared"),
        (unlocked, f"{unlocked} unlocked"),
        (checks, f"checked {', '.join(checks)}"),
    ]
    return [phrase for is_shown, phrase in counts if is_shown]


def of_run(results: Sequence[PairResult]) -> str | None:
    """The closing line of a run of several files, less its verdict."""
    files = by_file(results)
    lists = sum(bool(file[-1].pair.allowlist) for file in files)
    return " · ".join([*of(results), *[count(lists, "allow-list")] * bool(lists)]) if files[1:] else None


def other_twins(result: PairResult) -> tuple[str, str] | None:
    """Say which members lead to twins that were not compared. Return that, and the command that guards them."""
    if not result.leads:
        return None
    import shlex

    members = [lead.member for lead in result.leads]
    more = f" and {len(members) - _MOST_LEADS_NAMED} more" if len(members) > _MOST_LEADS_NAMED else ""
    listed, leads = ", ".join(members[:_MOST_LEADS_NAMED]) + more, "leads" if len(members) == 1 else "lead"
    said = f"{listed} {leads} to other twins, which were not compared."
    # The targets and the probe are this pair's alone.
    own = ["--targets", "--probe", "--processes", "--effort"]
    if "behaviour" in result.pair.checks:
        own.append("--checks")
    options = "".join(f" {shlex.quote(word)}" for word in options_without(result.pair, *own))
    _, left, right = result.leads[0]
    if (package := left.partition(".")[0]) == right.partition(".")[0]:
        command = f"attrcheck init {package}{options} -o {locations.unused(package)}"
        return f"{said} To guard every twin in the package:", command
    return f"{said} To compare the first:", shlex.join(["attrcheck", "diff", left, right]) + options


def _pairs(results: Sequence[PairResult]) -> str:
    failing = sum(not result.ok for result in results)
    return f"{failing} of {count(len(results), 'pair')} failing" if failing else count(len(results), "pair")
