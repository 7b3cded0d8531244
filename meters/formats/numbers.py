"""Numbers in a table, whose decimal mark is decided once for the whole file."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache

from meters.formats.table import MISSING, Table

# 1,234 and 1.234 are thousands in one country and decimals in the next.
EITHER_WAY = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
MARKS = [(".", ","), (",", ".")]  # for decimals, and for thousands
SPELLINGS = {
    mark: re.compile(
        rf"[+-]?(?=[.,]?\d)(\d*|[1-9]\d{{0,2}}([{group} '’]\d{{3}})+)([{mark}]\d*)?(e[+-]?\d+)?",
        re.ASCII,
    )
    for mark, group in MARKS
}
TIDY = str.maketrans({"−": "-", "E": "e"})
BARE = {mark: str.maketrans(mark, ".", group + " '’") for mark, group in MARKS}
KWH = re.compile(r" ?kwh$", re.IGNORECASE)
EITHER_MARK = "No other number shows which mark is for decimals."
REMEMBERED_CELLS = 200_000


def number_reader(
    tables: Iterable[Table], columns: Sequence[str], said: str = "", *, in_kwh: bool = False
) -> Callable[[str], float]:
    """A function that reads a cell of these columns; a missing value is NaN.

    The tables are looked through only if a number needs it, and only until they settle its mark.
    If they never do, a person may have `said`. Numbers `in_kwh` may have that unit after them.
    """

    def tidy(cell: str) -> str:
        return (KWH.sub("", cell) if in_kwh else cell).translate(TIDY)

    decimal_mark = cache(lambda: _decimal_mark(tables, columns, tidy, said))

    @lru_cache(REMEMBERED_CELLS)
    def read(cell: str) -> float:
        if cell.casefold() in MISSING:
            return math.nan
        cell = tidy(cell)
        mark = decimal_mark() if "." in cell or "," in cell else "."
        if not SPELLINGS[mark].fullmatch(cell):
            raise ValueError(
                f"does not use {mark!r} for decimals, as the other numbers do."
                if _possible_marks(cell)
                else "is not a number."
            )
        return float(cell.translate(BARE[mark]))

    return read


def by_itself(cell: str) -> float:
    """With no other number to show the decimal mark. NaN if it is no number."""
    marks = _possible_marks(cell := KWH.sub("", cell).translate(TIDY))
    return float(cell.translate(BARE[marks[0]])) if marks else math.nan


def is_number(cell: str) -> bool:
    return not math.isnan(by_itself(cell))


def _possible_marks(cell: str) -> list[str]:
    return [mark for mark in SPELLINGS if SPELLINGS[mark].fullmatch(cell)]


def _decimal_mark(
    tables: Iterable[Table], columns: Sequence[str], tidy: Callable[[str], str], said: str
) -> str:
    votes = dict.fromkeys(SPELLINGS, 0)
    doubt = None
    for table in tables:
        for column in columns:
            for cell in table.distinct(column):
                if len(marks := _possible_marks(tidy(cell))) == 1:
                    votes[marks[0]] += 1
                elif EITHER_WAY.fullmatch(tidy(cell)) and ("," in cell or table.separator == ";"):
                    doubt = doubt or (table, column, cell)
        if any(votes.values()):
            return max(votes, key=votes.__getitem__)
    if doubt and not said:
        table, column, cell = doubt
        plain, decimal = re.sub(r"[.,]", "", tidy(cell)), tidy(cell).replace(",", ".")
        cause = f"could be {plain} or {decimal}. Write it as {plain} or {decimal}0. {EITHER_MARK}"
        table.refuse_cell(column, cell, cause)
    return said or "."
