"""What the probes of PyTorch's sharded twins share. A sample is a dtype, a shape and a placement."""

from __future__ import annotations

import os
import sys
from typing import Any

import torch
import torch.distributed

from ._samples import contents

_LOOPBACKS = {"linux": "lo", "win32": "Loopback Pseudo-Interface 1"}


def join_ranks() -> None:
    # Unless told, gloo listens on the interface of the host's name, which others can reach.
    os.environ["GLOO_SOCKET_IFNAME"] = _LOOPBACKS.get(sys.platform, "lo0")
    torch.set_num_threads(1)
    torch.manual_seed(0)  # So that reports quote the same random results.
    rank, count = int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"])
    store = torch.distributed.FileStore(os.path.join(os.environ["ATTRCHECK_RENDEZVOUS"], "store"), count)
    torch.distributed.init_process_group("gloo", store=store, rank=rank, world_size=count)


def left(sample: tuple[Any, ...]) -> Any:
    return torch.tensor(contents(sample), dtype=getattr(torch, sample[0]))


def own_chunk(whole: Any, dim: int) -> Any:
    size = -(-whole.shape[dim] // torch.distributed.get_world_size())
    start = min(whole.shape[dim], size * torch.distributed.get_rank())
    return whole.narrow(dim, start, min(size, whole.shape[dim] - start)).clone(memory_format=torch.contiguous_format)


ARGUMENTS = {"reduce": ["sum", "add"]}
# These have no signature.
CALLS: dict[str, list[tuple[Any, ...]]] = {"cdouble": [()], "cfloat": [()], "set_": [(left,)]}
SKIP = {
    **dict.fromkeys(("new", "new_empty", "new_empty_strided"), "Returns uninitialised memory."),
    **dict.fromkeys(("data_ptr", "const_data_ptr"), "Returns an address."),
}
