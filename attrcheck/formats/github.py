"""GitHub Actions annotations, on the line that defines the member."""

from collections.abc import Iterator, Sequence

from attrcheck.formats import escaping, sentences, totals, wording
from attrcheck.model.finding import Finding
from attrcheck.model.report import PairResult, by_file

_MOST_ERRORS_SHOWN = 10  # by GitHub, for one step


def render(results: Sequence[PairResult], verbose: bool) -> str:
    lines = []
    errors = sum(len(result.failing) + bool(result.error) for result in results)
    if errors > _MOST_ERRORS_SHOWN:
        said = (
            f"There are {errors} errors, and GitHub annotates only {_MOST_ERRORS_SHOWN}. This step's log has them all."
        )
        lines.append(_command("warning", None, f"attrcheck: {errors - _MOST_ERRORS_SHOWN} more errors", [said]))
    for place, error in ((wording.place_of_error(each), each.error) for each in results if each.error):
        lines.append(_command("error", place, "attrcheck: not checked", error.split("\n")))
    lines += (_annotation(*each) for each in wording.worst_first(results, verbose))
    for result in results:
        if newly := wording.newly_uncompared(result):
            lines.append(_command("warning", None, f"newly uncompared: {wording.title(result)}", newly))
    lines += (_plain(line) for file in by_file(results) for line in _summary(file))
    if closing := totals.of_run(results):
        lines.append(_plain(f"{wording.verdict(results)}: {closing}"))
    return "".join(f"{line}\n" for line in lines)


def _annotation(result: PairResult, finding: Finding) -> str:
    title = f"{finding.rule} ({wording.graded(finding)}): {wording.title(result)}"
    lines = wording.details(result, finding) + wording.what_next(result, finding)
    return _command("notice" if finding.allowed else "error", wording.place_in_project(result, finding), title, lines)


def _summary(file: list[PairResult]) -> Iterator[str]:
    own = file[-1]
    if own.pair.is_package:
        yield from (f"{each.member} {sentences.why(own.pair, each)}" for each in own.uncompared)
    if note := totals.other_twins(own):
        yield " ".join(note)
    if file[1:] or not own.error:
        yield f"{wording.title(own)}: {', '.join(totals.of(file))}"


def _plain(line: str) -> str:
    return escaping.defuse(escaping.printable(f"attrcheck: {line}"))


def _command(level: str, place: tuple[str, int] | None, title: str, lines: list[str]) -> str:
    properties = {"file": place[0], "line": str(place[1])} if place else {}
    listed = ",".join(f"{name}={_property(value)}" for name, value in {**properties, "title": title}.items())
    return f"::{level} {listed}::" + "%0A".join(map(_data, lines))


def _data(text: str) -> str:
    return escaping.printable(text).replace("%", "%25")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
