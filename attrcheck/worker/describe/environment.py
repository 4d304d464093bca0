"""The versions that an allow-list's `when` is tested against."""

from __future__ import annotations

import os
import re
import sys


def versions() -> dict[str, str]:
    """Read from folder names where they say it, which is far quicker than `importlib.metadata`."""
    found = {"python": ".".join(map(str, sys.version_info[:3]))}
    for folder in sys.path:
        for entry in sorted(os.listdir(folder)) if os.path.isdir(folder) else []:
            if entry.endswith((".dist-info", ".egg-info")):
                name, version, *_ = [*entry.rpartition(".")[0].split("-"), ""]
                found.setdefault(_normalise(name), version or _stated_version(os.path.join(folder, entry)))
    return found


def versions_behind(package: str) -> dict[str, str]:
    """Python's version, and that of each distribution that installs the top-level package."""
    from importlib import metadata

    owners = {"python", _normalise(package)}
    for distribution in metadata.distributions():
        if re.search(rf"^{re.escape(package)}[/.]", distribution.read_text("RECORD") or "", re.MULTILINE):
            owners.add(_normalise(distribution.metadata["Name"]))
    return {name: version for name, version in sorted(versions().items()) if name in owners}


def _stated_version(folder: str) -> str:
    from importlib import metadata

    return metadata.Distribution.at(folder).metadata["Version"] or ""


def _normalise(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()
