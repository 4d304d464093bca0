"""Which files an output option may replace.

Each `check_` function raises CheckError, and needs no run. `refuse_inputs` adds what only a run can tell.
"""

import ast
import codecs
import os
import re
import warnings
from collections.abc import Iterable, Sequence

from attrcheck.allowlist import locations
from attrcheck.errors import CheckError

_MOST_BYTES = 2**20  # The start of a file is enough to tell what it is.
_PYTHON = "Python source"
_ALLOWLIST = "an allow-list"
_YAML = "a YAML file"
_LOCK = "a lock"
_SNAPSHOT = "a snapshot"
_BY_SUFFIX = {
    **dict.fromkeys((".py", ".pyi", ".pyw", ".pyx", ".ipynb"), _PYTHON),
    **dict.fromkeys(locations.SUFFIXES, _YAML),
    **dict.fromkeys((".toml", ".cfg", ".ini", ".pth"), "a file of settings"),
    ".lock": _LOCK,
}
_SCRIPT_HEADER = re.compile(r"#[^\r\n]*exits with 1 until they agree", re.IGNORECASE)
_LOCK_HEADER = re.compile(r"#\s*written by attrcheck:", re.IGNORECASE)
_ALLOWLIST_KEY = re.compile(r"""^(?:\{.*?)?["']?(?:left|twins|allow)["']?[ \t]*:""", re.IGNORECASE | re.MULTILINE)
_ANY_KEY = re.compile(r"^[\w-]+:", re.MULTILINE)
_SNAPSHOT_KEY = re.compile(r'"members"\s*:\s*\{')  # In a JSON report, `members` is a list.
# Any other statement may be an accident: JSON, and a single word, are valid Python too.
_STATEMENTS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Assign)


def check_reports(paths: Sequence[str]) -> None:
    """A report may replace any text that is no source, list, lock, snapshot or file of settings."""
    for at, path in enumerate(paths):
        if _is_device(path):
            continue
        if any(_is_same_file(path, earlier) for earlier in paths[:at]):
            raise CheckError(f"{path}: is given for two reports, and one would overwrite the other")
        if os.path.isfile(path) and (kind := _kind_by_name(path) or _kind_of_text(_start_of(path))):
            raise CheckError(
                f"{path}: is {kind}, perhaps an input of this run, and the report would overwrite it. Name another file"
            )


def check_script(path: str) -> None:
    text = _start_of(path)
    if _holds_something(path, text) and not _SCRIPT_HEADER.match(text):
        raise _not_earlier_output(path, "script of `attrcheck repro`")


def check_snapshot(path: str) -> None:
    text = _start_of(path)
    if _holds_something(path, text) and _kind_of_text(text) != _SNAPSHOT:
        raise _not_earlier_output(path, "snapshot")


def check_allowlist(path: str) -> None:
    """A list that is too damaged to read may be replaced, so only what is plainly something else is refused."""
    text = _start_of(path)
    if not _holds_something(path, text):
        return
    kind = _kind_of_text(text)
    is_other_yaml = kind is None and _ANY_KEY.search(text)
    if is_other_yaml or kind not in (None, _ALLOWLIST) or _kind_by_name(path) not in (None, _YAML):
        raise _not_earlier_output(path, "allow-list")


def refuse_inputs(path: str, inputs: Iterable[str | None], output: str) -> None:
    """Raises CheckError if the path leads to one of the inputs, or to where one would be, as for a lock."""
    if not _is_device(path) and any(_is_same_file(path, each) for each in set(inputs) if each):
        raise CheckError(f"{path}: is an input of this run, and the {output} would overwrite it")


def _not_earlier_output(path: str, output: str) -> CheckError:
    return CheckError(f"{path}: is no {output}, and this command would overwrite it. Name another file, or delete it")


def _is_device(path: str) -> bool:
    return os.path.exists(path) and not os.path.isfile(path)


def _is_same_file(one: str, other: str) -> bool:
    if os.path.exists(one) and os.path.exists(other):
        return os.path.samefile(one, other)
    return os.path.normcase(os.path.realpath(one)) == os.path.normcase(os.path.realpath(other))


def _holds_something(path: str, text: str) -> bool:
    # An empty `__init__.py` still makes its folder a package.
    is_package = os.path.isfile(path) and os.path.basename(os.path.realpath(path)) == "__init__.py"
    return is_package or bool(text.strip())


def _start_of(path: str) -> str:
    """Return nothing for a device, or where there is no file."""
    if not os.path.isfile(path):
        return ""
    try:
        with open(path, "rb") as stream:
            data = stream.read(_MOST_BYTES)
    except OSError as error:
        raise CheckError(f"{path}: cannot be read, so it is not replaced: {error.strerror}") from None
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return data.decode("utf-16" if is_utf16 else "utf-8-sig", errors="replace")


def _kind_by_name(path: str) -> str | None:
    """The name behind a symbolic link counts first, as that file is the one that would be replaced."""
    for name in (os.path.realpath(path), path):
        if kind := _BY_SUFFIX.get(os.path.splitext(name)[1].lower()):
            return kind
    return None


def _kind_of_text(text: str) -> str | None:
    """A hard link, or a script with no suffix, shows what it is only by its content."""
    if "\0" in text:
        return "a binary file"
    start = text.lstrip()
    if re.match(r"<[!?\w]", start):
        return None  # An HTML or JUnit report may quote anything.
    if _LOCK_HEADER.match(start):
        return _LOCK
    if start.startswith("{") and '"version"' in text and _SNAPSHOT_KEY.search(text):
        return _SNAPSHOT
    if _is_python(text):
        return _PYTHON
    is_json_report = start.startswith("{") and '"pairs"' in text
    if not is_json_report and _ALLOWLIST_KEY.search(text):
        return _ALLOWLIST
    return None


def _is_python(text: str) -> bool:
    if re.match(r"#!.*python", text):
        return True
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return any(isinstance(node, _STATEMENTS) for node in ast.walk(tree))
