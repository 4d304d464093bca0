"""The interpreter that has a pair's targets, and what it is started with."""

import os
import sys
from typing import NamedTuple

from attrcheck.errors import CheckError
from attrcheck.model.pair import Pair, Runtime

# Set anew by git, pre-commit, CI, terminals and pytest. The worker never sees them, so no import can depend on them.
_WITHHELD = {
    *("GIT_CONFIG_PARAMETERS", "GIT_DIR", "GIT_EDITOR", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_REFLOG_ACTION"),
    *("GIT_EXEC_PATH", "GIT_WORK_TREE", "PRE_COMMIT", "SKIP", "PYTEST_CURRENT_TEST"),
    *("_", "COLUMNS", "LINES", "OLDPWD", "PS1", "PS2", "SHLVL"),
    *("SSH_CLIENT", "SSH_CONNECTION", "SSH_TTY", "TERM_SESSION_ID", "TMUX", "TMUX_PANE", "WINDOWID"),
    *("HOSTNAME", "INVOCATION_ID", "JOURNAL_STREAM", "SYSTEMD_EXEC_PID"),
}
_WITHHELD_PREFIXES = (
    "GIT_AUTHOR_",
    "GIT_COMMITTER_",
    "GIT_PUSH_",
    "GITHEAD_",
    "PRE_COMMIT_",
    "GITHUB_",
    "RUNNER_",
    "ACTIONS_",
    "CI_",
    "GITLAB_",
)


class Interpreter(NamedTuple):
    executable: str
    import_path: tuple[str, ...]


def for_runtime(runtime: Runtime) -> Interpreter:
    """Find the interpreter and the import path that the settings name. Raises CheckError."""
    folders = [os.path.abspath(os.path.expanduser(folder)) for folder in runtime.path]
    for given, folder in zip(runtime.path, folders, strict=True):
        if not os.path.exists(folder):
            raise CheckError(f"the import path {given!r} does not exist; paths count from the working directory")
    chosen = runtime.python or os.environ.get("ATTRCHECK_DEFAULT_PYTHON")
    return Interpreter(_find(chosen) if chosen else sys.executable, (*folders, os.getcwd()))


def with_our_import_path(pair: Pair) -> Pair:
    """Add this process's `sys.path`, so that a target means what `import` would find in a program or a test run."""
    ours = [entry for entry in sys.path if os.path.exists(entry)]
    runtime = pair.runtime
    return pair if runtime.python else pair._replace(runtime=runtime._replace(path=(*runtime.path, *ours)))


def environment() -> dict[str, str]:
    """Return the environment variables that a worker starts with."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if name not in _WITHHELD and not name.startswith(_WITHHELD_PREFIXES)
    }
    # git puts its own folder first on a hook's PATH. Taking it off lets the hook reuse what a run by hand has kept.
    if "GIT_EXEC_PATH" in os.environ and "PATH" in kept:
        kept["PATH"] = kept["PATH"].removeprefix(os.environ["GIT_EXEC_PATH"] + os.pathsep)
    # A fixed hash seed keeps the order of sets, and so the reports, the same from run to run.
    return {"PYTHONHASHSEED": "0", **kept, "PYTHONUNBUFFERED": "1"}


def _find(given: str) -> str:
    import shutil

    path = os.path.expanduser(given)
    inside = [os.path.join(path, *tail) for tail in [("bin", "python"), ("Scripts", "python"), (".", "python")]]
    local = os.path.join(".", path)
    # Before Python 3.12, `which` adds no `.exe` to a path that has a folder.
    spellings = (each + suffix for each in [*inside, local, path] for suffix in ("", ".exe"))
    found = next(filter(None, map(shutil.which, spellings)), None)
    if not found:
        raise CheckError(f"no Python interpreter at {given!r}: --python takes an interpreter, or a venv's folder")
    return os.path.abspath(found)  # Not resolved: a venv's interpreter is a link out of the venv.
