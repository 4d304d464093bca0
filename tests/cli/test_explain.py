from attrcheck.rules.catalogue import RULES
from tests.support import REPOSITORY


def test_explain_lists_the_rules_and_says_what_one_means(project):
    assert [line.split()[0] for line in project.run("explain", exits=0).stdout.splitlines()] == list(RULES)
    assert RULES["only-left"].meaning in project.run("explain", "Only_Left", exits=0).stdout


def test_the_rules_page_holds_the_catalogue():
    rows = [line for line in (REPOSITORY / "docs/rules.md").read_text().splitlines() if line.startswith("| `")]
    expected = [f"| `{name}` | {rule.check} | {rule.meaning} | {rule.remedy} |" for name, rule in RULES.items()]
    assert rows[: len(RULES)] == expected
