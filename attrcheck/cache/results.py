"""Results of the checker's own steps: parsed files and verdicts. A run that finds one never loads its step."""

import os
from collections.abc import Callable
from typing import TypeVar

from attrcheck.cache import codec, store

Result = TypeVar("Result")


def remembered(name: object, inputs: object, compute: Callable[[], Result]) -> Result:
    """Return what `compute` gave under this name, unless the inputs or attrcheck's code have changed since."""
    key, valid_for = [os.getcwd(), name], [inputs, store.code_version()]
    result: Result
    if (kept := store.get(key, valid_for)) is not None:
        result = codec.decode(kept)
    else:
        result = compute()
        store.put(key, codec.encode(result), valid_for)
    return result
