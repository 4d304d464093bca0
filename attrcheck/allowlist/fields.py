"""Typed values out of a document's nodes, with an error that gives the line for anything else."""

from collections.abc import Callable, Collection
from typing import TypeVar

from attrcheck.allowlist.document import Document, Node
from attrcheck.errors import CheckError, did_you_mean

Value = TypeVar("Value")
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def keyword(text: str) -> str:
    return "-".join(text.lower().replace("_", " ").split()).replace("behavior", "behaviour")


class Fields:
    def __init__(self, document: Document) -> None:
        self.document = document

    def mapping(self, node: Node, what: str, keys: Collection[str]) -> dict[str, Node]:
        """Keys with an empty value are left out."""
        found: dict[str, Node] = {}
        lines: dict[str, int] = {}
        for key, value in self.pairs(node, what):
            name = keyword(self.text(key, "a key"))
            if name not in keys:
                hint = did_you_mean(name, keys) or f" The keys are {', '.join(keys)}."
                raise self.document.error(key, f"unknown key {key.text[:80]!r} in {what}.{hint}")
            if name in lines:
                raise self.document.error(key, f"the key {name!r} is repeated; it is first on line {lines[name]}")
            lines[name] = key.line
            if not value.is_empty or (name == "names" and value.text.isalpha()):
                found[name] = value
        return found

    def pairs(self, node: Node, what: str) -> list[tuple[Node, Node]]:
        if node.kind != "mapping":
            raise self.document.error(node, f"{what} must be `key: value` lines, not a {node.kind}")
        return list(node.items())

    def listed(self, node: Node) -> list[Node]:
        """One value may stand where a list is expected. Blank items count for nothing."""
        items = node.children if node.kind == "list" else [node]
        return [item for item in items if item.text.isalpha() or not item.is_empty]

    def text(self, node: Node, what: str) -> str:
        if node.kind != "scalar":
            hint = ". If it is text that holds `: ` or starts with a bracket, put it in quotes"
            raise self.document.error(node, f"{what} must be one value, not a {node.kind}{hint}")
        return node.text.strip()

    def choice(self, node: Node, what: str, choices: Collection[str]) -> str:
        word = keyword(self.text(node, what))
        if word not in choices:
            raise self.document.error(node, f"{what} must be {' or '.join(choices)}, not {node.text[:80]!r}")
        return word

    def flag(self, node: Node, what: str) -> bool:
        word = self.text(node, what).lower()
        if word not in _FLAGS:
            raise self.document.error(node, f"{what} must be true or false, not {node.text[:80]!r}")
        return _FLAGS[word]

    def number(self, node: Node, what: str, most: float, whole: bool = False) -> float:
        try:
            value = float(self.text(node, what))
        except ValueError:
            value = 0
        if not 0 < value <= most or (whole and not value.is_integer()):
            kind = "a whole number" if whole else "a number"
            raise self.document.error(node, f"{what} must be {kind} above 0 and up to {most:g}, not {node.text[:80]!r}")
        return value

    def parsed(self, node: Node, what: str, parse: Callable[[str], Value]) -> Value:
        text = self.text(node, what)
        try:
            return parse(text)
        except (ValueError, CheckError) as error:
            raise self.document.error(node, str(error)) from None
