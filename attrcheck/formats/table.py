"""Parity tables in Markdown, to publish in a project's docs."""

from collections.abc import Iterator, Sequence

from attrcheck.formats import markdown, parity, sentences, wording
from attrcheck.formats.markdown import escaped
from attrcheck.formats.parity import Cell, Column, Table
from attrcheck.model.finding import Finding
from attrcheck.model.report import PairResult
from attrcheck.rules import severity
from attrcheck.rules.catalogue import ALLOWABLE

_MARKS = {"agrees": "✅", "missing": "🚫", "extra": "🔹", "unsupported": "⭕", "uncompared": "❔"}
_MARKS |= {severity.WRONG: "❌", severity.FAILS: "⛔", severity.MINOR: "⚠️"}
_WORDS = {"allowed": "differs", "extra": "only here"}


def render(results: Sequence[PairResult], verbose: bool) -> str:
    blocks = [block for table in parity.tables(results) for block in _table(table)]
    if notes := [f"- {escaped(note)}" for result in results for note in _notes(result)]:
        blocks += ["## Notes", "\n".join(notes)]
    return "\n\n".join(blocks) + "\n"


def _table(table: Table) -> Iterator[str]:
    yield f"## {escaped(table.left)}"
    yield "\n".join(f"- **{escaped(column.title)}**: {_summary(column)}" for column in table.columns)
    header = ("member", *(escaped(column.title) for column in table.columns))
    rows = [(markdown.name(name), *(_cell(column, name) for column in table.columns)) for name in table.names]
    if rows:
        yield markdown.table(header, rows)


def _summary(column: Column) -> str:
    if column.result.error:
        return f"not checked: {escaped(column.result.error)}"
    counts = ", ".join(f"{number} {parity.COUNTED_AS[kind]}" for kind, number in column.counts.items() if number)
    wrong = wording.wrong_answers(column.result, column.result.differences)
    said = f"{counts or 'no members'} (checks: {', '.join(column.result.compared)})"
    said += f", and incomplete: {wording.INCOMPLETE}" * column.result.is_incomplete
    return said + f". Wrong answers: {', '.join(map(markdown.name, wrong))}" * bool(wrong)


def _cell(column: Column, name: str) -> str:
    if column.result.error:
        return "error: not checked"
    if not (cell := column.cells.get(name)):
        return ""
    return "<br>".join(
        [f"{_MARKS.get(cell.severity or cell.kind, '')} {_verdict(cell)}", *map(escaped, _remarks(column.result, cell))]
    )


def _verdict(cell: Cell) -> str:
    if cell.severity:
        return f"differs: {wording.GRADES[cell.severity]}"
    scenarios = cell.row.scenarios if cell.row and cell.kind == "agrees" else None
    return _WORDS.get(cell.kind, cell.kind) + (f" in {wording.count(scenarios, 'scenario')}" if scenarios else "")


def _remarks(result: PairResult, cell: Cell) -> list[str]:
    """How the member differs, then why that is allowed; or why it is uncompared."""
    if not cell.row:
        return []
    if cell.kind == "uncompared":
        return list(dict.fromkeys(sentences.why(result.pair, each) for each in cell.row.uncompared))
    differences = cell.row.differences
    how = [sentences.message(result.pair, each) for each in differences if cell.kind not in ("missing", "extra")]
    return [*how, *dict.fromkeys(map(_allowance, (each for each in differences if each.allowed)))]


def _allowance(finding: Finding) -> str:
    return f"Allowed: {finding.reason}" if finding.reason else "Allowed."


def _notes(result: PairResult) -> Iterator[str]:
    """What has no cell: a file that was not read, a stale entry, a class with no twin, a module that failed."""
    if result.error and not result.pair.left:
        yield f"Not checked: {result.error}"
    for finding in (each for each in result.findings if each.rule not in ALLOWABLE or not result.twins):
        yield sentences.message(result.pair, finding) + f". {_allowance(finding)}" * finding.allowed
    for each in () if result.twins else result.uncompared:
        yield f"{each.member} {sentences.why(result.pair, each)}"
