"""Plant mistakes in subclasses of torch.Tensor, and count those that a probe with only `wrap` and `settle` catches.

A mistake is one of the operators in planting/mistakes.py, on a method or a function that is drawn at random. It counts
if one of PyTorch's own samples shows it, perhaps after NaN, ties, emptiness or strides are put in. attrcheck uses none
of those samples. The `wrapper` has those in planting/wrapper.py, which show only under such conditions as a plain
operand. A mistake is caught if its member has a finding, in a run that probes only the planted members.
Exits with 1 if fewer than 95% are caught, or fewer than 90% of a kind.
"""

import argparse
import contextlib
import itertools
import json
import os
import random
import subprocess
import sys
import tempfile
import warnings
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import torch
from planting import wrapper
from planting.mistakes import KINDS, Arguments, Keywords, Mistake
from torch.testing._internal.common_methods_invocations import op_db
from torch.utils._pytree import tree_flatten, tree_leaves

TARGETS = {
    "methods": ("torch.Tensor", "planting.mistakes.Planted"),
    "functions": ("torch.nn.functional",) * 2,
    "wrapper": ("torch.Tensor", "planting.wrapper.Tagged"),
}
_PROBE = "from planting.mistakes import Planted\n\ndef wrap(array):\n    return array.as_subclass(Planted)\n"
_WRAPPERS_PROBE = "from planting.wrapper import settle, wrap\n"
_LOST_DTYPES = ("float64", "float16", "bfloat16", "int32", "uint8")
_SAMPLES_TRIED = 12
# attrcheck itself copies and writes to a tensor with these, so a mistake in one would show in others.
_TOOLS = ("clone", "add_")
# These reach `__torch_function__` under the plain operator's name, so a mistake cannot be planted in them.
_RENAMED = ("__radd__", "__rand__", "__rmul__", "__ror__", "__rxor__")


def operations(sort: str) -> dict[str, tuple[Any, Any]]:
    """Return PyTorch's description of each member that is not random, with the member."""
    holder, prefix = (torch.Tensor, "") if sort != "functions" else (torch.nn.functional, "nn.functional.")
    found: dict[str, tuple[Any, Any]] = {}
    for operation in op_db:
        member = getattr(holder, name := operation.name.removeprefix(prefix), None)
        is_random = "wrapper_set_seed" in getattr(getattr(operation.op, "__code__", None), "co_names", ())
        is_steady = not (is_random or operation.has_nondeterministic_output)
        is_plantable = getattr(member, "__name__", "") == name not in (*_TOOLS, *_RENAMED)
        if operation.name.startswith(prefix) and is_plantable and is_steady:
            found.setdefault(name, (operation, member))
    return found


def calls(operation: Any, mistake: Mistake) -> Iterator[tuple[Arguments, Keywords]]:
    """Yield PyTorch's samples, with what the mistake needs put in."""
    dtype = getattr(torch, mistake.detail) if mistake.kind == "dtype lost" else torch.float32
    dtype = dtype if mistake.kind == "dtype lost" or operation.supports_dtype(dtype, "cpu") else torch.int64
    changes = {
        "NaN mishandled": lambda x: x.flatten().index_fill(0, torch.tensor(0), torch.nan).reshape(x.shape),
        "ties mishandled": lambda x: x.sign() * 2,
        "empty input mishandled": lambda x: x[:0],
        "strides ignored": lambda x: torch.stack([x, x + 1], -1)[..., 0],
    }
    with contextlib.suppress(Exception):
        samples = operation.sample_inputs("cpu", dtype, requires_grad=mistake.kind.startswith("gradient"))
        for sample in itertools.islice(samples, _SAMPLES_TRIED):
            with contextlib.suppress(Exception):
                first = changes.get(mistake.kind, lambda x: x)(sample.input)
                yield (
                    (first, *sample.args),
                    {**sample.kwargs, **({"dim": -1} if mistake.kind == "axis misread" else {})},
                )


def seen(function: Any, arguments: Arguments, keywords: Keywords) -> list[Any]:
    """Return a call's results, which of them are views of its first operand, and that operand's gradient."""
    results = [each for each in tree_leaves(function(*arguments, **keywords)) if isinstance(each, torch.Tensor)]
    total = sum((each * torch.linspace(1, 2, each.numel()).view(each.shape)).sum() for each in results)
    gradient = torch.zeros_like(arguments[0])
    if getattr(total, "requires_grad", False):
        [gradient] = torch.autograd.grad(total, arguments[0], materialize_grads=True)
    memory = arguments[0].untyped_storage().data_ptr()
    are_views = [each.numel() > 0 and each.untyped_storage().data_ptr() == memory for each in results]
    return [[each.detach() for each in results], are_views, gradient]


def can_show(operation: Any, function: Any, mistake: Mistake) -> bool:
    def wrong(*arguments: Any, **keywords: Any) -> Any:
        return KINDS[mistake.kind](function, arguments, keywords, mistake.detail)

    for call in calls(operation, mistake):
        with contextlib.suppress(Exception):
            expected, actual = (seen(each, *call) for each in (function, wrong))
            # A loss of precision in doubles is within assert_close's absolute tolerance.
            limits = {"rtol": 1e-7, "atol": 1e-12} if mistake.detail == "float64" else {}
            # Breaking a tie moves a number by one step, which a division by a variance of zero can blow up a little.
            limits = {"rtol": 0.01, "atol": 0.01} if mistake.kind == "ties mishandled" else limits
            try:
                torch.testing.assert_close(actual, expected, equal_nan=True, **limits)
            except AssertionError:
                return True
    return False


def can_show_in_the_wrapper(operation: Any, function: Any, mistake: Mistake) -> bool:
    kind = wrapper.KINDS[mistake.kind]

    def outcome(call: tuple[Arguments, Keywords]) -> list[Any]:
        leaves, structure = tree_flatten(call)
        operands = iter(kind.operands([each.clone() for each in leaves if isinstance(each, torch.Tensor)]))
        arguments, keywords = structure.unflatten(
            [next(operands) if isinstance(each, torch.Tensor) else each for each in leaves]
        )
        with kind.context():
            results = [each for each in tree_leaves(function(*arguments, **keywords)) if isinstance(each, torch.Tensor)]
        # An index or a flag need not be wrapped, nor tagged.
        return [
            (wrapper.settle(each), each.is_floating_point() and bool(getattr(each, "tag", None))) for each in results
        ]

    for call in calls(operation, mistake):
        with contextlib.suppress(Exception):
            expected = outcome(call)
            wrapper.PLANTED[mistake.member] = mistake
            try:
                torch.testing.assert_close(outcome(call), expected, equal_nan=True)
            except (AssertionError, RuntimeError):
                return True
            finally:
                wrapper.PLANTED.clear()
    return False


def drawn(sort: str, each: int, seed: int) -> list[Mistake]:
    chance, members, found = random.Random(seed), operations(sort), []
    kinds, shows = (wrapper.KINDS, can_show_in_the_wrapper) if sort == "wrapper" else (KINDS, can_show)
    for kind in kinds:
        own: list[Mistake] = []
        for name in chance.sample(sorted(members), len(members)):
            operation, function = members[name]
            details = list(_LOST_DTYPES) if kind == "dtype lost" else [""]
            if kind == "option ignored":
                details = sorted(
                    {option for _, keywords in calls(operation, Mistake(name, kind)) for option in keywords}
                )
            mistakes = (Mistake(name, kind, detail) for detail in chance.sample(details, len(details)))
            own += itertools.islice((one for one in mistakes if shows(operation, function, one)), 1)
            if len(own) == each:
                break
        found += own
    return found


def differing(sort: str, planted: list[Mistake], members: list[str]) -> set[str]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "probe.py").write_text(_WRAPPERS_PROBE if sort == "wrapper" else _PROBE)
        options = ["--checks", "behaviour", "--probe", "probe", "--path", str(Path(__file__).resolve().parent)]
        options += ["--no-cache", "--format", "json", *(f"--member={each}" for each in members)]
        command = [sys.executable, "-m", "attrcheck", "diff", *TARGETS[sort], *options]
        variables = {**os.environ, "MISTAKES": json.dumps(planted)}
        [pair] = json.loads(subprocess.run(command, cwd=folder, env=variables, stdout=subprocess.PIPE).stdout)["pairs"]
    if pair["error"]:
        sys.exit(pair["error"])
    return {each["member"] for each in pair["findings"]}


def missed(sort: str, planted: list[Mistake]) -> list[Mistake]:
    runs: list[dict[str, Mistake]] = [{}]
    for mistake in planted:
        runs += [{}] * all(mistake.member in each for each in runs)
        next(each for each in runs if mistake.member not in each)[mistake.member] = mistake
    with ThreadPoolExecutor(2) as pool:
        found = pool.map(lambda run: differing(sort, [*run.values()], [*run]), runs)
        return [
            each for run, caught in zip(runs, found, strict=True) for each in run.values() if each.member not in caught
        ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--each", type=int, default=20, help="mistakes of each kind, in each of the three twins")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", choices=TARGETS, action="append")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    is_met = True
    for sort in options.only or TARGETS:
        planted = drawn(sort, options.each, options.seed)
        # Without this, a member that differs in any subclass would count as caught.
        if unplanted := differing(sort, [], sorted({each.member for each in planted})):
            print(f"{sort}: left out, as they differ with no mistake: {', '.join(sorted(unplanted))}")
        planted = [each for each in planted if each.member not in unplanted]
        misses = missed(sort, planted)
        counts, lost = Counter(each.kind for each in planted), Counter(each.kind for each in misses)
        print(f"{sort}: {len(planted) - len(misses)} of {len(planted)} caught", flush=True)
        for kind, count in counts.items():
            names = (f"{each.member} {each.detail}".strip() for each in misses if each.kind == kind)
            print(f"  {kind}: {count - lost[kind]} of {count}", *names, sep="; ", flush=True)
        is_met &= len(misses) <= 0.05 * len(planted) and all(lost[kind] <= 0.1 * counts[kind] for kind in counts)
    return int(not is_met)


if __name__ == "__main__":
    sys.exit(main())
