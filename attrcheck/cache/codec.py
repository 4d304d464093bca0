"""The model's named tuples to JSON and back."""

import sys
from typing import Any

_MODEL = "attrcheck.model."


def encode(value: Any) -> Any:
    """Encode named tuples of the model, tuples and scalars. A named tuple becomes `{"module.Class": [fields]}`."""
    if not isinstance(value, tuple):
        return value
    items = [encode(item) for item in value]
    cls = type(value)
    return items if cls is tuple else {f"{cls.__module__.removeprefix(_MODEL)}.{cls.__name__}": items}


def decode(data: Any) -> Any:
    if type(data) is list:
        return tuple([decode(item) for item in data])
    if type(data) is not dict:
        return data
    [(name, fields)] = data.items()
    module, _, cls = name.partition(".")
    return getattr(sys.modules[_MODEL + module], cls)._make([decode(item) for item in fields])
