"""attrcheck from Python."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from types import ModuleType

from attrcheck import checker
from attrcheck.allowlist import read
from attrcheck.errors import CheckError
from attrcheck.formats import json, text
from attrcheck.model.pair import Pair, parse_checks, parse_target
from attrcheck.model.report import PairResult
from attrcheck.surfaces import load
from attrcheck.system.interpreter import with_our_import_path

__all__ = ["CheckError", "Finding", "Report", "assert_in_sync", "diff"]

_Target = type | ModuleType | str | os.PathLike[str]


@dataclass(frozen=True)
class Finding:
    """One difference, under one rule."""

    rule: str
    member: str
    parameter: str | None
    message: str
    allowed: bool
    reason: str | None
    file: str | None
    line: int | None
    changed: bool = False  # an entry covers it, but the lock has the member as differing in another way
    severity: str = ""  # `wrong`, `fails` or `minor`


@dataclass(frozen=True)
class Member:
    """One member's verdict, and what backs it."""

    name: str
    status: str
    scenarios: int | None
    tried: tuple[str, ...]
    untried: tuple[str, ...]
    reused: bool = False


@dataclass(frozen=True)
class Report:
    """The outcome of `diff`. `str(report)` is the text report."""

    ok: bool
    findings: tuple[Finding, ...]
    members: tuple[Member, ...] = field(repr=False)
    _text: str = field(repr=False)

    def __str__(self) -> str:
        return self._text


def diff(
    left: _Target,
    right: _Target,
    allowlist: str | os.PathLike[str] | None = None,
    checks: str | Iterable[str] | None = None,
    rules: str | Iterable[str] = (),
) -> Report:
    """Compare two classes, modules or target strings. Raises CheckError if they cannot be compared.

    `checks` defaults to the allow-list's, else to names and signatures, with behaviour if the list names a probe.
    With `rules`, only their findings are kept.
    """
    names = _name(left), _name(right)
    pair = read.read(os.fspath(allowlist), names) if allowlist is not None else Pair(*names)
    if checks is not None:
        chosen = parse_checks(checks if isinstance(checks, str) else ",".join(checks))
        pair = pair._replace(checks=chosen, has_chosen_checks=True)
    kept = rules.replace(",", " ").split() if isinstance(rules, str) else list(rules)
    [result] = checker.keep_rules([_check(with_our_import_path(pair), left, right)], kept)
    findings = tuple(Finding(**json.public_fields(pair, finding)) for finding in result.findings)
    members = tuple(Member(**each) for each in json.public_members(result))
    return Report(result.ok, findings, members, text.render([result], verbose=False))


def assert_in_sync(
    left: _Target,
    right: _Target,
    allowlist: str | os.PathLike[str] | None = None,
    checks: str | Iterable[str] | None = None,
    rules: str | Iterable[str] = (),
) -> None:
    """Like `diff`, but raises AssertionError with the text report if a finding is left unallowed."""
    __tracebackhide__ = True
    report = diff(left, right, allowlist, checks, rules)
    if not report.ok:
        raise AssertionError(str(report))


def _name(target: object) -> str:
    if isinstance(target, type):
        return f"{target.__module__}.{target.__qualname__}"
    if isinstance(target, ModuleType):
        return target.__name__
    if isinstance(target, str | os.PathLike):
        return parse_target(os.fspath(target))
    raise CheckError(f"a target is a class, a module or a string, not an instance of {type(target).__name__}")


def _check(pair: Pair, left: _Target, right: _Target) -> PairResult:
    settings = checker.Settings(may_lock=False)
    given = [(pair.left, left), (pair.right, right)]
    named = [name for name, target in given if not isinstance(target, type | ModuleType)]
    if len(named) == 2:
        return checker.check_pair(pair, settings)
    by_name = {}
    if named:
        [loaded] = load.load([pair._replace(left=named[0], right=named[-1])], settings.timeout, True, settings.progress)
        if isinstance(loaded, CheckError):
            raise loaded
        assert isinstance(loaded, load.Surfaces)
        by_name = {surface.target: surface for surface in (loaded.left, loaded.right)}
    surfaces = [
        load.of_object(name, target) if isinstance(target, type | ModuleType) else by_name[name]
        for name, target in given
    ]
    result = checker.check_surfaces(pair, surfaces[0], surfaces[1], settings, checker.read_lock(pair, settings))
    return result if named else result._replace(leads=load.leads_of_objects(left, right))
