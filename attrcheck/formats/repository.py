"""Paths as a code host wants them: from the repository's root, wherever in it the command ran."""

import functools
import os

from attrcheck.system import files


def path_of(file: str) -> str | None:
    """Return None for a file that is outside the repository, or installed in it."""
    absolute, root = os.path.abspath(file), os.path.join(_root(os.getcwd(), os.environ.get("GITHUB_WORKSPACE")), "")
    inside = absolute.removeprefix(root).replace(os.sep, "/")
    return inside if absolute.startswith(root) and files.installed_part(inside) is None else None


@functools.cache
def _root(working_directory: str, workspace: str | None) -> str:
    folder, workspace = working_directory, workspace and os.path.realpath(workspace)
    while folder != workspace and not os.path.exists(os.path.join(folder, ".git")):
        if folder == os.path.dirname(folder):
            return working_directory
        folder = os.path.dirname(folder)
    return folder
