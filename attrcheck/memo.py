"""Two steps that a usual run would only repeat. Their results are kept, and their modules are then never loaded."""

import functools
import os
from typing import Any

from attrcheck import files, store
from attrcheck.allowlist import locations
from attrcheck.pair import Entry, Pair, Probe, Subject
from attrcheck.report import Evidence, Finding, Uncompared
from attrcheck.rules.verdict import Verdict
from attrcheck.twins import Twins


def read_allowlist(path: str, use_cache: bool) -> Pair:
    data = files.read(path, locations.MAX_BYTES)
    name, valid_for = ["allow-list", os.getcwd(), path], [store.digest(data), _our_code()]
    if use_cache and (kept := store.get(name, valid_for)):
        return _pair(kept)
    from attrcheck.allowlist import document, read

    pair = read.parse(document.Document(path, data))
    if use_cache:
        store.put(name, pair, valid_for)
    return pair


def check_signatures(twins: Twins) -> Verdict:
    pair, origins = twins.pair, [twins.left.origin, twins.right.origin]
    name = ["signatures", os.getcwd(), pair.left, pair.right, pair.direction]
    valid_for = [origins, pair._replace(allowlist=None, line=1, entries=()), _our_code()]
    if all(origins) and (kept := store.get(name, valid_for)):
        return _verdict(*kept)
    from attrcheck.rules import signatures

    verdict = signatures.check(twins)
    if all(origins):
        store.put(name, verdict, valid_for)
    return verdict


@functools.cache
def _our_code() -> str:
    folders = [os.path.join(os.path.dirname(__file__), inner) for inner in ("", "allowlist", "rules", "surfaces")]
    paths = [os.path.join(folder, name) for folder in folders for name in os.listdir(folder) if name.endswith(".py")]
    return store.digest([store.stamp(path) for path in sorted(paths)])


def _pair(row: list[Any]) -> Pair:
    *settings, entries = row
    pair = Pair(*map(_with_tuples, settings))
    return pair._replace(
        renames=tuple((Subject(*old), Subject(*new)) for old, new in pair.renames),
        probe=pair.probe and Probe(*pair.probe),
        entries=tuple(Entry(rule, Subject(*subject), *rest) for rule, subject, *rest in entries),
    )


def _verdict(findings: list[Any], uncompared: list[Any], compared: int) -> Verdict:
    return Verdict(
        [Finding._make([*fields, Evidence(*_with_tuples(evidence))]) for *fields, evidence in findings],
        [Uncompared(*each) for each in uncompared],
        compared,
    )


def _with_tuples(value: Any) -> Any:
    return tuple(map(_with_tuples, value)) if isinstance(value, list) else value
