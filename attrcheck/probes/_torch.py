"""What the probes of PyTorch's sharded twins share."""

from __future__ import annotations

import os
import sys
from typing import Any

import torch
import torch.distributed

# On two ranks, three rows make uneven shards, and one row leaves a shard empty.
SAMPLES = [
    ("float32", [[2.0, 0.5, 0.25], [0.5, 3.0, 0.75], [0.25, 0.75, 1.5]]),
    ("float32", [[[0.5]]]),
    ("int64", [2, 0, 1, 3]),
    ("bool", [True, False]),
]


def join_ranks() -> None:
    os.environ["GLOO_SOCKET_IFNAME"] = "lo0" if sys.platform == "darwin" else "lo"
    torch.set_num_threads(1)
    torch.manual_seed(0)  # So that reports quote the same random results.
    rank, count = int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"])
    store = torch.distributed.FileStore(os.path.join(os.environ["ATTRCHECK_RENDEZVOUS"], "store"), count)
    torch.distributed.init_process_group("gloo", store=store, rank=rank, world_size=count)


def left(sample: tuple[str, Any]) -> Any:
    return torch.tensor(sample[1], dtype=getattr(torch, sample[0]))


def row_ranges(rows: int) -> list[tuple[int, int]]:
    """Where each rank's chunk starts and ends."""
    count = torch.distributed.get_world_size()
    size = -(-rows // count)
    return [(min(rows, rank * size), min(rows, (rank + 1) * size)) for rank in range(count)]


def own_rows(whole: Any) -> Any:
    start, end = row_ranges(len(whole))[torch.distributed.get_rank()]
    return whole[start:end].clone()


_FIRST = torch.tensor([0])
ARGUMENTS: dict[str, list[Any]] = {
    **{name: [0] for name in ("dim0", "dimension", "start")},
    **{name: [left] for name in ("batch1", "batch2", "mat", "mat1", "mat2", "src", "source", "vec", "vec1", "vec2")},
    "dim": [0, -1],
    "dim1": [-1],
    "dtype": [torch.float64],
}
CALLS: dict[str, list[tuple[Any, ...]]] = {
    **{name: [(0.3, 0.6)] for name in ("clamp", "clamp_", "clip", "clip_")},
    **{name: [()] for name in ("cdouble", "cfloat")},
    **{name: [([2], [1])] for name in ("as_strided", "as_strided_")},
    **{name: [([1, 2],)] for name in ("split_with_sizes", "unsafe_split_with_sizes")},
    **{name: [(0, _FIRST, 2)] for name in ("index_fill", "index_fill_")},
    **{name: [(0, left, left)] for name in ("index_add", "index_add_", "index_copy", "index_copy_")},
    **{name: [(0, left, left)] for name in ("scatter", "scatter_", "scatter_add", "scatter_add_")},
    **{name: [(0, left, left, "sum")] for name in ("scatter_reduce", "scatter_reduce_")},
    **{name: [([left], left)] for name in ("index_put", "index_put_")},
    "__deepcopy__": [({},)],
    "apply_": [(abs,)],
    "gather": [(0, left)],
    "new_full": [([2], 3)],
    "unflatten": [(0, [1, -1])],
}
SKIP = {
    **dict.fromkeys(("new", "new_empty", "new_empty_strided"), "Returns uninitialised memory."),
    "data_ptr": "Returns an address.",
}
