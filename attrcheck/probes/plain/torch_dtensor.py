import os
import sys

import torch
from torch.distributed.tensor import DTensor, Partial, Replicate, Shard, distribute_tensor, init_device_mesh

os.environ["GLOO_SOCKET_IFNAME"] = {"linux": "lo", "win32": "Loopback Pseudo-Interface 1"}.get(sys.platform, "lo0")
torch.distributed.init_process_group(
    "gloo",
    f"file://{os.environ['ATTRCHECK_RENDEZVOUS']}/store",
    rank=int(os.environ["RANK"]),
    world_size=int(os.environ["WORLD_SIZE"]),
)
mesh = init_device_mesh("cpu", (torch.distributed.get_world_size(),))


def wrap(whole: torch.Tensor, placed: str) -> DTensor:
    if placed == "Partial":
        term = whole * (2 - 3 * ((torch.arange(whole.numel()).view(whole.shape) + mesh.get_rank()) % 2))
        return DTensor.from_local(term.where(whole.isfinite() & (whole != 0), whole), mesh, [Partial()])
    is_sharded = placed != "Replicate" and whole.ndim
    placement = Shard(0 if placed == "Shard(0)" else whole.ndim - 1) if is_sharded else Replicate()
    return distribute_tensor(whole, mesh, [placement], src_data_rank=None)


def settle(result: object) -> object:
    return result.full_tensor() if isinstance(result, DTensor) else result
