# 'item' differs between torch.Tensor and torch.distributed.tensor.DTensor.
# This prints what each does. It exits with 1 while they differ, and with 0 once they agree.
import cmath
import contextlib
import enum
import functools
import itertools
import math
import multiprocessing
import os
import random
import socket
import sys
import tempfile
from collections import abc
from multiprocessing import connection

import torch
import torch._dynamo
import torch.distributed
from torch.distributed.tensor import DTensor, Partial, Replicate, Shard, init_device_mesh


def scenario_1(make):
    x = make(("float32", (1,), "Shard(0)"))
    return x.item()


def scenario_2(make):
    x = make(("float32", (4, 4), "Shard(0)"))
    v = x.sum()
    return v.item()


# How each twin's instances are made, and how its results are read.


@functools.cache
def numbers(dtype, shape, variant=0):
    """Return nested lists, the same on every machine.

    Integers are valid indices along every axis. Floats are distinct, so that no order has ties, and are sixty-fourths,
    so that sums are exact in any order. A matrix has a heavy diagonal, so that it can be inverted.
    """
    draw = random.Random(repr((dtype, shape, variant))).random
    count = math.prod(shape)
    order = sorted(range(count), key=lambda _: draw())
    step = max(1, 112 // count)
    found = [(each * step + 3 + int(draw() * step)) / 64 * (-1 if each % 3 == 1 else 1) for each in order]
    for at in range(min(shape) if len(shape) == 2 else 0):
        found[at * shape[1] + at] = abs(found[at * shape[1] + at]) + 4 + at
    if dtype == "bool":
        found = [each % 2 == 0 for each in order]
    elif "int" in dtype:
        found = [each % min(shape, default=2) for each in order]
    for length in reversed(shape):
        found = [found[at : at + length] for at in range(0, len(found), length)]
    return found[0]


def contents(sample):
    """A sample is a dtype, then nested lists or a shape. Whatever follows a shape gives it other numbers."""
    return numbers(*sample) if isinstance(sample[1], tuple) else sample[1]


def left(sample):
    return torch.tensor(contents(sample), dtype=getattr(torch, sample[0]))


@functools.cache
def mesh():
    return init_device_mesh("cpu", (torch.distributed.get_world_size(),))


def own_chunk(whole, dim):
    size = -(-whole.shape[dim] // torch.distributed.get_world_size())
    start = min(whole.shape[dim], size * torch.distributed.get_rank())
    return whole.narrow(dim, start, min(size, whole.shape[dim] - start)).clone(memory_format=torch.contiguous_format)


def right(sample):
    whole, placed = (left(sample), (*sample, "Shard(0)")[2])
    if placed == "Replicate":
        own, placement = (whole, Replicate())
    elif placed == "Partial":
        others = torch.distributed.get_world_size() - 1
        own, placement = (whole / 4 if torch.distributed.get_rank() else whole - whole / 4 * others, Partial())
    else:
        dim = 0 if placed == "Shard(0)" else whole.ndim - 1
        own, placement = (own_chunk(whole, dim), Shard(dim))
    return DTensor.from_local(own, mesh(), [placement], shape=whole.shape, stride=whole.stride())


def settle(result):
    if not isinstance(result, DTensor):
        return result
    return result.int().full_tensor().short() if result.dtype == torch.int16 else result.full_tensor()


def join_ranks():
    for loopback in (name for _, name in socket.if_nameindex() if name in ("lo", "lo0")):
        os.environ["GLOO_SOCKET_IFNAME"] = loopback
    torch.set_num_threads(1)
    torch.manual_seed(0)
    rank, count = (int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"]))
    store = torch.distributed.FileStore(os.path.join(os.environ["ATTRCHECK_RENDEZVOUS"], "store"), count)
    torch.distributed.init_process_group("gloo", store=store, rank=rank, world_size=count)


def start():
    join_ranks()
    mesh()


# The rest runs each scenario on both twins, and compares the outcomes.

SCENARIOS = [
    ("x.item() with x = ('float32', (1,), 'Shard(0)')", scenario_1, scenario_1),
    ("x.sum().item() with x = ('float32', (4, 4), 'Shard(0)')", scenario_2, scenario_2),
]
TOLERANCES = {
    "float16": (0.01, 0.001),
    "bfloat16": (0.05, 0.01),
    "float32": (0.0001, 1e-06),
    "complex64": (0.0001, 1e-06),
}
TWINS = set()


class Items(list):
    """What an iterator gave. It stands for any sequence."""


def plain(value, inside=()):
    if not inside or type(value).__module__ != "builtins":
        with contextlib.suppress(*[Exception] * (type(value).__module__ == "builtins")):
            value = settle(value)
    if type(value).__module__ == "numpy" and hasattr(value, "item") and not hasattr(value, "__len__"):
        value = value.item()
    for cls in (bool, int, float, complex, str, bytes):
        if isinstance(value, (bytes, bytearray, memoryview) if cls is bytes else cls):
            return str.__str__(value) if cls is str else cls(value)
    if value is None or isinstance(value, enum.Enum):
        return getattr(value, "name", None)
    if not isinstance(value, type) and all(hasattr(type(value), name) for name in ("shape", "dtype")):
        with contextlib.suppress(Exception):
            items = [value.tolist() if hasattr(value, "tolist") else value.__array__().tolist()]
            while items and isinstance(items[0], list):
                items = [item for row in items for item in row]
            return {"dtype": str(value.dtype).rpartition(".")[2].lower(), "shape": list(value.shape), "values": items}
    if len(inside) > 12 or type(value) in TWINS.intersection(inside) - {list, tuple, dict}:
        return "..."
    inside = (*inside, type(value))
    if isinstance(value, abc.Mapping):
        return {
            key if type(key) is str else repr(plain(key, inside)): plain(item, inside) for key, item in value.items()
        }
    if isinstance(value, abc.Set) and not isinstance(value, abc.MappingView):
        return {"set": sorted((plain(item, inside) for item in value), key=repr)}
    if isinstance(value, tuple) or type(value) is list:
        return (list if type(value) is list else tuple)(plain(item, inside) for item in value)
    if type(value) in TWINS and not isinstance(value, (abc.Iterator, abc.AsyncIterator, list)):
        return "<instance>"
    if isinstance(value, abc.Iterable) and not isinstance(value, type):
        return Items(plain(item, inside) for item in itertools.islice(value, 10_000))
    return "<object>" if " at 0x" in repr(value) else repr(value).replace(type(value).__module__ + ".", "")


def same(one, other, relative=None, floor=0):
    if isinstance(one, (list, tuple)) and isinstance(other, (list, tuple)):
        is_alike = type(one) is type(other) or Items in (type(one), type(other))
        return is_alike and len(one) == len(other) and all(same(*pair, relative, floor) for pair in zip(one, other))
    if type(one) is not type(other):
        return False
    if isinstance(one, dict):
        if list(one) == ["dtype", "shape", "values"]:
            relative, noise = TOLERANCES.get(one["dtype"], (None, 1e-14))
            numbers = [
                abs(each) for each in one["values"] if isinstance(each, (float, complex)) and cmath.isfinite(each)
            ]
            floor = noise * max(numbers, default=0)
        return one.keys() == other.keys() and all(same(one[key], other[key], relative, floor) for key in one)
    if isinstance(one, (float, complex)):
        relative = relative or (1e-9 if abs(one - other) > 0.01 else 1e-05)
        return repr(one) == repr(other) or cmath.isclose(one, other, rel_tol=relative, abs_tol=floor)
    return one == other


def outcome(scenario, factory):
    """Return a verb, what to show, and the classes of the exception if one was raised."""
    with contextlib.ExitStack():

        def make(sample):
            made = factory(sample)
            TWINS.add(type(made))
            return made

        try:
            found = "gives", plain(scenario(make)), []
        except BaseException as error:
            classes = [cls.__name__.replace("StopAsync", "Stop") for cls in type(error).__mro__[:-1]]
            found = "raises", f"{type(error).__name__}: {' '.join(str(error).split())}", classes
    return found


def agree(ours, theirs):
    if ours[0] == theirs[0] == "raises":
        return ours[2][0] in [theirs[2][0], *theirs[2][:-2]] or theirs[2][0] in ours[2][:-2]
    return ours[0] == theirs[0] and (ours[0] != "gives" or same(ours[1], theirs[1]))


def run_rank(rank, folder, number, side, pipe):
    os.environ["RANK"] = str(rank)
    os.chdir(folder)
    start()
    pipe.send("started")
    pipe.send(outcome(SCENARIOS[number][1 + side], (left, right)[side]))
    pipe.recv()


def run(number, side, ranks=2, timeout=10):
    """Run a scenario in new processes. Return each rank's outcome, or else the first failure."""
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    with (
        tempfile.TemporaryDirectory() as shared,
        tempfile.TemporaryDirectory() as folder,
        contextlib.ExitStack() as stack,
    ):
        pipes, found = [], {}
        for rank in range(ranks):
            os.environ.update(RANK=str(rank), WORLD_SIZE=str(ranks), ATTRCHECK_RENDEZVOUS=shared)
            ours, theirs = context.Pipe()
            process = context.Process(target=run_rank, args=(rank, folder, number, side, theirs))
            process.start()
            stack.callback(process.join)
            stack.callback(process.kill)
            theirs.close()
            pipes.append(ours)
        for pipe in pipes:
            pipe.recv()
        while len(found) < ranks:
            ready = connection.wait(pipes, timeout)
            try:
                found.update({pipe: pipe.recv() for pipe in ready})
            except (EOFError, OSError):
                return [("kills", "the process", [])] * ranks
            failures = [each for each in found.values() if each[0] != "gives"]
            if failures or not ready:
                return (failures[:1] or [("is still running", f"after {timeout} s", [])]) * ranks
        return [found[pipe] for pipe in pipes]


if __name__ == "__main__":
    differing = 0
    for number, (title, *_) in enumerate(SCENARIOS):
        ranks = list(zip(run(number, 0), run(number, 1)))
        outcomes = next((each for each in ranks if not agree(*each)), ranks[0])
        differing += not agree(*outcomes)
        print("agrees:" if agree(*outcomes) else "differs:", title)
        for label, (verb, shown, _) in zip(("local", "sharded"), outcomes):
            print(f"  {label} {verb} {repr(shown) if verb == 'gives' else shown}"[:2000])
    print("The twins differ." if differing else "The twins agree.")
    sys.exit(1 if differing else 0)
