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
        inside = in_folder(location)
        if not inside:
            raise CheckError(none_found(location))
        found += inside
    return list(dict.fromkeys(map(files.relative, found)))


def in_folder(folder: str) -> list[str]:
    names = sorted(os.listdir(folder)) if os.path.isdir(folder) else []
    return [os.path.join(folder, name) for name in names if name.lower().endswith(SUFFIXES) and name[0] != "."]


def none_found(folder: str) -> str:
    return (
        f"no allow-list (*.yaml, *.yml) found in {os.path.join(folder, '')}. Write one with "
        f"`attrcheck init PACKAGE -o {os.path.join(folder, 'twins.yaml')}`, or with LEFT RIGHT for one pair"
    )


def unused(stem: str) -> str:
    """Return a path in the default folder where `init` can write a new allow-list and its lock."""
    base, number = f"{DEFAULT_FOLDER}/{stem}", 1
    while any(os.path.lexists(base + suffix) for suffix in (*SUFFIXES, ".lock")):
        number += 1
        base = f"{DEFAULT_FOLDER}/{stem}-{number}"
    return f"{base}.yaml"


def lock_of(allowlist: str) -> str:
    return os.path.splitext(allowlist)[0] + ".lock"


def namesakes(allowlist: str) -> list[str]:
    """Return the other YAML files whose lock would have the same path."""
    lock, own = os.path.normpath(lock_of(allowlist)), os.path.realpath(allowlist)
    alike = (each for each in in_folder(os.path.dirname(allowlist) or ".") if os.path.normpath(lock_of(each)) == lock)
    return [files.relative(each) for each in alike if os.path.realpath(each) != own]


def are_targets(arguments: Sequence[str]) -> bool:
    """Whether the arguments of `diff` name twins, and not files or folders."""
    if any(argument.lower().endswith(SUFFIXES) for argument in arguments):
        return False
    # A package's folder has the name of a module target.
    folders = [each for each in arguments if os.path.isdir(each) and not os.path.exists(f"{each}/__init__.py")]
    if len(arguments) >= 2 and not any(name.endswith(SUFFIXES) for each in folders for name in os.listdir(each)):
        return True
    if unknown := [argument for argument in arguments if not os.path.exists(argument)]:
        raise CheckError(
            f"{unknown[0]}: no such file or folder. To compare targets, give two: attrcheck diff LEFT RIGHT"
        )
    return False
