"""GitHub-flavoured Markdown, for a job summary or a comment."""

import re
from collections.abc import Iterator, Sequence

from attrcheck.formats import sentences, wording
from attrcheck.model.report import PairResult

# A job summary over 1 MiB is dropped whole.
_MAX_ROWS = 300
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
_MARKUP = re.compile(r"[\\`*\[\]<>&|~$#!@]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.")


def render(results: Sequence[PairResult], verbose: bool) -> str:
    return "\n\n".join(["## attrcheck", *(block for result in results for block in _pair(result, verbose))]) + "\n"


def _pair(result: PairResult, verbose: bool) -> Iterator[str]:
    yield f"### {'✅' if result.ok else '❌'} {_text(wording.title(result))}"
    if result.error:
        yield f"**Not checked:** {_text(result.error)}"
        return
    yield " · ".join(filter(None, [*wording.totals(result), wording.behaviour_coverage(result)]))
    rows = [
        (
            each.rule,
            _name(str(each.subject)),
            "<br>".join(map(_text, wording.details(result, each))),
            _text(wording.place(each)),
        )
        for each in result.failing
    ]
    yield from _table(("rule", "subject", "what differs", "where"), rows)
    for advice, command in wording.ways_out(result, result.failing):
        yield f"{_text(advice)}\n\n    {wording.printable(command)}"
    if verbose:
        allowed = [
            (each.rule, _name(str(each.subject)), _text(each.reason or "")) for each in result.findings if each.allowed
        ]
        yield from _table(("allowed", "subject", "reason"), allowed)
        uncompared = [
            (each.check, _name(each.member), _text(sentences.why(result.pair, each))) for each in result.uncompared
        ]
        yield from _table(("uncompared", "member", "why"), uncompared)


def _table(header: tuple[str, ...], rows: Sequence[tuple[str, ...]]) -> Iterator[str]:
    if rows:
        yield "\n".join(f"| {' | '.join(row)} |" for row in [header, ("---",) * len(header), *rows[:_MAX_ROWS]])
    if len(rows) > _MAX_ROWS:
        yield f"And {len(rows) - _MAX_ROWS} more, which the other formats list."


def _name(name: str) -> str:
    return f"`{name}`" if re.fullmatch(r"[\w()*?]+", name) else _text(name)


def _text(text: str) -> str:
    return _MARKUP.sub(lambda match: _ENTITIES.get(match[0], "\\" + match[0]), wording.printable(text))
