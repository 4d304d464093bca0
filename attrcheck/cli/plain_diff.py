"""`attrcheck diff` with no option. It runs on every commit, so it loads as little as it can."""

import os
import sys
from collections.abc import Sequence

from attrcheck.allowlist import locations
from attrcheck.cache import reports
from attrcheck.cli import output
from attrcheck.model.pair import Overrides
from attrcheck.model.report import PairResult


def run(arguments: Sequence[str]) -> int:
    """Print the text report, and return the exit code."""
    paths = [] if locations.are_targets(arguments) else locations.find(arguments)
    name = ["report", sys.executable, os.getcwd(), arguments, paths, output.wants_colour()]
    name.append(locations.in_folder(locations.DEFAULT_FOLDER))  # The advice names a file that is not there yet.
    inputs = [each for path in paths for each in (path, locations.lock_of(path), *locations.namesakes(path))]
    report = reports.remembered(name, inputs, lambda: _check(arguments))
    output.write(report.text)
    return report.exit_code


def _check(arguments: Sequence[str]) -> tuple[reports.Report, list[PairResult]]:
    from attrcheck.surfaces.conversation import worker_at_hand

    with worker_at_hand(), output.progress() as progress:
        from attrcheck import checker
        from attrcheck.cli import checking

        results = checking.check(arguments, None, Overrides(), checker.Settings(progress=progress))
    checking.say_errors(results)
    return reports.Report(checking.shown("text", results, verbose=False), checking.exit_code(results)), results
