"""Whether two default values are the same. Their keys are made in `worker/describe/default_keys.py`."""

import sys

from attrcheck.model.surface import Default


def are_same(one: Default, other: Default) -> bool | None:
    """None where that cannot be told."""
    if one.key is None or other.key is None:
        is_spelt_out = one.text != "..." and not one.text.startswith("<")
        return True if one.text == other.text and is_spelt_out else None
    if one.key == other.key:
        return True
    if one.key.startswith("opaque ") or other.key.startswith("opaque "):
        return None
    (value, origin), (other_value, other_origin) = _split(one.key), _split(other.key)
    if value.split()[:2] != other_value.split()[:2] or origin == other_origin:
        return False
    # Namesakes from two places, which may be each twin's own copy of one helper.
    if value.startswith("state "):
        return value == other_value or None
    return None if sys.stdlib_module_names.isdisjoint([origin, other_origin]) else False


def without_async(default: Default) -> Default:
    """An async twin's `AsyncConnection` stands for its sibling's `Connection`, and `asyncio.Queue` for `Queue`."""
    if default.key is None or not default.key.startswith(("name ", "object ", "state ")):
        return default
    key = _split(default.key)[0] if default.key.startswith("name ") else default.key
    value, origin = _split(key)
    return default._replace(key=value.replace("Async", "").replace("async_", "") + (origin and f" from {origin}"))


def _split(key: str) -> tuple[str, str]:
    value, separator, origin = key.rpartition(" from ")
    return (value, origin) if separator and key.startswith(("name ", "state ")) else (key, "")
