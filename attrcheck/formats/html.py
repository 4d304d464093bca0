"""One self-contained page: a member-by-check parity table for each pair."""

import base64
import hashlib
from collections.abc import Iterator, Sequence
from html import escape
from importlib import resources

from attrcheck import __version__
from attrcheck.formats import wording
from attrcheck.report import Finding, PairResult, Uncompared
from attrcheck.rules.catalogue import RULES, STALE

# Worst first. A member's status is the worst of its cells.
_STATUSES = {"failing": "Differs", "allowed": "Allowed", "uncompared": "Uncompared", "agrees": "Agrees"}
Note = Finding | Uncompared


def render(results: Sequence[PairResult], verbose: bool) -> str:
    style, script = (resources.files(__package__).joinpath(name).read_text("utf-8") for name in ("page.css", "page.js"))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    failing = sum(len(result.failing) for result in results)
    unchecked = sum(bool(result.error) for result in results)
    problems = [wording.count(failing, "finding")] * bool(failing)
    problems += [f"{wording.count(unchecked, 'pair')} not checked"] * bool(unchecked)
    chips = "".join(
        f'<label class="chip {status}"><input type="checkbox" name="status" value="{status}" checked>{word}</label>'
        for status, word in _STATUSES.items()
    )
    rules = dict.fromkeys(finding.rule for result in results for finding in result.findings)
    page = f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'">
<title>attrcheck parity report</title><style>{style}</style></head><body>
<header><h1>attrcheck <span>parity report</span></h1>
<p class="verdict {"failing" if problems else "agrees"}">{", ".join(problems) or "Passing"}</p></header>
<div id="filters" role="search">
<input id="search" type="search" placeholder="Search members and reasons" aria-label="Search">{chips}
<select id="rule" aria-label="Rule"><option value="">Any rule</option>
{"".join(f"<option>{rule}</option>" for rule in rules)}</select><output id="shown"></output></div>
<main>{"".join(part for result in results for part in _pair(result))}</main>
<footer>attrcheck {__version__}</footer><script>{script}</script></body></html>
"""
    return page.encode("ascii", "xmlcharrefreplace").decode()


def _pair(result: PairResult) -> Iterator[str]:
    yield f'<section><h2>{_text(wording.title(result))}</h2><p class="muted">'
    if not result.twins:
        yield f'</p><pre class="error">{"<br>".join(map(_text, (result.error or "").splitlines()))}</pre></section>'
        return
    yield _text(" · ".join(filter(None, [result.pair.allowlist, *wording.totals(result)]))) + "</p>"
    shared = {each.name for each in result.twins.shared}
    notes: dict[str, dict[str, list[Note]]] = {each.name: {} for each in result.twins.shared}
    checks = list(result.compared)
    everything: list[Note] = [*result.findings, *result.uncompared]
    for note in everything:
        check = note.check if isinstance(note, Uncompared) else RULES[note.rule].check
        notes.setdefault(note.member, {}).setdefault(check, []).append(note)
    cells = {
        name: {check: _status(found.get(check, []), name in shared) for check in [*checks, *found]}
        for name, found in notes.items()
    }
    yield '<div class="coverage">'
    yield from (_coverage(check, [row[check] for row in cells.values()]) for check in checks)
    yield '</div><div class="scroll"><table><thead><tr><th scope="col">member</th>'
    yield (
        "".join(f'<th scope="col">{check}</th>' for check in checks)
        + '<th scope="col">details</th></tr></thead><tbody>'
    )
    worst = {name: next(status for status in _STATUSES if status in row.values()) for name, row in cells.items()}
    for name in sorted(
        notes, key=lambda name: (list(_STATUSES).index(worst[name]), name.startswith("__"), name.lower())
    ):
        found = [note for listed in notes[name].values() for note in listed]
        rules = " ".join(note.rule for note in found if isinstance(note, Finding))
        yield f'<tr data-status="{worst[name]}" data-rules="{rules}"><th scope="row">{_text(name)}</th>'
        yield from (f"<td>{_badge(cells[name][check])}</td>" for check in checks)
        yield f"<td>{''.join(_note(result, note) for note in found)}</td></tr>\n"
    yield '</tbody></table></div><p class="none muted" hidden>No member matches.</p></section>'


def _status(notes: list[Note], is_shared: bool) -> str | None:
    if findings := [note for note in notes if isinstance(note, Finding)]:
        return "allowed" if all(finding.allowed for finding in findings) else "failing"
    return "uncompared" if notes else "agrees" if is_shared else None


def _badge(status: str | None) -> str:
    return (
        f'<span class="badge {status}">{_STATUSES[status]}</span>' if status else '<span class="muted">&ndash;</span>'
    )


def _coverage(check: str, statuses: list[str | None]) -> str:
    counts = {status: number for status in reversed(_STATUSES) if (number := statuses.count(status))}
    total = sum(counts.values())
    compared = total - counts.get("uncompared", 0)
    bar = "".join(f'<i class="{status}" style="flex:{number}"></i>' for status, number in counts.items())
    legend = "".join(
        f'<span class="{status}"><b>{counts[status]}</b> {status.removesuffix("s")}</span>' for status in counts
    )
    return (
        f'<div class="card"><h3>{check}<small>{compared} of {total} compared</small></h3>'
        f'<div class="bar">{bar}</div><p class="legend">{legend}</p></div>'
    )


def _note(result: PairResult, note: Note) -> str:
    if isinstance(note, Uncompared):
        return f'<p class="muted">{note.check}: {_text(note.why)}</p>'
    shown = note.evidence
    subject = f" <code>{_text(str(note.subject))}</code>" if note.parameter else ""
    summary = note.reason if note.allowed and note.reason and note.rule != STALE else shown.cause or note.message
    rows = [("call", shown.call)] if shown.call else [("finding", note.message)]
    rows += wording.sides(result, note)
    rows += [("where", wording.place(note))] if note.file else []
    listed = "".join(f"<dt>{_text(term)}</dt><dd>{_text(detail)}</dd>" for term, detail in rows)
    head = f'<b class="rule">{note.rule}</b>{subject} {_text(summary)}'
    return f"<details><summary>{head}</summary><dl>{listed}</dl></details>"


def _text(text: str) -> str:
    return escape(wording.printable(text))
