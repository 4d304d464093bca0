"""Adding and removing entries by splicing the text, so that the rest of a user's file stays byte for byte."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from attrcheck.allowlist import read, write
from attrcheck.allowlist.document import Document, Node
from attrcheck.allowlist.fields import keyword
from attrcheck.allowlist.write import Value
from attrcheck.errors import CheckError
from attrcheck.model.pair import Entry, Subject

Splice = tuple[int, int, str]
_REST_OF_LINE = re.compile(r"[^\r\n]*")
_WHOLE_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n|\Z)")
_LINE_WITH_TEXT = re.compile(r"\n(?= *[^\s#])")
_COMMA = re.compile(r"(?:\s|#[^\r\n]*)*(,[ \t]*)")


def add(document: Document, rule: str, subjects: Sequence[Subject], reason: str | None) -> Document:
    names: list[Value] = [str(subject) for subject in subjects]
    items: list[Value] = [{"names": names, "reason": reason}] if reason else names
    expected = _entries(document) + Counter(Entry(rule, subject, reason) for subject in subjects)
    return _spliced(document, _add_under(document, document.root, ["allow", rule], items, False), expected)


def remove(document: Document, entries: Collection[Entry]) -> Document:
    doomed = {node for entry, node in read.entries_with_nodes(document) if entry in entries}
    allow = next(value for key, value in document.root.items() if keyword(key.text) == "allow")
    expected = Counter(
        entry._replace(line=None) for entry, _ in read.entries_with_nodes(document) if entry not in entries
    )
    return _spliced(document, list(_removals(document, allow, doomed)), expected)


def _entries(document: Document) -> Counter[Entry]:
    return Counter(entry._replace(line=None) for entry, _ in read.entries_with_nodes(document))


def _spliced(document: Document, splices: list[Splice], expected: object) -> Document:
    line_end = re.search(r"\r\n|\r|\n", document.text)
    pieces, position = [], 0
    for start, end, text in sorted(splices, key=lambda splice: splice[:2]):
        pieces += [document.text[position:start], text.replace("\n", line_end[0] if line_end else "\n")]
        position = max(position, end)
    # Read back before it is saved: an edit that means anything else is refused.
    try:
        edited = Document(document.path, document.encode("".join(pieces) + document.text[position:]))
        if _entries(edited) == expected:
            return edited
    except CheckError:
        pass
    raise CheckError(f"{document.path}: cannot be edited safely, as when entries are shared by alias. Edit it by hand")


def _add_under(document: Document, mapping: Node, keys: list[str], items: list[Value], in_flow: bool) -> list[Splice]:
    in_flow = in_flow or mapping.is_flow
    key, node = next(((key, value) for key, value in mapping.items() if keyword(key.text) == keys[0]), (None, None))
    nested: dict[str, Value] | list[Value] = {keys[1]: items} if keys[1:] else items
    if not key or not node:
        return _append(document, mapping, {keys[0]: nested})
    indent = _column(document, key.start) + 2
    if node.is_empty and in_flow:
        return [(node.start, node.end, " " * (node.start == node.end) + write.flow(nested))]
    if node.is_empty:
        return [
            (_after_colon(document, key), node.end, ""),
            _lines_after(document, node.end, write.block(nested, indent)),
        ]
    if keys[1:]:
        return _add_under(document, node, keys[1:], items, in_flow)
    if node.kind == "list":
        return _append(document, node, items)
    return _make_list(document, key, node, items, in_flow)


def _make_list(document: Document, key: Node, node: Node, items: list[Value], in_flow: bool) -> list[Splice]:
    """Turn a single value into a list, and append `items`."""
    if in_flow:
        return [(node.start, node.start, "["), (node.end, node.end, ", " + write.flow(items)[1:])]
    if node.line == key.line:
        indent = _column(document, key.start) + 2
        opening: list[Splice] = [(_after_colon(document, key), node.start, "\n" + " " * indent + "- ")]
    else:
        indent = _column(document, node.start)
        later_lines = [line.end() for line in _LINE_WITH_TEXT.finditer(document.text, node.start, node.end)]
        opening = [(node.start, node.start, "- "), *((at, at, "  ") for at in later_lines)]
    return [*opening, _lines_after(document, node.end, write.block(items, indent))]


def _append(document: Document, node: Node, more: dict[str, Value] | list[Value]) -> list[Splice]:
    if node.is_flow:
        at = node.children[-1].end if node.children else node.end - 1
        return [(at, at, ", " * bool(node.children) + write.flow(more)[1:-1])]
    first = node.children[0].start
    indent = _column(document, first if node.kind == "mapping" else _dash_before(document, first))
    return [_lines_after(document, node.end, write.block(more, indent))]


def _lines_after(document: Document, position: int, lines: list[str]) -> Splice:
    at = _end_of(_REST_OF_LINE, document, position)
    return at, at, "".join(f"\n{line}" for line in lines)


def _is_emptied(node: Node, doomed: set[Node]) -> bool:
    if node.kind == "mapping":
        return any(_is_emptied(value, doomed) for key, value in node.items() if keyword(key.text) == "names")
    return node in doomed or (bool(node.children) and all(_is_emptied(child, doomed) for child in node.children))


def _removals(document: Document, node: Node, doomed: set[Node]) -> Iterator[Splice]:
    if node.is_alias:
        return
    parts = list(node.items()) if node.kind == "mapping" else [(child, child) for child in node.children]
    gone = [_is_emptied(value, doomed) for _, value in parts]
    if node.is_flow and any(gone):
        yield from _cut_from_flow(document, parts, gone)
    for (first, value), is_gone in zip(parts, gone, strict=True):
        if not is_gone:
            yield from _removals(document, value, doomed)
        elif not node.is_flow:
            start = first.start if node.kind == "mapping" else _dash_before(document, first.start)
            yield from _cut_lines(document, start, value)


def _cut_lines(document: Document, start: int, node: Node) -> Iterator[Splice]:
    """Delete the lines of an entry, except for comment lines among them."""
    at = start - _column(document, start)
    while at < node.end:
        end = _end_of(_WHOLE_LINE, document, at)
        if not document.text[at:end].lstrip().startswith("#") or _is_inside_scalar(node, at):
            yield at, end, ""
        at = end


def _is_inside_scalar(node: Node, position: int) -> bool:
    inside = node.start < position < node.end
    return inside and (node.kind == "scalar" or any(_is_inside_scalar(child, position) for child in node.children))


def _cut_from_flow(document: Document, parts: list[tuple[Node, Node]], gone: list[bool]) -> Iterator[Splice]:
    text = document.text
    cuts: list[list[int]] = []
    for (first, last), is_gone in zip(parts, gone, strict=True):
        if is_gone:
            comma = _COMMA.match(text, last.end)
            for start, end in [(first.start, last.end), *([comma.span(1)] if comma else [])]:
                if cuts and not text[cuts[-1][1] : start].strip(" \t"):
                    cuts[-1][1] = end
                else:
                    cuts.append([start, end])
    for start, end in cuts:
        before = text[start - _column(document, start) : start]
        after = text[end : _end_of(_REST_OF_LINE, document, end)].strip()
        if not before.strip() and (not after or after.startswith("#")):
            start, end = start - len(before), _end_of(_WHOLE_LINE, document, end)
        elif before.strip() and after[:1] in ("", "]", "}"):
            start -= len(before) - len(before.rstrip(", \t" if after else " \t"))
        yield start, end, " " * (after.startswith("#") and before.endswith(("[", "{", ",")))


def _column(document: Document, position: int) -> int:
    return position - document.line_start(position)


def _end_of(pattern: re.Pattern[str], document: Document, position: int) -> int:
    match = pattern.match(document.text, position)
    return match.end() if match else position


def _after_colon(document: Document, key: Node) -> int:
    return document.text.index(":", key.end) + 1


def _dash_before(document: Document, position: int) -> int:
    """Return the position of the dash of the block item at `position`, which may be on an earlier line."""
    while (start := document.line_start(position)) or position:
        dash = re.match(r" *-", document.text[start:position])
        if dash or not start:
            return start + dash.end() - 1 if dash else 0
        position = start - 1
    return 0
