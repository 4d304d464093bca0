"""Which of a package's modules to import, to meet every twin and run nothing else."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from attrcheck.discovery import paths
from attrcheck.discovery.inventory import Class, Module
from attrcheck.discovery.pairing import Pairing
from attrcheck.discovery.paths import Exclusions, PathPattern
from attrcheck.model.package import Unimported
from attrcheck.model.pair import TwinPattern

Ask = Callable[[dict[str, Any]], dict[str, Any]]
# Past this many modules, most hold only data, and importing them all would take several times as long.
MOST_IMPORTED_UNSEEN = 300
_TESTS = re.compile(r"__main__|conftest|_?tests?|test_.*|.*_tests?")
_SCRIPTS = re.compile(r"_?(scripts?|examples?|benchmarks?|demos?|docs?|bin)|setup|noxfile|manage")


class Search:
    """Imports the modules that some patterns reach, through a worker."""

    def __init__(self, ask: Ask, searched: Sequence[PathPattern], exclusions: Exclusions) -> None:
        self._ask = ask
        self._searched = searched
        self._failures: dict[str, Unimported] = {}
        self._waiting: dict[str, Module] = {}
        self._passed_over: dict[str, Module] = {}
        pieces = sorted({piece for each in searched for piece in each.name_pieces})
        deep = {each.root for each in searched if each.is_deep}
        for root in sorted({each.root for each in searched}):
            if not any(root.startswith(other + ".") and root in self._waiting for other in deep):
                listed = ask({"do": "list", "root": root, "deep": root in deep, "pieces": pieces})["modules"]
                self._admit(root, map(Module._make, listed), exclusions)

    @property
    def waiting(self) -> list[Module]:
        """The modules that have not been tried yet."""
        return list(self._waiting.values())

    def load(self, modules: Iterable[Module]) -> None:
        # An import that runs into a cycle can succeed once another module of the cycle has been loaded.
        failed = [module for module in modules if not self._load(module)]
        for module in failed:
            self._load(module)

    def classes(self, with_members: bool = False) -> list[Class]:
        roots = sorted({each.root for each in self._searched})
        return list(map(Class._make, self._ask({"do": "classes", "roots": roots, "members": with_members})["classes"]))

    def unimported(self, classes: Sequence[Class]) -> list[Unimported]:
        """Those that failed or look like scripts, unless the package has since imported them itself."""
        loaded = {path.rpartition(".")[0] for cls in classes for path in cls.paths}
        scripts = [Unimported(name, None, tuple(each.classes)) for name, each in self._passed_over.items()]
        found = [*self._failures.values(), *scripts]
        return sorted((each for each in found if each.error or each.module not in loaded), key=lambda each: each.module)

    def _admit(self, root: str, modules: Iterable[Module], exclusions: Exclusions) -> None:
        for module in modules:
            below = module.name.removeprefix(root).split(".")
            if any(map(_TESTS.fullmatch, below)) or exclusions.cover_module(module.name):
                continue
            if not any(each.fits_module(module.name) for each in self._searched):
                continue
            if not any(map(_SCRIPTS.fullmatch, below)):
                self._waiting[module.name] = module
                self._passed_over.pop(module.name, None)
            elif module.classes:
                self._passed_over[module.name] = module

    def _load(self, module: Module) -> bool:
        self._waiting.pop(module.name, None)
        self._failures.pop(module.name, None)
        reply = self._ask({"do": "import", "module": module.name, "may_hold_twins": bool(module.pieces)})
        if reply.get("script"):
            self._passed_over[module.name] = module
        elif "failure" in reply:
            self._failures[module.name] = Unimported(module.name, reply["failure"], tuple(module.classes))
        return "failure" not in reply


def find(ask: Ask, patterns: Sequence[TwinPattern], exclude: tuple[str, ...]) -> tuple[Pairing, list[Unimported]]:
    """Import what may hold the patterns' twins, or classes that derive from them, and pair the classes."""
    exclusions = Exclusions(exclude)
    search = Search(ask, [each for pattern in patterns for each in paths.sides(pattern)], exclusions)
    specific = [paths.sides(pattern)[side] for pattern in patterns for side in paths.specific_sides(pattern)]
    wanted = search.waiting
    if len(wanted) > MOST_IMPORTED_UNSEEN:
        wanted = [module for module in wanted if any(_may_hold(module, each) for each in specific)]
    while True:
        search.load(wanted)
        classes = search.classes()
        pairing = Pairing(classes, patterns, exclusions)
        loaded = {cls.name.rpartition(".")[0] for cls in classes}
        modules, names = pairing.wanted_modules(), pairing.inheritable_names()
        wanted = [
            each
            for each in search.waiting
            if each.name not in loaded and (each.name in modules or not names.isdisjoint(each.bases))
        ]
        if not wanted:
            return pairing, search.unimported(classes)


def everything(ask: Ask, package: str) -> tuple[list[Class], list[Unimported]]:
    """Import all of a package, and return its classes with their members' names."""
    search = Search(ask, [paths.compiled(f"{package}.**.*")], Exclusions(()))
    search.load(search.waiting)
    classes = search.classes(with_members=True)
    return classes, search.unimported(classes)


def _may_hold(module: Module, pattern: PathPattern) -> bool:
    return pattern.fits_module(module.name) and set(pattern.name_pieces) <= set(module.pieces)
