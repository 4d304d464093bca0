import json
import os

import pytest

from tests.support import REPOSITORY, Project


@pytest.fixture(scope="session")
def full_run(tmp_path_factory):
    """The folder of reports from one run of every check on every shipped pair."""
    folder = tmp_path_factory.mktemp("reports")
    reports = [f"--also={name}={folder}{os.sep}report.{name}" for name in ("json", "html")]
    Project(REPOSITORY).run(
        "diff",
        "allowlists",
        "examples/numpy",
        "--checks",
        "names,signatures,behaviour",
        "--no-cache",
        *reports,
        exits=0,
    )
    return folder


@pytest.fixture(scope="session")
def shipped(full_run):
    pairs = json.loads((full_run / "report.json").read_text())["pairs"]
    return {os.path.basename(pair["allowlist"]).removesuffix(".yaml"): pair for pair in pairs}
