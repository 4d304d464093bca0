"""Results of plain classes that look alike and differ, or look unlike and agree. One run serves most of them."""

import pytest

from tests.behaviour.test_verdicts import agreeing, returning
from tests.behaviour.twins import BASE, methods, set_up
from tests.support import Project, failing, uncompared

HELPERS = f"""{BASE}
import collections, dataclasses, numpy
Ok, Err = (dataclasses.make_dataclass(name, ["value"]) for name in ("Ok", "Err"))
Ok.__module__ = Err.__module__ = __name__
Full, Partial = (dataclasses.make_dataclass("Row", fields) for fields in ("ab", "a"))
XY, YX = (collections.namedtuple("Point", fields) for fields in ("x y", "y x"))
BUFFERS = numpy.zeros(9), numpy.zeros(9)
class Accessor:
    def __init__(self): self.name = "str"
    def __iter__(self): raise TypeError("not iterable")
"""
DIFFER = {
    "timestamp": ("1_700_000_000.0", "1_699_999_999.0"),
    "epsilon": ("sys.float_info.epsilon", "0.0"),
    "swapped_names": ("XY(1, 2)", "YX(1, 2)"),
    "reordered": ("collections.OrderedDict(a=1, b=2)", "collections.OrderedDict(b=2, a=1)"),
    "outcome": ("Ok(1)", "Err(1)"),
    "lazy": ("[1, 2]", "iter([1, 2])"),
    "lost_field": ("Full(1, 2)", "Partial(1)"),
    "vector": ("numpy.float64(1)", "numpy.ones(3)"),
}
AGREE = {
    "mean": ("sum(x / 3 for x in self._items)", "sum(self._items) / 3 if self._items else 0"),
    "accessor": ("Accessor()", "Accessor()"),
}
ADDRESS = {"address": ("BUFFERS[0].ctypes.data", "BUFFERS[1].ctypes.data")}


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    project, cases = Project(tmp_path_factory.mktemp("project")), DIFFER | AGREE | ADDRESS
    probe = "SCENARIOS = 10\nSAMPLES = [[3, 1, 2], [1, 7, -8], [5, 5, 1, -11], []]"
    set_up(project, returning(cases, 0), returning(cases, 1), probe, base=HELPERS)
    return project.report(env={"ATTRCHECK_CACHE_DIR": str(project.root / "cache")})


def test_each_mistake_is_found_and_nothing_else(pair):
    assert set(failing(pair)) == {f"result {name}" for name in DIFFER}


def test_a_reordered_mean_of_integers_and_an_object_that_refuses_iteration_agree(pair):
    assert agreeing(pair) >= set(AGREE)


def test_a_scalar_against_a_vector_is_not_minor(pair):
    [finding] = (finding for finding in pair["findings"] if finding["member"] == "vector")
    assert (finding["severity"] != "minor", finding["ways"][0]["aspect"]) == (True, "shape")


def test_long_results_are_compared_to_their_end_or_never_agree(project):
    late = "itertools.chain(range(15_000), [0])"
    cases = {
        "cut": ("(n for n in range(20_000))", "(n for n in range(10_000))"),
        "array": ("numpy.arange(20_000.0)", "numpy.arange(20_000.0).clip(0, 19_998)"),
        "listed": ("list(range(15_001))", f"list({late})"),
        "past_the_limit": ("iter(range(15_001))", late),
        "past_the_limit_inside": ("{'rows': iter(range(15_001))}", f"{{'rows': {late}}}"),
        "past_the_limit_at_times": (
            "iter(range(15_001) if self._items else [])",
            f"{late} if self._items else iter([])",
        ),
        "same_array": ("numpy.arange(20_000.0)", "numpy.arange(20_000.0)"),
    }
    set_up(project, returning(cases, 0), returning(cases, 1), "SCENARIOS = 2", base=HELPERS)
    pair = project.report()
    assert set(failing(pair)) == {"result cut", "result array", "result listed"}
    assert agreeing(pair) & set(cases) == {"same_array"}
    assert "more items than are read" in uncompared(pair)["past_the_limit"]


def test_a_huge_or_coarse_field_widens_no_other_float(project):
    base = """
import numpy
class Base:
    def __init__(self, items): self.items, self.fill_value, self.weights = items, 1e20, numpy.float16(items)
"""
    cases = {
        "nan": ("float('nan')", "0.0"),
        "count": ("4.0", "5.0"),
        "learning_rate": ("self.items[0] / 100", "self.items[0] / 100 * 1.0001"),
    }
    set_up(project, returning(cases, 0), returning(cases, 1), "SCENARIOS = 5\nSAMPLES = [[0.3, 1.7]]", base=base)
    assert set(project.failing()) == {f"result {name}" for name in cases}


def test_a_parameter_that_the_twins_name_differently_goes_by_position(project):
    set_up(project, "def f(self, n: int = 0): return n", "def f(self, count: int = 0): return -count")
    assert project.failing() == ["result f"]


def test_a_cache_that_is_keyed_by_too_little_is_found(project):
    body = "def power(self, n: int): return {}"
    cached = body.format("self.__dict__.setdefault('_power', 2 * n)")
    shared = "\ndef scale(self, n: int): return {}"
    left, right = body.format("2 * n") + shared.format("n"), cached + shared.format("CACHE.setdefault(n > 0, n)")
    set_up(project, left, right, base=BASE + "CACHE = {}")
    pair = project.report()
    assert failing(pair) == ["result power", "result scale"]
    for finding in pair["findings"]:
        assert finding["call"].count(f".{finding['member']}(") == 2


def test_a_twin_is_not_pushed_as_an_element(project):
    base = f"""{BASE}
    def push(self, item): self._items.append(item)
    def labels(self): return list({{str(item) for item in self._items}})
    def __repr__(self): return f"{{type(self).__name__}}({{self._items}})"
"""
    set_up(project, "", "", base=base)
    assert agreeing(project.report(exits=0)) >= {"push", "labels"}


def test_a_bad_first_step_is_blamed_alone_and_unrelated_methods_leave_the_lock_green(project):
    readers = methods(**{f"read{n}": f"return sum(self._items) + {n}" for n in range(12)})
    left, right = (f"{readers}\ndef grow(self): self._items.append({n})\n" for n in (1, 2))
    set_up(project, left, right, "SCENARIOS = 25")
    assert [name.split()[1] for name in project.failing()] == ["grow"]
    project.run("allow", "allowlists/pair.yaml", "--reason", "It is known.", exits=0)
    project.run("lock", exits=0)
    allowlist = project.read("allowlists/pair.yaml")
    more = methods(a="self._items.reverse()", m="self._items.clear()", z="return len(self._items)")
    set_up(project, left + more, right + more, "SCENARIOS = 25")
    project.write("allowlists/pair.yaml", allowlist)
    assert agreeing(project.report(exits=0)) >= {"a", "m", "z"}


def test_a_report_prints_a_call_once_and_an_error_to_its_point(project):
    message = "Sharding propagation failed, " + "and there is much to say of that, " * 9 + "for aten.fill_.Tensor"
    left = methods(both="return numpy.float32([1, 2])", fails="return 1")
    right = methods(both="return numpy.float64([1, 3])", fails=f"raise RuntimeError({message!r})")
    set_up(project, left, right, "SCENARIOS = 5", base=HELPERS)
    text = project.run("diff", exits=1).stdout
    assert (text.count("x.both()"), "aten.fill_.Tensor" in text) == (1, True), text


def test_a_parameter_that_got_no_accepted_value_is_counted_and_named(project):
    body = """
        def f(self, token=Base):
            if token is not Base and token != "".join(["open", "sesame"]): raise ValueError
        def g(self, n: int = 0): return n
    """
    set_up(project, body, body, "SCENARIOS = 10")
    brief, verbose = (project.run("diff", *flags, exits=0).stdout for flags in ((), ("-v",)))
    assert "1 agreeing with a parameter untried" in brief
    assert ("token" in brief, ["f", "token"] in map(str.split, verbose.splitlines())) == (False, True)
