"""The interpreter that has a pair's targets, and what it is started with."""

import os
import sys
from typing import NamedTuple

from attrcheck.errors import CheckError
from attrcheck.pair import Pair

# Set anew by git, pre-commit, terminals and pytest. The worker never sees them, so no import can depend on them.
_PASSING = {
    *("GIT_CONFIG_PARAMETERS", "GIT_DIR", "GIT_EDITOR", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_REFLOG_ACTION"),
    *("GIT_WORK_TREE", "PRE_COMMIT", "SKIP", "PYTEST_CURRENT_TEST", "_", "COLUMNS", "LINES", "OLDPWD", "SHLVL"),
    *("SSH_CLIENT", "SSH_CONNECTION", "SSH_TTY", "TERM_SESSION_ID", "TMUX", "TMUX_PANE", "WINDOWID"),
}
_PASSING_FAMILIES = ("GIT_AUTHOR_", "GIT_COMMITTER_", "GIT_PUSH_", "GITHEAD_", "PRE_COMMIT_")


class Interpreter(NamedTuple):
    executable: str
    import_path: tuple[str, ...]


def for_pair(pair: Pair) -> Interpreter:
    folders = [os.path.abspath(os.path.expanduser(folder)) for folder in pair.path]
    for given, folder in zip(pair.path, folders, strict=True):
        if not os.path.exists(folder):
            raise CheckError(f"the import path {given!r} does not exist; paths count from the working directory")
    chosen = pair.python or os.environ.get("ATTRCHECK_DEFAULT_PYTHON")
    return Interpreter(_find(chosen) if chosen else sys.executable, (*folders, os.getcwd()))


def with_our_import_path(pair: Pair) -> Pair:
    """Inside a program or a test run, a target means what `import` would find there."""
    ours = [entry for entry in sys.path if os.path.exists(entry)]
    return pair if pair.python else pair._replace(path=(*pair.path, *ours))


def environment() -> dict[str, str]:
    kept = {
        name: value
        for name, value in os.environ.items()
        if name not in _PASSING and not name.startswith(_PASSING_FAMILIES)
    }
    # A fixed hash seed keeps the order of sets, and so the reports, the same from run to run.
    return {"PYTHONHASHSEED": "0", **kept, "PYTHONUNBUFFERED": "1"}


def _find(given: str) -> str:
    import shutil

    path = os.path.expanduser(given)
    inside = [os.path.join(path, *tail) for tail in [("bin", "python"), ("Scripts", "python"), (".", "python")]]
    local = os.path.join(".", path)
    found = next(filter(None, map(shutil.which, [*inside, local, path])), None)
    if not found:
        raise CheckError(f"no Python interpreter at {given!r}: --python takes an interpreter, or a venv's folder")
    return os.path.abspath(found)  # Not resolved: a venv's interpreter is a link out of the venv.
