"""Patterns for the dotted paths of classes: `**` is a module path, perhaps empty, and `*` is part of one name."""

import functools
import re

from attrcheck.model.pair import TwinPattern
from attrcheck.patterns import words

ANY_MODULES = "**"
_MAX_WILDCARDS = 6
_EXAMPLE = '"pkg.**.*": "pkg.**.Async*"'


class PathPattern:
    def __init__(self, text: str) -> None:
        self.text = text
        *self.modules, self.name = text.split(".")
        self._in_module = _expression(self.modules)
        self._whole = re.compile(self._in_module.pattern + _part(self.name))

    @property
    def root(self) -> str:
        """The longest run of modules that it starts with and that has no wildcard."""
        return ".".join(self.modules).partition("*")[0].rpartition(".")[0] if self.is_deep else ".".join(self.modules)

    @property
    def is_deep(self) -> bool:
        return any("*" in part for part in self.modules)

    @property
    def specificity(self) -> tuple[int, int]:
        """How many words it spells out: in the class's name, then in its modules below the top-level package."""
        return len(words(self.name)), len(words(".".join(self.modules[1:])))

    def fits(self, path: str) -> bool:
        return self._whole.fullmatch(path) is not None

    def fits_module(self, module: str) -> bool:
        return self._in_module.fullmatch(module + ".") is not None

    def respell(self, path: str, other: "PathPattern") -> str | None:
        """Return the path by the other pattern. None if it does not fit, or if one `*` would have to be split."""
        match = self._whole.fullmatch(path)
        if not match or self.name.count("*") < other.name.count("*"):
            return None
        captured = list(match.groups())
        if other.name.count("*") == 1:
            first = len(captured) - self.name.count("*")
            captured[first:] = ["".join(captured[first:])]
        return _filled(other.text, captured)

    def twin_module(self, path: str, other: "PathPattern") -> str | None:
        """Return the module in which the other pattern looks for the path's twin."""
        match = self._whole.fullmatch(path)
        return _filled(".".join([*other.modules, ""]), list(match.groups())).rstrip(".") if match else None


compiled = functools.cache(PathPattern)


def sides(pattern: TwinPattern) -> tuple[PathPattern, PathPattern]:
    return compiled(pattern.left), compiled(pattern.right)


def specific_sides(pattern: TwinPattern) -> list[int]:
    """The side whose pattern says more, or both if they say as much."""
    scores = [each.specificity for each in sides(pattern)]
    return [side for side, score in enumerate(scores) if score == max(scores)]


def parse(text: str) -> str:
    """Return one side of a line of `twins`, spelt with dots alone. Raises ValueError."""
    text = parse_exclusion(text)
    if "." not in text or text.endswith(ANY_MODULES):
        raise ValueError(f"{text[:80]!r} must end in the name of a class, or a pattern for it, as in {_EXAMPLE}")
    if "*" in text.partition(".")[0]:
        raise ValueError(f"{text[:80]!r} must start with the name of a package, as in {_EXAMPLE}")
    return text


def parse_exclusion(text: str) -> str:
    """Raises ValueError."""
    text = text.replace(":", ".", 1)
    for part in text.split("."):
        if part != ANY_MODULES and (ANY_MODULES in part or not part.replace("*", "x").isidentifier()):
            raise ValueError(
                f"{text[:80]!r} is not a pattern: write dotted names, with `**` for a whole module path and `*` for "
                f"part of one name, as in {_EXAMPLE}"
            )
    if len(_wildcards(text)) > _MAX_WILDCARDS:
        raise ValueError(f"{text[:80]!r} has more than the limit of {_MAX_WILDCARDS} wildcards")
    return text


def facing(left_text: str, right_text: str) -> TwinPattern:
    """Parse the right side of a line of `twins`. Raises ValueError unless one side's wildcards can fill the other's."""
    pattern = TwinPattern(left_text, parse(right_text))
    left, right = sides(pattern)
    stars = sorted(each.name.count("*") for each in (left, right))
    if _wildcards(".".join(left.modules)) != _wildcards(".".join(right.modules)) or stars[0] not in (1, stars[1]):
        raise ValueError(f"the two sides must have the same wildcards in the same order, as in {_EXAMPLE}")
    if left.text == right.text:
        raise ValueError("the two sides are the same, so each class would be its own twin")
    return pattern


class Exclusions:
    """The patterns under `exclude`. One that fits a module or a package leaves out all that is in it."""

    def __init__(self, texts: tuple[str, ...]) -> None:
        self._patterns = [compiled(text.removesuffix("." + ANY_MODULES)) for text in texts]

    def cover(self, path: str) -> bool:
        return any(pattern.fits(path) for pattern in self._patterns) or self.cover_module(path.rpartition(".")[0])

    def cover_module(self, module: str) -> bool:
        if not self._patterns:
            return False
        parts = module.split(".")
        packages = [".".join(parts[: end + 1]) for end in range(len(parts))]
        return any(
            pattern.fits_module(module) if pattern.name == "*" else any(map(pattern.fits, packages))
            for pattern in self._patterns
        )


def _filled(text: str, captured: list[str]) -> str:
    return re.sub(r"\*\*\.|\*", lambda _: captured.pop(0), text)


def _wildcards(text: str) -> list[str]:
    return re.findall(r"\*\*?", text)


def _expression(modules: list[str]) -> re.Pattern[str]:
    return re.compile("".join(r"((?:[^.]+\.)*)" if part == ANY_MODULES else _part(part) + r"\." for part in modules))


def _part(text: str) -> str:
    return "([^.]*)".join(map(re.escape, text.split("*")))
