"""The published pure-Python classes in which breaks are planted."""

from typing import NamedTuple


class Subject(NamedTuple):
    sort: str
    module: str
    name: str
    samples: list[object]
    make: str = "cls(sample)"  # an expression in `module`, `cls` and `sample`

    def probe(self) -> str:
        """Return a probe that has samples and factories, and nothing else."""
        factories = (
            f"def {side}(sample):\n    module, cls = {copy}, {copy}.{self.name}\n    return {self.make}\n"
            for side, copy in (("left", "original"), ("right", "broken"))
        )
        return "\n".join(["import broken, original", f"SAMPLES = {self.samples!r}", *factories])


# The planner was tuned while its misses on these were read.
KNOWN = [
    Subject(
        "array",
        "tinynumpy.tinynumpy",
        "ndarray",
        [[[1, 5, 3], [4, 2, 6]], [2.5, -1.0, 0.0], [7]],
        "module.array(sample)",
    ),
    Subject("container", "sortedcontainers.sortedlist", "SortedList", [[3, 1, 2, 2, 8], [], [5]]),
    Subject("number", "fractions", "Fraction", [(3, 4), (-7, 2), (0, 1), (5, 1)], "cls(*sample)"),
    Subject("stateful", "_pyio", "BytesIO", [b"ab\ncd\nef", b""]),
    Subject("text", "collections", "UserString", ["Hello, world", "", " a b\ta "]),
]
# The planner was not tuned on these.
HELD_OUT = [
    Subject("container", "collections", "Counter", ["abracadabra", "", {"a": 2, "b": -1}]),
    Subject("number", "statistics", "NormalDist", [(0, 1), (2.5, 0.5), (-1, 0)], "cls(*sample)"),
    Subject("number", "datetime", "timedelta", [(1, 3600, 5), (0, 0, 0), (-2, 59, 0)], "cls(*sample)"),
    Subject(
        "stateful", "difflib", "SequenceMatcher", [("abxcd", "abcd"), ("", "a"), ("a b c", "c b")], "cls(None, *sample)"
    ),
    Subject(
        "text",
        "textwrap",
        "TextWrapper",
        [{"width": 8}, {"width": 5, "max_lines": 2, "placeholder": "~"}],
        "cls(**sample)",
    ),
]
