"""Holds attrcheck to real releases: python benchmarks/drift.py [FOLDER]

Each drift that maintainers later fixed must be found in one release and gone in the next, and each trap that fools
a plain comparison must stay quiet. The releases, about 1.5 GB, are installed into FOLDER, else ~/.cache.
"""

import functools
import json
import subprocess
import sys
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

ASYNC = ("--async-side", "right")
CLIENT = ("redis.Redis", "redis.asyncio.Redis", *ASYNC)
CLUSTER = ("redis.cluster.RedisCluster", "redis.asyncio.cluster.RedisCluster", *ASYNC)
LOCK = ("redis.lock.Lock", "redis.asyncio.lock.Lock", *ASYNC)
PUBSUB = ("redis.client.PubSub", "redis.asyncio.client.PubSub", *ASYNC)
POLARS = ("polars.DataFrame", "polars.LazyFrame")
PADDLE = ("paddle.Tensor", "paddle.pir.Value")
FRAMES = ("pandas.DataFrame", "dask.dataframe.DataFrame")
ARRAYS = ("numpy.ndarray", "numpy.ma.MaskedArray")
HTTPX = ("httpx.Client", "httpx.AsyncClient", *ASYNC)
DASK = "dask[dataframe]==2026.11.0 pandas==3.1.2"


class Drift(NamedTuple):
    package: str
    found_in: str
    gone_in: str
    twins: tuple[str, ...]
    finding: str


class Trap(NamedTuple):
    requirements: str
    twins: tuple[str, ...]
    what: str
    pattern: str
    real: tuple[str, ...] = ()  # the only findings that may match the pattern, and must


DRIFTS = [
    Drift("redis", "4.3.0", "5.0.0", CLIENT, "parameter-only-left __init__(retry_on_error)"),
    Drift("redis", "4.3.0", "5.0.0", CLUSTER, "only-left lock"),
    Drift("redis", "4.3.0", "5.0.0", CLUSTER, "only-left pipeline"),
    Drift("redis", "5.0.0", "6.4.0", CLUSTER, "parameter-default __init__(require_full_coverage)"),
    Drift("redis", "5.0.0", "6.4.0", CLUSTER, "parameter-only-left __init__(dynamic_startup_nodes)"),
    Drift("redis", "5.0.0", "6.4.0", CLUSTER, "only-left json"),
    Drift("redis", "5.0.0", "6.4.0", CLUSTER, "only-left ft"),
    Drift("redis", "6.4.0", "8.2.1", LOCK, "parameter-only-left acquire(sleep)"),
    Drift("redis", "6.4.0", "8.2.1", PUBSUB, "only-left ssubscribe"),
    Drift("redis", "6.4.0", "8.2.1", PUBSUB, "only-left sunsubscribe"),
    Drift("polars", "0.20.0", "1.0.0", POLARS, "only-left describe"),
    Drift("polars", "0.20.0", "1.0.0", POLARS, "parameter-only-right sort(maintain_order)"),
    Drift("paddlepaddle", "3.2.0", "3.3.1", PADDLE, "only-left __deepcopy__"),
]
TRAPS = [
    Trap("redis==4.3.0", PUBSUB, "a default of 0 against 0.0", "* get_message(timeout)"),
    Trap("redis==6.4.0", CLIENT, "__annotations__ on one twin", "* __annotations__"),
    Trap("redis==6.4.0", CLUSTER, "a slot against an instance attribute", "* read_from_replicas"),
    Trap("redis==8.2.1", CLIENT, "both close and aclose", "* *close"),
    Trap("redis==8.2.1", CLIENT, "globals bound as defaults of __del__", "* __del__*"),
    Trap(
        "redis==8.2.1", CLIENT, "one * is one finding", "parameter-kind __init__*", ("parameter-kind __init__(host)",)
    ),
    Trap(DASK, FRAMES, "operators made by partialmethod", "kind __*__", ("kind __hash__",)),
    Trap(DASK, FRAMES, "overloads that refine the return type", "overload *"),
    Trap(
        "numpy==2.4.6",
        ARRAYS,
        "dot(other, /) against dot(b)",
        "parameter-only-* dot(*)",
        ("parameter-only-right dot(strict)",),
    ),
    Trap("numpy==2.4.6", ARRAYS, "a default of <no value>", "parameter-default *(keepdims)"),
    Trap("numpy==2.4.6", ARRAYS, "__module__ on one twin", "* __module__"),
    Trap("httpx==0.28.1", HTTPX, "twins that agree", "*"),
]


def install(folder: Path, requirements: str) -> Path:
    target = folder / requirements.replace("==", "-").replace(" ", "+")
    if not target.exists():
        print(f"Installing {requirements}", file=sys.stderr)
        # Renamed once whole, so that an interrupted install is not taken for a finished one.
        partial = target.with_name(target.name + ".partial")
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--upgrade", "--target", str(partial)]
        done = subprocess.run([*pip, *requirements.split()], capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"cannot install {requirements}:\n{done.stderr}")
        partial.rename(target)
    return target


@functools.cache
def findings(folder: Path, requirements: str, twins: tuple[str, ...]) -> list[str]:
    """As `rule member(parameter)`."""
    options = ["--path", str(install(folder, requirements)), "--no-cache", "--format", "json"]
    done = subprocess.run([sys.executable, "-m", "attrcheck", "diff", *twins, *options], capture_output=True, text=True)
    if done.returncode not in (0, 1) or not done.stdout:
        sys.exit(f"cannot check {twins[0]} of {requirements}:\n{done.stderr}")
    [pair] = json.loads(done.stdout)["pairs"]
    return [
        f"{each['rule']} {each['member']}" + (f"({each['parameter']})" if each["parameter"] else "")
        for each in pair["findings"]
    ]


def outcomes(folder: Path) -> Iterator[tuple[str, str, str, str | None]]:
    """The releases, the left twin, the case, and what went wrong with it."""
    for package, found_in, gone_in, twins, finding in DRIFTS:
        before, after = (findings(folder, f"{package}=={version}", twins) for version in (found_in, gone_in))
        fault = "not found" if finding not in before else "still found" if finding in after else None
        yield f"{package} {found_in} -> {gone_in}", twins[0], finding, fault
    for requirements, twins, what, pattern, real in TRAPS:
        matching = {each for each in findings(folder, requirements, twins) if fnmatchcase(each, pattern)}
        fault = ", ".join(sorted(matching.symmetric_difference(real))) or None
        yield requirements.split()[-1].replace("==", " "), twins[0], f"quiet: {what}", fault


def main() -> int:
    folder = Path(sys.argv[1]) if sys.argv[1:] else Path.home() / ".cache" / "attrcheck-benchmarks"
    faults = []
    for releases, twin, case, fault in outcomes(folder.absolute()):
        print(f"{releases:<28} {twin.rpartition('.')[2]:<13} {case:<52} {f'MISS: {fault}' if fault else 'ok'}")
        faults.append(fault)
    print(f"{faults.count(None)} of {len(faults)} as expected")
    return int(any(faults))


if __name__ == "__main__":
    sys.exit(main())
