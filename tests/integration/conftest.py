import shutil

import pytest

from tests.support import REPOSITORY, git


@pytest.fixture(scope="session")
def published(tmp_path_factory):
    """A git repository with this working tree, as users would fetch it."""
    folder = tmp_path_factory.mktemp("published")
    shutil.copytree(REPOSITORY / "attrcheck", folder / "attrcheck", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml", "action.yml"):
        shutil.copy(REPOSITORY / name, folder)
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Release"], ["tag", "release"]):
        git(folder, *arguments).check_returncode()
    return folder
