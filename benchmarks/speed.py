"""Times attrcheck side by side with what it is measured against, and prints the table of docs/performance.md."""

import argparse
import compileall
import importlib.util
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

REPOSITORY = Path(__file__).resolve().parent.parent
PYTHON = sys.executable
DTENSORS_SAMPLE = [
    *("a*m*", "cum*", "max", "item", "tolist", "nonzero", "unique", "unbind", "unsqueeze_", "share_memory_", "tril_"),
    *("add_", "reshape", "expand", "__lshift__", "__setitem__", "__getitem__"),
]
DIFF = [str(Path(PYTHON).with_name("attrcheck")), "diff"]
PADDLE = "allowlists/paddle-static.yaml"
FRAMEWORK_LISTS = [PADDLE, "allowlists/torch-sharded.yaml", "allowlists/torch-dtensor.yaml"]
NUMPY_LISTS = [f"examples/numpy/{twin}.yaml" for twin in ("masked", "dask", "sparse")]
PLAIN_METHODS = (
    "(self): return sum(self._items)",
    "(self, item): self._items.append(item)",
    "(self, at: int): return self._items[at]",
    "(self, other): return type(self)([*self._items, *other._items])",
    "(self, start=0, reverse=False): return sorted(self._items[start:], reverse=reverse)",
)
NAMESAKES = """
class Runs:
    def get(self, name: str, limit: int = 1) -> "Runs": ...
    def cancel(self) -> None: ...
class AsyncRuns:
    async def get(self, name: str, limit: int = 2) -> "AsyncRuns": ...
"""
# Run as a program, it is the bare loop: make both twins' instances with the probe, call, and compare.
SUBCLASS = """
import time, torch
from attrcheck.probes._arrays_torch import SKIP
from attrcheck.probes._samples import contents

class Sub(torch.Tensor): ...
SAMPLES = [("float32", (4, 4)), ("float32", (4, 4), 1), ("float32", (4,)), ("float64", (2, 3, 4))]
SAMPLES += [("int64", (4, 4)), ("bool", (4, 4))]
def left(sample): return torch.tensor(contents(sample), dtype=getattr(torch, sample[0]))
def right(sample): return left(sample).as_subclass(Sub)

if __name__ == "__main__":
    calls = [(sample, name) for sample in SAMPLES[:5] for name in ("abs", "sum", "neg", "exp", "flatten")] * 2000
    started = time.perf_counter()
    for sample, name in calls:
        assert getattr(left(sample), name)().tolist() == getattr(right(sample), name)().tolist()
    print((time.perf_counter() - started) / len(calls))
"""
WRAP = "import torch\nclass Sub(torch.Tensor): ...\ndef wrap(array): return array.as_subclass(Sub)"
PUBLIC = "import inspect, torch; print(*(n for n, _ in inspect.getmembers({}, inspect.isroutine) if n[0] != '_'))"
GRIFFE = """
import griffe
package = griffe.load("paddle", resolve_aliases=True)
twins = package["Tensor"].final_target, package["pir.Value"].final_target
print(len(list(griffe.find_breaking_changes(*twins))), "reports")
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the largest process
    output: str


Run = Callable[[], Cost]


def runner(
    command: Sequence[object], cache: Path | None = None, folder: Path = REPOSITORY, codes: tuple[int, ...] = (0,)
) -> Run:
    """With no `cache`, each run starts with an empty one, and fills it."""

    def run() -> Cost:
        with tempfile.TemporaryDirectory() as empty, tempfile.TemporaryFile() as output:
            environment = {**os.environ, "ATTRCHECK_CACHE_DIR": str(cache or empty)}
            started = time.perf_counter()
            process = subprocess.Popen(
                list(map(str, command)), cwd=folder, env=environment, stdout=output, stderr=output
            )
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - started
            output.seek(0)
            printed = output.read().decode()
        if os.waitstatus_to_exitcode(status) not in codes:
            sys.exit(f"{command} failed:\n{printed}")
        return Cost(seconds, usage.ru_maxrss / 1024, printed)

    return run


def means(runs: dict[str, Run], rounds: int) -> dict[str, Cost]:
    """The runs take turns, so that a busy spell slows them alike. A first round only warms the disk cache.

    A long run averages over busy spells by itself, so only a mean treats a short run the same.
    """
    table = [{name: run() for name, run in runs.items()} for _ in range(rounds + 1)][1:]
    return {
        name: Cost(*(statistics.mean(row[name][field] for row in table) for field in (0, 1)), table[-1][name].output)
        for name in runs
    }


def show(name: str, cost: Cost, note: str = "") -> None:
    print(f"| {name} | {cost.seconds:.3g} s | {cost.megabytes:.0f} MB | {note} |", flush=True)


def ratios(cost: Cost, base: Cost, name: str) -> str:
    return (
        f"{cost.seconds / base.seconds:.2f} times the time of {name}, {cost.megabytes / base.megabytes:.2f} its memory"
    )


def paddle(scratch: Path, options: argparse.Namespace) -> None:
    edited = scratch / "edited.yaml"

    shutil.copy((REPOSITORY / PADDLE).with_suffix(".lock"), edited.with_suffix(".lock"))

    def after_an_edit() -> Cost:
        edited.write_text(f"# {time.time_ns()}\n{(REPOSITORY / PADDLE).read_text()}")
        return runner([*DIFF, edited], cache=scratch)()

    runs = {
        "import": runner([PYTHON, "-c", "import paddle"]),
        "cold": runner([*DIFF, PADDLE]),
        "names": runner([*DIFF, PADDLE, "--checks", "names"]),
        "warm": runner([*DIFF, PADDLE], cache=scratch),
        "edited": after_an_edit,
    }
    if options.paddle_test:
        # On 3.3.1 it fails, on a name that its lists lack.
        runs["test"] = runner([PYTHON, options.paddle_test.resolve()], codes=(0, 1))
    costs = means(runs, options.rounds)
    base, name = (costs["test"], "Paddle's test") if options.paddle_test else (costs["import"], "the import")
    show('`python -c "import paddle"`', costs["import"])
    if options.paddle_test:
        show("Paddle's own test", base, "names only")
    for run, what in (("warm", "nothing changed"), ("edited", "only the allow-list changed")):
        show(f"Paddle's pair, {what}", costs[run], f"{base.seconds / costs[run].seconds:.1f} times as fast as {name}")
    show("Paddle's pair, cold", costs["cold"], ratios(costs["cold"], costs["import"], "the import"))
    show("Paddle's pair, cold, names only", costs["names"], ratios(costs["names"], base, name))


def everything(scratch: Path, options: argparse.Namespace) -> None:
    costs = means({"all": runner(DIFF), **{file: runner([*DIFF, file]) for file in FRAMEWORK_LISTS}}, options.rounds)
    slowest = max(FRAMEWORK_LISTS, key=lambda file: costs[file].seconds)
    show(f"the slowest pair, cold (`{Path(slowest).stem}`)", costs[slowest])
    show("all of `allowlists/`, cold", costs["all"], ratios(costs["all"], costs[slowest], "that pair"))


def scale(scratch: Path, options: argparse.Namespace) -> None:
    runs = {}
    for size in (7_000, 70_000):
        folder = scratch / str(size)
        (folder / "allowlists").mkdir(parents=True)
        # A twentieth of the names are on the left alone, and as many on the right alone.
        for twin, own in (("left", "eager"), ("right", "graph")):
            names = [f"{own if number % 20 == 0 else 'member'}_{number}" for number in range(size)]
            methods = "".join(f"    def {name}(self, x, dim=0, *, keepdim=False): return x\n" for name in names)
            (folder / f"{twin}.py").write_text("class Twin:\n" + methods)
        # Python itself takes 650 MB to compile the larger twins.
        subprocess.run([PYTHON, "-m", "compileall", "-q", folder], check=True)
        allow = {
            rule: [f"{own}_{number}" for number in range(0, size, 20)]
            for rule, own in (("only-left", "eager"), ("only-right", "graph"))
        }
        (folder / "allowlists/twins.yaml").write_text(
            json.dumps({"left": "left.Twin", "right": "right.Twin", "allow": allow})
        )
        runs[f"{size:,}"] = runner(DIFF, folder=folder)
    small, large = means(runs, 1).values()
    show("twins of 7,000 members, cold", small)
    show("twins of 70,000 members, cold", large, ratios(large, small, "7,000"))


def packages(scratch: Path, options: argparse.Namespace) -> None:
    runs = {}
    for size in (300, 3_000):
        folder = scratch / str(size)
        (folder / "sdk").mkdir(parents=True)
        (folder / "sdk/__init__.py").touch()
        for number in range(size):
            (folder / f"sdk/part_{number}.py").write_text(NAMESAKES)
        subprocess.run([PYTHON, "-m", "compileall", "-q", folder], check=True)
        runner([DIFF[0], "init", "sdk", "-o", "allowlists/sdk.yaml"], folder=folder)()
        runs[f"{size:,}"] = runner(DIFF, folder=folder)
    small, large = means(runs, 2).values()
    show("300 pairs that share their names, cold, with types", small)
    show("3,000 such pairs", large, ratios(large, small, "300"))


def behaviour(scratch: Path, options: argparse.Namespace) -> None:
    for file in (*FRAMEWORK_LISTS, *NUMPY_LISTS):
        cost = runner([*DIFF, file, "--checks", "names,signatures,behaviour"])()
        show(f"`{Path(file).stem}` with behaviour", cost, cost.output.strip().rpartition("behaviour: ")[2])


def plain_twins(folder: Path, members: int, samples: int, options: argparse.Namespace) -> list[Run]:
    """Return a run of this attrcheck and, if its path is given, of the release."""
    methods = "".join(f"    def method_{number}{PLAIN_METHODS[number % 5]}\n" for number in range(members))
    body = f"    def __init__(self, items): self._items = items\n{methods}"
    listed = [[3, 1, 2], [], *([number, 1] for number in range(samples - 2))]
    folder.mkdir()
    (folder / "twins.py").write_text(
        f"class Left:\n{body}class Right:\n{body}SAMPLES = {listed}\nleft, right = Left, Right"
    )
    arguments = ["diff", "twins.Left", "twins.Right", "--probe", "twins"]
    commands = [[DIFF[0]], *([["env", f"PYTHONPATH={options.release}", DIFF[0]]] if options.release else [])]
    return [runner([*command, *arguments], folder=folder) for command in commands]


def plain(scratch: Path, options: argparse.Namespace) -> None:
    costs = means(dict(zip("ab", plain_twins(scratch / "usual", 50, 2, options), strict=False)), 3)
    show(
        "50 plain methods with behaviour",
        costs["a"],
        ratios(costs["a"], costs["b"], "the release") if "b" in costs else "",
    )
    show(
        "500 plain methods",
        cost := plain_twins(scratch / "members", 500, 2, options)[0](),
        ratios(cost, costs["a"], "50"),
    )
    few, many = (plain_twins(scratch / str(count), 50, count, options)[0]() for count in (20, 200))
    show("50 plain methods on 200 samples", many, ratios(many, few, "20 samples"))


def subclass(scratch: Path, options: argparse.Namespace) -> None:
    (scratch / "sub.py").write_text(SUBCLASS)
    bare = runner([PYTHON, "sub.py"], folder=scratch)
    command = [*DIFF, "torch.Tensor", "sub.Sub", "--probe", "sub", "--format", "json", "--output", "report.json"]
    before, cost, after = bare(), runner(command, folder=scratch, codes=(0, 1))(), bare()
    [pair] = json.loads((scratch / "report.json").read_text())["pairs"]
    count = sum(member["scenarios"] or 0 for member in pair["members"])
    each, loop = cost.seconds / count, statistics.mean(float(run.output) for run in (before, after))
    note = f"{count:,} scenarios return, in {each * 1e3:.2f} ms each: {each / loop:.1f} times the bare loop"
    show("`torch.Tensor` and an empty subclass", cost, note)


def arrays(scratch: Path, options: argparse.Namespace) -> None:
    (scratch / "sub.py").write_text(WRAP)
    for name, targets in (
        ("`torch.Tensor`", ("torch.Tensor", "sub.Sub")),
        ("its functions", ("torch.nn.functional",) * 2),
    ):
        command = [*DIFF, *targets, "--probe", "sub", "--format", "json", "--output", "report.json"]
        cost = runner(command, folder=scratch, codes=(0, 1))()
        [pair] = json.loads((scratch / "report.json").read_text())["pairs"]
        public = runner([PYTHON, "-c", PUBLIC.format(targets[0])])().output.split()
        counts = [member["scenarios"] for member in pair["members"] if member["name"] in public]
        returning, median = sum(map(bool, counts)), statistics.median(counts)
        note = f"a call returns for {returning} of {len(counts)}, with a median of {median:.0f} scenarios"
        show(f"{name} on an empty subclass, with only `wrap`", cost, note)


def release(scratch: Path, options: argparse.Namespace) -> None:
    """Each attrcheck checks DTensor against its own list and lock."""
    if not options.release:
        return
    (scratch / "sub.py").write_text(WRAP)
    whole = ["torch.Tensor", "sub.Sub", "--probe=sub"]
    sample = ["allowlists/torch-dtensor.yaml", "--checks=behaviour", *(f"--member={each}" for each in DTENSORS_SAMPLE)]
    for name, arguments, folder in (("an empty subclass", whole, scratch), ("a sample of DTensor", sample, None)):
        ours, theirs = (
            runner(["env", f"PYTHONPATH={root}", *DIFF, *arguments, "--no-cache"], None, folder or root, (0, 1))()
            for root in (REPOSITORY, options.release.resolve())
        )
        show(f"the behaviour of {name}", ours, ratios(ours, theirs, "the release"))


def neighbours(scratch: Path, options: argparse.Namespace) -> None:
    cost = runner([PYTHON, "-c", GRIFFE])()
    show("griffe, `find_breaking_changes`", cost, cost.output.splitlines()[-1])
    # stubtest holds a module to its stub, so this module offers Value under Tensor's stub.
    spec = importlib.util.find_spec("paddle")
    assert spec and spec.origin
    (scratch / "twin.pyi").write_text(Path(spec.origin).with_name("tensor").joinpath("tensor.pyi").read_text())
    (scratch / "twin.py").write_text("from paddle.pir import Value as Tensor\n")
    (scratch / "mypy.ini").write_text("[mypy]\nignore_errors = True\n")
    stubtest = [PYTHON, "-m", "mypy.stubtest", "twin", "--concise", "--mypy-config-file", "mypy.ini"]
    cost = runner(stubtest, folder=scratch, codes=(1,))()
    show("mypy's stubtest", cost, f"{sum(line.startswith('twin.Tensor') for line in cost.output.splitlines())} reports")


def main() -> None:
    sections = {
        each.__name__: each
        for each in (paddle, everything, scale, packages, behaviour, plain, subclass, arrays, release, neighbours)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=sections, action="append")
    parser.add_argument("--paddle-test", type=Path, help="Paddle's test_tensor_attr_consistency.py")
    parser.add_argument(
        "--release", type=Path, help="a checkout of the last release, to time the behaviour check against"
    )
    parser.add_argument("--rounds", type=int, default=15)
    options = parser.parse_args()
    # As pip does on installing, and Python may have been told not to.
    compileall.compile_dir(REPOSITORY / "attrcheck", quiet=1)
    print("| run | time | peak memory | |\n| --- | --- | --- | --- |")
    for name in options.only or sections:
        with tempfile.TemporaryDirectory() as scratch:
            sections[name](Path(scratch), options)


if __name__ == "__main__":
    main()
