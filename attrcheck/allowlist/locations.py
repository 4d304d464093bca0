"""Which files are allow-lists."""

import os
from collections.abc import Sequence

from attrcheck.errors import CheckError
from attrcheck.system import files

DEFAULT_FOLDER = "allowlists"
SUFFIXES = (".yaml", ".yml")
MAX_BYTES = 8 * 2**20


def find(locations: Sequence[str]) -> list[str]:
    """The allow-lists among files and folders; with none given, those in the default folder."""
    found = []
    for location in locations or [DEFAULT_FOLDER]:
        if locations and not os.path.isdir(location):
            found.append(location)
            continue
        names = sorted(os.listdir(location)) if os.path.isdir(location) else []
        inside = [name for name in names if name.lower().endswith(SUFFIXES) and not name.startswith(".")]
        if not inside:
            raise CheckError(
                f"no allow-list (*.yaml, *.yml) found in {os.path.join(location, '')}. "
                f"Write one with `attrcheck init LEFT RIGHT -o {os.path.join(location, 'pair.yaml')}`"
            )
        found += [os.path.join(location, name) for name in inside]
    return list(dict.fromkeys(map(files.relative, found)))
