import re
import subprocess
import sys

import pytest

from attrcheck.allowlist import read
from attrcheck.allowlist.document import Document
from tests.support import REPOSITORY, Project

PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (REPOSITORY / "docs" / page).read_text(), re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE) if anchor else []
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


@pytest.mark.parametrize(
    ("page", "folder", "allowlist"),
    [("behaviour.md", "probe", "stacks.yaml"), ("tensors.md", "subclass", "logged.yaml")],
)
def test_an_example_probe_does_what_its_page_says(page, folder, allowlist):
    example = Project(REPOSITORY / "examples" / folder)
    assert blocks(page, "python") == [example.read("probe.py")]
    assert blocks(page, "yaml") == [example.read(allowlist)]
    command, shown = blocks(page, "console")[0].split("\n", 1)
    assert shown in example.run(*command.split()[2:], exits=1).stdout


def test_the_example_allow_list_is_valid():
    assert len(read.parse(Document("example", blocks("allow-lists.md", "yaml")[0].encode())).entries) == 6


def test_the_package_examples_are_valid():
    whole, one_class = (read.parse(Document("example", each.encode())) for each in blocks("packages.md", "yaml"))
    assert (len(whole.patterns), len(one_class.renames)) == (2, 1)


def test_the_python_example_runs():
    done = subprocess.run(
        [sys.executable, "-c", *blocks("automation.md", "python")], cwd=REPOSITORY, capture_output=True
    )
    assert done.stdout.startswith(b"False ['")
