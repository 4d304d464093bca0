"""Carries the records of `messages.py` between the checker and the worker, which import them under other names."""

from __future__ import annotations

import base64
import io
import pickle
from collections.abc import Iterator
from typing import Any

PROTOCOL = 4  # Every Python that the worker runs on has it.
_PACKAGE_NAMES = ("attrcheck.worker", "_attrcheck_worker")
_OWN_NAME = __name__.removesuffix(".execute.wire")


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        for package in _PACKAGE_NAMES:
            if module.startswith(package):
                return super().find_class(_OWN_NAME + module.removeprefix(package), name)
        return super().find_class(module, name)


def to_text(record: object) -> str:
    return base64.b64encode(pickle.dumps(record, PROTOCOL)).decode()


def from_text(text: str) -> Any:
    return _Unpickler(io.BytesIO(base64.b64decode(text))).load()


def records_in(data: bytes) -> Iterator[Any]:
    """Yield what one pickler has written. A process that was killed may have cut the last record short."""
    unpickler = _Unpickler(io.BytesIO(data))
    while True:
        try:
            yield unpickler.load()
        except (EOFError, pickle.UnpicklingError):
            return
