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
    ("page", "position", "folder"),
    [("behaviour.md", 0, "probe"), *(("tensors.md", *each) for each in enumerate(["subclass", "wrapper", "wrapper"]))],
)
def test_an_example_does_what_its_page_says(page, position, folder):
    example = Project(REPOSITORY / "examples" / folder)
    command, shown = blocks(page, "console")[position].split("\n", 1)
    assert shown in example.run(*command.split()[2:], exits=1).stdout


@pytest.mark.parametrize("page", ["behaviour.md", "tensors.md"])
def test_each_file_that_a_page_shows_is_an_example(page):
    examples = [path.read_text() for suffix in ("py", "yaml") for path in REPOSITORY.glob(f"examples/*/*.{suffix}")]
    assert [block for language in ("python", "yaml") for block in blocks(page, language) if block not in examples] == []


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
