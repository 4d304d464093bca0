import pytest
from hypothesis import given
from hypothesis import strategies as st

from attrcheck.discovery import paths
from attrcheck.model.pair import TwinPattern
from attrcheck.patterns import endings, shortest_endings


@pytest.mark.parametrize(
    ("old", "new", "path", "respelt"),
    [
        ("p.**.*", "p.**.Async*", "p.Client", "p.AsyncClient"),
        ("p.**.*", "p.aio.**.*", "p.a.b.Client", "p.aio.a.b.Client"),
        ("p.*", "p.Async*", "p.a.Client", None),
        ("p.**.*_async.*", "p.**.*.*", "p.a.cursor_async.Cursor", "p.a.cursor.Cursor"),
        ("p.*Async*", "p.*", "p.BaseAsyncPage", "p.BasePage"),
        ("p.*Async*", "p.*Sync*", "p.AsyncPage", "p.SyncPage"),
        ("p.*", "p.*Async*", "p.BasePage", None),
        ("p.**.*", "q.**.*", "pq.Client", None),
    ],
)
def test_respelling(old, new, path, respelt):
    assert paths.compiled(old).respell(path, paths.compiled(new)) == respelt


@pytest.mark.parametrize(
    ("left", "right", "sides"),
    [
        ("p.**.*", "p.**.Async*", [1]),
        ("p.**.*", "p.aio.**.*", [1]),
        ("p.synchronous.**.*", "p.asynchronous.**.Async*", [1]),
        ("p.**.Sync*", "p.**.*", [0]),
        ("p._sync.**.*", "p._async.**.*", [0, 1]),
        ("torch.nn.*", "paddle.nn.*", [0, 1]),
    ],
)
def test_the_more_specific_side(left, right, sides):
    assert paths.specific_sides(TwinPattern(left, right)) == sides


@pytest.mark.parametrize("text", ["p.a.*", "p.a", "p.a.**", "p.a.**.*", "p.**.a.*", "p.*.Client", "p.a.Cli*"])
def test_each_way_to_exclude_a_class_spares_its_neighbour(text):
    exclusions = paths.Exclusions((text,))
    assert (exclusions.cover("p.a.Client"), exclusions.cover("p.ab.Cursor")) == (True, False)


NAME = st.text("ab", min_size=1, max_size=2)


@given(st.lists(NAME, max_size=3), NAME)
def test_respelling_there_and_back_changes_nothing(modules, name):
    left, right = paths.compiled("p.sync.**.*"), paths.compiled("p.aio.**.Async*")
    path = ".".join(["p.sync", *modules, name])
    assert right.respell(left.respell(path, right), left) == path


@given(st.sets(st.lists(NAME, min_size=1, max_size=3).map(".".join)))
def test_a_shortest_ending_fits_no_other_name_unless_it_is_the_whole_name(names):
    for name, ending in shortest_endings(names).items():
        assert ending in endings(name)
        assert ending == name or not any(ending in endings(other) for other in names - {name})
