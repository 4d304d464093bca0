"""The request loop of the describing worker."""

from __future__ import annotations

import os
import sys
from typing import Any

from .. import targets
from ..channel import Channel
from . import environment, live, members, packing
from .watch import Watch


def main() -> None:
    channel = Channel()
    set_up = channel.receive()
    home = os.getcwd()
    targets.extend_import_path(set_up["path"])
    live.record_overloads()
    targets.distrust_stale_bytecode()
    watch = Watch() if set_up["watch"] else None
    targets.collect_garbage_seldom()
    while True:
        request = channel.receive()
        if "targets" not in request:
            channel.send(watch and watch.dependencies())
            continue
        try:
            channel.send(_reply(request["targets"], request["purpose"], home))
        except BaseException as error:
            channel.send({"error": targets.explain_failure(error)})


def _reply(names: list[str], purpose: str, home: str) -> dict[str, Any]:
    surfaces = _describe(names, purpose, home)
    if purpose != "snapshot":
        return {**packing.pack(surfaces), "versions": environment.versions()}
    [(name, surface)] = surfaces.items()
    return {
        "surface": surface,
        "versions": environment.versions_behind(name.replace(":", ".").partition(".")[0]),
        "roots": [folder for folder in (*sys.path, sys.prefix, os.path.expanduser("~")) if os.path.isabs(folder)],
    }


def _describe(names: list[str], purpose: str, home: str) -> dict[str, Any]:
    # Both twins are imported before either is read, since importing one may patch the other.
    name = ""
    try:
        found = {}
        for name in names:
            found[name] = targets.resolve(name)
            os.chdir(home)
        unread = members.stored_by_both(*found.values()) if purpose == "names" and len(found) == 2 else set()
        surfaces = {}
        for name, target in found.items():
            surfaces[name] = members.describe(target, unread, with_types=purpose in ("types", "snapshot"))
        return surfaces
    except BaseException as error:
        raise targets.TargetError(f"cannot import {name}: {targets.explain_failure(error)}") from None
