"""Which classes a file's patterns pair, and which are `unpaired`."""

import pytest

from tests.discovery import sdk
from tests.discovery.sdk import CLIENT, HEAD, twins

SPLIT = 'version: 2\nasync-side: right\ntwins: {"sdk.sync.**.*": "sdk.aio.**.Async*"}\n'


def test_two_classes_are_one_pair_however_many_paths_reach_them(project):
    exports = "from sdk.a.client import *\nOld, AsyncOld = Client, AsyncClient"
    sdk.write(project, {"a/client": CLIENT, "__init__": exports, "user": "from sdk import Client, AsyncClient"})
    assert sdk.pairs(project, exits=0) == [
        "sdk.a.client.Client sdk.a.client.AsyncClient",
        "sdk.a.client.Indices sdk.a.client.AsyncIndices",
    ]


def test_twins_in_two_modules_meet_where_they_are_exported(project):
    exports = "from sdk.one import Client\nfrom sdk.other import AsyncClient"
    sdk.write(project, {"one": "class Client: ...", "other": "class AsyncClient: ...", "__init__": exports})
    assert sdk.pairs(project, exits=0) == ["sdk.Client sdk.AsyncClient"]


def test_a_lazy_export_is_followed(project):
    lazy = "__all__ = ['Lazy', 'AsyncLazy']\ndef __getattr__(name):\n    if name not in __all__: raise AttributeError\n"
    lazy += "    return type(name, (), {name.lower(): 1})"
    sdk.write(project, {"__init__": lazy})
    assert sdk.failing(project) == ["only-left Lazy.lazy", "only-right Lazy.asynclazy"]


def test_other_packages_classes_are_no_twins(project):
    sdk.write(project, {"__init__": "from collections.abc import Iterator, AsyncIterator, AsyncIterable\n" + CLIENT})
    assert len(sdk.pairs(project, exits=0)) == 2


def test_a_right_class_takes_the_first_pattern_that_gives_it_a_twin(project):
    source = "class BasePage: ...\nclass BaseSyncPage: ...\nclass BaseAsyncPage: ...\n" + twins("_Bulk").replace(
        "Async_", "_Async"
    )
    sdk.write(
        project,
        {"m": source},
        'async-side: right\ntwins: {"sdk.m.*Sync*": "sdk.m.*Async*", "sdk.m.*": "sdk.m.*Async*"}',
    )
    assert sdk.pairs(project, exits=0) == ["sdk.m.BaseSyncPage sdk.m.BaseAsyncPage", "sdk.m._Bulk sdk.m._AsyncBulk"]


def test_a_twin_that_is_added_later_is_guarded_despite_the_cache(project):
    sdk.write(project, {"client": CLIENT})
    assert sdk.failing(project) == sdk.failing(project) == []
    sdk.write(project, {"new/deep": twins("Batches", right="async def fetch(self): ...")})
    assert sdk.failing(project) == ["only-left Batches.get", "only-right Batches.fetch"]


def test_each_twin_s_own_classes_correspond(project):
    source = twins("Cursor") + twins("Db", "def find(self) -> Cursor: ...", "def find(self) -> AsyncCursor: ...")
    sdk.write(project, {"m": source}, HEAD + "checks: [types]")
    assert sdk.failing(project) == []
    sdk.write(project, {"m": source.replace("-> AsyncCursor", "-> Cursor")}, None)
    assert sdk.failing(project) == ["return-type Db.find"]


@pytest.mark.parametrize(
    ("source", "found"),
    [
        ("class AsyncBatches: ...", ["unpaired AsyncBatches"]),
        ("class Batches(Client): ...", ["unpaired Batches"]),
        ("class _Between(AsyncClient): ...\nclass Batches(_Between): ...", ["unpaired Batches"]),
        ("class Batches: ...", []),
        ("class _Batches(Client): ...", []),
        ("class Batches(Client): ...\nAsyncBatches = Batches", []),
    ],
)
def test_unpaired(project, source, found):
    sdk.write(project, {"client": CLIENT, "more": "from sdk.client import Client, AsyncClient\n" + source})
    assert sdk.failing(project, exits=len(found)) == found


def test_an_unpaired_class_is_placed_allowed_and_goes_stale(project):
    sdk.write(project, {"client": CLIENT, "more": "\n\nx = 1\nclass AsyncBatches: ..."})
    shown = project.run("diff", exits=1).stdout
    assert "AsyncBatches  sdk/more.py:2  has no twin: there is no sdk.more.Batches" in shown
    project.run("allow", "allowlists", "AsyncBatches", "--reason", "Later.", exits=0)
    project.run("diff", exits=0)
    project.write("sdk/more.py", twins("Batches"))
    assert sdk.failing(project) == ["stale-entry AsyncBatches"]


def test_with_equally_specific_patterns_both_sides_need_twins_unless_one_way(project):
    modules = {"a": "class Both: ...\nclass OnlyA: ...", "b": "class Both: ...\nclass OnlyB: ..."}
    sdk.write(project, modules, 'twins: {"sdk.a.*": "sdk.b.*"}')
    assert sdk.failing(project) == ["unpaired OnlyA", "unpaired OnlyB"]
    assert sdk.failing(project, "--direction", "left-to-right") == ["unpaired OnlyA"]
    assert sdk.failing(project, "--checks", "signatures") == []


@pytest.mark.parametrize("excluded", ["sdk.sync.odd.*", "sdk.aio.odd", "sdk.**.Odd", "sdk.**.AsyncOdd"])
def test_excluding_either_twin_leaves_out_both(project, excluded):
    modules = {"sync/m": "class A: ...", "aio/m": "class AsyncA: ...", "aio/odd": "class AsyncOdd: x = 1"}
    sdk.write(
        project,
        {**modules, "sync/odd": "from sdk.sync.m import A\nclass Odd(A): ..."},
        f"{SPLIT}exclude: ['{excluded}']",
    )
    assert sdk.pairs(project, exits=0) == ["sdk.sync.m.A sdk.aio.m.AsyncA"]


def test_patterns_that_match_nothing_are_an_error(project):
    sdk.write(project, {"client": CLIENT}, HEAD.replace("Async*", "Aio*"))
    assert (
        'sdk.yaml:3: no two classes that are not excluded fit "sdk.**.*": "sdk.**.Aio*"'
        in project.run("diff", exits=2).stderr
    )
    sdk.write(project, {}, HEAD.replace('"sdk.**.Async*"', '["sdk.**.Async*", "sdk.**.Aio*"]'))
    assert len(sdk.pairs(project, exits=2)) == 2
    sdk.write(project, {}, SPLIT)
    assert "cannot import sdk.aio" in project.run("diff", exits=2).stderr


def test_two_modules_with_no_member_are_an_error(project):
    sdk.write(project, {"sync/m": "class A: ...", "aio/m": "class AsyncA: ..."}, None)
    assert "attrcheck init PACKAGE" in project.run("diff", "sdk.sync", "sdk.aio", exits=2).stderr
