"""Break one line in each function of a port, and count the breaks that attrcheck and PyTorch's own samples show.

The port is `torch._refs`, PyTorch's operators in Python. attrcheck adopts and locks the unbroken port against `torch`,
and is then run on the broken one. It shows a break if the function has a finding that is not allowed. OpInfo's samples
show a break if the two ports differ on one of them. Exits with 1 unless attrcheck shows 96% of the breaks that OpInfo
shows, and more in all, and its locked check takes at most half of OpInfo's processor time. It needs Linux.
"""

import argparse
import ast
import contextlib
import copy
import ctypes
import hashlib
import json
import os
import random
import resource
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import torch
import torch._refs
from planting import edits, opinfo

_LEAST_SHARE = 0.96
_MOST_TIME = 0.5
_PROBE = 'LIBRARY = "torch"\n\n\ndef wrap(array):\n    return array\n'
_PR_SET_CHILD_SUBREAPER = 36


class Change(NamedTuple):
    kind: str
    old: ast.stmt | ast.expr
    new: ast.AST


class Break(NamedTuple):
    function: str
    kind: str
    line: int  # in the source of `torch._refs`
    before: str
    after: str
    source: str  # of the whole function, broken


class Run(NamedTuple):
    output: str
    seconds: float  # of processor time


class Result(NamedTuple):
    shown: dict[str, str]  # what shows the break, by function
    seconds: float


def functions() -> dict[str, ast.FunctionDef]:
    """Return the functions that are worth breaking, ready to be defined a second time."""
    steady = opinfo.steady_names()
    # Of a function with overloads, the last definition is the real one.
    defined = {node.name: node for node in edits.load("torch._refs").body if isinstance(node, ast.FunctionDef)}
    found = {}
    for name, function in sorted(defined.items()):
        if name not in steady or not hasattr(torch, name):
            continue
        if ast.get_docstring(function):
            del function.body[0]
        if not _only_forwards(function) and any(_changes(function)):
            _unregister(function)
            found[name] = function
    return found


def _only_forwards(function: ast.FunctionDef) -> bool:
    """Return whether the whole body is like `return prims.add(a, b)`."""
    match function.body:
        case [ast.Return(ast.Call(args=arguments, keywords=[]))]:
            return all(isinstance(argument, ast.Name) for argument in arguments)
    return False


def _unregister(function: ast.FunctionDef) -> None:
    """Keep the function out of PyTorch's dispatch tables, through which other functions would reach its break."""
    kept = []
    for decorator in function.decorator_list:
        if isinstance(decorator, ast.Call):
            called = ast.unparse(decorator.func)
            if called.endswith(("register_decomposition", "py_impl")):
                continue
            if called.startswith("_make_elementwise_"):
                decorator.keywords = [keyword for keyword in decorator.keywords if keyword.arg != "aten_op"]
                decorator.keywords.append(ast.keyword("aten_op", ast.Constant(None)))
        kept.append(decorator)
    function.decorator_list = kept


def _changes(function: ast.FunctionDef) -> Iterator[Change]:
    """Yield each way to break the function's body."""
    for statement in function.body:
        for node in _breakable(statement):
            edited = copy.deepcopy(node)
            if kind := edits._edit(edited):
                yield Change(kind, node, edited)
            if isinstance(node, ast.If | ast.IfExp):
                yield Change("condition", node.test, ast.UnaryOp(ast.Not(), node.test))
            if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
                yield Change("sign", node, node.operand)
            if _can_drop(node, function):
                yield Change("statement", node, ast.Pass())
            if isinstance(node, ast.Call) and _can_swap(node):
                first, second, *rest = node.args
                yield Change("arguments", node, ast.Call(node.func, [second, first, *rest], node.keywords))


def _breakable(node: ast.AST) -> Iterator[ast.stmt | ast.expr]:
    """Yield the node and those within it, less error messages and annotations, which change no outcome."""
    if _is_message(node) or isinstance(node, ast.arguments):
        return
    if isinstance(node, ast.stmt | ast.expr):
        yield node
    annotations = (getattr(node, "annotation", None), getattr(node, "returns", None))
    for child in ast.iter_child_nodes(node):
        if child not in annotations:
            yield from _breakable(child)


def _is_message(node: ast.AST) -> bool:
    # `torch._check` takes its message as a lambda with no parameters.
    return isinstance(node, ast.JoinedStr) or (isinstance(node, ast.Lambda) and not node.args.args)


def _can_drop(node: ast.stmt | ast.expr, function: ast.FunctionDef) -> bool:
    """A name's first assignment stays, since any call at all would show the NameError."""
    if isinstance(node, ast.Assign):
        earlier = {parameter.arg for parameter in ast.walk(function.args) if isinstance(parameter, ast.arg)}
        earlier |= {name.id for name in _assigned(function) if name.lineno < node.lineno}
        return all(name.id in earlier for name in _assigned(node))
    if isinstance(node, ast.Expr):
        return isinstance(node.value, ast.Call)
    return isinstance(node, ast.AugAssign | ast.Raise | ast.Assert)


def _assigned(node: ast.AST) -> list[ast.Name]:
    return [name for name in ast.walk(node) if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store)]


def _can_swap(call: ast.Call) -> bool:
    """The arguments of a check stay in order, since any call at all would show the TypeError."""
    if len(call.args) < 2 or ast.unparse(call.func) == "isinstance":
        return False
    first, second = call.args[:2]
    return not _is_message(second) and ast.unparse(first) != ast.unparse(second)


def drawn(function: ast.FunctionDef, seed: int) -> Break:
    """Return the function's break, which does not depend on what other functions are broken."""
    change = random.Random(f"{seed} {function.name}").choice(list(_changes(function)))
    # `deepcopy` takes the new node for a copy that it has already made of the old one.
    source = ast.unparse(copy.deepcopy(function, {id(change.old): change.new}))
    lines = zip(ast.unparse(function).splitlines(), source.splitlines(), strict=True)
    [(before, after)] = [(old.strip(), new.strip()) for old, new in lines if old != new]
    return Break(function.name, change.kind, change.old.lineno, before, after, source)


def write_port(folder: Path, sources: dict[str, str]) -> None:
    """Write the package `port`, the module `original` with the same functions of `torch`, and the probe.

    Each function has a module of its own, and imports all else from `torch._refs`. So none calls another's break.
    """
    package = folder / "port"
    package.mkdir(parents=True, exist_ok=True)
    for name, source in sources.items():
        used = {node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}
        imports = [f"from torch._refs import {other}\n" for other in sorted(used & set(vars(torch._refs)) - {name})]
        (package / f"_{name}.py").write_text(f"{''.join(imports)}\n\n{source}\n")
    exported = f"\n__all__ = {list(sources)}\n"
    (package / "__init__.py").write_text("".join(f"from ._{name} import {name}\n" for name in sources) + exported)
    (folder / "original.py").write_text("".join(f"from torch import {name}\n" for name in sources) + exported)
    (folder / "probe.py").write_text(_PROBE)


def timed(arguments: list[str], folder: Path, passing: tuple[int, ...] = (0,)) -> Run:
    """Run Python, and count the processor time of every process that it starts.

    A process's time counts only once it is waited for, and a worker that is killed does not wait for its forks. This
    process becomes the parent of such orphans, and waits for them all.
    """
    if ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) != 0:
        sys.exit("This system cannot count the time of orphaned processes.")
    start = _children_seconds()
    with tempfile.TemporaryFile("w+") as file:
        process = subprocess.Popen([sys.executable, *arguments], cwd=folder, stdout=file)
        with contextlib.suppress(ChildProcessError):
            while True:
                pid, status = os.wait()
                if pid == process.pid and process.returncode is None:
                    process.returncode = os.waitstatus_to_exitcode(status)
        file.seek(0)
        output = file.read()
    if process.returncode not in passing:
        sys.exit(f"{output}\n`python {' '.join(arguments)}` ended with {process.returncode}.")
    return Run(output, _children_seconds() - start)


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def adopt(folder: Path) -> float:
    """Write the list and the lock of the unbroken port, copy them to the broken one, and return the time taken."""
    unbroken = folder / "unbroken"
    files = ("port.yaml", "port.lock")
    for name in files:
        (unbroken / name).unlink(missing_ok=True)
    options = ["--checks", "behaviour", "--no-cache"]
    init = ["init", "original", "port", "--probe", "probe", "--output", "port.yaml"]
    seconds = timed(["-m", "attrcheck", *init, *options], unbroken).seconds
    for name in files:
        shutil.copy(unbroken / name, folder / "broken")
    return seconds


def locked_check(folder: Path) -> Result:
    arguments = ["-m", "attrcheck", "diff", "port.yaml", "--checks", "behaviour", "--no-cache", "--format", "json"]
    run = timed(arguments, folder / "broken", passing=(0, 1))
    (folder / "attrcheck.json").write_text(run.output)
    [pair] = json.loads(run.output)["pairs"]
    if pair["error"]:
        sys.exit(pair["error"])
    shown: dict[str, str] = {}
    for finding in pair["findings"]:
        if not finding["allowed"] and finding["rule"] != "stale-entry":
            shown.setdefault(finding["member"], finding["message"])
    return Result(shown, run.seconds)


def opinfo_samples(folder: Path, breaks: list[Break]) -> Result:
    """Run OpInfo's samples, unless the folder holds their result for the same breaks."""
    digest = hashlib.sha256(json.dumps([torch.__version__, breaks]).encode()).hexdigest()
    saved = folder / f"opinfo-{digest[:12]}.json"
    if saved.exists():
        print(f"OpInfo's result and time are those saved in {saved.name}.")
        return Result(**json.loads(saved.read_text()))
    run = timed(["-m", "planting.opinfo", str(folder)], Path(__file__).resolve().parent)
    result = Result(json.loads(run.output), run.seconds)
    saved.write_text(json.dumps(result._asdict(), indent=2))
    return result


def report(breaks: list[Break], adopting: float, ours: Result, theirs: Result) -> bool:
    """Print the comparison, and return whether attrcheck meets its targets."""
    ours_alone = sorted(ours.shown.keys() - theirs.shown.keys())
    theirs_alone = sorted(theirs.shown.keys() - ours.shown.keys())
    both = len(ours.shown) - len(ours_alone)
    print(f"{len(breaks)} breaks")
    print(f"attrcheck shows {len(ours.shown)}, and {len(ours_alone)} alone", *ours_alone, sep="; ")
    print(f"OpInfo shows {len(theirs.shown)}, and {len(theirs_alone)} alone")
    for missed in breaks:
        if missed.function in theirs_alone:
            print(f"  {missed.function}, line {missed.line} of torch._refs ({missed.kind})")
            print(f"    before: {missed.before}\n    after:  {missed.after}")
            for line in theirs.shown[missed.function].splitlines():
                print(f"    {line}")
    share = both / len(theirs.shown) if theirs.shown else 1.0
    time = ours.seconds / theirs.seconds
    print(f"attrcheck shows {both} of OpInfo's {len(theirs.shown)}: {share:.1%} (target: at least {_LEAST_SHARE:.0%})")
    print(
        f"processor time: {adopting:.1f} s to adopt, {ours.seconds:.1f} s to check, {theirs.seconds:.1f} s for OpInfo"
    )
    print(f"the check takes {time:.0%} of OpInfo's time (target: at most {_MOST_TIME:.0%})")
    return share >= _LEAST_SHARE and len(ours.shown) > len(theirs.shown) and time <= _MOST_TIME


def compare(folder: Path, chosen: list[ast.FunctionDef], seed: int) -> bool:
    breaks = [drawn(function, seed) for function in chosen]
    write_port(folder / "unbroken", {function.name: ast.unparse(function) for function in chosen})
    write_port(folder / "broken", {planted.function: planted.source for planted in breaks})
    theirs = opinfo_samples(folder, breaks)
    adopting = adopt(folder)
    return report(breaks, adopting, locked_check(folder), theirs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", metavar="NAME", action="append", help="break only this function; repeatable")
    parser.add_argument(
        "--keep",
        metavar="FOLDER",
        type=Path,
        help="leave the ports, list, lock and probe here, and reuse OpInfo's result here for the same breaks",
    )
    options = parser.parse_args()
    known = functions()
    names = sorted(set(options.only or known))
    if unknown := [name for name in names if name not in known]:
        parser.error(f"not among the functions that are broken: {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as temporary:
        folder = (options.keep or Path(temporary)).resolve()
        is_met = compare(folder, [known[name] for name in names], options.seed)
    print("The targets are met." if is_met else "The targets are missed.")
    return int(not is_met)


if __name__ == "__main__":
    sys.exit(main())
