"""Turns what the worker has noted into the terms in which a verdict is kept."""

import os
from collections.abc import Iterable, Sequence, Set
from typing import Any

from attrcheck.behaviour.reuse import files, sources
from attrcheck.behaviour.reuse.files import DATA, FOLDER, IMPORT_FOLDER, MODULE, PROBE, File
from attrcheck.behaviour.reuse.records import Basis, FunctionName
from attrcheck.worker.execute.messages import Footprint
from attrcheck.worker.execute.own_code import is_installed

_NOT_FILES = ("/proc/", "/sys/", "/dev/")


class Reader:
    """Serves one run."""

    def __init__(self, scratch: str, probe_file: str, ours: tuple[str, ...]) -> None:
        """`ours` are the folders of attrcheck's own code, which the cache's version stands for."""
        self._left_out = (scratch, os.path.realpath(scratch), *ours, *_NOT_FILES)
        self._probe_file = probe_file
        self.shared: set[File] = set()  # the modules and their folders, a change to which probes everything
        self._modules: set[str] = set()  # the files of the user's modules that any process has imported
        self._shared_paths: dict[str, set[str]] = {}  # by kind
        self.sought: set[str] = set()
        self.listings: dict[File, Sequence[str] | None] = {}  # as the worker saw them

    def of_the_start(self, noted: dict[str, Any]) -> Basis:
        footprint: Footprint = noted["footprint"]
        basis = self.of([footprint])
        self.sought.update(noted["sought"])
        # The user's modules count by their outlines, unless something has read one as a text.
        read = set(noted["files"]).difference(footprint.modules, [self._probe_file])
        self.shared.update(self._files(DATA, [*read, *noted["is_folder"]]))
        for path, names in noted["folders"].items():
            self.listings.update(dict.fromkeys(self._files(IMPORT_FOLDER, [path]), names))
        self.shared.update(self.listings, self._files(PROBE, filter(None, [self._probe_file])))
        return basis

    def of(self, footprints: Sequence[Footprint | None]) -> Basis:
        """None stands for that of a process which died before it could tell."""
        functions: set[FunctionName] = set()
        read: set[File] = set()
        doubt = "a process that it ran in died" if None in footprints else ""
        why_never = ""
        for footprint in filter(None, footprints):
            self._modules.update(footprint.modules)
            self._share(MODULE, set(footprint.modules))
            self._share(IMPORT_FOLDER, footprint.import_folders)
            self._share(DATA, footprint.imported - self._modules)
            self.sought.update(footprint.sought)
            # A library's lazy import reads hundreds of its files, for every member that is forked after it.
            installed = frozenset(filter(is_installed, footprint.files))
            self._share(DATA, installed)
            read.update(self._files(DATA, footprint.files - installed - {self._probe_file}))
            read.update(self._files(FOLDER, footprint.folders))
            for path, line in footprint.functions:
                if path not in self._modules and path != self._probe_file:
                    read.update(self._files(DATA, [path]))  # It was compiled by some other means than an import.
                elif (source := sources.of(path)) and (name := source.function_at(line)) and path != self._probe_file:
                    functions.add((files.portable(path), name))
            doubt = doubt or ("it has started a thread" if footprint.has_threads else "")
            why_never = why_never or (f"it has {footprint.outside}" if footprint.outside else "")
        return Basis(frozenset(functions), frozenset(read), doubt, why_never)

    def _share(self, kind: str, paths: Set[str]) -> None:
        known = self._shared_paths.setdefault(kind, {self._probe_file})
        self.shared.update(self._files(kind, paths - known))
        known.update(paths)

    def _files(self, kind: str, paths: Iterable[str]) -> list[File]:
        return [File.of(kind, path) for path in paths if not path.startswith(self._left_out)]
