"""Holds whole packages to real releases: python benchmarks/packages.py [FOLDER]

It prints the tables of docs/packages.md, and exits with 1 if an accuracy figure is missed. A timing never fails it.
The releases are installed into FOLDER, else ~/.cache. They are imported and read, and none of their methods is called.
"""

import argparse
import ast
import compileall
import fnmatch
import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs
import seeding
import yaml
from speed import REPOSITORY, means, ratios, runner, show

RELEASES = {"openai": "3.76.1", "redis": "8.2.1", "elasticsearch": "9.6.2", "pymongo": "4.20.3"}
# Optional dependencies, without which some twins cannot be imported.
EXTRAS = ["aiohttp", "pybreaker"]
ATTRCHECK = [sys.executable, "-m", "attrcheck"]
LEAST_PAIRED, MOST_PATTERNS, LEAST_CAUGHT = 0.95, 10, 0.98
FATES = yaml.safe_load(Path(__file__).with_name("keyword_fates.yaml").read_text("utf-8"))
LOST = ("dropped", "refused")
# Prints a number for each class, the same under all its names; or null if it cannot be imported.
IDENTIFY = """
import json, pkgutil, sys
def identity(name):
    try:
        return id(pkgutil.resolve_name(name))
    except (ImportError, AttributeError):
        return None
print(json.dumps({name: identity(name) for name in json.load(sys.stdin)}))
"""


class PlantedKeyword(NamedTuple):
    keyword: seeding.Keyword
    fate: str
    verdict: str  # caught, uncompared or passed

    @property
    def is_right(self) -> bool:
        return self.verdict == ("caught" if self.fate in LOST else "uncompared")


class Accuracy(NamedTuple):
    twins: int
    paired: int
    false_pairs: list[str]
    patterns: int
    findings: Counter[str]  # by rule
    planted: Counter[str]  # by kind
    missed: list[seeding.Break]
    keywords: list[PlantedKeyword]
    modules: list[str]  # that hold twins

    @property
    def caught(self) -> int:
        return self.planted.total() - len(self.missed)

    @property
    def is_met(self) -> bool:
        is_paired = self.paired >= LEAST_PAIRED * self.twins and not self.false_pairs
        is_caught = self.caught >= LEAST_CAUGHT * self.planted.total() and all(each.is_right for each in self.keywords)
        return is_caught and is_paired and self.patterns <= MOST_PATTERNS


def install(folder: Path) -> Path:
    requirements = [f"{name}=={version}" for name, version in RELEASES.items()]
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    subprocess.run([folder / "bin/pip", "install", "-qq", *requirements, *EXTRAS], check=True)
    return folder / "bin/python"


def report(project: Path) -> tuple[int, list[dict[str, Any]]]:
    done = subprocess.run([*ATTRCHECK, "diff", "--no-cache", "--format", "json"], cwd=project, capture_output=True)
    if done.returncode not in (0, 1):
        sys.exit(f"{project.name} could not be checked:\n{done.stderr.decode()}")
    return done.returncode, json.loads(done.stdout)["pairs"]


def measure(name: str, python: Path, project: Path, options: argparse.Namespace) -> Accuracy:
    """Run `init` on a copy of the package, set its pairs against the source's, then plant breaks in the copy."""
    [installed] = python.parent.parent.glob(f"lib/*/site-packages/{name}")
    package = shutil.copytree(installed, project / name)
    subprocess.run([python, "-m", "compileall", "-qf", package], check=True)
    init = ["init", name, "-o", "allowlists/twins.yaml", "--python", python, "--no-cache"]
    subprocess.run([*ATTRCHECK, *init], cwd=project, check=True, stdout=subprocess.DEVNULL)
    code, pairs = report(project)
    if code:
        sys.exit(f"{name} does not pass after `init`")
    sources = {file: file.read_text("utf-8") for file in sorted(package.rglob("*.py"))}
    twins = seeding.twins(package, {file: ast.parse(text) for file, text in sources.items()})
    found = [(pair["left"], pair["right"]) for pair in pairs if pair["left"]]
    names = [*(each.path for pair in twins for each in pair), *(each for pair in found for each in pair)]
    asked = subprocess.run([python, "-c", IDENTIFY], input=json.dumps(names).encode(), cwd=project, capture_output=True)
    identity = json.loads(asked.stdout)
    true = {(identity[left.path], identity[right.path]) for left, right in twins}
    true = {pair for pair in true if None not in pair and pair[0] != pair[1]}
    paired = {(identity[left], identity[right]): f"{left} and {right}" for left, right in found}
    importable = [pair for pair in twins if (identity[pair[0].path], identity[pair[1].path]) in true]
    holding = {each.file: sources[each.file] for pair in importable for each in pair}
    planted: Counter[str] = Counter()
    missed, rights = [], {right.path for _, right in importable}
    for seed in range(options.seed, options.seed + options.batches):
        for each, is_caught in plant(package, holding, rights, seed):
            planted[each.kind] += 1
            missed += [] if is_caught else [each]
    patterns = yaml.safe_load((project / "allowlists/twins.yaml").read_text())["twins"].values()
    return Accuracy(
        len(true),
        len(true & paired.keys()),
        [spelt for pair, spelt in paired.items() if pair not in true],
        sum(len(each) if isinstance(each, list) else 1 for each in patterns),
        Counter(finding["rule"] for pair in pairs for finding in pair["findings"]),
        planted,
        missed,
        [each for facing in ("left", "right") for each in plant_keywords(package, holding, rights, facing)],
        sorted({each.module for pair in importable for each in pair}),
    )


def plant(package: Path, sources: dict[Path, str], rights: set[str], seed: int) -> Iterator[tuple[seeding.Break, bool]]:
    """Plant a batch of breaks at once. One is caught if the run is red with a finding that names it."""
    trees = {file: ast.parse(text) for file, text in sources.items()}
    pairs = [pair for pair in seeding.twins(package, trees) if pair[1].path in rights]
    breaks = seeding.breaks(pairs, trees, random.Random(seed), each=5)
    reported = report_with(breaks, package, sources, trees)
    named = {each["member"].rpartition(".")[2].removesuffix("_seeded") for each in failing(reported)}
    return ((each, each.name in named) for each in breaks)


def plant_keywords(package: Path, sources: dict[Path, str], rights: set[str], facing: str) -> Iterator[PlantedKeyword]:
    """Plant a keyword opposite every `**kwargs` of one side at once."""
    trees = {file: ast.parse(text) for file, text in sources.items()}
    keywords = seeding.keywords([pair for pair in seeding.twins(package, trees) if pair[1].path in rights], facing)
    reported = report_with(keywords, package, sources, trees)
    caught = {each["parameter"] for each in failing(reported)}
    # A pair may go by another path than the module that defines its left twin.
    doubted = {
        f"{re.split('[.:]', pair['left'])[-1]}.{each['member'].rpartition('.')[2]}"
        for pair in reported
        for each in pair["uncompared"]
        if each["check"] == "signatures"
    }
    for each in keywords:
        verdict = "caught" if each.name in caught else "uncompared" if each.method in doubted else "passed"
        yield PlantedKeyword(each, fate_of(package.name, each), verdict)


def fate_of(package: str, keyword: seeding.Keyword) -> str:
    names = (keyword.method, f"{keyword.method}:{keyword.facing}")
    for fate, packages in FATES.items():
        if any(fnmatch.filter(names, pattern) for pattern in packages.get(package, ())):
            return fate
    sys.exit(f"keyword_fates.yaml has no label for {package}'s {names[1]}")


def report_with(
    edits: Sequence[seeding.Break | seeding.Keyword],
    package: Path,
    sources: dict[Path, str],
    trees: dict[Path, ast.Module],
) -> list[dict[str, Any]]:
    """Check the package with these edits to its trees, and then put its files back."""
    for each in edits:
        each.apply()
    changed = {each.cls.file for each in edits}
    for file in changed:
        file.write_text(ast.unparse(ast.fix_missing_locations(trees[file])), "utf-8")
    _, reported = report(package.parent)
    for file in changed:
        file.write_text(sources[file], "utf-8")
    return reported


def failing(reported: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [each for pair in reported for each in pair["findings"] if not each["allowed"]]


def show_accuracy(measured: dict[str, Accuracy]) -> None:
    print("| package | twins paired | false pairs | patterns | findings | of them, types | breaks caught |")
    print("| --- " * 7 + "|")
    for name, each in measured.items():
        types = sum(each.findings[rule] for rule in ("parameter-type", "return-type", "deprecated"))
        cells = [f"{each.paired} of {each.twins}", len(each.false_pairs), each.patterns, each.findings.total(), types]
        print(f"| {name} {RELEASES[name]} | {' | '.join(map(str, cells))} | {each.caught} of {each.planted.total()} |")
    print("\n| package | keywords planted | dropped, caught | refused, caught | uncompared | false findings |")
    print("| --- " * 6 + "|")
    for name, each in measured.items():
        planted = Counter(one.fate for one in each.keywords)
        caught = Counter(one.fate for one in each.keywords if one.verdict == "caught")
        lost = " | ".join(f"{caught[fate]} of {planted[fate]}" for fate in LOST)
        uncompared = sum(one.verdict == "uncompared" for one in each.keywords)
        false = caught.total() - sum(caught[fate] for fate in LOST)
        print(f"| {name} | {planted.total()} | {lost} | {uncompared} | {false} |")
    for each in measured.values():
        print(*(f"\nnot twins: {pair}" for pair in each.false_pairs), end="")
        print(*(f"\nmissed: {one.kind} in {one.cls.path}.{one.name}" for one in each.missed), end="")
        for keyword, fate, verdict in (one for one in each.keywords if not one.is_right):
            print(f"\n{verdict}: a keyword labelled '{fate}' in {keyword.method}:{keyword.facing}", end="")


def time_openai(python: Path, scratch: Path, modules: list[str], rounds: int) -> None:
    """On the installed release, since the copy has been edited."""
    project = scratch / "timed"
    shutil.copytree(scratch / "openai/allowlists", project / "allowlists")
    runs = {
        "import": runner([python, "-c", f"import {', '.join(modules)}"], folder=project),
        "cold": runner([*ATTRCHECK, "diff"], folder=project),
        "warm": runner([*ATTRCHECK, "diff"], cache=scratch / "cache", folder=project),
    }
    base, cold, warm = means(runs, rounds).values()
    show(f"importing the {len(modules)} modules that hold openai's twins", base)
    show("openai, cold", cold, ratios(cold, base, "that import"))
    show("openai, nothing changed", warm, f"{base.seconds / warm.seconds:.1f} times as fast as that import")


def time_scale(scratch: Path) -> None:
    methods = "".join(f"    {{0}}def call_{n}(self, key: str, limit: int = {n}) -> list[str]: ...\n" for n in range(8))
    runs = {}
    for size in (300, 3000):
        project = scratch / str(size)
        (project / "allowlists").mkdir(parents=True)
        (project / "sdk").mkdir()
        for number in range(size):
            with open(project / f"sdk/part_{number // 10}.py", "a") as stream:
                stream.write(f"class Item{number}:\n{methods.format('')}    extra = 1\n")
                stream.write(f"class AsyncItem{number}:\n{methods.format('async ')}")
        compileall.compile_dir(project, quiet=1)
        file = {
            "twins": {"sdk.**.*": "sdk.**.Async*"},
            "async-side": "right",
            "checks": ["names", "signatures", "types"],
            "allow": {"only-left": [f"Item{number}.extra" for number in range(size)]},
        }
        (project / "allowlists/twins.yaml").write_text(json.dumps(file))
        runs[size] = runner([*ATTRCHECK, "diff"], folder=project)
    small, large = means(runs, 1).values()
    show("a made-up package of 300 pairs, cold", small)
    show("one of 3,000 pairs, cold", large, ratios(large, small, "300"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=platformdirs.user_cache_path("attrcheck-packages"))
    parser.add_argument("--only", choices=RELEASES, action="append")
    parser.add_argument("--seed", type=int, default=0, help="of the first batch of breaks")
    parser.add_argument("--batches", type=int, default=3, help="of 35 breaks each, for each package")
    parser.add_argument("--rounds", type=int, default=3, help="of timing; 0 leaves it out")
    options = parser.parse_args()
    compileall.compile_dir(REPOSITORY / "attrcheck", quiet=1)
    python, names = install(options.folder.absolute()), options.only or list(RELEASES)
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(2) as pool:
        scratch = Path(folder)
        measured = dict(
            zip(names, pool.map(lambda name: measure(name, python, scratch / name, options), names), strict=True)
        )
        show_accuracy(measured)
        if options.rounds and "openai" in measured:
            print("\n\n| run | time | peak memory | |\n| --- | --- | --- | --- |")
            time_openai(python, scratch, measured["openai"].modules, options.rounds)
            time_scale(scratch)
    if short := [name for name, each in measured.items() if not each.is_met]:
        sys.exit(f"\nAn accuracy figure is missed on {', '.join(short)}.")


if __name__ == "__main__":
    main()
