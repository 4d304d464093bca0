"""Times the behaviour check as a maintainer meets it: cold, with nothing changed, and after an edit to one handler."""

import argparse
import ast
import itertools
import json
import os
import re
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from speed import DIFF, PYTHON, REPOSITORY, Cost, runner, show

OPERATORS = "abs neg exp sin cos tanh sigmoid flip cumsum roll".split()  # noqa: SIM905
SUBCLASS = """
import torch
from torch.utils._python_dispatch import return_and_correct_aliasing
from torch.utils._pytree import tree_map_only

HANDLERS = {}


def implements(operator):
    return lambda handler: HANDLERS.setdefault(operator, handler)


def on_the_inner(operator, arguments, keywords):
    arguments, keywords = tree_map_only(Boxed, lambda each: each.inner, (arguments, keywords))
    return operator(*arguments, **keywords)


class Boxed(torch.Tensor):
    __torch_function__ = torch._C._disabled_torch_function_impl

    def __new__(cls, inner):
        return cls._make_wrapper_subclass(cls, inner.shape, inner.stride(), inner.storage_offset(), dtype=inner.dtype)

    def __init__(self, inner):
        self.inner = inner

    def __repr__(self):
        return f"Boxed({self.inner!r})"

    @classmethod
    def __torch_dispatch__(cls, operator, types, arguments=(), keywords=None):
        result = HANDLERS.get(operator, on_the_inner)(operator, arguments, keywords or {})
        boxed = tree_map_only(torch.Tensor, cls, result)
        return return_and_correct_aliasing(operator, arguments, keywords or {}, boxed)
"""
HANDLER = """

@implements(torch.ops.aten.{name}.default)
def _(operator, arguments, keywords):
    {body}
"""
RIGHT = "return on_the_inner(operator, arguments, keywords)"
MISTAKES = [f"{RIGHT} + 1", f"{RIGHT}.double()", f"{RIGHT}[None]", "raise RuntimeError('a mistake')", f"{RIGHT} * 2"]
PROBE = """
from boxed import Boxed
def wrap(array): return Boxed(array)
def settle(result): return result.inner if isinstance(result, Boxed) else result
"""
LIST = "left: torch.Tensor\nright: boxed.Boxed\nbehaviour:\n  probe: probe.py\n"
INT8 = "torchao/quantization/quantize_/workflows/int8/int8_tensor.py"
# For each operator that has a handler there, a list and a member of it that reaches the operator.
TORCHAOS_HANDLERS = {
    "aten.linear.default": ("functions", "linear"),
    "aten.embedding.default": ("functions", "embedding"),
    "aten.slice.Tensor": ("int8", "narrow"),
    "aten.index.Tensor": ("int8", "__getitem__"),
    "aten.select.int": ("int8", "select"),
}
TORCHAOS_MISTAKES = [
    "raise RuntimeError('a mistake')",
    "[each.scale.mul_(2) for each in args if isinstance(each, Int8Tensor)]",
]


def _reused(cost: Cost) -> str:
    return ", ".join(re.findall(r"[\d,]+ of [\d,]+ reused", cost.output)) or "none reused"


class Project:
    def __init__(self, folder: Path) -> None:
        self.folder, self.cache = folder / "project", folder / "cache"
        (self.folder / "allowlists").mkdir(parents=True)

    def diff(self, *options: str) -> Cost:
        time.sleep(0.1)  # Nothing is kept of a file that was written just as the run began.
        return runner([*DIFF, *options], self.cache, self.folder, codes=(0, 1))()

    def time_the_runs(self, name: str, module: str, edited: Path, old: str, new: str) -> None:
        """The edit replaces the first `old` in the file."""
        imported = min(runner([PYTHON, "-c", f"import {module}"], folder=self.folder)().seconds for _ in range(2))
        bare, cold = self.diff("--no-cache"), self.diff()
        show(f"{name}, cold", cold, f"{cold.seconds / bare.seconds:.2f} times `--no-cache`")
        unchanged = min((self.diff() for _ in range(3)), key=lambda cost: cost.seconds)
        show(f"{name}, nothing changed", unchanged, f"{cold.seconds / unchanged.seconds:.0f} times as fast")
        goal = f"twice the import and a twentieth of the cold run are {2 * imported + cold.seconds / 20:.3g} s"
        original = edited.read_text()
        edited.write_text(original.replace(old, new, 1))
        cost = self.diff()
        show(f"{name}, one handler edited", cost, f"{_reused(cost)}; {goal}")
        edited.write_text(original)
        cost = self._commit(edited)
        show(f"{name}, the edit undone in a `git commit`", cost, _reused(cost))

    def _commit(self, edited: Path) -> Cost:
        """Through pre-commit's hook."""
        hook = {"id": "attrcheck", "name": "attrcheck", "entry": " ".join(DIFF), "language": "system"}
        configuration = {
            "repos": [
                {"repo": "local", "hooks": [hook | {"pass_filenames": False, "always_run": True, "verbose": True}]}
            ]
        }
        (self.folder / ".pre-commit-config.yaml").write_text(json.dumps(configuration))
        git = ["git", "-c", "user.name=attrcheck", "-c", "user.email=benchmark@example.invalid"]
        for command in ([*git, "init"], [PYTHON, "-m", "pre_commit", "install"], [*git, "add", "-A"]):
            subprocess.run(command, cwd=self.folder, capture_output=True, check=True)
        time.sleep(0.1)
        return runner([*git, "commit", "-m", edited.name], self.cache, self.folder, codes=(0, 1))()


def subclass(project: Project) -> None:
    def write(bodies: list[str]) -> None:
        handlers = (HANDLER.format(name=name, body=body) for name, body in zip(OPERATORS, bodies, strict=True))
        (project.folder / "boxed.py").write_text(SUBCLASS + "".join(handlers))

    write([RIGHT] * len(OPERATORS))
    (project.folder / "probe.py").write_text(PROBE)
    (project.folder / "allowlists/boxed.yaml").write_text(LIST)
    old = HANDLER.format(name="flip", body=RIGHT)
    project.time_the_runs("a wrapper", "torch", project.folder / "boxed.py", old, old.replace(RIGHT, MISTAKES[0]))
    write([MISTAKES[position % len(MISTAKES)] for position in range(len(OPERATORS))])
    report = project.diff("--format=json", "--no-cache", *(f"--member={name}" for name in OPERATORS))
    findings, lines = json.loads(report.output)["pairs"][0]["findings"], (project.folder / "boxed.py").read_text()
    found = 0
    for name in OPERATORS:
        first = lines[: lines.index(f"aten.{name}.default")].count("\n") + 1
        worst = next((each for each in findings if each["member"] == name), None)
        found += bool(worst and worst["file"] == "boxed.py" and first <= worst["line"] <= first + 2)
    print(f"| mistakes whose worst finding has a line in their handler | | | {found} of {len(OPERATORS)} |")


def torchao(project: Project) -> None:
    shutil.copytree(REPOSITORY / ".tools/twins/torchao", project.folder / "torchao")
    shutil.copytree(REPOSITORY / "examples/quantised", project.folder / "examples/quantised")
    for suffix in ("yaml", "lock"):
        shutil.copy(REPOSITORY / f"examples/quantised/int8.{suffix}", project.folder / "allowlists")
    old = "    old_int8_tensor, dim, index = args\n"
    assert old in (project.folder / INT8).read_text()
    project.time_the_runs("torchao", "torchao", project.folder / INT8, old, f"{old}    dim = int(dim)\n")
    planted = list(itertools.product(TORCHAOS_HANDLERS, TORCHAOS_MISTAKES))
    found = sum(_is_found_in_its_handler(project, *each) for each in planted)
    print(f"| mistakes in torchao whose worst finding has a line in their handler | | | {found} of {len(planted)} |")


def _is_found_in_its_handler(project: Project, operator: str, mistake: str) -> bool:
    path, (allowlist, member) = project.folder / INT8, TORCHAOS_HANDLERS[operator]
    original = path.read_text()
    functions = (node for node in ast.parse(original).body if isinstance(node, ast.FunctionDef))
    [handler] = [node for node in functions if any(operator in ast.unparse(each) for each in node.decorator_list)]
    lines = original.splitlines(keepends=True)
    lines.insert(handler.body[0].lineno - 1, f"    {mistake}\n")
    path.write_text("".join(lines))
    report = project.diff(f"examples/quantised/{allowlist}.yaml", "--format=json", "--no-cache", f"--member={member}")
    path.write_text(original)
    findings = json.loads(report.output)["pairs"][0]["findings"]
    worst = next((each for each in findings if each["member"] == member and not each["allowed"]), None)
    return bool(worst and worst["file"] == INT8 and handler.lineno <= worst["line"] <= (handler.end_lineno or 0) + 1)


def dtensor(project: Project) -> None:
    for suffix in ("yaml", "lock"):
        shutil.copy(REPOSITORY / f"allowlists/torch-dtensor.{suffix}", project.folder / "allowlists")
    cold, unchanged = (project.diff("--checks=names,signatures,behaviour") for _ in range(2))
    show("DTensor, cold", cold)
    show(
        "DTensor, nothing changed",
        unchanged,
        f"{cold.seconds / unchanged.seconds:.0f} times as fast; {_reused(unchanged)}",
    )


def main() -> None:
    sections = {each.__name__: each for each in (subclass, torchao, dtensor)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=sections, action="append")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    print("| run | time | peak memory | |\n| --- | --- | --- | --- |")
    for name in parser.parse_args().only or sections:
        with tempfile.TemporaryDirectory() as scratch:
            sections[name](Project(Path(scratch)))


if __name__ == "__main__":
    main()
