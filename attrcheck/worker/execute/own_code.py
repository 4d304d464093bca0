"""Tells the user's own source from what is installed, and from attrcheck's."""

from __future__ import annotations

import functools
import os
import site
import sysconfig

_ATTRCHECK = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
OURS = tuple(os.path.join(_ATTRCHECK, folder, "") for folder in ("worker", "probes"))
INSTALLED = tuple(
    os.path.join(folder, "")
    for folder in (
        *(sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")),
        *site.getsitepackages(),
        site.getusersitepackages(),
    )
)


@functools.cache
def is_installed(path: str) -> bool:
    """A `.pth` file or PYTHONPATH may add another environment's packages."""
    return path.startswith(INSTALLED) or not {"site-packages", "dist-packages"}.isdisjoint(path.split(os.sep))


@functools.cache
def is_own(file: str) -> bool:
    return os.path.isabs(file) and file.endswith(".py") and not is_installed(file) and not file.startswith(OURS)
