import pytest

from tests.rules.pairs import both_ways, check, messages, module, one_way, twin


@pytest.mark.parametrize(
    ("body", "name"),
    [
        ("def size(self): return 1", "size"),
        ("size = 1", "size"),
        ("size: int", "size"),
        ("def __len__(self): return 1", "__len__"),
        ("def __init__(self): self.size = 1", "size"),
        ("class Options: pass", "Options"),
    ],
)
def test_a_member_of_one_twin_is_found(body, name):
    assert both_ways(body, "") == [f"only-left {name}"]
    assert one_way(body, "") == [f"only-left {name}"]
    assert one_way("", body) == []


@pytest.mark.parametrize(
    "body",
    [
        "def _helper(self): ...",
        "def __mangled(self): ...",
        "_count: int = 0",
        "limit: typing.ClassVar[int]",
        "'A docstring.'",
        "__match_args__ = ()",
        "__slots__ = ('__dict__',)",
    ],
)
def test_private_names_and_bookkeeping_are_quiet(body):
    assert both_ways(body, "") == []


def test_instances_that_take_no_new_attributes_differ():
    assert both_ways("limit = 1", "__slots__ = ()\nlimit = 1") == ["only-left __dict__"]


def test_inherited_and_patched_members_count():
    source = "class Base:\n    def a(self): ...\nclass Twin(Base): pass\nTwin.b = lambda self: None"
    assert both_ways(module(source).Twin, "def a(self): ...\ndef b(self): ...") == []


@pytest.mark.parametrize(
    ("left", "right", "is_suggested"),
    [
        ("is_pinned", "ispinned", True),
        ("normalise", "normalize", True),
        ("get_shape", "shape", True),
        ("sum", "sub", False),
        ("backward", "replace", False),
    ],
)
def test_a_near_name_is_suggested(left, right, is_suggested):
    only_left, only_right = messages(f"{left} = 1", f"{right} = 1")
    assert (f"right has {right}" in only_left) == is_suggested
    assert (f"left has {left}" in only_right) == is_suggested


def test_counts_add_up():
    result = check(twin("a = b = c = 1"), twin("c = d = 1"))
    assert result.compared["names"] == len(result.twins.shared) + 3
    assert result.twins.sizes == (len(result.twins.shared) + 2, len(result.twins.shared) + 1)
