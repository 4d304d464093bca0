"""Which classes the patterns pair, and which they leave without a twin."""

import itertools
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from attrcheck.discovery import paths
from attrcheck.discovery.inventory import Class
from attrcheck.discovery.paths import Exclusions
from attrcheck.model.package import Unpaired
from attrcheck.model.pair import TwinPattern


class Link(NamedTuple):
    """Two paths that a pattern joins, and the classes at them."""

    rank: tuple[bool, int]  # lower is better: both paths are offered, then the pattern's place in the file
    paths: tuple[str, str]
    classes: tuple[Class, Class]


class Pairing:
    def __init__(self, classes: Sequence[Class], patterns: Sequence[TwinPattern], exclusions: Exclusions) -> None:
        self._classes, self._patterns, self._exclusions = classes, patterns, exclusions
        self._both_ways = [way for each in map(paths.sides, patterns) for way in (each, each[::-1])]
        self._specific = [(side, paths.sides(each)) for each in patterns for side in paths.specific_sides(each)]
        self._at = {path: each for each in classes for path in each.paths}
        links = [link for place, pattern in enumerate(patterns) for link in self._links(place, pattern)]
        self._used = {link.rank[1] for link in links}
        self.links = _best_links(links)
        self._linked = {each.number for link in self.links for each in link.classes}
        self._names = _names(self.links)

    def pairs(self) -> list[tuple[str, str]]:
        """Each two classes once, under the names that reports use."""
        return sorted({(self.name(left), self.name(right)) for left, right in self.paired_classes()})

    def paired_classes(self) -> list[tuple[Class, Class]]:
        return [
            link.classes
            for link in self.links
            if link.classes[0] is not link.classes[1] and not any(map(self._is_excluded, link.classes))
        ]

    def name(self, cls: Class) -> str:
        return self._names.get(cls.number) or preferred_path(cls, cls.offered)

    def unpaired(self, unread_modules: Collection[str]) -> list[Unpaired]:
        """A class whose twin would be in one of the `unread_modules` is left out, since nothing is known of it."""
        sides = self._sides()
        found = []
        for cls in self._lone():
            public = [path for path in cls.offered if not path.rpartition(".")[2].startswith("_")]
            lone = public and (self._fitting(cls, public) or self._deriving(cls, public, sides))
            if lone and not self._awaits(cls, unread_modules) and not self._is_or_faces_excluded(cls):
                found.append(lone)
        return sorted(found)

    def outside_pairs(self) -> list[Class]:
        """The classes in no pair, with those that a pattern joins only to an alias of themselves."""
        paired = self._sides()
        return [cls for cls in self._classes if cls.number not in paired]

    def survivors(self, former_lefts: Collection[str], unread_modules: Collection[str]) -> list[Unpaired]:
        """The classes that stand at one of these left twins' paths, or where a pattern puts its right twin."""
        found = {}
        for cls, (left, right) in itertools.product(self._classes, map(paths.sides, self._patterns)):
            for path in cls.paths:
                as_left = path in former_lefts and left.fits(path)
                former = path if as_left else right.respell(path, left) if path in cls.offered else None
                if former in former_lefts and not (
                    self._awaits(cls, unread_modules) or self._is_or_faces_excluded(cls)
                ):
                    lone = Unpaired(preferred_path(cls, cls.offered or [path]), int(not as_left), None, None)
                    found[cls.number] = lone._replace(locked_as=former)
        return sorted(found.values())

    def awaiting(self, unread_modules: Collection[str]) -> list[str]:
        """The paths of the classes that have no twin, and may have one in the `unread_modules`."""
        lone = self._lone() if unread_modules else []
        return [path for cls in lone if self._awaits(cls, unread_modules) for path in cls.offered]

    def unmatched(self) -> list[TwinPattern]:
        """The patterns that join nothing, unless a class fits their specific side and is reported for that."""
        return [
            pattern
            for place, pattern in enumerate(self._patterns)
            if place not in self._used
            and not any(
                paths.sides(pattern)[lone.side].fits(lone.name) and lone.base is None for lone in self.unpaired(())
            )
        ]

    def _links(self, place: int, pattern: TwinPattern) -> Iterator[Link]:
        left, right = paths.sides(pattern)
        joined = {(twin, path) for path in self._at if (twin := right.respell(path, left)) and twin in self._at}
        # Looking both ways is needed only where a wildcard could match in more than one way.
        if left.text.count("**") > 1 or left.name.count("*") > right.name.count("*"):
            joined |= {(path, twin) for path in self._at if (twin := left.respell(path, right)) and twin in self._at}
        for one, other in sorted(joined):
            classes = self._at[one], self._at[other]
            offered = [one in classes[0].offered, other in classes[1].offered]
            if one != other and (any(offered) or not (left.is_deep or right.is_deep)):
                yield Link((not all(offered), place), (one, other), classes)

    def _sides(self) -> dict[int, tuple[int, Class]]:
        return {pair[side].number: (side, pair[side]) for side in (0, 1) for pair in self.paired_classes()}

    def _is_excluded(self, cls: Class) -> bool:
        return any(map(self._exclusions.cover, cls.offered))

    def _is_or_faces_excluded(self, cls: Class) -> bool:
        faces_excluded = any(map(self._exclusions.cover, self._expected(cls)))
        return (
            self._is_excluded(cls) or faces_excluded or any(map(self._exclusions.cover_module, self._twin_modules(cls)))
        )

    def _lone(self) -> list[Class]:
        return [cls for cls in self._classes if cls.number not in self._linked]

    def _awaits(self, cls: Class, unread_modules: Collection[str]) -> bool:
        return any(module in unread_modules for module in self._twin_modules(cls))

    def _expected(self, cls: Class) -> list[str]:
        return [twin for own, other in self._both_ways for path in cls.offered if (twin := own.respell(path, other))]

    def _twin_modules(self, cls: Class) -> list[str]:
        return [
            twin for own, other in self._both_ways for path in cls.offered if (twin := own.twin_module(path, other))
        ]

    def _fitting(self, cls: Class, public: list[str]) -> Unpaired | None:
        # The last pattern is the most general, and so the likeliest to say what the twin should be called.
        for side, both in reversed(self._specific):
            if fitting := [path for path in public if both[side].fits(path)]:
                name = preferred_path(cls, fitting)
                return Unpaired(name, side, both[side].respell(name, both[1 - side]), None)
        return None

    def _deriving(self, cls: Class, public: list[str], sides: dict[int, tuple[int, Class]]) -> Unpaired | None:
        ancestor = next((sides[number] for number in cls.ancestors if number in sides), None)
        if not ancestor:
            return None
        inside = [
            path for path in public if any(own.fits_module(path.rpartition(".")[0]) for own, _ in self._both_ways)
        ]
        return Unpaired(preferred_path(cls, inside), ancestor[0], None, self.name(ancestor[1])) if inside else None


def _best_links(links: list[Link]) -> list[Link]:
    """`BaseAsyncPage` faces `BaseSyncPage` by one pattern and `BasePage` by a later one. The first counts."""
    best: dict[int, tuple[bool, int]] = {}
    firmly_paired: set[int] = set()
    for link in sorted(links, key=lambda link: link.rank):
        (left, right), is_weak = link.classes, link.rank[0]
        # A module's own imports give no class a second twin.
        if left is not right and not (is_weak and {left.number, right.number} & firmly_paired):
            best.setdefault(right.number, link.rank)
            firmly_paired.update(() if is_weak else (left.number, right.number))
    return [
        link for link in links if link.classes[0] is link.classes[1] or link.rank == best.get(link.classes[1].number)
    ]


def _names(links: list[Link]) -> dict[int, str]:
    reached: dict[int, tuple[Class, list[str]]] = {}
    for link in links:
        for cls, path in zip(link.classes, link.paths, strict=True):
            reached.setdefault(cls.number, (cls, []))[1].append(path)
    return {number: preferred_path(cls, found) for number, (cls, found) in reached.items()}


def preferred_path(cls: Class, found: Iterable[str]) -> str:
    """Choose among a class's paths: where it is defined, else the shortest that keeps its name."""
    own = cls.name.rpartition(".")[2]
    return min(found, key=lambda path: (path != cls.name, not path.endswith("." + own), path.count("."), path))
