"""`attrcheck init PACKAGE` on each way of naming twins."""

import itertools

import pytest
import yaml

from tests.discovery import sdk
from tests.support import REPOSITORY, Project

PLAIN, AWAITED = (
    "    def get(self, key): ...\n    def put(self): ...\n",
    "    async def get(self, key): ...\n    async def put(self): ...\n",
)
# Where each twin of a class lives. {m} is a module's name, and {c} the class's.
SPELLINGS = [
    ("{m}:{c}", "{m}:Async{c}"),
    ("{m}:{c}", "{m}:{c}Async"),
    ("{m}:{c}Client", "{m}:{c}AsyncClient"),
    ("{m}:Sync{c}", "{m}:Async{c}"),
    ("{m}:{c}Sync", "{m}:{c}"),
    ("{m}:{c}", "{m}:Aio{c}"),
    ("{m}:{c}", "{m}:AsyncIO{c}"),
    ("{m}:{c}", "{m}:A{c}"),
    ("{m}:{c}", "{m}:Tornado{c}"),
    ("{m}:Blocking{c}", "{m}:{c}"),
    ("{m}:Threaded{c}", "{m}:Async{c}"),
    ("{m}:{c}", "aio/{m}:{c}"),
    ("{m}:{c}", "asyncio/{m}:Async{c}"),
    ("{m}:{c}", "twisted/{m}:{c}"),
    ("sync/{m}:{c}", "{m}:{c}"),
    ("_sync/{m}:{c}", "_async/{m}:{c}"),
    ("blocking/{m}:{c}", "nonblocking/{m}:{c}"),
    ("threads/{m}:{c}", "coro/{m}:{c}"),
    ("sync_api/{m}:{c}", "async_api/{m}:{c}"),
    ("{m}:{c}", "{m}_async:Async{c}"),
    ("{m}:{c}", "async_{m}:{c}"),
    ("{m}:{c}", "aio/{m}_async:{c}"),
    ("{m}/client:{c}", "{m}/aio/client:{c}"),
    ("{m}/sync:{c}", "{m}/aio:{c}"),
]


def add(project, spelling, name, awaited=AWAITED):
    sources = {}
    for place, body in zip(spelling, (PLAIN, awaited), strict=True):
        module, cls = place.format(m=name.lower(), c=name).split(":")
        sources[module] = sources.get(module, "") + f"class {cls}:\n{body}"
    sdk.write(project, sources, None)


def init(project, package="sdk", *options):
    shown = project.run("init", package, "-o", "allowlists/sdk.yaml", *options, exits=0).stdout
    return shown, yaml.safe_load(project.read("allowlists/sdk.yaml"))


@pytest.mark.parametrize("spelling", SPELLINGS, ids=" ".join)
def test_a_spelling_is_found_and_guards_a_twin_that_comes_later(project, spelling):
    for name in ("Users", "Orders"):
        add(project, spelling, name)
    sdk.write(project, {"errors": "class Error(Exception): ...\nclass UsersError(Error): ..."}, None)
    shown, file = init(project)
    assert "Found 2 pairs of twin classes, with 1 pattern" in shown
    assert (file["version"], file["async-side"], "types" in file["checks"], file["allow"]) == (2, "right", True, None)
    add(project, spelling, "Items", AWAITED.replace("key", "key=0"))
    [found] = sdk.failing(project, exits=1)
    assert found.startswith("parameter-default") and found.endswith(".get(key)") and "Items" in found


def test_several_spellings_in_one_package(project):
    for spelling, name in zip(
        SPELLINGS[:4] + SPELLINGS[11:12], ("Users", "Orders", "Items", "Pages", "Locks"), strict=True
    ):
        add(project, spelling, name)
    assert "Found 5 pairs" in init(project)[0]
    project.run("diff", exits=0)


def cls(name, members, bases="", keyword="def"):
    return f"class {name}({bases}):\n" + "".join(f"    {keyword} {each}(self, by=1): ...\n" for each in members.split())


def left_out(shown):
    """The lines that follow the heading of likely twins."""
    lines = shown.partition("Likely twins that were left out")[2].splitlines()[1:]
    return [line.strip() for line in itertools.takewhile(lambda line: line.startswith("  "), lines)]


FRAME, LAZY = "select filter head", "select filter head collect"
VARIANTS = [
    ("frames:Frame", "frames:LazyFrame"),
    ("frames:Frame", "frames:FrameSymbolic"),
    ("frames:DataFrame", "frames:LazyFrame"),
    ("frames:EagerFrame", "frames:LazyFrame"),
    ("dataframe/frame:DataFrame", "lazyframe/frame:LazyFrame"),
    ("frames:Frame", "lazy/frames:Frame"),
    ("eager/frames:Frame", "lazy/frames:Frame"),
]


@pytest.mark.parametrize("spelling", VARIANTS, ids=" ".join)
@pytest.mark.parametrize("with_async", [False, True])
def test_a_small_variant_is_found_alone_or_beside_async_twins(project, spelling, with_async):
    sources = {"types": cls("DataType", "width")}
    for place, members in zip(spelling, (FRAME, LAZY), strict=True):
        module, name = place.split(":")
        sources[module] = sources.get(module, "") + cls(name, members)
    sdk.write(project, sources, None)
    if with_async:
        add(project, SPELLINGS[0], "Users")
    shown, file = init(project)
    variant = " ".join("sdk." + place.replace("/", ".").replace(":", ".") for place in spelling)
    assert sdk.pairs(project, exits=0) == [variant, *["sdk.users.Users sdk.users.AsyncUsers"] * with_async]
    assert ("async-side" in file, list(file["allow"]), left_out(shown)) == (with_async, ["only-right"], [])


@pytest.mark.parametrize("prefix", ["", "Eager"])
def test_a_variant_convention_guards_a_twin_that_comes_later(project, prefix):
    add(project, SPELLINGS[0], "Users")
    frames = cls(f"{prefix}Frame", FRAME) + cls("LazyFrame", FRAME)
    sdk.write(project, {"frames": frames + cls(f"{prefix}Row", "at pop") + cls("LazyRow", "at pop")}, None)
    init(project)
    sdk.write(project, {"later": cls(f"{prefix}Series", "sum max") + cls("LazySeries", "sum")}, None)
    [found] = sdk.failing(project, exits=1)
    assert found.startswith("only-left") and found.endswith("Series.max")


def test_one_class_has_an_async_twin_and_a_variant(project):
    frames = cls("Frame", FRAME) + cls("AsyncFrame", FRAME, keyword="async def") + cls("LazyFrame", LAZY)
    sdk.write(project, {"frames": frames + cls("AsyncLazyFrame", LAZY, keyword="async def")}, None)
    assert left_out(init(project)[0]) == []
    assert [pair.replace("sdk.frames.", "") for pair in sdk.pairs(project, exits=0)] == [
        "Frame AsyncFrame",
        "Frame LazyFrame",
        "LazyFrame AsyncLazyFrame",
    ]


def test_one_pair_by_another_word_is_found_beside_a_known_convention(project):
    add(project, SPELLINGS[0], "Users")
    add(project, ("{m}:{c}", "{m}:Tornado{c}"), "Orders")
    assert "Found 2 pairs" in init(project)[0]


LEFT_OUT = {
    "an unknown word": (cls("Frame", FRAME) + cls("FastFrame", FRAME), "Frame", "FastFrame"),
    "too little in common": (cls("Frame", FRAME) + cls("LazyFrame", "head plan run"), "Frame", "LazyFrame"),
    "a subclass": (cls("Frame", FRAME) + cls("LazyFrame", "head", "Frame"), "Frame", "LazyFrame"),
    "equal rivals": (
        cls("DataFrame", FRAME) + cls("GeoFrame", FRAME) + cls("LazyFrame", LAZY),
        "DataFrame",
        "LazyFrame",
    ),
    "partly awaited": (cls("Frame", FRAME) + cls("GeventFrame", LAZY, keyword="async def"), "Frame", "GeventFrame"),
}


@pytest.mark.parametrize(("source", "left", "right"), LEFT_OUT.values(), ids=LEFT_OUT)
def test_a_likely_pair_that_is_left_out_is_named_as_a_line_of_twins(project, source, left, right):
    add(project, SPELLINGS[0], "Users")
    sdk.write(project, {"frames": source}, None)
    [line] = left_out(init(project)[0])
    assert line == f'"sdk.frames.{left}": "sdk.frames.{right}"'
    assert len(sdk.pairs(project, exits=0)) == 1
    project.write("allowlists/sdk.yaml", project.read("allowlists/sdk.yaml").replace("twins:\n", f"twins:\n  {line}\n"))
    assert f"sdk.frames.{left} sdk.frames.{right}" in sdk.pairs(project)


def test_a_likely_pair_is_named_even_if_no_file_is_written(project):
    sdk.write(project, {"frames": LEFT_OUT["an unknown word"][0]}, None)
    error = project.run("init", "sdk", "-o", "new.yaml", exits=2).stderr
    assert left_out(error) == ['"sdk.frames.Frame": "sdk.frames.FastFrame"']


def test_siblings_are_no_twins_for_what_they_inherit(project):
    add(project, SPELLINGS[0], "Users")
    routes = cls("Base", FRAME) + cls("FileRoute", "open", "Base") + cls("StaticRoute", "serve", "Base")
    sdk.write(project, {"routes": routes}, None)
    shown, _ = init(project)
    assert "Found 1 pair " in shown and left_out(shown) == []


def test_what_is_named_like_a_twin_and_is_none(project):
    add(project, SPELLINGS[0], "Users")
    others = "class Result:\n    rows = 0\nclass AsyncResult:\n    def wait(self): ...\nclass AsyncPaginator: ...\n"
    others += f"class Pool:\n{PLAIN}class BlockingPool(Pool): ...\nclass AsyncPool:\n{AWAITED}"
    sdk.write(project, {"others": others, "extra": "import absent\nclass X: ..."}, None)
    shown, file = init(project)
    assert (file["exclude"], file["allow"]) == (
        ["sdk.others.AsyncResult"],
        {"unpaired": ["AsyncPaginator", "BlockingPool"]},
    )
    assert all(name in shown for name in ("sdk.others.AsyncResult", "sdk.others.AsyncPaginator", "sdk.extra"))
    assert sdk.pairs(project, exits=0) == [
        "sdk.others.Pool sdk.others.AsyncPool",
        "sdk.users.Users sdk.users.AsyncUsers",
    ]


def test_a_class_and_its_interface_each_find_their_own_twin(project):
    modules = {
        "db": f"class SyncDb:\n{PLAIN}class Db(SyncDb): ...",
        "aio/db": f"class AsyncDb:\n{AWAITED}class Db(AsyncDb): ...",
    }
    sdk.write(project, modules, None)
    init(project)
    assert sdk.pairs(project) == ["sdk.db.Db sdk.aio.db.Db", "sdk.db.SyncDb sdk.aio.db.AsyncDb"]


def test_the_async_twin_can_be_put_on_the_left(project):
    add(project, SPELLINGS[0], "Users")
    init(project, "sdk", "--async-side", "left")
    assert sdk.pairs(project, exits=0) == ["sdk.users.AsyncUsers sdk.users.Users"]


def test_one_module_serves_as_a_package(project):
    project.write("alone.py", sdk.CLIENT)
    assert "Found 2 pairs" in init(project, "alone")[0]


@pytest.mark.parametrize("package", ["json", "click", "yaml"])
def test_a_package_with_no_twins_shows_how_to_write_a_pattern(project, package):
    error = project.run("init", package, "-o", "new.yaml", exits=2).stderr
    assert f'twins:\n    "{package}.**.*"' in error
    assert not (project.root / "new.yaml").exists()


@pytest.mark.parametrize(("given", "message"), [("absent", "no module named 'absent'"), ("json.JSONDecoder", "both")])
def test_what_is_no_package(project, given, message):
    assert message in project.run("init", given, "-o", "new.yaml", exits=2).stderr


def test_our_own_tensors(tmp_path):
    repository = Project(REPOSITORY)
    repository.run("init", "attrcheck.reference", "-o", tmp_path / "own.yaml", exits=0)
    [pair] = sdk.pairs(repository, tmp_path / "own.yaml", exits=0)
    assert [name.rpartition(".")[2] for name in pair.split()] == ["Tensor", "ShardedTensor"]


@pytest.mark.parametrize(("awaited", "exits"), [(["LazyFrame"], 1), (["Frame", "LazyFrame"], 0)])
def test_the_async_side_leaves_a_variant_beside_it_alone(project, awaited, exits):
    add(project, SPELLINGS[0], "Users")
    plain = cls("Frame", FRAME) + cls("LazyFrame", FRAME)
    sdk.write(project, {"frames": plain}, None)
    init(project)
    changed = [cls(name, FRAME, keyword="async def" if name in awaited else "def") for name in ("Frame", "LazyFrame")]
    project.write("sdk/frames.py", "".join(changed))
    project.run("diff", exits=exits)
