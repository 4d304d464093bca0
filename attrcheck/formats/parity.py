"""The pairs of a run that share a left twin, as one table: members down, twins across."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from attrcheck.formats import members
from attrcheck.formats.members import Row
from attrcheck.model.report import PairResult

# The kinds of cell, and the word that follows a count of each. An `extra` member is one that the left twin lacks.
COUNTED_AS = {
    "agrees": "agree",
    "differs": "differ",
    "allowed": "allowed",
    "missing": "missing",
    "extra": "only here",
    "unsupported": "unsupported",
    "uncompared": "uncompared",
}


class Cell(NamedTuple):
    kind: str
    row: Row | None  # None for a one-sided member that no check reported

    @property
    def severity(self) -> str | None:
        """That of a shared member's worst finding."""
        return self.row.severity if self.row and self.kind in ("differs", "allowed") else None


class Column(NamedTuple):
    title: str
    result: PairResult
    cells: dict[str, Cell]

    @property
    def counts(self) -> dict[str, int]:
        counted = Counter(cell.kind for cell in self.cells.values())
        return {kind: counted[kind] for kind in COUNTED_AS}


class Table(NamedTuple):
    left: str
    columns: list[Column]
    names: list[str]  # the left twin's members, then those that only other twins have

    def cells(self, name: str) -> list[Cell]:
        return [column.cells[name] for column in self.columns if name in column.cells]


def tables(results: Sequence[PairResult]) -> list[Table]:
    """Leave out the results that name no left twin."""
    # One class may be named in several ways, and a pair that failed is known only by the name.
    homes = {
        _spelt(each.pair.left): each.twins.left.lineage[0]
        for each in results
        if each.twins and each.twins.left.is_live and each.twins.left.lineage
    }
    groups: dict[str, list[PairResult]] = {}
    for result in (each for each in results if each.pair.left):
        groups.setdefault(homes.get(_spelt(result.pair.left), _spelt(result.pair.left)), []).append(result)
    return list(map(_table, groups.values()))


def _spelt(target: str) -> str:
    return target.replace(":", ".")


def _table(results: list[PairResult]) -> Table:
    rights = Counter(result.pair.right for result in results)
    rows = [members.rows(result) for result in results]
    telling = {
        name
        for result, found in zip(results, rows, strict=True)
        for name, row in found.items()
        if not members.is_routine(result, row)
    }
    columns = []
    for result, found in zip(results, rows, strict=True):
        pair = result.pair
        # Under a mode the twins may be one class, which only the label tells apart.
        title = pair.right + f" ({pair.labels[1]})" * (pair.right == pair.left and bool(pair.runtime.probe))
        title += f" ({pair.allowlist})" * (rights[pair.right] > 1 and bool(pair.allowlist))
        columns.append(Column(title, result, _cells(result, {name: found[name] for name in found.keys() & telling})))
    on_left = {name for column in columns for name, cell in column.cells.items() if cell.kind != "extra"}
    names = {name for column in columns for name in column.cells}
    return Table(
        results[0].pair.left,
        columns,
        sorted(names, key=lambda name: (name not in on_left, members.reading_order(name))),
    )


def _cells(result: PairResult, rows: dict[str, Row]) -> dict[str, Cell]:
    if not result.twins:
        return {}
    cells = {name: Cell(row.status, row) for name, row in rows.items()}
    cells.update({name: Cell("extra", rows[name]) for name in result.twins.only_right if name in rows})
    cells.update({name: Cell("missing", rows.get(name)) for name in result.twins.only_left})
    return cells
