"""What is kept of a pair between runs, and how it is stored."""

import base64
import functools
import io
import os
import pickle
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from attrcheck.behaviour.reuse.files import File, State
from attrcheck.behaviour.reuse.sources import Anchor
from attrcheck.cache import store
from attrcheck.model.finding import Fact
from attrcheck.model.observations import Observation
from attrcheck.model.pair import Pair
from attrcheck.system import interpreter

FunctionName = tuple[str, str]  # a file, and a qualified name in it
_VALUE_CLASSES = {
    "builtins": ("slice", "set", "frozenset", "complex", "range", "bytearray", "Ellipsis"),
    "datetime": ("date", "datetime", "timedelta"),
    "decimal": ("Decimal",),
    "fractions": ("Fraction",),
    "attrcheck.worker.scenarios.values": ("Value", "Array"),
}


class Basis(NamedTuple):
    """What one member's verdict rests on, or the preparation that all of them share."""

    functions: frozenset[FunctionName] = frozenset()
    files: frozenset[File] = frozenset()
    doubt: str = ""  # why it may rest on any other function or file too
    why_never: str = ""  # why it is probed in every run


class Record(NamedTuple):
    """One member's verdict, and what the other members need to know of it."""

    observation: Observation  # before any of its ways is blamed on a first step
    is_missing: bool = False  # only `__getattr__` supplies it, and it never works
    movable: frozenset[Fact] = frozenset()  # the ways that the lock does not hold under this member
    stores_alike: bool = True  # nothing shows that the twins store unlike things after it
    starts: bytes = b""  # its calls that another member's can follow, packed
    partners: str = ""  # a digest of the starts that it has followed
    inputs: str = ""  # a digest of its signatures and of what the lock holds of it
    basis: Basis = Basis()
    anchors: tuple[tuple[str, int, Anchor], ...] = ()  # for each file and line in its ways


class Memory(NamedTuple):
    """All that is kept of one pair."""

    records: Mapping[str, Record]
    states: Mapping[File, State]  # of every file that anything here rests on
    functions: Mapping[str, Mapping[str, str]]  # by file and name, the digest of each of the user's functions
    sought: frozenset[str]
    start: Basis  # of the imports and the probe's `start()`, which every verdict rests on
    preparation: Basis
    context: str  # a digest of what the preparation came to
    selection: tuple[object, ...]  # what chose the members of the last run
    selected: tuple[str, ...]
    script_features: frozenset[str]


def load(pair: Pair) -> Memory | None:
    """A damaged entry, like one of another version of attrcheck, is none."""
    text = store.get(_name(pair), _code_version())
    memory = unpack(base64.b64decode(text)) if isinstance(text, str) else None
    return memory if type(memory) is Memory else None


def save(pair: Pair, memory: Memory) -> None:
    store.put(_name(pair), base64.b64encode(pack(memory)).decode(), _code_version())


def pack(data: object) -> bytes:
    return pickle.dumps(data, 4)


def unpack(packed: bytes) -> Any:
    try:
        return _Unpickler(io.BytesIO(packed)).load()
    except Exception:
        return None


class _Unpickler(pickle.Unpickler):
    """Makes nothing but our own records and plain values, so that a cache from elsewhere can run no code."""

    def find_class(self, module: str, name: str) -> Any:
        if name in _VALUE_CLASSES.get(module, ()):
            return super().find_class(module, name)
        if module.startswith(("attrcheck.model.", "attrcheck.behaviour.", "attrcheck.worker.")) and "." not in name:
            found = getattr(sys.modules.get(module) or __import__(module, fromlist=[name]), name)
            if isinstance(found, type) and issubclass(found, tuple):
                return found
        raise pickle.UnpicklingError(f"{module}.{name}")


def _name(pair: Pair) -> object:
    """It leaves out the working directory, so that a cache serves a fresh checkout at another path too."""
    python, probe = interpreter.for_runtime(pair.runtime), pair.runtime.probe
    variables = {
        name: value for name, value in interpreter.environment().items() if name not in ("PWD", "ATTRCHECK_CACHE_DIR")
    }
    settings = [pair.targets, pair.renames, pair.async_side, probe and probe._replace(unsupported_line=1)]
    return ["verdicts", repr([settings, python, sorted(variables.items())]).replace(os.getcwd(), os.curdir)]


@functools.cache
def _code_version() -> str:
    """Unlike the cache's usual one, it goes by contents, since CI installs attrcheck anew for each run."""
    package = Path(__file__).parents[2]
    folders = ("behaviour", "model", "probes", "rules", "worker")
    paths = [
        os.path.join(root, name) for each in folders for root, _, names in os.walk(package / each) for name in names
    ]
    return store.digest(b"".join(Path(path).read_bytes() for path in sorted(paths) if path.endswith(".py")))
