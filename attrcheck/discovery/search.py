"""Which of a package's modules to import, to meet every twin and run no test or script."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from attrcheck.discovery.inventory import Class, Inventory
from attrcheck.discovery.paths import Exclusions, PathPattern
from attrcheck.model.package import Unimported

Ask = Callable[[dict[str, Any]], dict[str, Any]]
_TESTS = re.compile(r"__main__|conftest|_?tests?|test_.*|.*_tests?")
_SCRIPTS = re.compile(r"_?(scripts?|examples?|benchmarks?|demos?|docs?|bin)|setup|noxfile|manage")


def search(ask: Ask, patterns: Sequence[PathPattern], exclusions: Exclusions, with_members: bool = False) -> Inventory:
    """Have a worker import the modules that the patterns reach, and list their classes."""
    below = _modules(ask, patterns, exclusions)
    scripts = [module for module, parts in below.items() if any(map(_SCRIPTS.fullmatch, parts))]
    pieces = [piece for pattern in patterns for piece in pattern.name.split("*") if piece]
    loaded: set[str] = set()
    replies: dict[str, dict[str, Any]] = {}
    # Twice, since an import that runs into a cycle can succeed once another module of the cycle has been loaded.
    for module in sorted(below.keys() - scripts) * 2:
        if module not in loaded:
            replies[module] = ask({"do": "import", "module": module, "pieces": pieces})
            loaded.update(replies[module].get("loaded", ()))
    # The package may have imported some of them itself.
    unread = ask({"do": "unread", "modules": sorted(below.keys() - loaded)})["classes"]
    unimported = [
        Unimported(module, replies.get(module, {}).get("failure"), tuple(names))
        for module, names in sorted(unread.items())
        if names or module in replies
    ]
    roots = sorted({pattern.root for pattern in patterns})
    classes = ask({"do": "classes", "roots": roots, "members": with_members})["classes"]
    return Inventory(list(map(Class._make, classes)), unimported)


def _modules(ask: Ask, patterns: Sequence[PathPattern], exclusions: Exclusions) -> dict[str, list[str]]:
    """Map each module to the parts of its name that no pattern spells out."""
    found: dict[str, list[str]] = {}
    for root, is_deep in sorted({(pattern.root, pattern.is_deep) for pattern in patterns}):
        for module in ask({"do": "list", "root": root, "deep": is_deep})["modules"]:
            parts = module.removeprefix(root).split(".")
            is_reached = any(pattern.fits_module(module) for pattern in patterns)
            if is_reached and not any(map(_TESTS.fullmatch, parts)) and not exclusions.cover_module(module):
                found[module] = parts
    return found
