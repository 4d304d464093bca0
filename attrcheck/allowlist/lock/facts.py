"""Findings as lines of a lock: one for each way of differing, with nothing in it that is particular to a machine."""

import re
from collections.abc import Iterable, Iterator, Sequence

from attrcheck.model.finding import Fact, Finding, Way
from attrcheck.model.lock import (
    AGREES,
    ANSWERS,
    AWAITABLE,
    COMPARED,
    DESCRIBES,
    NOT_AWAITABLE,
    TAKES,
    TWIN,
    UNCOMPARED,
    WRONG_ANSWER,
    Line,
    Lock,
)
from attrcheck.model.pair import Pair
from attrcheck.model.report import PairResult
from attrcheck.rules import severity
from attrcheck.rules.catalogue import RULES

_NUMBERS = r"(?!.*(?<![\d.])\d{10})[\w .,=+()\[\]-]*"  # A long one may be an address or a time.
_CHECKS = {
    **dict.fromkeys((AGREES, ANSWERS, DESCRIBES, TAKES), "behaviour"),
    **dict.fromkeys((AWAITABLE, NOT_AWAITABLE), "signatures"),
    TWIN: None,
}


def class_of(pair: Pair) -> str:
    return pair.left if pair.prefix else ""


def check_of(line: Line) -> str | None:
    if line.rule in (COMPARED, UNCOMPARED):
        return line.fact.kind
    return _CHECKS[line.rule] if line.rule in _CHECKS else RULES[line.rule].check


def is_difference(line: Line) -> bool:
    return line.rule in RULES


def needed_by(checks: Sequence[str], lines: Sequence[Line]) -> tuple[Line, ...]:
    """Leave out other checks' lines, but for one that shows a member to be locked."""
    others = {(line.cls, line.member): line for line in lines if is_difference(line) and check_of(line) not in checks}
    own = [line for line in lines if check_of(line) in (*checks, None)]
    return (*own, *(line._replace(scenario="") for line in others.values()))


def of_finding(cls: str, finding: Finding) -> Iterator[Line]:
    """A finding about several parameters or forms gives a line for each, so that it can shrink and stay locked."""
    line, fact = Line(cls, finding.member, finding.parameter, finding.rule), finding.fact
    if finding.ways:
        yield from (line._replace(fact=each.fact) for each in finding.ways)
    elif finding.rule == "unpaired":
        yield line._replace(fact=Fact("no-twin", fact.side))
    elif fact.kind == "form":
        yield from (
            line._replace(fact=Fact(fact.kind, fact.side, (_portable(form),))) for form in fact.values + fact.also
        )
    else:
        # A parameter that both twins gain moves the others along, which is no new difference.
        values = () if fact.kind == "positions" else tuple(map(_portable, fact.values))
        yield from (
            line._replace(parameter=name, fact=Fact(fact.kind, fact.side, values))
            for name in (finding.parameter, *fact.also, *filter(None, [finding.listed_as]))
        )


def remark(member: str, way: Way) -> str:
    """Say how wrong an answer is, if it is steady and all numbers. A text might be a path or a secret."""
    if severity.of_way(way) != severity.WRONG:
        return ""
    texts = [side.text for side in way.sides]
    is_shown = way.is_steady and all(re.fullmatch(_NUMBERS, text) for text in texts)
    return WRONG_ANSWER + f": {texts[0]} became {texts[1]}" * is_shown + f", in {member}"


def of_uncompared(result: PairResult) -> Iterator[Line]:
    for each in result.uncompared:
        if not any(doubt.fact.kind in ("about-the-object", "no-probe", "stopped") for doubt in each.doubts):
            yield Line(class_of(result.pair), each.member, None, UNCOMPARED, Fact(each.check))


def following_moves(lock: Lock, classes: Iterable[str]) -> Lock:
    """Give the lines of a class that is gone to the one new class of its name, which is taken to have moved."""
    present, locked = set(classes), {line.cls for line in lock.lines if line.rule == TWIN}
    namesakes: dict[str, tuple[list[str], list[str]]] = {}
    for name in present ^ locked:
        namesakes.setdefault(name.rpartition(".")[2], ([], []))[name in present].append(name)
    moved = {gone[0]: new[0] for gone, new in namesakes.values() if len(gone) == len(new) == 1}
    if not moved:
        return lock
    return lock._replace(lines=tuple(line._replace(cls=moved.get(line.cls, line.cls)) for line in lock.lines))


def _portable(text: str) -> str:
    """The worker has taken out the project's and the user's folders. That for temporary files is left to do."""
    if "/" in text or "\\" in text:
        import tempfile

        # `/tmp` may be spelt out in the source, and is then the same wherever temporary files go.
        for folder in (tempfile.gettempdir(), "/tmp"):
            text = re.sub(r"(?<![\w/])" + re.escape(repr(folder)[1:-1]) + r"(?![\w.-])", "<folder>", text)
    return text
