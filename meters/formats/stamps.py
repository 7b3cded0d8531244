"""Dates and times in a table: any common spelling, with or without an offset."""

import re
import warnings
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

import pandas as pd
from dateutil import parser

from meters.formats.table import MISSING, Table

YEARS = range(1971, 2100)
NUMERIC_DATE = re.compile(r"(\d{1,2})([-/.])(\d{1,2})\2(\d{4}|\d{2})\b")
UNREADABLE = "is not a date and time. Write it like 2025-01-31 18:30."
HOUR = 3600


def read_periods(
    table: Table, start: str, end: str, zone: ZoneInfo, series: Sequence["pd.Series[Any]"]
) -> tuple["pd.Series[int]", "pd.Series[int]"]:
    """Each row's start and end in epoch seconds. `series` tells the meters and channels apart.

    When the clocks go back, a local time happens twice: a series' first row with that time
    is the earlier one, and its second the later.
    """
    day_first = _is_day_first(table, [start, end])
    starts, ends = (_read_column(table, column, zone, day_first) for column in (start, end))
    # Where the clocks skip midnight, the day still begins: at the moment when they do.
    if (skipped := (starts.late < starts.early) & (starts.wall % (24 * HOUR) != 0)).any():
        cell = table.cells[start][skipped].iloc[0]
        cause = f"never happened in {zone.key}: the clocks went forward. Check the time zone."
        table.refuse_cell(start, cell, cause)

    first, last = starts.early.copy(), ends.early.copy()
    if (twice := starts.late > starts.early).any():
        repeated = starts[twice]
        keys = [key[twice] for key in series] + [repeated.early]
        is_second = repeated.groupby(keys, observed=True).cumcount() % 2 == 1
        first[twice] = repeated.late.where(is_second, repeated.early)
        # Short rows keep their length on the clock: 01:30 may run to 02:00, or to 01:00 again.
        length = ends.wall[twice] - repeated.wall
        length = length.where(length > 0, length + repeated.late - repeated.early)
        last[twice] = (first[twice] + length).where(length <= HOUR, last[twice])
    return first, last


def read_moments(table: Table, column: str, zone: ZoneInfo) -> dict[Any, datetime]:
    """By row, for the cells that are not empty."""
    table = table.rows(~table.cells[column].astype(str).str.casefold().isin(MISSING))
    if table.cells.empty:
        return {}
    seconds = _read_column(table, column, zone, _is_day_first(table, [column])).early
    return {row: datetime.fromtimestamp(moment, UTC) for row, moment in seconds.items()}


def _read_column(table: Table, column: str, zone: ZoneInfo, day_first: bool | None) -> pd.DataFrame:
    """For each row: the time on the clock, and the earliest and latest moment it can mean."""

    def read(cell: str) -> tuple[int, int, int]:
        stamp = _parse(cell, day_first)
        if stamp.year not in YEARS:
            raise ValueError(f"is not between {YEARS.start} and {YEARS.stop - 1}.")
        wall = stamp.replace(tzinfo=UTC).timestamp()
        local = stamp.replace(tzinfo=stamp.tzinfo or zone)
        return round(wall), round(local.timestamp()), round(local.replace(fold=1).timestamp())

    return pd.DataFrame(table.convert(column, read), table.cells.index, ["wall", "early", "late"])


def _parse(cell: str, day_first: bool | None) -> datetime:
    if midnight := re.search(r"(?<=[T ])24(?=:00)", cell):
        same_day = cell[: midnight.start()] + "00" + cell[midnight.end() :]
        return _parse(same_day, day_first) + timedelta(days=1)
    try:
        return datetime.fromisoformat(cell)
    except ValueError:
        pass
    numeric = NUMERIC_DATE.match(cell)
    if numeric and day_first is None and int(numeric[1]) != int(numeric[3]):
        raise ValueError("could have the day or the month first. Write it like 2025-01-31.")
    if cell.isdigit():
        raise ValueError(UNREADABLE)
    # dateutil reads UTC+1 as POSIX does, an hour behind; people mean an hour ahead.
    cell = re.sub(r"(UTC|GMT)(?=[+-]\d)", "", cell)
    try:
        with warnings.catch_warnings(action="error", category=parser.UnknownTimezoneWarning):
            # dateutil fills in what is missing; two different fillings show whether it had to.
            one, other = (
                parser.parse(cell, dayfirst=bool(numeric and day_first), default=filling)
                for filling in (datetime(2000, 1, 1), datetime(2004, 3, 3))  # noqa: DTZ001
            )
    except parser.UnknownTimezoneWarning:
        raise ValueError("names its zone by an abbreviation. Use an offset like +01:00.") from None
    except (ValueError, OverflowError):
        raise ValueError(UNREADABLE) from None
    if one != other:
        raise ValueError(UNREADABLE)
    return one


def _is_day_first(table: Table, columns: Sequence[str]) -> bool | None:
    """Settled for the whole file by any date that can only be read one way."""
    day_first, dotted = None, False
    for column in columns:
        for cell in table.cells[column].unique():
            if not (date := NUMERIC_DATE.match(cell)):
                continue
            dotted |= date[2] == "."
            first, second = int(date[1]), int(date[3])
            if max(first, second) > 12:
                if day_first == (second > 12):
                    table.refuse_cell(
                        column, cell, "has day and month in another order than above."
                    )
                day_first = first > 12
    return True if day_first is None and dotted else day_first
