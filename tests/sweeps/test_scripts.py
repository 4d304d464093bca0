"""No false finding: each one's script, which uses none of attrcheck, shows the difference."""

import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import REPOSITORY, Project


@pytest.mark.parametrize(
    "names",
    [("paddle-static", "torch-sharded", "torch-dtensor"), ("masked", "dask", "sparse")],
    ids=["tensors", "arrays"],
)
def test_a_sample_of_the_findings(shipped, tmp_path, names):
    chance, drawn = random.Random(0), []
    for pair in (shipped[name] for name in names):
        findings = [each for each in pair["findings"] if "call" in each]
        drawn += [(pair["allowlist"], each) for each in chance.sample(findings, 10 if "torch-dtensor" in names else 4)]

    def is_shown(number):
        (allowlist, finding), script = drawn[number], tmp_path / f"show_{number}.py"
        Project(REPOSITORY).run("repro", allowlist, finding["member"], "-o", script, exits=0)
        done = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True, timeout=300)
        headings = [line for line in done.stdout.splitlines() if line.startswith(f"differs: {finding['call']}")]
        return done.returncode == 1 and bool(headings)

    with ThreadPoolExecutor(2) as pool:
        shown = list(pool.map(is_shown, range(len(drawn))))
    assert [finding["message"] for (_, finding), each in zip(drawn, shown, strict=True) if not each] == []
