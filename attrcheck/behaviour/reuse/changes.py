"""Sets a pair's memory against the files as they are now, and says which verdicts still hold."""

from typing import NamedTuple

from attrcheck.behaviour.reuse import files, sources
from attrcheck.behaviour.reuse.files import MODULE, File, State
from attrcheck.behaviour.reuse.records import Basis, FunctionName, Memory, Record


class Changes(NamedTuple):
    files: frozenset[File]
    functions: frozenset[FunctionName]
    states: dict[File, State]  # of all the files, as they are now

    def affect(self, basis: Basis) -> str:
        """Say which of them something rests on, or return an empty string."""
        for file in sorted(self.files if basis.doubt else self.files & basis.files):
            where = " outside its functions' bodies" if file.kind == MODULE else ""
            return f"{file.path} has changed{where}"
        for path, name in sorted(self.functions & basis.functions):
            return f"{name} in {path} has changed"
        for path, name in sorted(self.functions if basis.doubt else ()):
            return f"{name} in {path} has changed, and {basis.doubt}"
        return ""


def since(memory: Memory) -> Changes:
    states = {file: files.state_of(file, memory.sought, state) for file, state in memory.states.items()}
    touched = [file for file, state in states.items() if state is not memory.states[file]]
    functions: set[FunctionName] = set()
    for file in touched:
        if file.kind == MODULE and (source := sources.of(file.path)):
            before = memory.functions.get(file.path, {})
            functions.update(
                (file.path, name) for name, digest in source.functions.items() if before.get(name) != digest
            )
    changed = frozenset(file for file in touched if states[file].digest != memory.states[file].digest)
    return Changes(changed, frozenset(functions), states)


def with_lines_as_they_are(record: Record, memory: Memory, changes: Changes) -> Record:
    """Return it with the lines to which its findings' code has moved."""
    moved = {}
    for path, line, anchor in record.anchors:
        file = File(MODULE, path)
        if changes.states.get(file) is not memory.states.get(file) and (source := sources.of(path)):
            moved[path, line] = source.line(anchor)
    if not moved:
        return record
    ways = tuple(
        way._replace(line=moved.get((way.file or "", way.line or 0), way.line)) for way in record.observation.ways
    )
    anchors = tuple((path, moved.get((path, line), line), anchor) for path, line, anchor in record.anchors)
    return record._replace(observation=record.observation._replace(ways=ways), anchors=anchors)
