"""A wrong answer as a short text that is the same on every machine, so that a lock can tell it from another."""

from __future__ import annotations

import cmath
import itertools
import re
import time
import zlib
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from . import compare
from .compare import Mismatch
from .data import NUMBER_DTYPES, Data, Entries, Items, Record, as_numbers, type_name
from .printing import show, show_key

_UNSTEADY = "?"
_MOST_WRITTEN, _MOST_READ = 6, 10_000
_ADDRESSES = range(2**40, 2**48)
# Floats count as one answer within this share of the gap to the left twin's, since processors round otherwise.
_SHARE_OF_THE_GAP = 0.05


class _Word(NamedTuple):
    """A shape, a dtype or a type, which is written as it is."""

    text: str


def of(mismatches: Sequence[Mismatch]) -> str:
    """Return the right twin's values, one word each. Past the first few, one word stands for all the rest."""
    pairs = list(itertools.islice(_differing_values(mismatches), _MOST_READ))
    words = [_word(*pair) for pair in pairs[:_MOST_WRITTEN]]
    if rest := pairs[_MOST_WRITTEN:]:
        gaps = [abs(right - left) for left, right in rest if _is_finite(left) and _is_finite(right)]
        words.append(_of_number(sum(gaps), 0) if gaps else _of_text(" ".join(_word(*pair) for pair in rest)))
    return "" if set(words) == {_UNSTEADY} else " ".join(words)


def _differing_values(mismatches: Sequence[Mismatch]) -> Iterator[tuple[Data, Data]]:
    """Yield what the left twin and the right have at each place."""
    for mismatch in mismatches:
        numbers = as_numbers(mismatch.right)
        if mismatch.positions:
            yield from map(mismatch.elements_at, mismatch.positions)
        elif mismatch.aspect == compare.VALUE:
            yield mismatch.left, mismatch.right
        elif mismatch.aspect == compare.SHAPE and numbers:
            yield None, _Word(str(list(numbers.shape)).replace(" ", ""))
        else:
            yield (
                None,
                _Word(numbers.dtype if numbers and mismatch.aspect == compare.DTYPE else type_name(mismatch.right)),
            )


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


def _word(left: Data, right: Data) -> str:
    if type(right) is _Word:
        return right.text
    if type(right) in NUMBER_DTYPES:
        return _of_number(right, left)
    if type(right) in (Items, Entries, Record):
        contents = show(right) if type(right) is Items else " ".join(sorted(right.items))
        # The last digits of floats vary with the processor.
        rounded = re.sub(r"\d+\.\d+", lambda number: f"{float(number[0]):.3g}", contents)
        return _of_text(f"{len(right.items)} {rounded}")
    return _of_text(show_key(right))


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
