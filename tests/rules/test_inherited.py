"""A difference that several pairs of a package inherit."""

from tests.discovery import sdk
from tests.discovery.sdk import HEAD, twins


def family(base="Base", left="def get(self, a=1): ...\n    extra = 1", right="async def get(self, a=2): ..."):
    parent = twins(base, left, right).replace("Async_", "_Async")
    bases = (base, f"Async{base}".replace("Async_", "_Async"))
    return parent + "".join(twins(name, "...", "...", bases) for name in ("Apples", "Pears"))


def test_it_is_reported_on_the_base_and_one_entry_allows_it(project):
    sdk.write(project, {"m": family()})
    assert sdk.failing(project) == ["parameter-default Base.get(a)", "only-left Base.extra"]
    assert "2 more pairs inherit this" in project.run("diff").stdout
    heir = sdk.report(project)[0]
    assert heir["inherited"][0] == {"rule": "only-left", "member": "extra", "parameter": None, "reported_on": "Base"}
    assert (
        "reported as Base.extra" in project.run("allow", "allowlists", "Pears.extra", "--reason", "R", exits=2).stderr
    )
    sdk.write(project, {}, HEAD + "allow: {only-left: Base.extra, parameter-default: Base.get}")
    project.run("diff", exits=0)


def test_an_entry_for_an_heir_does_not_allow_the_base(project):
    sdk.write(project, {"m": family()}, HEAD + "allow: {only-left: Pears.extra, parameter-default: Base.get}")
    assert sdk.failing(project) == ["only-left Base.extra"]


def test_an_override_is_a_difference_of_its_own(project):
    override = twins("Plums", "def get(self, a=1): ...\n    extra = 2", "...", ("Base", "AsyncBase"))
    sdk.write(project, {"m": family() + override}, HEAD + "allow: {only-left: Base.extra, parameter-default: Base.get}")
    assert sdk.failing(project) == ["parameter-default Plums.get(a)", "only-left Plums.extra"]


def test_with_bases_that_are_no_pair_one_heir_reports_it_and_keeps_doing_so(project):
    sdk.write(project, {"m": family("_Base")})
    assert sdk.failing(project) == ["parameter-default Apples.get(a)", "only-left Apples.extra"]
    project.run("allow", "allowlists", "--reason", "R", exits=0)
    project.write("sdk/m.py", family("_Base") + twins("Acorns", "...", "...", ("_Base", "_AsyncBase")))
    project.run("diff", exits=0)


def test_two_twins_that_each_drop_a_mixin_are_two_differences(project):
    source = twins("Base") + "class Mixin: extra = 1\n"
    source += "".join(twins(name, "...", "...", ("Base, Mixin", "AsyncBase")) for name in ("Apples", "Pears"))
    sdk.write(project, {"m": source}, HEAD + "allow: {only-left: Apples.extra}")
    assert sdk.failing(project) == ["only-left Pears.extra"]


def test_asking_for_an_heir_s_member_gives_the_base_s_verdict(project):
    sdk.write(project, {"m": family()}, HEAD + "allow: {only-left: Base.extra}")
    assert sdk.failing(project, "--member", "Pears.get", exits=1) == ["parameter-default Pears.get(a)"]
    assert sdk.pairs(project, "--member", "Pears.extra", exits=0) == ["sdk.m.Pears sdk.m.AsyncPears"]


def test_bases_with_other_names_correspond_if_the_same_pairs_derive_from_them(project):
    source = "class Module: extra = 1\nclass Layer: ...\n"
    source += "".join(twins(name, "...", "...", ("Module", "Layer")) for name in ("Apples", "Pears"))
    sdk.write(project, {"m": source})
    assert sdk.failing(project) == ["only-left Apples.extra"]
