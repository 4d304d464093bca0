"""Run PyTorch's own hand-written samples on DTensor, and count how much of what they show attrcheck finds.

The samples are the first four in `op_db` of each differentiable method of Tensor and function of torch.nn.functional.
Their tensors are placed as Shard(0), Shard(-1) and Partial, on two real ranks. The probe uses none of those samples.
A member counts as found if a fresh run, with no list or lock, reports it under the matching rule.
Exits with 1 if fewer than 90% of a sort are found.
"""

import contextlib
import itertools
import json
import multiprocessing
import multiprocessing.connection
import os
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterator
from typing import Any

import torch
from torch.testing._internal.common_methods_invocations import op_db
from torch.utils._pytree import tree_leaves, tree_map_only

from attrcheck.probes import torch_dtensor as probe

RESULT, GRADIENT, BACKWARD = SORTS = "wrong results", "wrong gradients", "failures in the backward pass"
METHODS = "torch.Tensor", "torch.distributed.tensor.DTensor"
FUNCTIONS = ("torch.nn.functional",) * 2
_SAMPLES, _PLACEMENTS = 4, ("Shard(0)", "Shard(-1)", "Partial")
_SECONDS_A_CALL, _SECONDS_APART = 20, 2
Case = tuple[Any, Any, str]  # an operation, a sample and a placement


def operations() -> Iterator[tuple[tuple[str, str], str, Any]]:
    for each in op_db:
        is_random = "wrapper_set_seed" in getattr(getattr(each.op, "__code__", None), "co_names", ())
        if is_random or each.has_nondeterministic_output:
            continue
        if each.supports_autograd and torch.float32 in each.supported_backward_dtypes("cpu"):
            if hasattr(torch.nn.functional, name := each.name.removeprefix("nn.functional.")) and name != each.name:
                yield FUNCTIONS, name, each
            elif callable(getattr(torch.Tensor, each.name, None)):
                yield METHODS, each.name, each


def outcome(operation: Any, sample: Any, convert: Any) -> list[Any]:
    """Return the results and the gradients, as far as the call gets."""
    sources, found = [], []

    def operand(tensor: torch.Tensor) -> torch.Tensor:
        made = convert(tensor.detach().clone(memory_format=torch.contiguous_format))
        sources.extend([made.requires_grad_()] if tensor.requires_grad else [])
        return made

    with contextlib.suppress(Exception):
        first, rest, keywords = tree_map_only(torch.Tensor, operand, (sample.input, sample.args, sample.kwargs))
        results = [probe.settle(each) for each in tree_leaves(operation.op(first, *rest, **keywords))]
        # The indices of equal elements are unspecified.
        results = [each for each in results if each.is_floating_point()]
        found.append([each.detach() for each in results])
        total = sum((each * torch.linspace(1, 2, each.numel()).view(each.shape)).sum() for each in results)
        gradients = torch.autograd.grad(total, sources, allow_unused=True)
        pairs = zip(sources, gradients, strict=True)
        found.append([torch.zeros(source.shape) if each is None else probe.settle(each) for source, each in pairs])
    return found


def shown(operation: Any, sample: Any, placed: str) -> str | None:
    def wrap(tensor: torch.Tensor) -> Any:
        return probe.wrap(tensor, placed if tensor.is_floating_point() or placed != "Partial" else "Replicate")

    local, sharded = outcome(operation, sample, lambda each: each), outcome(operation, sample, wrap)
    for sort, expected, actual in zip((RESULT, GRADIENT), local, sharded, strict=False):
        try:
            torch.testing.assert_close(actual, expected, rtol=1e-3, atol=1e-3, equal_nan=True)
        except (AssertionError, ValueError):
            return sort
    return BACKWARD if (len(local), len(sharded)) == (2, 1) else None


def as_rank(rank: int, folder: str, cases: list[Case], barrier: Any, pipe: Any) -> None:
    os.environ.update(RANK=str(rank), WORLD_SIZE="2", ATTRCHECK_RENDEZVOUS=folder)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    probe.start()
    for case in cases:
        sort = shown(*case)
        # A rank that raises alone leaves the other waiting in a collective.
        barrier.wait(_SECONDS_APART)
        pipe.send(sort)


def on_two_ranks(cases: list[Case]) -> Iterator[str | None]:
    """Yield what each case shows on each rank. One that parts or kills the ranks shows nothing."""
    forking = multiprocessing.get_context("fork")
    while cases:
        with tempfile.TemporaryDirectory() as folder:
            barrier, pipes = forking.Barrier(2), [forking.Pipe(duplex=False) for _ in range(2)]
            ranks = [forking.Process(target=as_rank, args=(at, folder, cases, barrier, pipes[at][1])) for at in (0, 1)]
            for rank in ranks:
                rank.start()
            while cases:
                cases = cases[1:]
                ends = [rank.sentinel for rank in ranks]
                multiprocessing.connection.wait([pipes[0][0], *ends], _SECONDS_A_CALL)
                if not all(reader.poll(0.2) for reader, _ in pipes):
                    break
                yield from (reader.recv() for reader, _ in pipes)
            for rank in ranks:
                rank.kill()
                rank.join()


def reported(targets: tuple[str, str], members: set[str]) -> set[tuple[str, str]]:
    options = ["--checks", "behaviour", "--probe", probe.__name__, "--processes", "2", "--no-cache", "--format", "json"]
    command = [sys.executable, "-m", "attrcheck", "diff", *targets, *options, *(f"--member={each}" for each in members)]
    with tempfile.TemporaryDirectory() as folder:
        [pair] = json.loads(subprocess.run(command, cwd=folder, stdout=subprocess.PIPE).stdout)["pairs"]
    if pair["error"]:
        sys.exit(pair["error"])
    return {
        (RESULT if each["rule"] == "result" else GRADIENT if "aspect" in way else BACKWARD, each["member"])
        for each in pair["findings"]
        for way in each["ways"]
        if each["rule"] == "gradient" or way.get("aspect") in ("value", "shape", "dtype")
    }


def main() -> int:
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    expected: dict[tuple[str, str], set[tuple[str, str]]] = {METHODS: set(), FUNCTIONS: set()}
    for targets, name, operation in operations():
        torch.manual_seed(0)
        samples = itertools.islice(operation.sample_inputs("cpu", torch.float32, requires_grad=True), _SAMPLES)
        cases = [(operation, sample, placed) for sample in samples for placed in _PLACEMENTS]
        expected[targets] |= {(sort, name) for sort in on_two_ranks(cases) if sort}
    missed = [
        each for targets, known in expected.items() for each in known - reported(targets, {name for _, name in known})
    ]
    is_met = True
    for sort in SORTS:
        names = sorted(name for known in expected.values() for each, name in known if each == sort)
        lost = sorted(name for each, name in missed if each == sort)
        print(f"{sort}: {len(names) - len(lost)} of {len(names)} found\n  shown:", *names, "\n  missed:", *lost)
        is_met &= len(lost) <= 0.1 * len(names)
    return int(not is_met)


if __name__ == "__main__":
    sys.exit(main())
