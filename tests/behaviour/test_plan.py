import textwrap

import pytest

from tests.behaviour.cases import CASES
from tests.behaviour.twins import BASE, methods, set_up
from tests.support import uncompared

LOGGING = BASE + "def log(*entry): print(*entry, file=open(__file__ + '.log', 'a'))\n"


def logged(project, *options):
    (project.root / "twins.py.log").unlink(missing_ok=True)
    project.run("diff", *options, exits=0)
    return project.read("twins.py.log").splitlines()


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_a_difference_is_found_and_blamed_once(project, case):
    set_up(project, case.source, case.source.replace(case.old, case.new), case.probe)
    assert project.failing() == [case.finding]


def test_like_twins_agree_in_all_of_these(project):
    sources = [textwrap.dedent(each.source).replace("def f(", f"def f{at}(") for at, each in enumerate(CASES.values())]
    set_up(project, "\n".join(sources), "\n".join(sources))
    pair = project.report(exits=0)
    # These two raise for every guess, as the cases' own probes are not given here.
    unjudged = {f"f{at}" for at, name in enumerate(CASES) if name in ("two errors", "keywords in CALLS")}
    assert set(uncompared(pair)) <= unjudged


@pytest.mark.parametrize(
    ("left", "right", "probe"),
    [
        ("def f(self, n): return n + 1", "def f(self, n): return n.real + 1", ""),
        ("def f(self): raise LookupError", "def f(self): raise KeyError", ""),
        ("def f(self): return sum(self._items)", "def f(self): return 0.0", "SAMPLES = [[0.1, 0.2, -0.3]]"),
        ("def f(self): return [2, 1]", "def f(self): return [1, 2]", "SETTLE = {'f': sorted}"),
        ("def f(self, a): return str(a)", "def f(self, a): return str(a)", ""),
        ("def f(self, n: int): return n", "def f(self, n: int): return int(n)", ""),
    ],
)
def test_near_misses_stay_quiet(project, left, right, probe):
    set_up(project, left, right, probe)
    assert set(uncompared(project.report(exits=0))) == ({"f"} if "raise" in left else set())


def test_a_step_that_differs_alone_sets_up_nothing(project):
    shared = "\ndef total(self): return sum(self._items)"
    push = "def push(self, n: int): self._items.append(n)"
    set_up(project, push + shared, push.replace("(n)", "(n + 1)") + shared)
    assert project.failing() == ["result push"]


def test_each_way_is_shown_by_its_shortest_scenario(project):
    left = "def f(self, n: int = 5, a=False, b=False): return 1"
    right = left.replace("return 1", "return [1][n < 0] // (not a)")
    set_up(project, left, right)
    [finding] = project.report()["findings"]
    calls = sorted(each["call"].partition(" with")[0] for each in finding["ways"])
    assert calls[0] == "x.f(a=True)"
    assert calls[1].startswith("x.f(n=-")
    assert "," not in calls[1]


def test_a_guess_never_contradicts_an_annotation(project):
    body = """
        def f(self, n: int, names: "list[str]", mode: typing.Optional[typing.Literal["a"]] = None):
            log(type(n).__name__, {type(each).__name__ for each in names} or {"str"}, mode in ("a", None))
        def g(self, socket: asyncio.Event): log("called")
    """
    set_up(project, body, body, base=LOGGING)
    assert set(logged(project)) == {"int {'str'} True"}
    assert "`socket`" in uncompared(project.report())["g"]


def test_no_guess_leads_out_of_the_scratch_folder_or_names_a_process(project):
    body = """
        def remove(self, target): log(target in ("/", "..", "~") and "outside")
        def kill(self, pid): log("killed")
    """
    set_up(project, body, body, base=LOGGING)
    assert set(logged(project)) == {"False"}


def test_skipped_and_unchosen_members_set_up_nothing(project):
    body = methods(wipe="log('wipe'); self._items.clear()", total="log('total'); return sum(self._items)")
    set_up(project, body, body, base=LOGGING)
    assert set(logged(project, "--member", "total")) == {"total"}
    set_up(project, body, body, "SKIP = ['wipe']", base=LOGGING)
    assert set(logged(project)) == {"total"}


def test_the_plan_repeats_and_a_greater_effort_includes_a_lesser(project):
    body = (
        "def f(self, a: int, b: str, c: float = 0): log(self._items, a, repr(b), c)\ndef pop(self): self._items.pop()"
    )
    set_up(project, body, body, base=LOGGING)
    once = logged(project)
    assert logged(project) == once
    assert set(logged(project, "--jobs", "2")) == set(once)
    assert set(logged(project, "--effort", "2")) > set(once)


def test_an_instance_that_is_awaitable_is_not_awaited(project):
    body = "def __await__(self): raise SystemExit\ndef again(self): return self\ndef f(self): return 1"
    set_up(project, body, body.replace("return 1", "return 2"))
    assert project.failing() == ["result f"]


@pytest.mark.parametrize(
    "damage", ["sys.stdout.close()", "os.fork()", "os.close(1)", "os.chdir('/')", "sys.stdout = None"]
)
def test_a_member_that_damages_the_process_hides_no_other(project, damage):
    body = methods(a=f"{damage}", b="print('hello'); return 1")
    set_up(project, body, body.replace("return 1", "return 2"))
    assert project.failing() == ["result b"]


def test_a_crash_costs_only_its_own_scenario(project):
    body = "def f(self, n: int): return n"
    set_up(project, body, "def f(self, n: int): return os.abort() if n == 2 else n + (n == -1)")
    assert project.failing() == ["result f", "crash f"]


def test_a_probe_on_the_command_line(project):
    set_up(project, methods(f="return 1"), methods(f="return 2"))
    assert project.failing("twins.Left", "twins.Right", "--probe", "probe") == ["result f"]
    project.run("init", "twins.Left", "twins.Right", "--probe", "probe.py", "-o", "new.yaml", exits=0)
    assert "x.f()" in project.read("new.lock")
    assert "1 differ" in project.run("diff", "new.yaml", exits=0).stdout


def test_a_stall_that_does_not_repeat_is_no_finding(project):
    once = "os.path.exists(__file__ + '.seen') or (open(__file__ + '.seen', 'w'), time.sleep(600)); return 1"
    set_up(project, methods(f="return 1"), methods(f=once), settings="timeout: 2")
    assert "varies" in uncompared(project.report(exits=0))["f"]
