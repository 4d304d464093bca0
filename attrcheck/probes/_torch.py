"""What the probes of PyTorch's sharded twins share."""

from __future__ import annotations

import os
import sys
from typing import Any

import torch
import torch.distributed

_LOOPBACKS = {"linux": "lo", "win32": "Loopback Pseudo-Interface 1"}


def join_ranks() -> None:
    # Unless told, gloo listens on the interface of the host's name, which others can reach.
    os.environ["GLOO_SOCKET_IFNAME"] = _LOOPBACKS.get(sys.platform, "lo0")
    torch.set_num_threads(1)
    rank, count = int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"])
    store = torch.distributed.FileStore(os.path.join(os.environ["ATTRCHECK_RENDEZVOUS"], "store"), count)
    torch.distributed.init_process_group("gloo", store=store, rank=rank, world_size=count)


def own_chunk(whole: Any, dim: int, rank: int, count: int) -> Any:
    """On two ranks, an odd length makes uneven shards, and a length of one leaves a shard empty."""
    size = -(-whole.shape[dim] // count)
    start = min(whole.shape[dim], size * rank)
    return whole.narrow(dim, start, min(size, whole.shape[dim] - start)).clone()
