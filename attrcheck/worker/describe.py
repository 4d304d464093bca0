"""The worker that imports targets and describes them."""

from __future__ import annotations

import os
import sys
from typing import Any

from . import environment, live, members, targets
from .channel import Channel
from .watch import Watch, distrust_stale_bytecode


def main() -> None:
    channel = Channel()
    set_up = channel.receive()
    home = os.getcwd()
    targets.extend_import_path(set_up["path"])
    live.record_overloads()
    distrust_stale_bytecode()
    watch = Watch() if set_up["watch"] else None
    targets.collect_garbage_seldom()
    while True:
        request = channel.receive()
        if "targets" in request:
            channel.send(_describe(request["targets"], home))
        elif "package" in request:
            roots = [folder for folder in (*sys.path, sys.prefix, os.path.expanduser("~")) if os.path.isabs(folder)]
            channel.send({"versions": environment.versions_behind(request["package"]), "roots": roots})
        else:
            channel.send(watch and watch.dependencies())


def _describe(names: list[str], home: str) -> dict[str, Any]:
    # Both twins are imported before either is read, since importing one may patch the other.
    name = ""
    try:
        found = {}
        for name in names:
            found[name] = targets.resolve(name)
            os.chdir(home)
        surfaces = {}
        for name, target in found.items():
            surfaces[name] = members.describe(target)
        if len(names) == 2:
            _leave_out_repeats(*(surface["members"] for surface in surfaces.values()))
        return {"surfaces": surfaces, "versions": environment.versions()}
    except BaseException as error:
        return {"error": f"cannot import {name}: {targets.explain_failure(error)}"}


def _leave_out_repeats(first: dict[str, Any], second: dict[str, Any]) -> None:
    """Twins share most members, so the second names only the owner of those. It halves what a cached run reads."""
    for name, member in second.items():
        if "owner" in member and {**first.get(name, {}), "owner": member["owner"]} == member:
            second[name] = member["owner"]
