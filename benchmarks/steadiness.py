"""Probes each shipped pair several times in a row, and says whether its findings and its lock stay the same.

Each run is `attrcheck lock` on a copy of the list that allows everything, so the lock holds every finding.
"""

import argparse
import hashlib
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import yaml

from attrcheck.rules.catalogue import ALLOWABLE

REPOSITORY = Path(__file__).resolve().parent.parent
LISTS = [*sorted(REPOSITORY.glob("allowlists/*.yaml"), reverse=True), *REPOSITORY.glob("examples/numpy/*.yaml")]
LISTS += REPOSITORY.glob("examples/compilers/*.yaml")


def is_steady(shipped: Path, runs: int) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, shipped.name)
        lock, committed = copy.with_suffix(".lock"), shipped.with_suffix(".lock").read_bytes()
        everything = {rule: ["*(*)" if rule.startswith("parameter-") else "*"] for rule in ALLOWABLE}
        copy.write_text(yaml.safe_dump({**yaml.safe_load(shipped.read_text()), "allow": everything}))
        lock.write_bytes(committed)
        command = [sys.executable, "-m", "attrcheck", "lock", copy, "--checks", "names,signatures,behaviour"]
        written = []
        for number in range(1, runs + 1):
            started = time.perf_counter()
            subprocess.run(command, cwd=folder, check=True, capture_output=True)
            written.append(lock.read_bytes())
            digest, seconds = hashlib.sha256(written[-1]).hexdigest()[:12], time.perf_counter() - started
            print(f"{shipped.stem}, run {number}: {digest} in {seconds:.0f} s", flush=True)
            for line in sorted({*written[-1].splitlines()} ^ {*[committed, *written][-2].splitlines()}):
                print("   ", line.decode(), flush=True)
    return len(set(written)) == 1


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lists", nargs="*", type=Path, default=LISTS)
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    with ThreadPoolExecutor(2) as pool:
        steady = list(pool.map(lambda each: is_steady(each, options.runs), options.lists))
    print(f"{sum(steady)} of {len(steady)} pairs gave the same lock in all {options.runs} runs")
    return int(not all(steady))


if __name__ == "__main__":
    sys.exit(main())
