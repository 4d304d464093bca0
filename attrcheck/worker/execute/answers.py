"""A wrong answer as a short text that is the same on every machine, so that a lock can tell it from another."""

from __future__ import annotations

import cmath
import re
import time
import zlib
from collections.abc import Sequence
from typing import Any

from . import compare
from .compare import Mismatch
from .spelling import spell, spell_key

_UNSTEADY = "?"
_MOST_WRITTEN = 6
_ADDRESSES = range(2**40, 2**48)
# Floats count as one answer within this share of the gap to the left twin's, since processors round otherwise.
_SHARE_OF_THE_GAP = 0.05


def of(mismatches: Sequence[Mismatch]) -> str:
    """Return the right twin's values, one word each. Past the first few, one word stands for all the rest."""
    words = [_word(mismatch) for mismatch in mismatches[:_MOST_WRITTEN]]
    if rest := mismatches[_MOST_WRITTEN:]:
        numbers = [each for each in rest if _is_finite(each.left) and _is_finite(each.right)]
        gaps = sum(abs(each.right - each.left) for each in numbers)
        words.append(_of_number(gaps, 0) if numbers else _of_text(" ".join(map(_word, rest))))
    return "" if set(words) == {_UNSTEADY} else " ".join(words)


def are_the_same(locked: str, present: str) -> bool:
    old, new = locked.split(), present.split()
    return len(old) == len(new) and all(map(_are_the_same_word, old, new))


def _are_the_same_word(old: str, new: str) -> bool:
    if old == new or _UNSTEADY in (old, new):
        return True
    try:
        (old_number, margin), (new_number, _) = old.split("~"), new.split("~")
        return abs(complex(old_number) - complex(new_number)) <= float(margin)
    except ValueError:
        return False


def _word(mismatch: Mismatch) -> str:
    right = mismatch.right
    if mismatch.aspect == compare.SHAPE:
        return str(list(right[3])).replace(" ", "")
    if mismatch.aspect == compare.DTYPE and type(right) is tuple:
        return str(right[1])
    if mismatch.aspect != compare.VALUE:
        return compare.type_name(right)
    if compare.kind(right) == "number":
        return _of_number(right, mismatch.left)
    if compare.kind(right) in ("items", "dict"):
        contents = " ".join(sorted(right[2])) if compare.kind(right) == "dict" else spell(right)
        # The last digits of floats vary with the processor.
        rounded = re.sub(r"\d+\.\d+", lambda number: f"{float(number[0]):.3g}", contents)
        return _of_text(f"{right[3] or len(right[2])} {rounded}")
    return _of_text(spell_key(right))


def _is_finite(value: Any) -> bool:
    return type(value) in (bool, int, float, complex) and abs(value) < 1e308 and cmath.isfinite(value)


def _of_number(number: Any, expected: Any) -> str:
    if type(number) is not complex and _may_be_a_time_or_an_address(number):
        return _UNSTEADY
    if type(number) in (bool, int) or not _is_finite(number):
        return repr(number) if type(number) is not int or number.bit_length() < 128 else _of_text(hex(number))
    gap = abs(number - expected) if _is_finite(expected) else abs(number)
    margin = _SHARE_OF_THE_GAP * min(gap, abs(number) or gap)
    digits = 4 if gap > abs(number) / 10 else 8 if gap > abs(number) / 1e5 else 17
    return f"{number:.{digits}g}~{margin:.1g}"


def _may_be_a_time_or_an_address(number: float) -> bool:
    now = time.time()
    is_time = any(0.9 * now * unit < number < 1.1 * now * unit for unit in (1, 1e3, 1e6, 1e9))
    return is_time or (type(number) is int and number in _ADDRESSES)


def _of_text(text: str) -> str:
    """A text may be a secret, so it is held as a digest. One with a path or this year in it will not be steady."""
    has_path = bool(re.search(r"(?<![\w.])[/\\][\w.-]+[/\\]", text))
    if has_path or time.strftime("%Y") in text or " at 0x" in text:
        return _UNSTEADY
    return f"#{zlib.crc32(text.encode(errors='surrogatepass')):08x}"
