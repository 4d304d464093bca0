"""GitHub-flavoured Markdown, for a job summary or a comment."""

import re
from collections.abc import Iterator, Sequence

from attrcheck.formats import escaping, sentences, totals, wording
from attrcheck.model.pair import Subject
from attrcheck.model.report import PairResult, by_file

# A job summary over 1 MiB is dropped whole.
_MAX_ROWS = 300
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
_MARKUP = re.compile(r"[\\`*\[\]<>&|~$#!@]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.")


def render(results: Sequence[PairResult], verbose: bool) -> str:
    blocks = ["## attrcheck", *(block for file in by_file(results) for block in _file(file, verbose))]
    if closing := totals.of_run(results):
        blocks.append(f"**{wording.verdict(results).capitalize()}:** {closing}")
    return "\n\n".join(blocks) + "\n"


def _file(results: list[PairResult], verbose: bool) -> Iterator[str]:
    own = results[-1]
    yield f"### {'✅' if all(result.ok for result in results) else '❌'} {escaped(wording.title(own))}"
    yield from (f"**Not checked:** {escaped(result.error)}" for result in results if result.error)
    if own.error and len(results) == 1:
        return
    yield " · ".join(filter(None, [*totals.of(results), wording.behaviour_coverage(own)]))
    found = wording.worst_first(results, with_allowed=True)
    rows = [
        (
            wording.graded(each),
            each.rule,
            name(wording.subject(result, each)),
            "<br>".join(map(escaped, wording.details(result, each))),
            escaped(wording.place(each)),
        )
        for result, each in found
        if not each.allowed
    ]
    yield from _capped(("severity", "rule", "subject", "what differs", "where"), rows)
    ways = wording.ways_out(results)
    for advice, command in filter(None, [*ways, totals.other_twins(own)]):
        yield f"{escaped(advice)}\n\n    {escaping.printable(command)}"
    yield from (escaped(each) for result in results for each in wording.newly_uncompared(result))
    if verbose:
        allowed = [
            (wording.graded(each), each.rule, name(wording.subject(result, each)), escaped(each.reason or ""))
            for result, each in found
            if each.allowed
        ]
        yield from _capped(("severity", "allowed", "subject", "reason"), allowed)
    uncompared = [
        (each.check, name(str(result.pair.qualified(Subject(each.member)))), escaped(sentences.why(result.pair, each)))
        for result in results
        for each in (result.uncompared if verbose or result.pair.is_package else ())
    ]
    yield from _capped(("uncompared", "member", "why"), uncompared)


def _capped(header: tuple[str, ...], rows: Sequence[tuple[str, ...]]) -> Iterator[str]:
    if rows:
        yield table(header, rows[:_MAX_ROWS])
    if len(rows) > _MAX_ROWS:
        yield f"And {len(rows) - _MAX_ROWS} more, which the other formats list."


def table(header: tuple[str, ...], rows: Sequence[tuple[str, ...]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ("---",) * len(header), *rows])


def name(text: str) -> str:
    return f"`{text}`" if re.fullmatch(r"[\w.()*?]+", text) else escaped(text)


def escaped(text: str) -> str:
    return _MARKUP.sub(lambda match: _ENTITIES.get(match[0], "\\" + match[0]), escaping.printable(text))
