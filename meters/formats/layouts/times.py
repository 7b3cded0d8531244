"""Each row's start and end, from whichever columns a table has for them."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from common.arrays import Flags
from common.tables.cells import Table
from common.tables.errors import BadValue
from meters.formats.clock import DAY, HOUR, MINUTE, Seconds, is_local, moments
from meters.formats.intake.periods import Timing
from meters.formats.layouts.by_the_hour import read_stamps
from meters.formats.layouts.layout import Columns, Layout
from meters.formats.layouts.spellings import respelt_time
from meters.formats.layouts.stamps import read_duration, read_time, stamp_reader

MILITARY = re.compile(r"\d{3,4}")
# The name of a column of durations that are not in minutes.
IN_DAYS = re.compile(r"(?i:days|dagen|dagar|tage|jours|d[ií]as|giorni)(?![a-z])|\bdni\b|日数")
BETWEEN = re.compile(
    r" (?:to|until|bis|tot|till?|au|hasta|[-–~]) |(?<=^\d\d:\d\d)[-–]"
    r"|(?<=[ap]m)[-–](?=\d\d?(?::\d\d)? ?[ap]m)"
    r"|(?<=\.\d{4} \d\d:\d\d)[-–]"  # where dates have points, no offset is negative
    r"|(?<=[\dZ])/(?=\d{4}-\d\d-)",
    re.IGNORECASE,
)
ONLY_TIMES = re.compile(r"(\d\d?[:.h]\d\d(?::\d\d)?) ?[-–] ?(\d\d?[:.h]\d\d(?::\d\d)?)")
ONLY_HOURS = re.compile(r"([01]?\d|2[0-3]) ?[-–] ?(\d\d?)")
WRITTEN_TIME = re.compile(
    r"\d\d?([:h]\d\d?(:\d\d?([.,]\d+)?)? ?([ap]\.?m\.?)?| ?[ap]\.?m\.?)", re.I
)


def sides_of(cell: str) -> list[str]:
    """Return the start and the end of a period such as `A to B`, or else the cell alone."""
    cell = respelt_time(cell)
    if times := ONLY_TIMES.fullmatch(cell):
        return list(times.groups())
    if (hours := ONLY_HOURS.fullmatch(cell)) and (int(hours[2]) - int(hours[1])) % 24 == 1:
        return [f"{hour}:00" for hour in hours.groups()]
    sides = BETWEEN.split(cell)
    is_date_and_time = len(sides) == 2 and ":" not in sides[0] and is_time(sides[1])
    return [cell] if is_date_and_time and not is_time(sides[0]) else sides


def is_time(cell: str) -> bool:
    """Return whether a cell is written like a time of day, and not like any number."""
    return bool(WRITTEN_TIME.fullmatch(respelt_time(cell)))


def read_period_number(cell: str) -> int:
    """Return which period of the day this is, from 7 or from 07:00."""
    if (number := re.fullmatch(r"(\d{1,4})(:00){0,2}", cell)) and int(number[1]):
        return int(number[1])
    raise BadValue("not_a_period_number")


def timing_of(layout: Layout, columns: Columns, zone: ZoneInfo) -> Timing:
    if layout.day_a_row:
        return Timing(zone, "start")
    timing = Timing(zone, includes_last_day=layout.includes_last_day, may_sum_up=layout.is_chosen)
    if columns.start and columns.end:
        return timing
    return replace(
        timing,
        stamps="end" if columns.end else "start",
        has_length=bool(layout.minutes or columns.duration),
        includes_last_day=bool(layout.includes_last_day),
    )


class Times:
    """A reader of one file's times, which remembers how the file writes them."""

    def __init__(
        self,
        layout: Layout,
        columns: Columns,
        tables: Iterable[Table],
        day_first: bool | None,
        zone: ZoneInfo,
    ) -> None:
        self.zone = zone
        self.columns, self.seconds = columns, (layout.minutes or 0) * MINUTE
        self.midnight_is_last: bool | None = None
        self.is_military = False
        dated = [columns.date, columns.end_date] if columns.date else [columns.start, columns.end]
        if day_first is None and layout.is_chosen:
            day_first = layout.day_first
        dated = list(filter(None, dated))
        self.read_stamp = stamp_reader(tables, dated, said=day_first, usual=layout.day_first)

    def dates(self, table: Table, column: str) -> Seconds:
        """Return a column's dates, without any time that a spreadsheet has put after them."""
        stamps = table.convert(column, self.read_stamp)
        return np.where(is_local(stamps), stamps - stamps % DAY, stamps)

    def periods(self, table: Table) -> tuple[Seconds, Seconds]:
        """Return starts and ends as `clock` stamps. They are equal if no length is stated."""
        columns = self.columns
        if columns.period_number:
            start = self._numbered(table)
            return start, start + self.seconds
        if columns.start and columns.end:
            return self._both(table)
        stamp = self._stamps(table, columns.start or columns.end, columns.date)
        if columns.end and columns.date:
            stamp = stamp + DAY * self._closes_its_day(table, stamp)
        read = _read_days if IN_DAYS.search(columns.duration) else read_duration
        length = table.convert(columns.duration, read) if columns.duration else self.seconds
        return (stamp - length, stamp) if columns.end else (stamp, stamp + length)

    def _numbered(self, table: Table) -> Seconds:
        """Return the starts of numbered periods. When the clocks change, they count real time.

        A file that has the usual numbers on such a day goes by the clock instead.
        """
        days, step = self.dates(table, self.columns.date), self.seconds
        numbers = table.convert(self.columns.period_number, read_period_number)
        midnight, next_midnight = (moments(each, self.zone)[0] for each in (days, days + DAY))
        periods = (next_midnight - midnight) // step
        if (is_beyond := numbers > np.maximum(periods, DAY // step)).any():
            table.refuse("day_too_wide", table.cells.index[is_beyond][0])
        by_day = pd.Series(numbers).groupby(days)
        is_whole = by_day.transform("nunique").to_numpy() == periods
        places = np.where(is_whole, by_day.rank(method="dense").to_numpy(np.int64), numbers) - 1
        by_clock = ~is_whole & (by_day.transform("max").to_numpy() == DAY // step)
        return np.where(by_clock, days, midnight) + places * step

    def _both(self, table: Table) -> tuple[Seconds, Seconds]:
        columns = self.columns
        first, last = (0, 1) if columns.start == columns.end else (None, None)
        start = self._stamps(table, columns.start, columns.date, first)
        end = self._stamps(table, columns.end, columns.end_date or columns.date, last)
        if columns.date and not columns.end_date:
            # The day's last row ends at 00:00. An hour's step back is a change of the clocks.
            end = end + DAY * ((end < start - HOUR) | ((end <= start) & (end % DAY == 0)))
        return start, end

    def _stamps(self, table: Table, column: str, date: str, side: int | None = None) -> Seconds:
        read = self.read_stamp
        if date:
            # Beside 130 and 2330, a spreadsheet's 30 is half past midnight.
            self.is_military |= any(map(MILITARY.fullmatch, table.distinct(column)))
            read = partial(read_time, is_military=self.is_military)
        if side is None:
            stamps = table.convert(column, read, in_bulk=read_stamps)
        else:
            stamps = table.convert(column, partial(_read_side, read, side))
        return self.dates(table, date) + stamps if date else stamps

    def _closes_its_day(self, table: Table, end: Seconds) -> Flags:
        """Return which ends of 00:00 mean 24:00, as they do beside the same date's evening."""
        if self.midnight_is_last is None:
            ends = pd.Series(end, table.cells.index)
            by_meter = ends.groupby(table.cells.get(self.columns.meter, end * 0), observed=True)
            apart = pd.concat([by_meter.diff(side)[end % DAY == 0].abs() for side in (1, -1)])
            evening, night = apart.between(23 * HOUR, DAY - 1).sum(), apart.between(1, HOUR).sum()
            self.midnight_is_last = None if evening == night else bool(evening > night)
        return (end % DAY == 0) & bool(self.midnight_is_last)


def _read_days(cell: str) -> int:
    if days := re.fullmatch(r"(\d{1,4})([.,]0+)?", cell):
        return int(days[1]) * DAY
    raise BadValue("not_days")


def _read_side(read: Callable[[str], int], side: int, cell: str) -> int:
    if len(sides := sides_of(cell)) != 2:
        raise BadValue("not_a_period")
    if side and is_time(sides[1]) and len(sides[0]) > len("12:00:00 a.m."):  # on the start's date
        start, end = read(sides[0]), read_time(sides[1])
        same_day = start - start % DAY + end
        return same_day + DAY * (same_day < start - HOUR or (same_day <= start and not end))
    return read(sides[side])
