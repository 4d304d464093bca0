"""Count the methods that PyTorch's own hand-written samples make raise on DTensor, and how many attrcheck reports.

The samples are those of `op_db`, placed as Shard(0), Shard(last) and Partial. The probe takes none of them.
They run on PyTorch's fake process group, as each of two ranks in turn, since only whether a call raises matters.
Exits with 1 if attrcheck's lock has fewer than 38 in 42 of them.
"""

import re
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch
import torch.distributed
from torch.distributed.tensor import DTensor, Partial, Replicate, Shard, init_device_mesh
from torch.testing._internal.common_methods_invocations import op_db
from torch.testing._internal.distributed.fake_pg import FakeStore
from torch.utils._pytree import tree_map_only

LOCK = Path(__file__).resolve().parent.parent / "allowlists" / "torch-dtensor.lock"
GOAL = 38 / 42
SAMPLES_A_METHOD = 8


def placed(whole: torch.Tensor, how: str, mesh: Any) -> DTensor:
    own, placement = whole.clone(), Replicate()
    if how == "Partial" and whole.is_floating_point():
        own, placement = whole / 2, Partial()
    elif how != "Partial" and whole.ndim:
        dim = 0 if how == "Shard(0)" else whole.ndim - 1
        size = -(-whole.shape[dim] // 2)
        start = min(whole.shape[dim], size * torch.distributed.get_rank())
        own, placement = whole.narrow(dim, start, min(size, whole.shape[dim] - start)).contiguous(), Shard(dim)
    return DTensor.from_local(own, mesh, [placement], shape=whole.shape, stride=whole.contiguous().stride())


def calls() -> Iterator[tuple[str, Any]]:
    """Yield each method with its first samples that a local tensor takes."""
    for op in (each for each in op_db if callable(getattr(torch.Tensor, each.name, None))):
        if torch.float32 in op.supported_dtypes("cpu"):
            usable = [each for each in op.sample_inputs("cpu", torch.float32) if not raises(op.name, each, torch.clone)]
            yield from ((op.name, each) for each in usable[:SAMPLES_A_METHOD])


def raises(name: str, sample: Any, convert: Any) -> bool:
    try:
        instance, arguments, keywords = tree_map_only(torch.Tensor, convert, (sample.input, sample.args, sample.kwargs))
        getattr(instance, name)(*arguments, **keywords)
    except Exception as error:
        # The fake group gathers wrong numbers, which linear algebra notices.
        return convert is torch.clone or not (isinstance(error, torch.linalg.LinAlgError) or "Pivots" in str(error))
    return False


def main() -> int:
    warnings.simplefilter("ignore")
    torch.manual_seed(0)
    listed, raising = list(calls()), set()
    for rank in range(2):
        torch.distributed.init_process_group("fake", store=FakeStore(), rank=rank, world_size=2)
        mesh = init_device_mesh("cpu", (2,))
        for name, sample in listed:
            for how in ("Shard(0)", "Shard(last)", "Partial"):
                if name not in raising and raises(name, sample, lambda each: placed(each, how, mesh)):  # noqa: B023
                    raising.add(name)
        torch.distributed.destroy_process_group()
    reported = set(re.findall(r"^(\w+) (?:raises|crash|hang):", LOCK.read_text("utf-8"), re.MULTILINE))
    print(f"{len(raising & reported)} of {len(raising)} methods that raise are reported.")
    print("Raise:", *sorted(raising))
    print("Missed:", *sorted(raising - reported))
    return int(len(raising & reported) < GOAL * len(raising))


if __name__ == "__main__":
    sys.exit(main())
