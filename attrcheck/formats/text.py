"""The text report, plain or for a terminal."""

from collections.abc import Iterable, Sequence

from attrcheck.formats import escaping, layout
from attrcheck.model.report import PairResult


def render(results: Sequence[PairResult], verbose: bool) -> str:
    lines = ("".join(text for text, _ in line).rstrip() + "\n" for line in _lines(results, verbose))
    return escaping.defuse("".join(lines))


def render_in_colour(results: Sequence[PairResult], verbose: bool) -> str:
    from rich.style import Style

    def paint(text: str, style: str) -> str:
        return Style.parse(style or "none").render(escaping.defuse(text))

    return "".join("".join(paint(*piece) for piece in line) + "\n" for line in _lines(results, verbose))


def _lines(results: Sequence[PairResult], verbose: bool) -> Iterable[Sequence[tuple[str, str]]]:
    if not results or not results[0].calls:
        return layout.lines(results, verbose)
    from attrcheck.formats import program

    return program.lines(results[0], verbose)
