"""A long run tells of its progress, and one that is stopped reports what it has."""

import json
import signal
import subprocess

import pytest

from attrcheck.cli import output
from tests.behaviour.twins import methods, set_up
from tests.support import COMMAND, eventually, spell, uncompared

STALLS = "open(os.path.join(os.path.dirname(__file__), 'reached'), 'w').close(); time.sleep(600)"


def stopped(project, number, *arguments):
    left, right = (methods(a=f"return {each}", b="return 0", z=STALLS) for each in (1, 2))
    set_up(project, left, right, settings="timeout: 500")
    project.write("allowlists/pair.yaml", project.read("allowlists/pair.yaml") + "\nallow: {raises: [a, z]}")
    project.write("allowlists/second.yaml", project.read("allowlists/pair.yaml"))
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*COMMAND, *arguments], cwd=project.root, **streams) as process:
        assert eventually((project.root / "reached").exists)
        for _ in range(2):  # As `timeout` does.
            process.send_signal(number)
        shown, errors = process.communicate(timeout=100)
    assert (process.returncode, "incomplete" in errors, "Traceback" in errors) == (128 + number, True, False)
    return shown


@pytest.mark.posix
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_run_reports_what_it_has_confirmed(project, number):
    report = json.loads(stopped(project, number, "diff", "--format", "json"))
    first, second = report["pairs"]
    assert (report["ok"], report["incomplete"]) == (False, True)
    assert ([*map(spell, first["findings"])], second["findings"]) == (["result a"], [])
    assert all("stopped" in uncompared(pair)[name] for pair in (first, second) for name in "bz")


@pytest.mark.posix
@pytest.mark.parametrize(
    "arguments",
    [
        ("diff",),
        ("lock",),
        ("prune",),
        ("allow", "allowlists", "--reason", "Known."),
        ("init", "twins.Left", "twins.Right", "--probe", "probe", "-o", "allowlists/new.yaml"),
    ],
    ids=lambda each: each[0],
)
def test_a_stopped_run_writes_no_list_or_lock(project, arguments):
    shown = stopped(project, signal.SIGTERM, *arguments)
    assert ("x.a()" in shown, "incomplete" in shown) == (True, True)
    files = {each.name: each.read_text() for each in (project.root / "allowlists").iterdir()}
    assert (sorted(files), {text.endswith("[a, z]}") for text in files.values()}) == (
        ["pair.yaml", "second.yaml"],
        {True},
    )


def test_a_log_gets_a_line_of_progress_now_and_then(capsys):
    show = output.in_lines(iter([0, 1, 14, 20, 21, 40]).__next__)
    for done in range(5):
        show("Probing ::error::\x1b", done, 9)
    printed = capsys.readouterr()
    assert printed.out == ""
    assert [line.partition(", ")[2] for line in printed.err.splitlines()] == [
        "2 of 9, after 20 s",
        "4 of 9, after 40 s",
    ]
    assert "\x1b" not in printed.err
