"""A lock to and from its text. `docs/lock.md` gives the format."""

import itertools
import json
import re
import shlex
from collections.abc import Iterable, Iterator

from attrcheck import earlier_formats
from attrcheck.allowlist.lock import scenarios
from attrcheck.errors import CheckError
from attrcheck.model.finding import Fact
from attrcheck.model.lock import (
    AGREES,
    ANSWERS,
    AWAITABLE,
    COMPARED,
    DESCRIBES,
    NO_FACT,
    NOT_AWAITABLE,
    TAKES,
    TWIN,
    UNCOMPARED,
    WRONG_ANSWER,
    Line,
    Lock,
)
from attrcheck.model.pair import CHECKS, SIDES, Subject
from attrcheck.patterns import shortest_endings
from attrcheck.rules.catalogue import ALLOWABLE

VERSION = 2
HEADER = (
    "# Written by attrcheck: how each allowed member differs. Review it, and leave the editing to `attrcheck lock`."
)
_WIDTH = 160
_STRING = r'"(?:[^"\\]|\\.)*"'
_BARE = r"[\w.()*]+"
_SETTING = re.compile(r"(version|checks|listed)\s*:\s*(.*)", re.IGNORECASE)
_LINE = re.compile(
    rf"(?P<subject>{_BARE}|{_STRING})\s+(?P<rule>[a-z-]+)"
    rf"(?:\s*:\s*(?P<kind>[\w.-]+)(?:\s+on\s+(?P<side>left|right))?(?P<values>(?:\s+{_STRING})*))?"
    rf"(?:\s+at\s+(?P<field>{_STRING}))?(?:\s+gives\s+(?P<answer>{_STRING}))?"
    r"(?:\s*\|\s*(?P<scenarios>.+))?"
)
_COMPARED = re.compile(rf"(?P<subject>{_BARE}|{_STRING})\s+{COMPARED}\s*:(?P<checks>[a-z\s]+)")
_RULES = (*ALLOWABLE, AGREES, ANSWERS, AWAITABLE, DESCRIBES, NOT_AWAITABLE, TAKES, TWIN, UNCOMPARED)
# A quote that is never closed takes the rest of the line, which keeps the search linear.
_ALTERNATIVE = re.compile(r"""(?:"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?|[^|"'])+""")
_CONFLICT = ("<<<<<<<", "=======", ">>>>>>>", "|||||||")


def render(lock: Lock) -> str:
    prefixes = shortest_endings(line.cls for line in lock.lines if line.rule == TWIN)

    def subject(line: Line) -> str:
        return str(Subject(".".join(filter(None, (prefixes.get(line.cls), line.member))), line.parameter))

    def order(line: Line) -> tuple[object, ...]:
        section = not line.remark, line.rule in (COMPARED, TAKES), line.rule in (AGREES, ANSWERS, DESCRIBES)
        fact = "" if line.rule == COMPARED else _fact(line)
        return section, prefixes.get(line.cls, ""), line.member, subject(line), line.rule, fact

    rows: list[str] = []
    for _, group in itertools.groupby(sorted(set(lock.lines), key=lambda line: (order(line), line.scenario)), order):
        lines = list(group)
        name = subject(lines[0])
        head = f"{name if re.fullmatch(_BARE, name) else _quoted(name)} {lines[0].rule}"
        if lines[0].rule == AGREES:
            rows += _agreements(head, [line.scenario for line in lines])
        elif lines[0].rule == COMPARED:
            rows.append(f"{head}:{_in_order(line.fact.kind for line in lines)}")
        elif lines[0].rule in (ANSWERS, DESCRIBES):
            rows += (_difference(head, line) for line in lines)
        else:
            rows += [f"# {lines[0].remark}"] * bool(lines[0].remark)
            rows.append(_difference(head, lines[0]))
    settings = [f"version: {VERSION}", f"checks:{_in_order(lock.checks)}"]
    if set(lock.listed) != set(lock.checks):
        settings.append(f"listed:{_in_order(lock.listed)}")
    return "\n".join([HEADER, *settings, *[""] * bool(rows), *rows]) + "\n"


def _in_order(checks: Iterable[str]) -> str:
    return "".join(f" {check}" for check in sorted(set(checks), key=CHECKS.index))


def _difference(head: str, line: Line) -> str:
    row = head + _fact(line)
    if line.answer:
        row += f" gives {_quoted(line.answer)}"
    if line.scenario:
        row += f" | {line.scenario}"
    return row


def parse(data: bytes, path: str, allowlist: str, salvage: bool = False) -> Lock:
    """Raises CheckError for the first line that cannot be read. With `salvage`, such lines are left out."""
    settings: dict[str, list[str]] = {}
    numbered: list[tuple[int, Line]] = []

    def refuse(number: int, problem: str) -> None:
        if not salvage:
            raise CheckError(f"{path}:{number}: {problem}. Write it anew with: attrcheck lock {shlex.quote(allowlist)}")

    rows = [row.strip() for row in re.split(r"\r\n?|\n", data.decode("utf-8-sig", "surrogateescape"))]
    for number, row in enumerate(rows, 1):
        try:
            if row.startswith(_CONFLICT):
                raise ValueError("has a merge conflict")
            if setting := _SETTING.fullmatch(row):
                settings[setting[1].lower()] = _setting(setting[1].lower(), setting[2])
            elif row and not row.startswith("#"):
                remark = rows[number - 2].removeprefix("#").strip()
                remark *= remark.startswith(WRONG_ANSWER) and remark.isprintable()
                numbered += ((number, line._replace(remark=remark)) for line in _lines(row, "version" in settings))
        except ValueError as problem:
            refuse(number, str(problem))
    if "version" not in settings:
        refuse(1, "has no `version`")
    classes = {line.member: line.fact.kind for _, line in numbered if line.rule == TWIN}
    lines = []
    for number, line in numbered:
        prefix, _, member = (line.member, "", "") if line.rule == TWIN else line.member.rpartition(".")
        if prefix in classes:
            lines.append(
                line._replace(cls=classes[prefix], member=member, fact=NO_FACT if line.rule == TWIN else line.fact)
            )
        elif not classes or line.rule in ("unpaired", UNCOMPARED):
            lines.append(line)
        else:
            refuse(number, f"is damaged: it has no `{prefix} twin` line")
    lock = Lock(
        tuple(settings.get("checks", ())), tuple(lines), tuple(settings.get("listed", settings.get("checks", ())))
    )
    return earlier_formats.lock_of_version_1(lock) if settings.get("version") == ["1"] else lock


def _setting(name: str, value: str) -> list[str]:
    words = value.lower().replace(",", " ").split()
    if name == "version" and re.fullmatch(r"[0-9]{1,9}", value) and int(value) > VERSION:
        raise ValueError(
            f"has version {value}, and this attrcheck reads up to {VERSION}. Upgrade attrcheck, if you can"
        )
    if words not in (["1"], [str(VERSION)]) if name == "version" else not set(words) <= set(CHECKS):
        raise ValueError(f"is damaged: its `{name}` cannot be read")
    return words


def _lines(row: str, has_version: bool) -> list[Line]:
    if (compared := _COMPARED.fullmatch(row)) and has_version and set(compared["checks"].split()) <= set(CHECKS):
        return [Line.compared("", _unquoted(compared["subject"]), check) for check in compared["checks"].split()]
    found = _LINE.fullmatch(row) if row.replace("\t", " ").isprintable() else None
    if not found or found["rule"] not in _RULES:
        raise ValueError("is damaged: this line cannot be read")
    if not has_version:
        raise ValueError("has no `version` before its first fact")
    rule, kind = found["rule"], found["kind"] or ""
    if bool(kind) == (rule in (AGREES, AWAITABLE, NOT_AWAITABLE)) or (rule == UNCOMPARED and kind not in CHECKS):
        raise ValueError("is damaged: this line is not complete")
    try:
        name = _unquoted(found["subject"])
        values = tuple(map(json.loads, re.findall(_STRING, found["values"] or "")))
        member, parameter = name.removesuffix(")").split("(", 1) if name.endswith(")") else (name, None)
        side = SIDES.index(found["side"]) if found["side"] else None
        fact = Fact(kind, side, values, field=_unquoted(found["field"] or ""))
        line = Line("", member, parameter, rule, fact, answer=_unquoted(found["answer"] or ""))
        first, *others = [each.strip() for each in _ALTERNATIVE.findall(found["scenarios"] or " ")]
        texts = [f"{first}; {each}" for each in others] or [first]
        for text in filter(None, texts):
            scenarios.parse(text, member)
    except ValueError as problem:
        raise ValueError(f"is damaged: {problem}") from None
    return [line._replace(scenario=text) for text in texts]


def _fact(line: Line) -> str:
    kind, side, values, _, field = line.fact._replace(kind=line.cls) if line.rule == TWIN else line.fact
    words = [kind, *([] if side is None else ["on", SIDES[side]]), *map(_quoted, values)]
    if field:
        words += ["at", _quoted(field)]
    return ": " + " ".join(words) if kind else ""


def _unquoted(text: str) -> str:
    return str(json.loads(text)) if text.startswith('"') else text


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=not text.isprintable())


def _agreements(head: str, texts: Iterable[str]) -> Iterator[str]:
    """Scenarios that start with the same instance share a line."""
    by_instance: dict[str, list[str]] = {}
    for text in texts:
        first = scenarios.first_statement(text)
        by_instance.setdefault(first, []).append(text.removeprefix(f"{first}; "))
    for first, rests in by_instance.items():
        row = start = f"{head} | {first}"
        for rest in rests:
            if row != start and len(row) + len(rest) > _WIDTH:
                yield row
                row = start
            row += f" | {rest}"
        yield row
