"""An entry's `when`: `paddlepaddle>=3.0`, `python<3.12`, or a bare name for "is installed"."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from packaging.specifiers import SpecifierSet


def parse(text: str) -> tuple[str, "SpecifierSet"]:
    """Raises ValueError."""
    from packaging.specifiers import InvalidSpecifier, SpecifierSet

    match = re.fullmatch(r"([A-Za-z0-9][\w.-]*)(.*)", text.strip())
    try:
        if match:
            return re.sub(r"[-_.]+", "-", match[1]).lower(), SpecifierSet(match[2], prereleases=True)
    except InvalidSpecifier:
        pass
    raise ValueError(f"{text[:80]!r} is not a condition: write it like `torch>=2.1,<3` or `python>=3.12`")


def holds(text: str, versions: Mapping[str, str]) -> bool:
    from packaging.version import InvalidVersion, Version

    name, specifiers = parse(text)
    if name not in versions:
        return False
    version = versions[name]
    # `python<=3.11` is meant to take in 3.11.7.
    if name == "python" and all(each.version.count(".") < 2 for each in specifiers):
        version = ".".join(version.split(".")[:2])
    try:
        return not specifiers or Version(version) in specifiers
    except InvalidVersion:
        return False
