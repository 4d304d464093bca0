"""What a probe states is used as stated, or refused with its file and line before anything is called."""

import pytest

from tests.behaviour.twins import BASE, set_up

LOGGING = BASE + "def log(*entry): print(*entry, file=open(__file__ + '.log', 'a'))\n"
BODY = """
    def drop_all(self): log("drop_all")
    def wipe(self): log("wipe")
    def top(self, count: int = 1): log("top")
    def where(self, *predicates, **named): log(predicates, named)
"""


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("SKIPS = ['drop_all']", "Did you mean `SKIP`"),
        ("skip = {'drop_all': 'Deletes.'}", "Did you mean `SKIP`"),
        ("ARGUMENT = {'count': [1]}", "Did you mean `ARGUMENTS`"),
        ("def setle(result): return result", "Did you mean `settle`"),
        *(
            (f"SKIP = [{key}]", "'drop_all'")
            for key in (
                *(
                    "'drop_all()'",
                    "'Left.drop_all'",
                    "'DROP_ALL'",
                    "'drop_.*'",
                    "'drop_all' 'wipe'",
                    "'wipe, drop_all'",
                ),
                *("'dropall'", "'drop-all'", "' drop_all'", "'dorp_*'", "'wipe' 'drop_*'"),
            )
        ),
        ("SKIP = 'drop_all'", "must map names"),
        ("SKIP = ['no such()']", "no name or pattern"),
        ("ARGUMENTS = {'cuont': [1]}", "Did you mean 'count'"),
        ("ARGUMENTS = {'colour': [1]}", "no member's parameter"),
        ("ARGUMENTS = {'named': [1]}", "must be a dict of keywords"),
        ("CALLS = {'tops': [(1,)]}", "Did you mean 'top'"),
        ("CALLS = {'top': [(1, 2)]}", "too many positional arguments"),
        ("CALLS = {'top': [{'n': 1}]}", "unexpected keyword"),
        ("SETTLE = {'top': lambda: 1}", "takes 0 positional arguments"),
        ("TOLERANCE = {'bottom': (0, 0)}", "no member of either twin"),
        ("def start(x): log('start')", "is called as `start()`"),
        ("VARIANTS = [1]", "would never be used"),
        ("FORK = 'yes'", "True or False"),
    ],
)
def test_a_slip_is_refused_before_anything_is_called(project, line, message):
    set_up(project, BODY, BODY, line, base=LOGGING)
    error = project.run("diff", exits=2).stderr
    assert (message in error, "probe.py:5)" in error) == (True, True), error
    assert not (project.root / "twins.py.log").exists()


def test_helpers_and_the_keys_of_another_pair_are_legal(project):
    other = "class Other:\n    def drop_alls(self, counts): ...\n"
    probe = """
        skipped = ["drop_all", "drop_alls", "of_another_version"]
        def wrap(cls, sample): return cls(sample)
        def right(sample): return wrap(Right, sample)
        SKIP, ARGUMENTS, CALLS = skipped, {"counts": [1]}, {"drop_alls": [(1,)]}
    """
    set_up(project, BODY, BODY, probe, base=LOGGING + other)
    project.run("diff", exits=0)
    assert "drop_all" not in project.read("twins.py.log")


def test_arguments_reach_variadic_parameters(project):
    set_up(project, BODY, BODY, "ARGUMENTS = {'predicates': ['p7'], 'named': [{'k': 8}]}", base=LOGGING)
    project.run("diff", "--member=where", exits=0)
    assert {"('p7',) {}", "() {'k': 8}"} <= set(project.read("twins.py.log").splitlines())


def test_a_member_with_no_scenario_does_not_agree(project):
    set_up(project, BODY, BODY, base=LOGGING)
    assert {each["status"] for each in project.report()["members"] if each["name"] == "__reduce__"} == {"uncompared"}
    assert "no result that could differ" in project.run("diff", "--member=__reduce__", exits=2).stderr
