"""GitHub Actions annotations, on the line that defines the member."""

from collections.abc import Iterator, Sequence

from attrcheck.formats import wording
from attrcheck.model.report import PairResult


def render(results: Sequence[PairResult], verbose: bool) -> str:
    return "".join(f"{line}\n" for result in results for line in _pair(result, verbose))


def _pair(result: PairResult, verbose: bool) -> Iterator[str]:
    title = wording.title(result)
    if result.error:
        yield _command("error", wording.place_of_error(result), "attrcheck: not checked", result.error.split("\n"))
        return
    for finding in result.findings if verbose else result.failing:
        lines = wording.details(result, finding) + wording.what_next(result, finding)
        level = "notice" if finding.allowed else "error"
        yield _command(level, wording.place_in_project(result, finding), f"{finding.rule}: {title}", lines)
    yield wording.defuse(wording.printable(f"attrcheck: {title}: {', '.join(wording.totals(result))}"))


def _command(level: str, place: tuple[str, int] | None, title: str, lines: list[str]) -> str:
    properties = {"file": place[0], "line": str(place[1])} if place else {}
    listed = ",".join(f"{name}={_property(value)}" for name, value in {**properties, "title": title}.items())
    return f"::{level} {listed}::" + "%0A".join(map(_data, lines))


def _data(text: str) -> str:
    return wording.printable(text).replace("%", "%25")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
