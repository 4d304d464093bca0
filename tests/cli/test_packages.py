"""The commands on a file with `twins`."""

import pytest

from tests.discovery import sdk
from tests.discovery.sdk import CLIENT, HEAD, twins

DRIFTED = CLIENT.replace("async def create(self, name)", "async def create(self, name, wait)")
NAMESAKES = {name: twins("Runs", right="...") for name in ("evals", "threads")}


def test_the_text_report_shows_failing_pairs_and_one_total(project):
    sdk.write(project, {"client": CLIENT})
    assert project.run("diff", exits=0).stdout.startswith("ok  twins in sdk  2 pairs · ")
    sdk.write(project, {"client": DRIFTED})
    shown = project.run("diff", exits=1).stdout
    assert shown.startswith("sdk.client.Indices vs sdk.client.AsyncIndices\n")
    assert ("Indices.create(wait)" in shown, "AsyncClient" in shown) == (True, False)
    assert shown.splitlines()[-1].startswith("failed  twins in sdk  1 finding · 1 of 2 pairs failing")


def test_a_json_finding_s_member_is_bare(project):
    sdk.write(project, {"client": DRIFTED})
    _, pair = sdk.report(project)
    assert (pair["class"], pair["allowlist"], pair["findings"][0]["member"]) == (
        "Indices",
        "allowlists/sdk.yaml",
        "create",
    )


def test_allow_then_prune(project):
    sdk.write(project, {"client": DRIFTED, **NAMESAKES}, HEAD + "# mine\n")
    assert (
        "Indices.create(wait)" in project.run("allow", "allowlists/sdk.yaml", "create", "--reason", "R", exits=0).stdout
    )
    project.run("allow", "allowlists/sdk.yaml", "evals.Runs.*", "--reason", "S", exits=0)
    assert sdk.failing(project) == ["only-left threads.Runs.get"]
    sdk.write(project, {"client": CLIENT}, None)
    assert sdk.failing(project) == ["only-left threads.Runs.get", "stale-entry Indices.create(wait)"]
    project.run("prune", exits=0)
    assert [each in project.read("allowlists/sdk.yaml") for each in ("# mine", "evals.Runs.get", "wait")] == [
        True,
        True,
        False,
    ]


@pytest.mark.parametrize("subject", ["*.get", "get", "*.Runs.get", "Run?.g*"])
def test_a_pattern_covers_many_classes(project, subject):
    sdk.write(project, NAMESAKES, f"{HEAD}allow: {{only-left: '{subject}'}}")
    project.run("diff", exits=0)


def test_an_entry_for_one_class_never_excuses_a_namesake(project):
    sdk.write(project, {"evals": NAMESAKES["evals"], "threads": twins("Runs")}, HEAD + "allow: {only-left: Runs.get}")
    project.run("diff", exits=0)
    sdk.write(project, NAMESAKES, None)
    assert "could mean sdk.evals.Runs and sdk.threads.Runs" in project.run("diff", exits=1).stdout
    assert "only-left threads.Runs.get" in sdk.failing(project, "--ignore-stale", exits=1)


def test_a_class_s_whole_name_means_that_class_alone(project):
    sdk.write(
        project, {"__init__": NAMESAKES["evals"], "sdk": NAMESAKES["evals"]}, HEAD + "allow: {only-left: sdk.Runs.get}"
    )
    assert sdk.failing(project) == ["only-left sdk.sdk.Runs.get"]


@pytest.mark.parametrize(
    ("member", "found"),
    [
        ("get", ["only-left evals.Runs.get", "only-left threads.Runs.get"]),
        ("threads.Runs.*", ["only-left threads.Runs.get"]),
        ("Indices.cre*", ["parameter-only-right Indices.create(wait)"]),
        ("Client.*", []),
        ("AsyncLone", ["unpaired AsyncLone"]),
    ],
)
def test_member(project, member, found):
    sdk.write(project, {"client": DRIFTED + "class AsyncLone: ...", **NAMESAKES}, HEAD + "allow: {kind: Gone.old}")
    assert sdk.failing(project, "--member", member) == found


def test_allow_takes_a_folder_and_changes_nothing_if_one_file_fails(project):
    sdk.write(project, {"client": DRIFTED})
    project.pair("class Left: extra = 1\nclass Right: ...")
    assert "matches no finding" in project.run("allow", "allowlists", "absent", "--reason", "R", exits=2).stderr
    broken = project.write("allowlists/z.yaml", "left: [")
    project.run("allow", "allowlists", "--reason", "R", exits=2)
    assert project.read("allowlists/sdk.yaml") == HEAD
    broken.unlink()
    project.run("allow", "allowlists", "extra", "Indices.create", "--reason", "R", exits=0)
    project.run("diff", exits=0)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('twins: {"sdk.**.*": "sdk.Async*"}', ":1: the two sides must have the same wildcards"),
        ('twins: {"sdk.*": "sdk.Async"}', ":1: the two sides must have the same wildcards"),
        ('twins: {"sdk.*": "sdk.*"}', ":1: the two sides are the same"),
        ('twins: {"**.*": "**.Async*"}', ":1: '**.*' must start with the name of a package"),
        ('twins: {"sdk.a**": "sdk.b**"}', ":1: 'sdk.a**' is not a pattern"),
        ('twins: {"sdk.**": "aio.**"}', ":1: 'sdk.**' must end in the name of a class"),
        ("twins:\n  sdk.*: sdk.A*\n  sdk.*: sdk.B*", ":3: the key 'sdk.*' is repeated. Put its"),
        ("twins:\n  sdk.*:", ":2: 'sdk.*' needs the right twin's pattern"),
        (HEAD + "left: sdk.Client", ":4: `left` cannot stand beside `twins`"),
        (HEAD.replace("2", "1"), ":1: a file with `twins` needs `version: 2`"),
        (HEAD + "behaviour: {probe: p}", ":4: a probe serves one pair"),
        ("left: a.A\nright: a.B\nexclude: a.C", ":3: `exclude` leaves classes out of `twins`"),
    ],
)
def test_a_mistake_gets_its_line_and_cause(project, content, message):
    sdk.write(project, {"client": CLIENT}, content)
    assert f"sdk.yaml{message}" in project.run("diff", exits=2).stderr


@pytest.mark.parametrize(
    "member",
    [
        "def __init__(self): self.indices = {}Indices()",
        "@property\n    def indices(self) -> '{}Indices': ...",
        "def __init__(self): self.indices = {}Indices()\n    __init__.__module__ = 'moved'",
        "def indices(self): return {}Indices()",
    ],
)
@pytest.mark.parametrize("checks", ["names", "names,signatures"])
def test_a_single_pair_says_which_members_lead_to_other_twins(project, member, checks):
    sdk.write(project, {"m": twins("Indices") + twins("Client", member.format(""), member.format("Async"))}, None)
    arguments = ["sdk.m.Client", "sdk.m.AsyncClient", "--checks", checks]
    shown = project.run("diff", *arguments, exits=0).stdout
    assert "indices leads to other twins, which were not compared" in shown
    assert "attrcheck init sdk " in shown
    leads = project.report(*arguments)["other_twins"]
    assert leads == [{"member": "indices", "left": "sdk.m.Indices", "right": "sdk.m.AsyncIndices"}]


def test_nothing_is_said_of_twins_that_the_run_compares(project):
    sdk.write(project, {"client": CLIENT}, "left: sdk.client.Client\nright: sdk.client.AsyncClient\nasync-side: right")
    assert "other twins" in project.run("diff", exits=0).stdout
    project.write("allowlists/all.yaml", HEAD)
    assert "other twins" not in project.run("diff", exits=0).stdout


def test_a_plain_override_of_an_awaitable_member_passes_once_locked_and_a_new_one_fails(project):
    plain = twins("Pipeline", "def get(self): ...", "def get(self): ...", ("Client", "AsyncClient"))
    heir = twins("Cluster", "...", "...", ("Client", "AsyncClient"))
    sdk.write(project, {"m": twins("Client") + plain + heir}, None)
    project.run("init", "sdk", "-o", "allowlists/sdk.yaml", exits=0)
    project.run("diff", exits=0)
    sdk.write(project, {"m": twins("Client") + plain + plain.replace("Pipeline", "Cluster")}, None)
    assert sdk.failing(project) == ["async Cluster.get"]
