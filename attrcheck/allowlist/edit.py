"""Adding and removing entries by splicing the text, so that the rest of a user's file stays byte for byte."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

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
_INDENT = re.compile(r"[ \t]*")
_COMMENT = re.compile(r"\s+#[^\r\n]*")
_COMMA = re.compile(r"(?:\s|#[^\r\n]*)*(,[ \t]*)")

_BEFORE_A_NAME = re.compile(r"[ \t,-]*")
_BEFORE_A_GROUP = re.compile(r"( *)- +(?:names: \[)?")


class _Comments(NamedTuple):
    above: list[str]
    beside: list[str]


def add(
    document: Document,
    rule: str,
    subjects: Sequence[Subject],
    reason: str | None,
    outdated: Collection[Entry] = (),
    cause: str = "",
) -> Document:
    """It takes the place of the `outdated` entries, and of those with the same subject and no reason.

    An entry that has to move takes its comments with it.
    """
    replaced: set[Entry] = set()
    if reason:
        replaced = {Entry(rule, subject) for subject in subjects} | {entry._replace(line=None) for entry in outdated}
        replaced = {entry for entry in replaced if entry.reason != reason}
        document = _explain_groups(document, replaced, reason)
        document = _explain_commented_names(document, replaced, reason)
    comments = _comments_of(document, _find(document, replaced))
    present = _entries(document)
    subjects = [subject for subject in subjects if Entry(rule, subject, reason) not in present]
    # A name with comments gets an entry of its own, so that they are about no other.
    groups = [[subject for subject in subjects if subject not in comments]]
    groups += [[subject] for subject in subjects if subject in comments]
    document = _without_comments_above(document, _find(document, replaced))
    # Adding comes before removing, so that a rule never goes empty and parts from its own comments.
    for group in filter(None, groups):
        items = write.entries(group, reason, cause)
        expected = _entries(document) + Counter(Entry(rule, subject, reason) for subject in group)
        document = _spliced(document, _add_under(document, document.root, ["allow", rule], items, False), expected)
    if moved := _find(document, replaced):
        document = remove(document, {entry for entry, _ in moved})
    for subject, own in comments.items():
        document = _with_comments(document, Entry(rule, subject, reason), own)
    return document


def remove(document: Document, entries: Collection[Entry]) -> Document:
    """An entry takes with it the comment that ends its own line, unless that is the line of a rule or of `names`."""
    listed = list(read.entries_with_nodes(document))
    doomed = {node for entry, node in listed if entry in entries}
    expected = Counter(entry._replace(line=None) for entry, _ in listed if entry not in entries)
    return _spliced(document, list(_removals(document, _allow(document), doomed)), expected)


def _find(document: Document, wanted: set[Entry]) -> list[tuple[Entry, Node]]:
    """The entries that are one of these but for their line."""
    listed = read.entries_with_nodes(document) if wanted else ()
    return [(entry, node) for entry, node in listed if entry._replace(line=None) in wanted]


def _allow(document: Document) -> Node:
    return next(value for key, value in document.root.items() if keyword(key.text) == "allow")


def _explain_groups(document: Document, replaced: set[Entry], reason: str) -> Document:
    """Give the reason to each `names` whose entries are all replaced. It stays where it is, among its comments."""
    found = {node: entry for entry, node in _find(document, replaced)}
    if not found:
        return document
    splices: list[Splice] = []
    expected = _entries(document)
    for _, rule in _allow(document).items():
        for group in rule.children if rule.kind == "list" else [rule]:
            if group.kind != "mapping" or not _is_emptied(group, set(found)):
                continue
            splices += _setting_reason(document, group, reason)
            [names] = (value for key, value in group.items() if keyword(key.text) == "names")
            for entry in (found[node]._replace(line=None) for node in names.children or [names]):
                expected.update({entry: -1, entry._replace(reason=reason): 1})
    return _spliced(document, splices, +expected) if splices else document


def _setting_reason(document: Document, group: Node, reason: str) -> list[Splice]:
    for key, value in group.items():
        if keyword(key.text) == "reason":
            start = _after_colon(document, key)
            comments = _comments_between(document, start, document.line_start(value.start))
            if document.text.startswith((">", "|"), value.start):
                # The comment in `reason: >  # why` lies inside the old value.
                header = document.text[value.start : _end_of(_REST_OF_LINE, document, value.start)]
                comments += [comment.strip() for comment in _COMMENT.findall(header)]
            text = "  ".join([write.scalar(reason, group.is_flow), *comments])
            return [(start, value.end, f" {text}")]
    return _append(document, group, {"reason": reason})


def _explain_commented_names(document: Document, replaced: set[Entry], reason: str) -> Document:
    """Give the reason to each of these entries that has a comment, and stands directly under its rule."""
    found = _find(document, replaced)
    if not found:
        return document
    rules = [value for _, value in _allow(document).items()]
    lists = {item: rule for rule in rules for item in (rule.children if rule.kind == "list" else [rule])}
    splices: list[Splice] = []
    expected = _entries(document)
    for entry, node in (each for each in found if each[1] in lists and _has_comment(document, each[1])):
        group: dict[str, Value] = {"names": [str(entry.subject)], "reason": reason}
        if lists[node].kind == "list" and not lists[node].is_flow:
            names, *rest = write.block(group, _column(document, node.start))
            splices += [(node.start, node.end, names.lstrip()), _lines_after(document, node.end, rest)]
        else:
            splices.append((node.start, node.end, write.flow(group)))
        expected.update({entry._replace(line=None): -1, entry._replace(reason=reason, line=None): 1})
    return _spliced(document, splices, +expected) if splices else document


def _comments_of(document: Document, moved: list[tuple[Entry, Node]]) -> dict[Subject, _Comments]:
    found: dict[Subject, _Comments] = {}
    for entry, lines in _comment_lines_above(document, moved).items():
        above = [document.text[start:end].strip() for start, end in lines]
        found.setdefault(entry.subject, _Comments([], [])).above.extend(above)
    for entry, node in moved:
        if beside := _comments_between(document, node.end, node.end + 1):
            found.setdefault(entry.subject, _Comments([], [])).beside.extend(beside)
    return found


def _comment_lines_above(document: Document, moved: list[tuple[Entry, Node]]) -> dict[Entry, list[tuple[int, int]]]:
    """Return where the comment lines straight above each entry start and end.

    Those above a line that keeps a key or another name are about that too, and are left out.
    """
    nodes = {node for _, node in moved}
    listed = read.entries_with_nodes(document) if moved else ()
    staying = {node.line for _, node in listed if node not in nodes}
    found: dict[Entry, list[tuple[int, int]]] = {}
    for entry, node in moved:
        end = document.line_start(node.start)
        if node.line in staying or not _BEFORE_A_NAME.fullmatch(document.text, end, node.start):
            continue
        while end:
            start = document.line_start(end - 1)
            if document.comment_after(start) != _end_of(_INDENT, document, start):
                break
            found.setdefault(entry, []).insert(0, (start, end))
            end = start
    return found


def _without_comments_above(document: Document, moved: list[tuple[Entry, Node]]) -> Document:
    cuts = [(start, end, "") for lines in _comment_lines_above(document, moved).values() for start, end in lines]
    return _spliced(document, cuts, _entries(document)) if cuts else document


def _with_comments(document: Document, entry: Entry, comments: _Comments) -> Document:
    _, node = _find(document, {entry})[-1]
    start, end = document.line_start(node.start), _end_of(_REST_OF_LINE, document, node.end)
    splices: list[Splice] = []
    beside = comments.beside
    if dash := _BEFORE_A_GROUP.fullmatch(document.text, start, node.start):
        splices.append((start, start, "".join(f"{dash[1]}{comment}\n" for comment in comments.above)))
    else:
        # In brackets the entry has no line of its own to stand above.
        beside = [*comments.above, *beside]
    there = _comments_between(document, node.end, node.end + 1)
    splices.append((end, end, "".join(f"  {comment}" for comment in beside if comment not in there)))
    return _spliced(document, splices, _entries(document))


def _has_comment(document: Document, node: Node) -> bool:
    """Whether one ends its line, or fills the line above."""
    start = document.line_start(node.start)
    above = document.text[document.line_start(max(start - 1, 0)) : start]
    return above.lstrip().startswith("#") or document.comment_after(node.end) is not None


def _entries(document: Document) -> Counter[Entry]:
    return Counter(entry._replace(line=None) for entry, _ in read.entries_with_nodes(document))


def _spliced(document: Document, splices: list[Splice], expected: object) -> Document:
    line_end = re.search(r"\r\n|\r|\n", document.text)
    pieces, position = [], 0
    for start, end, text in sorted(splices, key=lambda splice: splice[:2]):
        pieces += [document.text[position:start], re.sub(r"\r?\n", line_end[0] if line_end else "\n", text)]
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
        start = _after_colon(document, key)
        return [
            (start, node.end, "".join(_COMMENT.findall(document.text, start, node.end))),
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
        yield from _cut_from_flow(document, parts, gone, keep_comments=node.kind == "mapping")
    for (first, value), is_gone in zip(parts, gone, strict=True):
        if not is_gone:
            yield from _removals(document, value, doomed)
        elif not node.is_flow:
            start = first.start if node.kind == "mapping" else _dash_before(document, first.start)
            keys = [*[first] * (node.kind == "mapping"), *_names_keys(value)]
            yield from _cut_lines(document, start, value.end, {document.line_start(key.start) for key in keys})


def _names_keys(node: Node) -> Iterator[Node]:
    groups = (each for each in (node, *node.children) if each.kind == "mapping")
    return (key for group in groups for key, _ in group.items() if keyword(key.text) == "names")


def _cut_lines(document: Document, start: int, end: int, key_lines: set[int]) -> Iterator[Splice]:
    """Delete an entry's lines. Comment lines stay, and so does a key's comment, which may be about more than it."""
    at = document.line_start(start)
    while at < end:
        text_start, comment = _end_of(_INDENT, document, at), document.comment_after(at)
        line_end = _end_of(_WHOLE_LINE, document, at)
        is_kept = comment == text_start or at in key_lines
        yield (text_start, comment, "") if comment and is_kept else (at, line_end, "")
        at = line_end


def _cut_from_flow(
    document: Document, parts: list[tuple[Node, Node]], gone: list[bool], keep_comments: bool
) -> Iterator[Splice]:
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
        if keep_comments and (inside := _comments_between(document, start, document.line_start(end))):
            yield start, end, "".join(f" {each}\n{' ' * len(before)}" for each in inside)
            continue
        if not before.strip() and (not after or (after.startswith("#") and not keep_comments)):
            start, end = start - len(before), _end_of(_WHOLE_LINE, document, end)
        elif before.strip() and after[:1] in ("", "]", "}"):
            start -= len(before) - len(before.rstrip(", \t" if after else " \t"))
        yield start, end, " " * (after.startswith("#") and before.endswith(("[", "{", ",")))


def _comments_between(document: Document, start: int, end: int) -> list[str]:
    """Those that end the lines which hold this span."""
    found = []
    while start < end and start < len(document.text):
        if comment := document.comment_after(start):
            found.append(document.text[comment : _end_of(_REST_OF_LINE, document, comment)])
        start = _end_of(_WHOLE_LINE, document, start)
    return found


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
