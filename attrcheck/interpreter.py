"""The interpreter that has a pair's targets, and what it is started with."""

import os
import re
import sys
from typing import NamedTuple

from attrcheck.errors import CheckError
from attrcheck.pair import Pair

# Set anew by git, pre-commit, terminals and pytest. The worker never sees them, so no import can depend on them.
_PASSING = re.compile(
    "GIT_(AUTHOR_.*|COMMITTER_.*|CONFIG_PARAMETERS|DIR|EDITOR|INDEX_FILE|PREFIX|PUSH_.*|REFLOG_ACTION|WORK_TREE)"
    "|GITHEAD_.*|PRE_COMMIT(_.*)?|SKIP|PYTEST_CURRENT_TEST"
    "|_|COLUMNS|LINES|OLDPWD|SHLVL|SSH_(CLIENT|CONNECTION|TTY)|TERM_SESSION_ID|TMUX(_PANE)?|WINDOWID"
)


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
    kept = {name: value for name, value in os.environ.items() if not _PASSING.fullmatch(name)}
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
