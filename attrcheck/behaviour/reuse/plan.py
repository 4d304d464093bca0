"""Decides which members need no probing, and keeps the verdicts of those that were probed."""

import os
import time
from collections.abc import Callable, Collection, Mapping

from attrcheck.behaviour.reuse import changes, files, records, sources
from attrcheck.behaviour.reuse.files import FOLDER, IMPORT_FOLDER, MODULE, File
from attrcheck.behaviour.reuse.footprints import Reader
from attrcheck.behaviour.reuse.records import Basis, Memory, Record
from attrcheck.cache import imports, store
from attrcheck.model.twins import Twins
from attrcheck.patterns import matches
from attrcheck.worker.execute.own_code import is_installed

NO_CACHE, NEW = "the cache is not used", "no verdict is kept for these settings and this environment"


class Plan:
    """Serves one run of one pair."""

    def __init__(
        self, twins: Twins, is_on: bool, lock_digest: Callable[[str], str], wanted: Collection[str] = ()
    ) -> None:
        """With `wanted`, only the members that those patterns match need a verdict from this very run."""
        self.is_on, self._twins, self._lock_digest = is_on, twins, lock_digest
        self.started = time.time_ns()  # before the probe has read any file
        self._memory = records.load(twins.pair) if is_on else None
        self._changes = changes.since(self._memory) if self._memory else None
        self.kept: dict[str, Record] = {}  # the verdicts that still hold
        self.outdated: dict[str, Record] = {}
        self._why: dict[str, str] = {}
        self._why_all = NEW if is_on else NO_CACHE
        if self._memory and self._changes:
            self._sort_out(self._memory, self._changes, wanted)

    def why_probed(self, member: str) -> str:
        return self._why.get(member, self._why_all)

    @property
    def script_features(self) -> frozenset[str]:
        return self._memory.script_features if self._memory and self.kept else frozenset()

    @property
    def has_another_selection(self) -> bool:
        return not self._memory or self._memory.selection != self._selection

    def all_kept(self) -> dict[str, Record] | None:
        """Return every member's verdict, if no process need be started."""
        memory, found = self._memory, self._changes
        if not memory or not found or self.has_another_selection or not self.kept.keys() >= set(memory.selected):
            return None
        if memory.preparation.why_never or found.affect(memory.preparation):
            return None
        if found.states != memory.states:
            self._save(memory._replace(records=self.kept), found.states)  # so that the next run reads no file again
        return {name: self.kept[name] for name in memory.selected}

    def check_context(self, digest: str) -> None:
        """Forget every verdict if the preparation has come to something else."""
        if self._memory and self._memory.context != digest and self.kept:
            self._why_all, self._why = "the twins' instances are not as they were", {}
            self.outdated |= self.kept
            self.kept = {}

    def drop(self, member: str, why: str) -> None:
        self._why[member] = why
        self.outdated[member] = self.kept.pop(member)

    def inputs_of(self, member: str) -> str:
        """A digest of what its scenarios are made from, besides code that runs."""
        shared = self._twins.shared.get(member)
        members = shared.members if shared else ()
        definitions = [each._replace(file=each.file and "known", line=None, extras=None) for each in members]
        is_named = member in self._twins.pair.members
        return store.digest(
            [definitions, shared and shared.names, is_named and member.startswith("__"), self._lock_digest(member)]
        )

    def remember(
        self,
        probed: Mapping[str, Record],
        selected: Collection[str],
        reader: Reader,
        start: Basis,
        preparation: Basis,
        context: str,
        features: Collection[str],
    ) -> None:
        earlier = self._memory if self.kept else None
        shared = frozenset({*start.files, *reader.shared, *(earlier.start.files if earlier else ())})
        memory = Memory(
            records={**self.kept, **{name: _anchored(record) for name, record in probed.items()}},
            states={},
            functions={},
            sought=frozenset({*reader.sought, *(earlier.sought if earlier else ())}),
            start=start._replace(files=shared),
            preparation=preparation,
            context=context,
            selection=self._selection,
            selected=tuple(selected),
            script_features=frozenset({*features, *self.script_features}),
        )
        needed = shared.union(preparation.files, *(record.basis.files for record in memory.records.values()))
        known = self._changes.states if self._changes else {}
        states = {
            file: files.state_of(file, memory.sought, None if file.kind == IMPORT_FOLDER else known.get(file))
            for file in needed
        }
        listed = ((states[file], names) for file, names in reader.listings.items())
        if all(
            names is None or state.digest == files.relevant_listing(names, memory.sought) for state, names in listed
        ):
            self._save(memory, states)

    @property
    def _selection(self) -> tuple[object, ...]:
        return (
            self._twins.pair.members,
            self._twins.pair.listed_members,
            store.digest([*self._twins.shared, *self._twins.only_left]),
        )

    def _sort_out(self, memory: Memory, found: changes.Changes, wanted: Collection[str]) -> None:
        if why := memory.start.why_never or found.affect(memory.start):
            self._why_all, self.outdated = why, dict(memory.records)
            return
        for name, record in memory.records.items():
            is_wanted = not wanted or any(matches(pattern, name) for pattern in wanted)
            why = found.affect(record.basis) or (record.basis.why_never if is_wanted else "")
            is_selected = name in self._twins.shared or name in memory.selected
            if (
                not why
                and is_selected
                and record.inputs != self.inputs_of(name)
                and not (self.has_another_selection and name not in self._twins.shared)
            ):
                why = "its signature, or what the lock holds of it, has changed"
            self.kept[name] = changes.with_lines_as_they_are(record, memory, found)
            if why:
                self.drop(name, why)

    def _save(self, memory: Memory, states: Mapping[File, files.State]) -> None:
        """Keep nothing if a file has changed during the run, since it is not known which version was probed."""
        settled_before = self.started - imports.TICK_NANOSECONDS
        trusted = {}
        for file, state in states.items():
            is_recent = bool(state.stamp) and (state.stamp or [0])[0] >= settled_before
            if is_recent and file.kind != IMPORT_FOLDER and not (file.kind != FOLDER and os.path.isdir(file.path)):
                return
            trusted[file] = state._replace(stamp=[]) if is_recent else state
        earlier = self._memory
        functions = {}
        for file in (file for file in states if file.kind == MODULE):
            if earlier and earlier.states.get(file) is states[file] and file.path in earlier.functions:
                functions[file.path] = earlier.functions[file.path]
            elif source := sources.of(file.path):
                functions[file.path] = source.functions
        records.save(self._twins.pair, memory._replace(states=trusted, functions=functions))


def _anchored(record: Record) -> Record:
    anchors = []
    for way in record.observation.ways:
        if way.file and way.line and not is_installed(way.file) and (source := sources.of(way.file)):
            anchors.append((way.file, way.line, source.anchor(way.line)))
    return record._replace(anchors=tuple(anchors))
