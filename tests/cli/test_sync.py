import json
import signal
import subprocess

import pytest

from tests.support import COMMAND, eventually

FILE = "allowlists/pair.yaml"
GIVER = """
from collections.abc import Sequence
import math
MISSING = object()

class Left:
    def __init__(self):
        self.label = ""
    def pick(self, items: Sequence[int], /, limit: int = 3, *rest, scale=math.pi, key=MISSING, **more) -> "Left":
        return self
    @classmethod
    def make(cls, size: list[int] = (1, 2)):
        return cls()
    @staticmethod
    async def fetch(url):
        return url
    @property
    def size(self) -> int:
        return 0
    def list(self):
        return []
"""
PLACEHOLDERS = [f"placeholder {name}" for name in ("fetch", "label", "list", "make", "pick", "size")]


def two_files(project, taker, more=""):
    project.write("giver.py", GIVER)
    project.write("taker.py", taker)
    project.write(FILE, "left: giver.Left\nright: taker.Right\n" + more)


@pytest.mark.parametrize(
    "taker",
    [
        b"class Right:\n    '''Docs.'''\n\n\nAFTER = 1\n",
        b"\xef\xbb\xbfclass Right:\r\n\tdef __init__(self):\r\n\t\tpass",
        b"from __future__ import annotations\nclass Right: pass  # for now\n",
        b"# coding: latin-1\nif True:\n  class Right:\n    _name = '\xe9'\n",
    ],
)
def test_each_scaffold_imports_and_is_a_placeholder(project, taker):
    two_files(project, taker)
    project.run("sync", FILE, "--write", exits=0)
    assert project.failing() == PLACEHOLDERS
    written = (project.root / "taker.py").read_bytes()
    assert written.startswith(taker[:16])
    assert written.count(b"\r\n") in (0, written.count(b"\n"))
    assert "Nothing to scaffold" in project.run("sync", FILE, exits=0).stderr


def test_the_patch_is_what_write_does(project):
    two_files(project, "class Right:\n    pass", "allow: {only-left: [label, list, make, size, fetch]}")
    patch = project.run("sync", FILE, exits=0).stdout
    assert project.read("taker.py") == "class Right:\n    pass"
    subprocess.run(["git", "apply"], input=patch.encode(), cwd=project.root, check=True)
    assert project.read("taker.py").splitlines()[3:] == [
        '    def pick(self, items: "Sequence[int]", /, limit: int = 3, *rest, scale=3.141592653589793, key=object(), '
        '**more) -> "Right":',
        "        raise NotImplementedError",
    ]


def test_both_twins_in_one_file_with_renames_and_an_async_side(project):
    project.pair(
        """
        class Left:
            def get(self): return 1
            def do_sum(self, dim=0): return 1
            def __enter__(self): return self
        class Right:
            async def get(self): return 1
            async def aclose(self): return 1
        """,
        'async-side: right\nrename: {"do_sum": "sum", "*(dim)": "*(axis)"}',
    )
    project.run("sync", FILE, "--write", exits=0)
    assert project.failing() == ["placeholder __enter__", "placeholder close", "placeholder do_sum"]
    assert "    async def sum(self, axis=0):" in project.read("twins.py")


def test_a_module_gets_a_function_and_exports_it(project):
    project.write("functions.py", "__all__ = ('other',)\ndef other(x, by=1): return x\n")
    project.write("twins.py", "class Left:\n    def scale(self, by): return by\n")
    project.write(FILE, "left: twins.Left\nright: functions\n")
    project.run("sync", FILE, "--write", exits=0)
    assert project.failing() == ["placeholder other", "placeholder scale"]


@pytest.mark.parametrize(
    ("target", "why"), [("builtins.int", "no Python source"), ("fractions.Fraction", "outside the project")]
)
def test_without_source_in_the_project_the_code_is_printed(project, target, why):
    project.write("giver.py", GIVER)
    project.write(FILE, f"left: giver.Left\nright: {target}\ndirection: left-to-right\n")
    printed = project.run("sync", FILE, "--write", exits=0).stdout
    assert why in printed
    assert "@staticmethod\nasync def fetch(url):\n    raise NotImplementedError\n" in printed


def test_working_code_is_never_overridden(project):
    source = """
        class Left:
            def __init__(self): self.size = 1
            def __getattr__(self, name): return name
        class Right:
            def load(self): self.size = 5
    """
    project.pair(source, "direction: left-to-right")
    before = project.read("twins.py")
    assert project.run("sync", FILE, "--write", exits=0).stdout.count("is not scaffolded") == 2
    assert project.read("twins.py") == before


def test_a_scaffold_that_breaks_the_import_is_taken_back(project):
    project.pair("class Left:\n    def __len__(self): return 1\nclass Right: ...\nassert Right()\n")
    before = project.read("twins.py")
    assert "nothing was changed" in project.run("sync", FILE, "--write", exits=2).stderr
    assert project.read("twins.py") == before


@pytest.mark.parametrize(("test", "live"), [("True", 0), ("False", 1)])
def test_a_class_in_both_branches_gets_its_member_where_it_was_made(project, test, live):
    branch = "    class Right:\n        def f(self): return 1\n"
    left = "class Left:\n    def f(self): return 1\n    def g(self): return 1\n"
    project.pair(f"{left}if bool({test}):\n{branch}else:\n{branch}")
    project.run("sync", FILE, "--write", exits=0)
    assert ["NotImplementedError" in part for part in project.read("twins.py").split("else:")] == [not live, bool(live)]
    assert "Nothing to scaffold" in project.run("sync", FILE, exits=0).stderr


def test_a_scaffold_that_lands_in_dead_code_is_taken_back(project):
    project.pair("class Left:\n    def g(self): ...\nif len('a'):\n    class Right: ...\nelse:\n    class Right: ...\n")
    before = project.read("twins.py")
    assert "g was still missing" in project.run("sync", FILE, "--write", exits=2).stderr
    assert project.read("twins.py") == before


def test_comments_stay_with_what_they_are_about(project):
    taker = "class Right:\n    def size(self):\n        return 1\n        # of size\n\n        # too\n\n# of X\nX = 1\n"
    two_files(project, taker, "allow: {only-left: [label, make, pick, fetch]}")
    project.run("sync", FILE, "--write", exits=0)
    added = "\n    def list(self):\n        raise NotImplementedError\n"
    assert project.read("taker.py") == taker.replace("# too\n", "# too\n" + added)


@pytest.mark.posix
@pytest.mark.parametrize("edit", ["", "# typed meanwhile\n"])
def test_an_interrupted_write_is_taken_back_unless_the_file_was_edited(project, edit):
    project.pair("""
        import pathlib, time
        class Left:
            def g(self): return 1
        class Right: ...
        if hasattr(Right, "g"):
            pathlib.Path("verifying").touch()
            time.sleep(60)
    """)
    before = project.read("twins.py")
    process = subprocess.Popen([*COMMAND, "sync", FILE, "--write"], cwd=project.root, stderr=subprocess.PIPE, text=True)
    assert eventually((project.root / "verifying").exists)
    edited = project.read("twins.py") + edit
    project.write("twins.py", edited)
    process.send_signal(signal.SIGINT)
    assert ("edited meanwhile" in process.communicate()[1], process.returncode) == (bool(edit), 130)
    assert project.read("twins.py") == (edited if edit else before)


def test_a_whole_package(project):
    project.write(
        "sdk/__init__.py",
        """
        from __future__ import annotations
        class Cursor: size: int
        class AsyncCursor: size: int
        class Base:
            def ping(self) -> int: return 1
            def find(self, like: Cursor) -> list[Cursor]: return []
        class AsyncBase:
            async def ping(self) -> int: return 1
        class Client(Base): ...
        class AsyncClient(AsyncBase):
            async def watch(self) -> AsyncCursor: return AsyncCursor()
        class AsyncBatches: size: int
        """,
    )
    settings = 'version: 2\ntwins: {"sdk.*": "sdk.Async*"}\nasync-side: right\nchecks: [names, signatures, types]'
    project.write(FILE, settings)
    assert "AsyncBatches has no twin" in project.run("sync", FILE, "--write", exits=0).stdout
    written = project.read("sdk/__init__.py")
    assert written.count("async def find(self, like: AsyncCursor) -> list[AsyncCursor]:") == 1
    assert "    def watch(self) -> Cursor:" in written
    pairs = json.loads(project.run("diff", "--format", "json", exits=1).stdout)["pairs"]
    assert [each["rule"] for pair in pairs for each in pair["findings"]] == ["placeholder", "placeholder", "unpaired"]
