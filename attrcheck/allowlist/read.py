"""From an allow-list file to a Pair."""

import functools
from collections.abc import Iterator
from typing import Any

from attrcheck.allowlist import conditions, subjects
from attrcheck.allowlist.document import Document, Node
from attrcheck.allowlist.fields import Fields, keyword
from attrcheck.discovery import paths
from attrcheck.model.pair import (
    DIRECTIONS,
    MAX_EFFORT,
    MAX_PROCESSES,
    SIDES,
    Entry,
    Pair,
    Probe,
    Rename,
    Runtime,
    Subject,
    TwinPattern,
    default_checks,
    parse_checks,
    parse_target,
)
from attrcheck.rules.catalogue import ALLOWABLE, RULES
from attrcheck.system import files

VERSION = 2
KEYS = (
    *("version", "left", "right", "labels", "checks", "direction", "async-side", "python", "path", "ignore-stale"),
    *("twins", "exclude", "members", "rename", "behaviour", "allow"),
)
BEHAVIOUR_KEYS = ("probe", "processes", "effort", "timeout", "unsupported")
GROUP_KEYS = ("names", "reason", "when")
MAX_TIMEOUT = 86_400


def read(path: str, targets: tuple[str, str] | None = None) -> Pair:
    return parse(Document.open(path), targets)


def parse(document: Document, targets: tuple[str, str] | None = None) -> Pair:
    """`targets` take the place of the file's own, which it may then leave out."""
    fields = Fields(document)
    _refuse_newer_version(fields)
    top = fields.mapping(document.root, "an allow-list", KEYS)
    entries = tuple(entry for entry, _ in entries_with_nodes(document))
    if "twins" in top:
        package = _package(fields, top, targets)
        return package._replace(allowlist=files.relative(document.path), entries=entries, **_settings(fields, top))
    if "exclude" in top:
        raise document.error(top["exclude"], "`exclude` leaves classes out of `twins`, which this file lacks")
    named = {side: fields.parsed(top[side], side, parse_target) for side in SIDES if side in top}
    if not targets and (missing := [side for side in SIDES if side not in named]):
        instead = "" if named else "; or `twins`, for a whole package"
        message = f"needs `{missing[0]}: pkg.mod.Class`, to name the {missing[0]} twin{instead}"
        raise document.error(document.root, message)
    left, right = targets or (named["left"], named["right"])
    line = top["left"].line if "left" in top else 1
    pair = Pair(left, right, files.relative(document.path), line, entries=entries, **_settings(fields, top))
    has_emptied_probe = not pair.runtime.probe and any(
        keyword(key.text) == "behaviour" for key, _ in document.root.items()
    )
    has_its_entries = any(RULES[entry.rule].check == "behaviour" for entry in entries)
    return pair._replace(has_emptied_probe=has_emptied_probe and has_its_entries)


def entries_with_nodes(document: Document) -> Iterator[tuple[Entry, Node]]:
    fields = Fields(document)
    top = fields.mapping(document.root, "an allow-list", KEYS)
    allow, parse_subject = top.get("allow"), functools.partial(subjects.parse, with_class="twins" in top)
    for rule, listed in fields.mapping(allow, "allow", ALLOWABLE).items() if allow else ():
        for item in fields.listed(listed):
            group = fields.mapping(item, "an entry", GROUP_KEYS) if item.kind == "mapping" else {"names": item}
            if "names" not in group and all(keyword(key.text) != "names" for key, _ in item.items()):
                raise document.error(item, "this entry has no `names`. Is there a `-` too many?")
            reason, when = (fields.text(group[key], key) if key in group else None for key in ("reason", "when"))
            if when:
                fields.parsed(group["when"], "when", conditions.parse)
            for node in fields.listed(group["names"]) if "names" in group else ():
                yield Entry(rule, fields.parsed(node, "a subject", parse_subject), reason, when, node.line), node


def _refuse_newer_version(fields: Fields) -> None:
    """Before anything else, since a newer version may have keys that this one does not know."""
    for key, value in fields.pairs(fields.document.root, "an allow-list"):
        if keyword(key.text) == "version" and not value.is_empty:
            version = fields.number(value, "version", 1e9, whole=True)
            if version > VERSION:
                message = f"is allow-list version {version:.0f}, and this attrcheck reads up to version {VERSION}"
                raise fields.document.error(value, f"{message}. Upgrade attrcheck")


def _package(fields: Fields, top: dict[str, Node], targets: tuple[str, str] | None) -> Pair:
    error, line = fields.document.error, next(k.line for k, v in fields.document.root.items() if v is top["twins"])
    if targets:
        raise error(line, "has `twins`, so it describes a whole package and cannot serve two targets. Check it alone")
    if other := next((key for key in SIDES if key in top), None):
        raise error(top[other], f"`{other}` cannot stand beside `twins`, which takes the place of `left` and `right`")
    if "behaviour" in top:
        raise error(top["behaviour"], "a probe serves one pair, so `behaviour` needs a file with `left` and `right`")
    if "version" in top and fields.number(top["version"], "version", VERSION) < 2:
        raise error(top["version"], "a file with `twins` needs `version: 2`")
    patterns: dict[str, list[TwinPattern]] = {}
    for key, value in fields.pairs(top["twins"], "twins"):
        left = fields.parsed(key, "a pattern", paths.parse)
        if left in patterns:
            raise error(key, f"the key {left!r} is repeated. Put its right-hand patterns in one list")
        parse_right = functools.partial(paths.facing, left)
        patterns[left] = [fields.parsed(each, "a pattern", parse_right) for each in fields.listed(value)]
        if not patterns[left]:
            raise error(key, f"{left!r} needs the right twin's pattern after its colon")
    excluded = fields.listed(top["exclude"]) if "exclude" in top else []
    exclude = tuple(fields.parsed(each, "a pattern", paths.parse_exclusion) for each in excluded)
    listed = tuple(dict.fromkeys(pattern for each in patterns.values() for pattern in each))
    return Pair("", "", line=line, patterns=listed, exclude=exclude)


def _settings(fields: Fields, top: dict[str, Node]) -> dict[str, Any]:
    runtime = _runtime(fields, top)
    found: dict[str, Any] = {"runtime": runtime, "checks": default_checks(runtime)}
    if node := top.get("labels"):
        labels = fields.mapping(node, "labels", SIDES)
        found["labels"] = tuple(fields.text(labels[side], "a label") if side in labels else side for side in SIDES)
    if node := top.get("checks"):
        words = ",".join(fields.text(item, "a check") for item in fields.listed(node))
        found["checks"] = fields.parsed(Node("scalar", node.line, text=words), "checks", parse_checks)
    if node := top.get("direction"):
        found["direction"] = fields.choice(node, "direction", DIRECTIONS)
    if node := top.get("async-side"):
        found["async_side"] = fields.choice(node, "async-side", SIDES)
    if node := top.get("ignore-stale"):
        found["ignore_stale"] = fields.flag(node, "ignore-stale")
    if node := top.get("members"):
        patterns = tuple(fields.text(item, "a member") for item in fields.listed(node))
        found |= {"members": patterns, "listed_members": patterns, "members_line": node.line}
    if node := top.get("rename"):
        found["renames"] = _renames(fields, node)
    return {**found, "listed_checks": found["checks"], "has_chosen_checks": "checks" in top}


def _runtime(fields: Fields, top: dict[str, Node]) -> Runtime:
    return Runtime(
        fields.text(top["python"], "python") if "python" in top else None,
        tuple(fields.text(item, "a path") for item in fields.listed(top["path"])) if "path" in top else (),
        _probe(fields, top["behaviour"]) if "behaviour" in top else None,
    )


def _renames(fields: Fields, node: Node) -> tuple[Rename, ...]:
    found: dict[Subject, Subject] = {}
    for key, value in fields.pairs(node, "rename"):
        old, new = (fields.parsed(each, "a spelling", subjects.parse) for each in (key, value))
        if old in found:
            raise fields.document.error(key, f"the key {str(old)!r} is repeated")
        if (old.parameter is None) != (new.parameter is None):
            raise fields.document.error(key, "a rename has a parameter on both sides, or on neither")
        for one, other in zip(old, new, strict=True):
            if one and other and (not one.count("*") == other.count("*") <= 1 or "?" in one + other):
                raise fields.document.error(key, "a rename has one `*` on each side, or none, and no `?`")
        found[old] = new
    return tuple(map(Rename._make, found.items()))


def _probe(fields: Fields, node: Node) -> Probe | None:
    given = fields.mapping(node, "behaviour", BEHAVIOUR_KEYS)
    if not given:
        return None
    if "probe" not in given:
        raise fields.document.error(node, "behaviour needs `probe: pkg.module`")
    probe = Probe(fields.text(given["probe"], "probe"))
    if "processes" in given:
        probe = probe._replace(processes=int(fields.number(given["processes"], "processes", MAX_PROCESSES, whole=True)))
    if "effort" in given:
        probe = probe._replace(effort=int(fields.number(given["effort"], "effort", MAX_EFFORT, whole=True)))
    if "timeout" in given:
        probe = probe._replace(timeout=fields.number(given["timeout"], "timeout", MAX_TIMEOUT))
    if "unsupported" in given:
        names = tuple(fields.text(item, "an exception") for item in fields.listed(given["unsupported"]))
        probe = probe._replace(unsupported=names, unsupported_line=given["unsupported"].line)
    return probe
