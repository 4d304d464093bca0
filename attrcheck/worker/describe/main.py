"""The request loop of the describing worker."""

from __future__ import annotations

import gc
import itertools
import os
import sys
from typing import Any

from .. import targets
from ..channel import Channel
from ..watch import Watch
from . import callables, environment, inventory, leads, listing, live, members, places
from .packing import Packer
from .patches import Patches

Reply = dict[str, Any]
# An import makes many objects and little garbage. A large framework makes fewer than this, and so is never searched.
_OBJECTS_BETWEEN_COLLECTIONS = 500_000


def main() -> None:
    channel = Channel()
    server = _Server(**channel.receive())
    while True:
        request = channel.receive()
        try:
            channel.send(getattr(server, "on_" + request.pop("do"))(**request))
        except BaseException as error:
            channel.send({"error": targets.explain_failure(error)})


class _Server:
    """Has one method for each kind of request."""

    def __init__(self, path: list[str], watch: bool, shared_packages: list[str]) -> None:
        self._home = os.getcwd()
        targets.extend_import_path(path)
        live.record_overloads()
        targets.distrust_stale_bytecode()
        self._watch = Watch() if watch else None
        self._reported: set[str] = set()
        self._patches = Patches(shared_packages)
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS, 50, 100)

    def on_dependencies(self) -> Reply:
        assert self._watch
        return self._watch.dependencies()

    def on_pair(self, names: list[str], purpose: str) -> Reply:
        # Both twins are imported before either is read, since importing one may patch the other.
        loaded = len(sys.modules)
        found = {name: self._resolve(name) for name in names}
        if len(sys.modules) != loaded:
            callables.forget()
        if self._patches.may_come_from_another_pair(names, found.values()):
            return {"needs_own_process": True}
        twins = list(found.values())
        unread = members.stored_by_both(*twins) if purpose == "names" and len(twins) == 2 else set()
        packer = Packer()
        for name, target in found.items():
            packer.add(name, _describe(name, target, unread, purpose == "types", packer))
        other_twins = leads.between(*twins) if len(twins) == 2 else []
        return {**packer.packed(), "leads": other_twins, "versions": environment.versions()}

    def on_snapshot(self, name: str) -> Reply:
        return {
            "surface": _describe(name, self._resolve(name), set(), True, Packer()),
            "versions": environment.versions_behind(name.replace(":", ".").partition(".")[0]),
            "roots": [folder for folder in (*sys.path, sys.prefix, os.path.expanduser("~")) if os.path.isabs(folder)],
        }

    def on_list(self, root: str, deep: bool) -> Reply:
        package = self._resolve(root + ":")
        return {"modules": listing.modules(package, root, deep)}

    def on_import(self, module: str, pieces: list[str]) -> Reply:
        """Reply with the modules that have been `loaded` since the last reply, or with why this one is not."""
        if module not in sys.modules and listing.is_script(module, pieces):
            return {"script": True}
        try:
            __import__(module)
        except BaseException as error:
            return {"failure": targets.explain_briefly(error)}
        finally:
            os.chdir(self._home)
        loaded = list(itertools.takewhile(lambda name: name not in self._reported, reversed(list(sys.modules))))
        self._reported.update(loaded)
        return {"loaded": [module, *loaded]}

    def on_unread(self, modules: list[str]) -> Reply:
        return {"classes": {each: listing.class_names(each) for each in modules if each not in sys.modules}}

    def on_classes(self, roots: list[str], members: bool) -> Reply:
        return {"classes": inventory.classes(roots, members)}

    def on_describe(self, paths: list[str], unpaired: list[str], purpose: str) -> Reply:
        packer, errors = Packer(), {}
        for path in paths:
            try:
                packer.add(path, _describe(path, inventory.at(path), set(), purpose == "types", packer))
            except targets.TargetError as error:
                errors[path] = str(error)
        where = [places.of_class(inventory.at(path)) for path in unpaired]
        return {**packer.packed(), "errors": errors, "places": where, "versions": environment.versions()}

    def _resolve(self, name: str) -> Any:
        try:
            return self._patches.importing(name, targets.resolve)
        except BaseException as error:
            raise targets.TargetError(f"cannot import {name.rstrip(':')}: {targets.explain_failure(error)}") from None
        finally:
            os.chdir(self._home)


def _describe(name: str, target: Any, unread: set[str], with_types: bool, packer: Packer) -> Reply:
    try:
        return members.describe(target, unread, with_types, packer.listed_namesakes)
    except BaseException as error:
        raise targets.TargetError(f"cannot import {name}: {targets.explain_failure(error)}") from None
