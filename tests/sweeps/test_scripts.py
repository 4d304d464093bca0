"""No false finding: each one's script, which uses none of attrcheck, shows the difference."""

import itertools
import random
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from tests.support import REPOSITORY, Project
from tests.sweeps.conftest import IS_WHOLE


def drawn(shipped, count):
    """Take a finding from each pair and rule in turn."""
    chance, groups = random.Random(0), {}
    for name, pair in sorted(shipped.items()):
        for finding in (each for each in pair["findings"] if "call" in each):
            groups.setdefault((name, finding["rule"]), []).append((pair["allowlist"], finding))
    shuffled = [chance.sample(each, len(each)) for each in chance.sample(list(groups.values()), len(groups))]
    return [*filter(None, itertools.chain(*itertools.zip_longest(*shuffled)))][:count]


def raises_as_reported(finding, printed):
    """Whether the script's exceptions are those of one of the finding's ways, and none is its own."""
    raised = set(re.findall(r"^[^:\n]+: (\w*(?:Error|Exception)\w*)\(", printed, re.MULTILINE))
    reported = (
        {name for side in ("left", "right") for name in re.findall(r"^raises (\w*(?:Error|Exception)\w*)", way[side])}
        for way in finding["ways"]
    )
    return raised in reported


def test_a_script_that_fails_in_itself_shows_nothing():
    finding = {"ways": [{"left": "returns 1", "right": "raises KeyError: 1"}]}
    assert raises_as_reported(finding, "left: 1\nright: KeyError(1)")
    assert not raises_as_reported(finding, "left: 1\nright: NameError('x')")


def test_a_sample_of_the_findings(shipped, tmp_path):
    sample, project = drawn(shipped, 60 if IS_WHOLE else 16), Project(REPOSITORY)

    def fault(number):
        (allowlist, finding), script = sample[number], tmp_path / f"show_{number}.py"
        subject = finding["member"], "--rule", finding["rule"]
        project.run("repro", allowlist, *subject, "--path=.tools/twins", "-o", script, exits=0)
        done = subprocess.run([sys.executable, script], cwd=REPOSITORY, capture_output=True, text=True, timeout=300)
        # A script that fails in itself exits with 1 too. One that hangs says where.
        said = "Timeout" in done.stderr if finding["rule"] == "hang" else done.stdout
        is_shown = done.returncode == 1 and said and "Traceback" not in done.stderr
        is_shown = is_shown and (finding["rule"] in ("crash", "hang") or raises_as_reported(finding, done.stdout))
        is_quiet = not done.stderr or finding["rule"] in ("crash", "hang")
        return None if is_shown and is_quiet else f"{finding['message']}\n{done.stdout}{done.stderr}"

    with ThreadPoolExecutor(2) as pool:
        assert [*filter(None, pool.map(fault, range(len(sample))))] == []
    scripts = [each.read_text() for each in tmp_path.glob("show_*.py")]
    short = [each for each in scripts if each.partition("outcomes = []")[2].count("\n") <= 25]
    assert len(short) >= 0.8 * len(scripts)
