"""Plant one-line breaks in copies of published classes, and count those that the behaviour check catches.

Each break is a seeded edit that an independent random search can show. The probe has only samples and factories.
A caught break is then allowed and locked, and a second one is planted in the same method.
Exits with 1 if fewer than 95% of either are caught, or if an unchanged copy gets a finding.
"""

import argparse
import concurrent.futures
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from planting import edits, search
from planting.edits import Edit
from planting.subjects import HELD_OUT, KNOWN, Subject

GOAL = 0.95
_ALLOW_LIST = "left: original.{0}\nright: broken.{0}\nchecks: behaviour\nbehaviour: {{probe: probe, timeout: 1}}\n"
_SECOND_EDITS_TRIED = 4


class Result(NamedTuple):
    test: str  # unchanged, first, second, or unshown: planted, and no call that the search tried shows it
    edits: tuple[Edit, ...]
    is_right: bool


class Project:
    """A folder with two copies of a subject's module, a probe and an allow-list."""

    def __init__(self, folder: str, subject: Subject) -> None:
        self._folder, self._subject = Path(folder), subject
        self.tree = edits.load(subject.module)
        (self._folder / "original.py").write_text(self.source(), "utf-8")
        (self._folder / "probe.py").write_text(subject.probe(), "utf-8")

    def source(self, *made: Edit) -> str:
        return edits.applied(self.tree, self._subject.name, made)

    def failing_members(self, *made: Edit) -> set[str]:
        """Check the edited copy against the allow-list as it stands."""
        (self._folder / "broken.py").write_text(self.source(*made), "utf-8")
        [pair] = json.loads(self._attrcheck("diff", "pair.yaml", "--format", "json"))["pairs"]
        return {each["member"] for each in pair["findings"] if not each["allowed"] and each["rule"] != "stale-entry"}

    def allowed_members(self, *made: Edit) -> set[str]:
        """Allow and lock all that differs in the edited copy, starting from no entries."""
        (self._folder / "broken.py").write_text(self.source(*made), "utf-8")
        (self._folder / "pair.yaml").write_text(_ALLOW_LIST.format(self._subject.name))
        (self._folder / "pair.lock").write_text("version: 1\nchecks: behaviour\n")
        return set(
            re.findall(r"^  (\w+) \(", self._attrcheck("allow", "pair.yaml", "--reason", "Planted."), re.MULTILINE)
        )

    def _attrcheck(self, *arguments: str) -> str:
        command = [sys.executable, "-m", "attrcheck", *arguments, "--no-cache"]
        done = subprocess.run(command, cwd=self._folder, capture_output=True, text=True)
        if done.returncode not in (0, 1):
            raise RuntimeError(done.stderr)
        return done.stdout


def measure(subject: Subject, count: int, seed: int) -> list[Result]:
    with tempfile.TemporaryDirectory() as folder:
        project = Project(folder, subject)
        possible = edits.possible(project.tree, subject.name)
        random.Random(seed).shuffle(possible)
        original = project.source()
        results = [Result("unchanged", (), not project.allowed_members())]
        for first in possible:
            if sum(each.test == "first" for each in results) == count:
                break
            if not search.can_show(subject, [original, project.source(first)], first.method):
                results.append(Result("unshown", (), True))
                continue
            allowed = project.allowed_members(first)
            results.append(Result("first", (first,), bool(allowed)))
            if first.method in allowed and (second := _second(project, subject, first, possible)):
                results.append(
                    Result("second", (first, second), first.method in project.failing_members(first, second))
                )
        return results


def _second(project: Project, subject: Subject, first: Edit, possible: list[Edit]) -> Edit | None:
    """Return an edit to the same method that breaks a call of it which the first edit left as it was."""
    others = [each for each in possible if each.line == first.line and each.node != first.node][:_SECOND_EDITS_TRIED]
    sources = [project.source(), project.source(first)]
    return next(
        (each for each in others if search.can_show(subject, [*sources, project.source(first, each)], first.method)),
        None,
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--each", type=int, default=32, help="breaks to plant in each class")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--held-out", action="store_true", help="use the classes that the planner was not tuned on")
    parser.add_argument("--only", help="the name of one class")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    subjects = [each for each in (HELD_OUT if options.held_out else KNOWN) if options.only in (None, each.name)]
    planted: Counter[str] = Counter()
    right: Counter[str] = Counter()
    with concurrent.futures.ProcessPoolExecutor(options.jobs) as pool:
        futures = [pool.submit(measure, subject, options.each, options.seed) for subject in subjects]
        for subject, future in zip(subjects, futures, strict=True):
            results = future.result()
            own = Counter(each.test for each in results), Counter(each.test for each in results if each.is_right)
            print(f"{subject.module}.{subject.name} ({subject.sort}): {_summary(*own)}", flush=True)
            for test, made, _ in (each for each in results if not each.is_right and each.edits):
                print(f"    missed {test} break in {made[-1].method}: {made[-1].before[:70]} -> {made[-1].after[:70]}")
            planted, right = planted + own[0], right + own[1]
    print(f"all: {_summary(planted, right)}")
    return int(right["unchanged"] < planted["unchanged"] or any(right[test] < GOAL * planted[test] for test in planted))


def _summary(planted: Counter[str], right: Counter[str]) -> str:
    shares = [f"{right[test]} of {planted[test]} {test} breaks caught" for test in ("first", "second") if planted[test]]
    unchanged = f"{right['unchanged']} of {planted['unchanged']} unchanged copies pass"
    return ", ".join([*shares, unchanged, f"{planted['unshown']} more breaks that the search could not show"])


if __name__ == "__main__":
    sys.exit(main())
