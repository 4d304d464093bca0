"""A scratch project, driven the way a user drives one."""

import functools
import json
import os
import shlex
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import psutil

from attrcheck.rules.catalogue import RULES

REPOSITORY = Path(__file__).parent.parent
WORKER_PYTHON = os.environ.get("ATTRCHECK_DEFAULT_PYTHON", sys.executable)
COMMAND = [sys.executable, "-m", "attrcheck"]


@functools.cache
def worker_version():
    """That of the Python which inspects the tests' twins."""
    printed = subprocess.check_output([WORKER_PYTHON, "-c", "import sys; print(*sys.version_info[:2])"])
    return tuple(map(int, printed.split()))


class Project:
    def __init__(self, root):
        self.root = root

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode())
        return path

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def pair(self, source, allowlist=""):
        """`twins.py`, which defines Left and Right, and their allow-list."""
        self.write("twins.py", source)
        return self.write("allowlists/pair.yaml", "left: twins.Left\nright: twins.Right\n" + textwrap.dedent(allowlist))

    def run(self, *arguments, exits=None, env=None):
        done = subprocess.run(
            [*COMMAND, *map(str, arguments)],
            cwd=self.root,
            env={**os.environ, **(env or {})},
            capture_output=True,
            encoding="utf-8",
            stdin=subprocess.DEVNULL,
            timeout=3000,
        )
        assert "Traceback (most recent call last)" not in done.stderr, done.stderr
        assert exits is None or done.returncode == exits, done.stdout + done.stderr
        return done

    def shell(self, line):
        """Run a line in which `attrcheck` is this one."""
        script = f'set -o pipefail; attrcheck() {{ {shlex.join(COMMAND)} "$@"; }}; {line}'
        return subprocess.run(["bash", "-c", script], cwd=self.root, capture_output=True, text=True)

    def python(self, program):
        """What a program prints, run by the Python that inspects twins."""
        variables = {**os.environ, "PYTHONPATH": str(REPOSITORY)}
        return subprocess.check_output([WORKER_PYTHON, "-c", program], cwd=self.root, env=variables, text=True)

    def report(self, *arguments, **options):
        """The JSON report's only pair."""
        [pair] = json.loads(self.run("diff", "--format", "json", *arguments, **options).stdout)["pairs"]
        assert pair["error"] is None, pair["error"]
        return pair

    def failing(self, *arguments, **options):
        return failing(self.report(*arguments, **options))


def failing(pair):
    """As `rule member(parameter)`, by rule and then by member."""
    findings = sorted(
        pair["findings"], key=lambda each: ([*RULES].index(each["rule"]), each["member"], each["parameter"] or "")
    )
    return [spell(finding) for finding in findings if not finding["allowed"]]


def spell(finding):
    parameter = f"({finding['parameter']})" if finding["parameter"] else ""
    return f"{finding['rule']} {finding['member']}{parameter}"


def uncompared(pair):
    return {each["member"]: each["why"] for each in pair["uncompared"]}


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def is_running(pid):
    try:
        return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def git(folder, *arguments):
    identity = ["-c", "user.name=attrcheck tests", "-c", "user.email=tests@example.invalid"]
    return subprocess.run(["git", *identity, *arguments], cwd=folder, capture_output=True, text=True)
