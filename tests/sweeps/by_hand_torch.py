"""Findings on PyTorch's twins, shown with PyTorch alone, as one of two ranks. Prints each one that it confirms."""

import sys

import torch
import torch.distributed as dist
from torch.distributed._shard import _shard_tensor
from torch.distributed._shard.sharding_spec import ChunkShardingSpec
from torch.distributed.tensor import DTensor, Shard, distribute_tensor, init_device_mesh

dist.init_process_group("gloo", init_method=sys.argv[1], rank=int(sys.argv[2]), world_size=2)
MESH = init_device_mesh("cpu", (2,))
SPEC = ChunkShardingSpec(0, ["rank:0/cpu", "rank:1/cpu"])
MAKERS = {"sharded": lambda x: _shard_tensor(x, SPEC), "dtensor": lambda x: distribute_tensor(x, MESH, [Shard(0)])}
NEG = torch.ops.aten.neg.default
CALLS = {
    "sharded": {
        "parameter-only-left is_pinned(device)": lambda x: x.is_pinned(device=None),
        "parameter-only-left gather(dim)": lambda x: x.gather(dim=0, index=torch.tensor([0])),
        "parameter-only-right gather(dst)": lambda x: x.gather(
            dst=0, out=None if dist.get_rank() else torch.tensor([0] * 4)
        ),
        "parameter-only-right cpu(process_group)": lambda x: x.cpu(process_group=None) is None,
        "placeholder __torch_dispatch__": lambda x: x.__torch_dispatch__(NEG, (), (torch.ones(1),), {}),
        "raises numel": lambda x: x.numel(),
        "raises stride": lambda x: x.stride(),
        "raises element_size": lambda x: x.element_size(),
        "raises is_cuda": lambda x: x.is_cuda,
        "raises sum": lambda x: x.sum(),
    },
    "dtensor": {
        "raises tolist": lambda x: x.tolist(),
        "raises nonzero": lambda x: x.nonzero(),
        "raises unique": lambda x: x.unique(),
        "raises unbind": lambda x: x.unbind(),
        "raises unsqueeze_": lambda x: x.unsqueeze_(0),
        "result cumsum": lambda x: x.cumsum(-1),
        "result __lshift__": lambda x: x << x,
        "result __setitem__": lambda x: (x.__setitem__(2, 7), x)[1],
    },
}


def outcome(call, x):
    try:
        result = call(x)
    except Exception:
        return "raises"
    return str(result.full_tensor() if isinstance(result, DTensor) else result)


for twin, calls in CALLS.items():
    for finding, call in calls.items():
        local, sharded = (outcome(call, make(torch.tensor([2, 0, 1, 3]))) for make in (torch.clone, MAKERS[twin]))
        if local != sharded and ("raises" in (local, sharded)) != finding.startswith("result"):
            print(f"confirmed: {twin} {finding}", flush=True)
dist.barrier()
MAKERS["dtensor"](torch.ones(4)).share_memory_()
