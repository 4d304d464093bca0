"""One member that differs, for each thing that the planner has to think of: the source, an edit, and the finding."""

from typing import NamedTuple


class Case(NamedTuple):
    source: str
    old: str
    new: str
    finding: str
    probe: str = ""


STREAM = """
    def close(self): self._closed = True
    def read(self):
        if getattr(self, "_closed", False): raise ValueError("closed")
        return list(self._items)
"""
VIEW = """
    def view(self): return type(self)(self._items)
    def add_(self, n: int): self._items[:] = [each + n for each in self._items]
"""
SETTER = """
    @property
    def limit(self): return getattr(self, "_limit", 1)
    @limit.setter
    def limit(self, n): self._limit = max(n, 0)
"""
CHAIN = """
    def part(self):
        part = type(self)(self._items[:1])
        part._is_part = True
        return part
    def item(self): return self._items[0] + 0 * hasattr(self, "_is_part")
"""
CACHE = """
    def total(self):
        self._total = getattr(self, "_total", None) or sum(self._items)
        return self._total
    def push(self, n: int):
        self._items.append(n)
        self._total = None
"""
CASES = {
    "distinct operands": Case(
        "def sub(self, other): return sum(self) - sum(other._items)",
        "sum(self) - sum(other._items)",
        "sum(other._items) - sum(self)",
        "result sub",
    ),
    "a flipped boolean": Case(
        "def sort(self, reverse=False): return sorted(self, reverse=reverse)", "reverse=reverse", "", "result sort"
    ),
    "a pair of options": Case("def f(self, a=False, b=False, c=False): return a and c", "a and c", "False", "result f"),
    "an option where the bare call raises": Case(
        "def fill(self, value=None): return value + 0",
        "+ 0",
        "+ (value == 5)",
        "result fill",
        "ARGUMENTS = {'value': [5]}",
    ),
    "keywords in CALLS": Case(
        "def f(self, *, mode): return {'x7': 1}[mode]", ": 1", ": 2", "result f", "CALLS = {'f': [{'mode': 'x7'}]}"
    ),
    "one past the length": Case(
        "def has(self, n: int): return -len(self._items) <= n", "<= n", "<= n + (len(self._items) > 2)", "result has"
    ),
    "an element": Case(
        "def has(self, n): return n in self._items",
        "self._items",
        "self._items[:-1]",
        "result has",
        "SAMPLES = [[71, 72, 73]]",
    ),
    "a slice": Case(
        "def __getitem__(self, at): return self._items[at]",
        "[at]",
        "[slice(at.start, at.stop) if type(at) is slice else at]",
        "result __getitem__",
    ),
    "a literal": Case(
        "def f(self, mode: typing.Literal['nearest', 'bilinear']): return len(mode) % 9", "% 9", "% 8", "result f"
    ),
    "a constant in the code": Case("def f(self, n: int): return n > 640", ">", ">=", "result f"),
    "equal hashes": Case("def f(self): return decimal.Decimal(-1)", "-1", "-2", "result f"),
    "small floats": Case("def f(self): return 1e-9", "1e", "9e", "result f"),
    "an int and a float": Case("def f(self): return 6", "6", "6.0", "result f"),
    "two errors": Case("def f(self): raise IndexError", "IndexError", "KeyError", "error f"),
    "a changed argument": Case(
        "def f(self, rows: list[int]): return sorted(rows)",
        "return sorted(rows)",
        "return rows.sort() or list(rows)",
        "result f",
    ),
    "a set-up": Case(STREAM, "self._closed = True", "pass", "raises read"),
    "a lost write": Case(VIEW, "(self._items)", "(list(self._items))", "result view"),
    "a shared list": Case(
        "def rows(self): return list(self._items)", "list(self._items)", "self._items", "result rows"
    ),
    "a setter": Case(SETTER, "max(n, 0)", "max(n, -9)", "result limit"),
    "a call on a result": Case(CHAIN, "0 * ", "", "result item"),
    "a stale cache": Case(CACHE, "self._total = None", "pass", "result total"),
    "a huge result": Case("def f(self): return bytes(20_000_000) + b'a'", "'a'", "'b'", "result f"),
    "a crash for one value": Case(
        "def f(self, n: int): return n", "return n", "return os.abort() if n == 2 else n", "crash f"
    ),
    "its own settling": Case(
        "def unique(self): return [2, 1, 3]", "2, 1, 3", "4, 2, 1", "result unique", "SETTLE = {'uniq*': sorted}"
    ),
}
