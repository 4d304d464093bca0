"""A YAML file as a tree that remembers where each node is. Scalars stay text, so `on` and `no` are names."""

import bisect
import re
from collections.abc import Iterator
from typing import Any

import yaml

from attrcheck.allowlist.locations import MAX_BYTES
from attrcheck.errors import CheckError
from attrcheck.system import files

MAX_DEPTH = 20
MAX_NODES = 200_000
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_LINE_END = re.compile("\r\n|[\n\r\x85\u2028\u2029]")
_COMMENT_MARK = re.compile(r"(?<!\S)#")
_CONFLICT = re.compile(r"^(<{7}|>{7}|={7}\s*$)", re.MULTILINE)
_QUOTE_THE_STAR = 'YAML reads an unquoted `*` as an alias. Put the pattern in quotes, as in "*_"'


class Node:
    def __init__(self, kind: str, line: int, start: int = 0, end: int = 0, text: str = "") -> None:
        self.kind = kind  # scalar, list or mapping
        self.line, self.start, self.end = line, start, end
        self.text = text
        self.children: list[Node] = []  # a mapping's keys and values take turns
        self.is_plain = self.is_flow = self.is_alias = False
        self.size = 1  # with aliases expanded

    @property
    def is_empty(self) -> bool:
        if self.kind == "scalar":
            return not self.text.strip() or (self.is_plain and self.text in ("~", "null", "Null", "NULL"))
        return not self.children

    def items(self) -> Iterator[tuple["Node", "Node"]]:
        return zip(self.children[::2], self.children[1::2], strict=True)


class Document:
    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        try:
            self._encoding = yaml.reader.Reader(data).encoding or "utf-8"
        except yaml.reader.ReaderError as error:
            line = data[: error.position].count(b"\n") + 1
            raise self.error(line, f"is not UTF-8 or UTF-16 text ({error.reason}). Save it as UTF-8") from None
        decoded = data.decode(self._encoding)
        self.text = decoded.removeprefix("\ufeff")
        self._mark = decoded[: len(decoded) - len(self.text)]
        if self.text.count("\n") > 2 * MAX_NODES:
            raise self.error(1, f"has more than the limit of {2 * MAX_NODES:,} lines")
        if conflict := _CONFLICT.search(self.text):
            raise self.error(self._line_of(conflict.start()), "has a merge-conflict marker. Resolve it")
        self._line_starts = [0, *(end.end() for end in _LINE_END.finditer(self.text))]
        self._scalars: list[tuple[int, int]] = []  # where each starts and ends
        try:
            self.root = self._build(yaml.parse(self.text, _LOADER))
        except yaml.MarkedYAMLError as error:
            raise self._explain(error) from None

    @classmethod
    def open(cls, path: str) -> "Document":
        return cls(path, files.read(path, MAX_BYTES))

    def encode(self, text: str) -> bytes:
        """Encode `text` with this file's encoding and byte-order mark."""
        return (self._mark + text).encode(self._encoding)

    def line_start(self, position: int) -> int:
        return self._line_starts[bisect.bisect_right(self._line_starts, position) - 1]

    def comment_after(self, position: int) -> int | None:
        """Where a comment starts on the rest of this line, if one does."""
        line_end = _LINE_END.search(self.text, position)
        for mark in _COMMENT_MARK.finditer(self.text, position, line_end.start() if line_end else len(self.text)):
            last_scalar = bisect.bisect_left(self._scalars, (mark.start(), 0)) - 1
            if last_scalar < 0 or self._scalars[last_scalar][1] <= mark.start():
                return mark.start()
        return None

    def error(self, where: Node | int, message: str) -> CheckError:
        return CheckError(f"{self.path}:{where if isinstance(where, int) else where.line}: {message}")

    def _line_of(self, position: int) -> int:
        return self.text.count("\n", 0, position) + 1

    def _offset(self, mark: Any) -> int:
        # A file with no final line end is parsed as if it had one.
        is_past_end = mark.line >= len(self._line_starts)
        return len(self.text) if is_past_end else self._line_starts[int(mark.line)] + int(mark.column)

    def _build(self, events: Iterator[Any]) -> Node:
        """Build the tree without recursion, and stop at a limit before the rest is parsed."""
        top = Node("list", 1)
        open_nodes: list[tuple[Node, str | None]] = [(top, None)]
        anchors: dict[str, Node] = {}
        count = 0
        for event in events:
            if isinstance(event, yaml.CollectionEndEvent):
                node, anchor = open_nodes.pop()
                node.end = self._offset(event.end_mark) if node.is_flow else node.children[-1].end
                node.size += sum(child.size for child in node.children)
            elif isinstance(event, yaml.NodeEvent):
                node, anchor = self._node(event, anchors), event.anchor
                open_nodes[-1][0].children.append(node)
                count += node.size
                if count > MAX_NODES:
                    raise self.error(node, f"has more than the limit of {MAX_NODES:,} values, with aliases expanded")
                if isinstance(event, yaml.CollectionStartEvent):
                    open_nodes.append((node, anchor))
                    if len(open_nodes) > MAX_DEPTH:
                        raise self.error(node, f"is nested deeper than the limit of {MAX_DEPTH} levels")
                    continue
            else:
                continue
            if anchor:
                anchors[anchor] = node
        documents = [node for node in top.children if not node.is_empty]
        if len(documents) > 1:
            raise self.error(documents[1], "starts a second YAML document. One file describes one pair")
        return documents[0] if documents else Node("mapping", 1)

    def _node(self, event: Any, anchors: dict[str, Node]) -> Node:
        line, start, end = event.start_mark.line + 1, self._offset(event.start_mark), self._offset(event.end_mark)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                raise self.error(line, _QUOTE_THE_STAR)
            same = anchors[event.anchor]
            node = Node(same.kind, line, start, end, same.text)
            node.children, node.size, node.is_plain = same.children, same.size, same.is_plain
            node.is_flow = node.is_alias = True
            return node
        if event.tag not in (None, "tag:yaml.org,2002:str", "tag:yaml.org,2002:seq", "tag:yaml.org,2002:map"):
            raise self.error(line, f"has the YAML tag {event.tag!r}. If it is text, put it in quotes")
        if isinstance(event, yaml.ScalarEvent):
            node = Node("scalar", line, start, start + len(self.text[start:end].rstrip()), event.value)
            node.is_plain = not event.style
            self._scalars.append((node.start, node.end))
        else:
            node = Node("list" if isinstance(event, yaml.SequenceStartEvent) else "mapping", line, start, end)
            node.is_flow = bool(event.flow_style)
        return node

    def _explain(self, error: yaml.MarkedYAMLError) -> CheckError:
        marks = [mark for mark in (error.problem_mark, error.context_mark) if mark]
        line = marks[0].line + 1 if marks else 1
        for mark in marks:
            at = self._offset(mark)
            if self.text.startswith("*", at) or "alias" in (error.context or ""):
                return self.error(mark.line + 1, _QUOTE_THE_STAR)
            if re.match(r"[ -]*\t", self.text[at - mark.column : at + 1]) or self.text.startswith("\t", at):
                return self.error(mark.line + 1, "has a tab. YAML is indented with spaces")
        if self.text.startswith("```", self._line_starts[min(line, len(self._line_starts)) - 1]):
            return self.error(line, "has a Markdown code fence. Remove it")
        if space := re.search(r"(:|^ *-?)[\xa0\u3000]", self.text, re.MULTILINE):
            return self.error(self._line_of(space.start()), "has a no-break space, where YAML needs a plain one")
        hint = ""
        if "mapping values" in (error.problem or ""):
            hint = ". Check the indentation, and put text that holds `: ` in quotes"
        elif error.context and error.context_mark:
            hint = f" ({error.context}, from line {error.context_mark.line + 1})"
        return self.error(line, f"is not valid YAML: {error.problem}{hint}")
