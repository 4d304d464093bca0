"""Counts the examples on the NumPy twins in which no operand has more than four elements.

Each pair is probed without its list and its lock, so every example is shrunk anew. One that needs more elements counts
against the share all the same. Exits with 1 if the share is under nine tenths.
"""

import os
import sys
from pathlib import Path

from attrcheck import checker
from attrcheck.worker.scenarios import source

_MOST_ELEMENTS, _LEAST_SHARE = 4, 0.9


def main() -> int:
    os.chdir(Path(__file__).resolve().parents[1])
    small = count = 0
    for path in sorted(Path("examples/numpy").glob("*.yaml")):
        pair = checker.read_allowlist(str(path), use_cache=False)
        bare = pair._replace(allowlist=None, entries=(), checks=("behaviour",))
        result = checker.check_pair(bare, checker.Settings(use_cache=False, may_lock=False))
        for way in (way for finding in result.findings for way in finding.ways):
            count += 1
            if all(array.size <= _MOST_ELEMENTS for array in way.scenario.arrays):
                small += 1
            else:
                shapes = [array.shape for array in way.scenario.arrays]
                print(f"{path.stem}: {'; '.join(source.statements(way.scenario))} on {shapes}")
    print(f"{small} of {count} examples have no operand of more than {_MOST_ELEMENTS} elements")
    return int(small < _LEAST_SHARE * count)


if __name__ == "__main__":
    sys.exit(main())
