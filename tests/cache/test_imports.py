import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from attrcheck.cache import store
from tests.support import REPOSITORY

COUNTED = "open(__file__ + '.imports', 'a').write('x')\n"
TWINS = "\nclass Left: ...\nclass Right: ...\nif name: setattr(Left, name, 1)\n"


@pytest.fixture(autouse=True)
def cache_folder(_own_cache, tmp_path, monkeypatch):
    monkeypatch.setenv("ATTRCHECK_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def warm(project, source, *options, **keywords):
    """Twins that differ by whatever `name` the source sets, checked until the cache is known to answer."""
    project.pair(COUNTED + source + TWINS)
    found = project.failing(*options, **keywords)
    assert is_cached(project, *options, **keywords)
    return found


def is_cached(project, *options, **keywords):
    before = project.read("twins.py.imports")
    project.report(*options, **keywords)
    return project.read("twins.py.imports") == before


def test_unrelated_changes_keep_the_cache(project):
    warm(project, "import importlib.metadata; importlib.metadata.entry_points(); name = 'a'")
    project.run("allow", "allowlists/pair.yaml", "--reason", "R", exits=0)
    project.write("notes.txt", "")
    project.write("unrelated.py", "")
    commit = {"GIT_AUTHOR_DATE": "@1", "GIT_INDEX_FILE": "i", "PRE_COMMIT": "1", "PRE_COMMIT_TO_REF": "a", "_": "git"}
    assert is_cached(project, env=commit)
    assert project.read("twins.py.imports") == "x"


def test_an_edit_that_keeps_size_and_time(project, monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    helper = project.write("helper.py", "name = 'a'")
    assert warm(project, "from helper import name") == ["only-left a"]
    before = helper.stat()
    helper.write_text("name = 'b'")
    os.utime(helper, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert project.failing() == ["only-left b"]


@pytest.mark.parametrize(
    ("source", "file", "content"),
    [
        ("name = open('data/name').read()", "data/name", "new"),
        ("import os; name = os.path.exists('data/flag') and 'new'", "data/flag", ""),
        ("import glob; name = glob.glob('data/flag') and 'new'", "data/flag", ""),
        ("import os; name = os.access('data/flag', os.R_OK) and 'new'", "data/flag", ""),
        ("import os; name = os.path.getsize('data/name') and 'new'", "data/name", "longer"),
        ("import os; name = max(os.listdir('data')).replace('name', '')", "data/new", ""),
        ("try: name = open('data/late').read()\nexcept OSError: name = ''", "data/late", "new"),
        ("try: from optional import name\nexcept ImportError: name = ''", "optional.py", "name = 'new'"),
        ("import colorsys; name = getattr(colorsys, 'name', '')", "colorsys.py", "name = 'new'"),
        ("import wave; name = getattr(wave, 'name', '')", "wave/__init__.py", "name = 'new'"),
    ],
)
def test_a_file_that_the_import_read_or_would_now_find(project, source, file, content):
    project.write("data/name", "")
    (project.root / "wave").mkdir()
    assert warm(project, source) == []
    project.write(file, content)
    assert project.failing() == ["only-left new"]


def test_an_environment_variable(project):
    assert warm(project, "import os; name = os.environ.get('FLAG')") == []
    assert project.failing(env={"FLAG": "new"}) == ["only-left new"]


@pytest.mark.tools
def test_a_shared_library_that_is_no_module(project):
    library = shutil.copy(next((REPOSITORY / ".tools/lib").glob("libz.so*")), project.root / "libcopy.so")
    warm(project, "import ctypes; ctypes.CDLL('./libcopy.so'); name = ''")
    with open(library, "ab") as stream:
        stream.write(b"\0")
    assert not is_cached(project)


def test_a_stub_that_appears_or_changes(project):
    source = COUNTED + "import math\n__all__ = ['log']\nlog = math.log\n"
    project.write("twins.py", source)
    project.write("other.py", "def log(x): ...")
    project.write("allowlists/pair.yaml", "left: twins\nright: other")
    assert project.failing() == []
    for parameter in ("base", "root"):
        assert is_cached(project)
        project.write("twins.pyi", f"def log(x, {parameter}=2): ...")
        assert project.failing() == [f"parameter-only-left log({parameter})"]


@pytest.mark.tools
def test_the_interpreter_and_what_is_installed_in_it(project):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", project.root / "env"], check=True)
    [site] = project.root.glob("env/lib/*/site-packages")
    warm(project, "import sys; name = getattr(sys, 'name', '')", "--python", "env")
    assert not is_cached(project, "--python", REPOSITORY / ".tools")
    (site / "thing-2.0.dist-info").mkdir()
    assert not is_cached(project, "--python", "env")
    (site / "hook.pth").write_text("import sys; sys.name = 'new'\n")
    assert project.failing("--python", "env") == ["only-left new"]


def test_attrcheck_itself(project, tmp_path):
    shutil.copytree(REPOSITORY / "attrcheck", tmp_path / "copy/attrcheck")
    copy = {"PYTHONPATH": str(tmp_path / "copy")}
    warm(project, "name = ''", env=copy)
    with open(tmp_path / "copy/attrcheck/worker/describe/members.py", "a") as stream:
        stream.write("\n")
    assert not is_cached(project, env=copy)


def test_a_file_edited_during_the_import_is_not_trusted(project):
    project.write("name", "old")
    project.pair("name = open('name').read(); open('name', 'w').write('new')" + TWINS)
    assert [project.failing(), project.failing()] == [["only-left old"], ["only-left new"]]


def test_no_cache_neither_reads_nor_writes(project, cache_folder):
    project.pair(COUNTED + "name = ''" + TWINS)
    project.report("--no-cache")
    assert not cache_folder.exists()
    project.report()
    assert not is_cached(project, "--no-cache")


@pytest.mark.parametrize(
    "damage", [lambda data: data[:50], lambda data: data.replace(b'"mine"', b'"nine"'), lambda _: b""]
)
def test_a_damaged_cache_costs_time_only(project, cache_folder, damage):
    warm(project, "name = 'mine'")
    for entry in cache_folder.iterdir():
        entry.write_bytes(damage(entry.read_bytes()))
    assert project.failing() == ["only-left mine"]
    assert is_cached(project)


def test_an_unwritable_cache_costs_time_only(project):
    project.pair("name = 'a'" + TWINS)
    assert project.run("diff", exits=1, env={"ATTRCHECK_CACHE_DIR": "twins.py/cache"}).stderr == ""


def test_parallel_runs(project):
    project.pair("name = 'a'" + TWINS)
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(lambda _: project.failing(), range(6))) == [["only-left a"]] * 6


def test_the_cache_keeps_no_secret(project, cache_folder):
    warm(project, "import os; name = os.environ['TOKEN'][:0]", env={"TOKEN": "hunter2"})
    assert not any(b"hunter2" in entry.read_bytes() for entry in cache_folder.iterdir())


def test_the_cache_is_bounded_by_size_and_spares_other_files(project, cache_folder):
    cache_folder.mkdir()
    for age, name in enumerate([*(f"{number}.attrcheck-cache" for number in range(6)), "mine.txt"]):
        with open(cache_folder / name, "wb") as sparse:
            sparse.truncate(store.MAX_BYTES // 4)
        os.utime(cache_folder / name, (1000 - age, 1000 - age))
    warm(project, "name = ''")
    assert [(cache_folder / f"{number}.attrcheck-cache").exists() for number in range(6)] == [True] * 3 + [False] * 3
    assert (cache_folder / "mine.txt").exists()


def test_what_a_run_has_used_is_never_evicted(monkeypatch):
    monkeypatch.setattr(store, "MAX_BYTES", 10)
    for number in range(3):
        store.put(number, "more than ten bytes")
    store.trim()
    assert [store.get(number) for number in range(3)] == ["more than ten bytes"] * 3


def test_hundreds_of_pairs_are_served_from_the_cache(project):
    project.write("twins.py", COUNTED + "".join(f"class L{n}: ...\nclass R{n}: ...\n" for n in range(300)))
    for number in range(300):
        project.write(f"allowlists/{number}.yaml", f"left: twins.L{number}\nright: twins.R{number}")
    runs = [
        project.run("diff", *more, exits=0, env={"PYTHONPROFILEIMPORTTIME": "1"})
        for more in ([], [], ["allowlists/7.yaml"])
    ]
    assert ["yaml.reader" in run.stderr for run in runs] == [True, False, False]
    assert project.read("twins.py.imports") == "x"


@pytest.mark.parametrize("failure", ["raise ValueError", "import os; os.abort()"])
def test_a_broken_pair_leaves_the_good_ones_cached(project, failure):
    project.write("pkg/__init__.py", "")
    for name in "abc":
        project.write(f"pkg/{name}.py", failure if name == "b" else COUNTED + "name = ''" + TWINS)
        project.write(f"allowlists/{name}.yaml", f"left: pkg.{name}.Left\nright: pkg.{name}.Right")
    project.run("diff", exits=2)
    imports = [project.read(f"pkg/{name}.py.imports") for name in "ac"]
    assert project.run("diff", exits=2).stdout.count("ok  pkg.") == 2
    assert [project.read(f"pkg/{name}.py.imports") for name in "ac"] == imports
    project.write("pkg/b.py", "name = 'mended'" + TWINS)
    assert "mended" in project.run("diff", exits=1).stdout


def test_a_folder_that_a_pth_file_names_comes_into_being(project):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", project.root / "env"], check=True)
    [site] = project.root.glob("env/lib/*/site-packages")
    (site / "later.pth").write_text(f"# a comment\n{project.root / 'later'}\n")
    source = "try: from optional import name\nexcept ImportError: name = ''"
    assert warm(project, source, "--python", "env") == []
    project.write("later/optional.py", "name = 'new'")
    assert project.failing("--python", "env") == ["only-left new"]


@pytest.mark.parametrize(
    "test", ["os.path.isdir('data')", "pathlib.Path('data').is_dir()", "not os.path.isfile('data')"]
)
def test_a_tested_folder_becomes_a_file_and_a_folder_again(project, test):
    (project.root / "data").mkdir()
    assert warm(project, f"import os, pathlib; name = '' if {test} else 'new'") == []
    (project.root / "data").rmdir()
    project.write("data", "")
    assert project.failing() == ["only-left new"]
    (project.root / "data").unlink()
    (project.root / "data").mkdir()
    assert project.failing() == []


@pytest.mark.tools
@pytest.mark.parametrize("python", [sys.executable, REPOSITORY / ".tools"])
def test_watching_does_not_change_how_os_stat_binds(project, python):
    project.pair(
        "import os, pathlib\nassert pathlib.Path('.').exists()\n"
        "class Left:\n    stat = os.stat\nclass Right:\n    stat = staticmethod(os.stat)\nassert Left().stat('.')"
    )
    assert project.report("--python", python, exits=0) == project.report("--python", python, "--no-cache")


def test_a_names_run_uses_a_full_entry_and_never_stands_in_for_one(project):
    project.pair(COUNTED + "class Left:\n    def f(self, a): ...\n    g = 1\nclass Right:\n    def f(self): ...")
    only_names = project.report("--checks", "names")
    assert project.failing() == ["only-left g", "parameter-only-left f(a)"]
    shutil.rmtree(os.environ["ATTRCHECK_CACHE_DIR"])
    project.report()
    assert is_cached(project, "--checks", "names")
    assert project.report("--checks", "names") == only_names
