"""Rows of a described table that are no readings: sums, footers, and dates that head a day."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from common.arrays import Flags
from common.tables.cells import Table
from meters.formats.layouts.layout import JOINED_DATE
from meters.formats.layouts.stamps import is_stamp
from meters.formats.layouts.times import is_time, sides_of

SUMMARY = re.compile(
    r"\W*((sub|grand |zwischen|tages|monats)?(totaa?l|sum|gesamt)|som\b|razem|celkem|yhteensä"
    r"|skupaj|average|mean\b|durchschnitt|gemiddeld|moyenne|m(in|ax)(imum|\b)|итого|合計"
    r"|(year|jahr|jaar|année|año|anno|ano|rok|år|vuosi) \d{4}$)",
    re.IGNORECASE,
)


def is_stray(table: Table, dated: str, timed: Sequence[str] = ()) -> Flags:
    """Return which rows are called a sum, or have no date and stand above or below all the others.

    A row without a date among the others is not stray: it may be a reading, and must be refused.
    """
    if not len(table):
        return np.zeros(0, dtype=bool)
    is_summary = np.zeros(len(table), dtype=bool)
    has_time = np.zeros(len(table), dtype=bool)
    for column in [dated, *timed]:
        # Nearly every cell opens with a digit, and so needs no closer look.
        is_worded = table.convert(column, lambda cell: not cell[:1].isdigit())
        is_summary |= _among(is_worded, table, column, SUMMARY.match)
        has_time |= ~is_worded | _among(is_worded, table, column, _has_digit)
    is_summary |= _among(~has_time, table, table.cells.columns[0], SUMMARY.match)
    has_time &= ~is_summary & ~_is_caption(table, dated)
    is_inside = (has_time.cumsum() > 0) & (has_time[::-1].cumsum()[::-1] > 0)
    return is_summary | (~is_inside & has_time.any())


def _is_caption(table: Table, dated: str) -> Flags:
    """Return which rows hold nothing but some words where the date should be."""
    is_alone = table.holds({name: "" for name in table.cells if name != dated})
    return _among(
        is_alone, table, dated, lambda cell: cell[:1].isalpha() and not is_stamp(sides_of(cell)[0])
    )


def _among(rows: Flags, table: Table, column: str, test: Callable[[str], object]) -> Flags:
    """Return which of these rows have a cell that passes the test."""
    found = rows.copy()
    if rows.any():
        found[rows] = table.rows(rows).convert(column, lambda cell: bool(test(cell)))
    return found


def _has_digit(cell: str) -> bool:
    return any(map(str.isdigit, cell))


class DatesAbove:
    """Gives each row the last date above it, even if that was in the table's previous piece."""

    last = ""

    def filled(self, dates: "pd.Series[Any]") -> "pd.Series[Any]":
        dates = dates.ffill().fillna(self.last)
        self.last = dates.iloc[-1] if len(dates) else self.last
        return dates


def with_day_headings(table: Table, column: str, above: DatesAbove) -> Table:
    """Return the rows that have a time in this column, each with the date that stands above it."""
    is_timed = table.convert(column, lambda cell: is_time(sides_of(cell)[0])).astype(bool)
    dates = above.filled(table.cells[column].astype(object).mask(is_timed))
    cells = table.cells.assign(**{JOINED_DATE: dates.astype("category")})
    return replace(table, cells=cells).rows(is_timed)
