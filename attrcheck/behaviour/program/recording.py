"""Runs a user's program under the recorder, and reads back what it has written."""

import contextlib
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from attrcheck import worker
from attrcheck.errors import CheckError
from attrcheck.model.pair import Runtime
from attrcheck.system import interpreter
from attrcheck.system.process import manner_of_death
from attrcheck.worker.execute import wire
from attrcheck.worker.record.calls import TOTALS_FILE, Call, Totals

LIBRARIES = ("torch", "paddle")


class Recording(NamedTuple):
    folder: str
    totals: Totals

    def call(self, position: int) -> Call:
        found: Call = _read(Path(self.folder, str(position)))
        return found


@contextlib.contextmanager
def recorded(command: Sequence[str], library: str, runtime: Runtime) -> Iterator[Recording]:
    """`command` is what `python` would get. The operands are deleted with the `with` block. Raises CheckError."""
    python, name = interpreter.for_runtime(runtime), " ".join(command[: 2 if command[0] == "-m" else 1])
    variables = dict(os.environ)
    if folders := python.import_path[:-1]:  # The last is the working directory, which `python` adds only with `-m`.
        variables["PYTHONPATH"] = os.pathsep.join(filter(None, [*folders, variables.get("PYTHONPATH")]))
    with tempfile.TemporaryDirectory(prefix="attrcheck-") as folder:
        start = [python.executable, str(Path(worker.__file__).with_name("__main__.py")), folder, library]
        exit_code = subprocess.run([*start, *command, "record"], stdout=sys.stderr, env=variables).returncode
        if exit_code:
            raise CheckError(f"{name} itself failed ({manner_of_death(exit_code)}), so nothing was compared")
        if not Path(folder, TOTALS_FILE).exists():
            raise CheckError(f"{name} ended its process with `os._exit`, which has cut the recording short")
        recording = Recording(folder, _read(Path(folder, TOTALS_FILE)))
        if not recording.totals.made:
            raise CheckError(f"{name} made no call on a tensor of {library} in its own process")
        yield recording


def _read(path: Path) -> Any:
    return next(wire.records_in(path.read_bytes()))
