"""Numbers in a table, whose decimal mark is decided once for the whole file."""

import math
import re
from collections.abc import Callable, Sequence

from meters.formats.table import MISSING, Table

# 1,234 and 1.234 are thousands in one country and decimals in the next.
EITHER_WAY = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
SPELLINGS = {
    mark: re.compile(
        rf"[+-]?(?=\D?\d)(\d*|[1-9]\d{{0,2}}([{group} '’]\d{{3}})+)([{mark}]\d*)?(e[+-]?\d+)?",
        re.ASCII,
    )
    for mark, group in [(".", ","), (",", ".")]
}
TIDY = str.maketrans({"−": "-", "E": "e"})


def number_reader(table: Table, columns: Sequence[str]) -> Callable[[str], float]:
    """A function that reads a cell of these columns; a missing value is NaN."""
    mark = _decimal_mark(table, columns)

    def read(cell: str) -> float:
        if cell.casefold() in MISSING:
            return math.nan
        cell = cell.translate(TIDY)
        if not SPELLINGS[mark].fullmatch(cell):
            other = any(spelling.fullmatch(cell) for spelling in SPELLINGS.values())
            raise ValueError(
                f"does not use {mark!r} for decimals, as the other numbers do."
                if other
                else "is not a number."
            )
        return float(re.sub(rf"[^-+\de{mark}]", "", cell).replace(",", "."))

    return read


def _decimal_mark(table: Table, columns: Sequence[str]) -> str:
    votes = dict.fromkeys(SPELLINGS, 0)
    doubts = []
    for column in columns:
        for cell in table.cells[column].unique():
            fits = [mark for mark in SPELLINGS if SPELLINGS[mark].fullmatch(cell.translate(TIDY))]
            if len(fits) == 1:
                votes[fits[0]] += 1
            elif EITHER_WAY.fullmatch(cell) and ("," in cell or table.separator == ";"):
                doubts.append((column, cell))
    if doubts and not any(votes.values()):
        column, cell = doubts[0]
        plain = re.sub(r"[.,]", "", cell)
        decimal = cell.replace(",", ".")
        table.refuse_cell(
            column, cell, f"could be {plain} or {decimal}. Write it as {plain} or {decimal}0."
        )
    return max(votes, key=votes.__getitem__)
