"""Plant mistakes in a backend of torch.compile, and count those that the ready probe catches.

The backend swaps a method's operands, drops it, or rescales its result by 1%. The methods are drawn at random, and one
counts if PyTorch's own samples show the mistake. It is caught if its method has a wrong value that it has not with the
faithful backend. Exits with 1 if fewer than 90% are caught, or if the faithful backend gives any wrong answer.
"""

import argparse
import contextlib
import itertools
import json
import os
import random
import subprocess
import sys
import warnings
from pathlib import Path
from typing import Any

import torch
from planting.backend import KINDS, with_mistake
from tensors import operations

_SAMPLES_TRIED = 12


def can_show(operation: Any, name: str, kind: str) -> bool:
    with contextlib.suppress(Exception):
        for sample in itertools.islice(operation.sample_inputs("cpu", torch.float32), _SAMPLES_TRIED):
            call = (sample.input, *sample.args)
            right, wrong = (
                getattr(torch.Tensor, name)(*call, **sample.kwargs),
                with_mistake(kind, name, *call, **sample.kwargs),
            )
            if not torch.allclose(right, wrong, rtol=1e-3, equal_nan=True):
                return True
    return False


def drawn(count: int, seed: int) -> dict[str, str]:
    """The kinds take turns."""
    members, found = operations("methods"), {}
    waiting = random.Random(seed).sample(sorted(members), len(members))
    for kind in itertools.islice(itertools.cycle(KINDS), count):
        found[next(each for each in waiting if each not in found and can_show(members[each][0], each, kind))] = kind
    return found


def findings(members: list[str], mistakes: dict[str, str]) -> list[dict[str, Any]]:
    options = ["--checks", "behaviour", "--probe", "planting.backend", "--no-cache", "--format", "json"]
    command = [sys.executable, "-m", "attrcheck", "diff", "torch.Tensor", "torch.Tensor", *options]
    done = subprocess.run(
        [*command, *(f"--member={each}" for each in members)],
        cwd=Path(__file__).parent,
        env={**os.environ, "MISTAKES": json.dumps(mistakes)},
        stdout=subprocess.PIPE,
    )
    [pair] = json.loads(done.stdout)["pairs"]
    return sys.exit(pair["error"]) if pair["error"] else pair["findings"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=40)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    mistakes = drawn(options.count, options.seed)
    faithful, planted = (findings([*mistakes], each) for each in ({}, mistakes))
    unplanted, wrong = (
        {each["member"] for each in found if each["severity"] == "wrong"} for found in (faithful, planted)
    )
    missed = [f"{name} {kind}" for name, kind in mistakes.items() if name not in wrong - unplanted]
    print(f"{len(mistakes) - len(missed)} of {len(mistakes)} caught", *missed, sep="; ")
    print(f"{len(faithful)} findings with the faithful backend", *(each["message"] for each in faithful), sep="\n  ")
    return int(len(missed) > 0.1 * len(mistakes) or bool(unplanted))


if __name__ == "__main__":
    sys.exit(main())
