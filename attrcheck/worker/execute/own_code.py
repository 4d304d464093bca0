"""Tells the user's own source from what is installed, and from attrcheck's."""

from __future__ import annotations

import functools
import os
import site
import sys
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


_PYTHONS_OWN = (os.path.join(sysconfig.get_path("stdlib"), ""), "<frozen ")


@functools.cache
def is_installed(path: str) -> bool:
    """A `.pth` file or PYTHONPATH may add another environment's packages."""
    return path.startswith(INSTALLED) or _is_in_a_folder_of_packages(path)


@functools.cache
def is_of_python(file: str) -> bool:
    return file.startswith(_PYTHONS_OWN) and not _is_in_a_folder_of_packages(file)


def _is_in_a_folder_of_packages(path: str) -> bool:
    return not {"site-packages", "dist-packages"}.isdisjoint(path.split(os.sep))


@functools.cache
def is_own(file: str) -> bool:
    return os.path.isabs(file) and file.endswith(".py") and not is_installed(file) and not file.startswith(OURS)


def is_any_imported(but: str) -> bool:
    """Whether one of the user's modules has been imported, apart from this file."""
    files = (getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values()))
    return any(type(file) is str and file != but and is_own(file) for file in files)
