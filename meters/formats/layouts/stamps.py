"""Dates, times and durations in a table, in any common spelling."""

import re
import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cache, lru_cache, partial
from itertools import chain
from typing import Any
from zoneinfo import ZoneInfo

from dateutil import parser

from common.tables.cells import REMEMBERED_CELLS, Table
from common.tables.errors import BadValue
from meters.formats import clock
from meters.formats.clock import DAY, HOUR, MINUTE
from meters.formats.layouts.spellings import respelt, respelt_time

YEARS = range(1971, 2100)
LONGEST_CELL = 80
NUMERIC_DATE = re.compile(r"\b(?<![-/.:])(\d{1,2})([-/.])(\d{1,2})\2(\d{4}|\d{2})\b")
UNIX_TIME = re.compile(r"1\d{9}\.\d+")
SERIAL = re.compile(r"4\d{4}([.,]\d+)?")  # a spreadsheet's count of days, from 2009 to 2036
SERIAL_ZERO = datetime(1899, 12, 30)  # noqa: DTZ001
DATE_RUNS_INTO_TIME = re.compile(r"^\d{8}(?=\d{4,6}(Z|[+-]\d\d(:?\d\d)?)$)")
TIME_WITHOUT_COLONS = re.compile(
    r"(?<=\d[T_ ])\d\d-\d\d(-\d\d)?$|(?<=\d )\d\d?\.\d\d\.\d\d(?= [AP]M$)"
    r"|(?<=\d{4} )\d\d?\.\d\d\.\d\d$"
)
MONTH = re.compile(r"\d{4}-\d\d")
NAMED_MONTH = re.compile(r"([A-Za-z]{3,9}\.?[ -]|\d\d?/)\d{4}")
TIME = r"(\d{1,2})(?:[:h.](\d\d|(?<=:)\d)(?::(\d\d?)(?:[.,]\d+)?)?)? ?(?:([ap])\.?m\.?)?"
DATE_THEN_TIME = re.compile(rf"(.+?\d),?[T ]+(?=\d\d?(?:[:h]\d|\.\d\d$))({TIME})", re.IGNORECASE)
DURATION = re.compile(r"(?:PT)?(\d{1,6}) ?(m|min|mins|minutes?|h|hours?|)", re.IGNORECASE)
# Abbreviations that have one common meaning. CST and IST have several.
ZONES = {
    abbreviation: zone
    for zone, abbreviations in {
        "Europe/London": "BST",
        "Europe/Lisbon": "WET WEST",
        "Europe/Berlin": "CET CEST",
        "Europe/Helsinki": "EET EEST",
        "America/New_York": "EST EDT",
        "America/Chicago": "CDT",
        "America/Denver": "MST MDT",
        "America/Los_Angeles": "PST PDT",
        "Australia/Sydney": "AEST AEDT",
        "Australia/Adelaide": "ACST ACDT",
        "Australia/Perth": "AWST",
        "Pacific/Auckland": "NZST NZDT",
        "Asia/Tokyo": "JST",
    }.items()
    for abbreviation in abbreviations.split()
}

DayFirst = Callable[[], bool | None]


def stamp_reader(
    tables: Iterable[Table],
    columns: Sequence[str],
    said: bool | None = None,
    usual: bool | None = None,
) -> Callable[[str], int]:
    """Return a function that reads a cell as a `clock` stamp.

    If no date shows whether the day comes first, a person may have `said`, or it may be `usual`.
    """
    order = cache(lambda: _is_day_first(tables, columns, said, usual))

    @lru_cache(REMEMBERED_CELLS)
    def read(cell: str) -> int:
        return clock.stamp_of(_parse(cell, order))

    return read


def is_stamp(cell: str) -> bool:
    """Return whether a cell is a date, even if its day and month could be either way round."""
    try:
        _parse(cell, lambda: None)
    except ValueError as error:
        return isinstance(error, BadValue) and error.code in ("either_order", "zone_abbreviation")
    return True


def possible_stamps(cell: str) -> set[int]:
    """Return a cell's stamps with the day first, and with the month first."""
    found = set()
    for day_first in (True, False):
        with suppress(ValueError):
            found.add(clock.stamp_of(_parse(cell, partial(bool, day_first))))
    return found


def read_moments(table: Table, column: str, zone: ZoneInfo) -> dict[Any, datetime]:
    """Return a column's moments by row, for the cells that are not empty."""
    table = table.rows(~table.is_missing(column))
    if table.cells.empty:
        return {}
    seconds, _ = clock.moments(table.convert(column, stamp_reader([table], [column])), zone)
    rows = zip(table.cells.index, seconds.tolist(), strict=True)
    return {row: datetime.fromtimestamp(moment, UTC) for row, moment in rows}


@lru_cache(10_000)
def read_time(cell: str, *, is_military: bool = False) -> int:
    """Return seconds since midnight, from 18:30, 6:30 PM, 1830 or 18."""
    cell = cell.zfill(4) if is_military and cell.isdigit() else cell
    cell = respelt_time(cell)
    time = re.fullmatch(TIME, re.sub(r"^(\d\d?)(\d\d)(00)?$", r"\1:\2", cell), re.IGNORECASE)
    if time:
        hour, minute, second = (int(part or 0) for part in time.groups()[:3])
        if time[4] and hour <= 12:
            hour = hour % 12 + 12 * (time[4].casefold() == "p")
        seconds = hour * HOUR + minute * MINUTE + second
        if max(minute, second) < 60 and seconds <= DAY:
            return seconds
    raise BadValue("not_a_time")


def read_duration(cell: str) -> int:
    """Return seconds, from minutes or from a spelling like PT30M."""
    if length := DURATION.fullmatch(re.sub(r"[.,]0+$", "", cell)):
        return int(length[1]) * (HOUR if length[2][:1] in ("h", "H") else MINUTE)
    raise BadValue("not_minutes")


def _parse(cell: str, day_first: DayFirst) -> datetime:
    with suppress(OverflowError):
        if (when := _in_any_language(cell, day_first)).year in YEARS:
            return when
    raise BadValue("year_out_of_range", first=YEARS[0], last=YEARS[-1])


def _in_any_language(cell: str, day_first: DayFirst) -> datetime:
    try:
        return _in_any_spelling(cell, day_first)
    except BadValue as error:
        if error.code != "not_a_date" or len(cell) > LONGEST_CELL:
            raise
        return _in_any_spelling(respelt(cell), day_first)


def _in_any_spelling(cell: str, day_first: DayFirst) -> datetime:
    if len(cell) > LONGEST_CELL:
        raise BadValue("not_a_date")
    local, _, abbreviation = cell.rpartition(" ")
    if abbreviation in ZONES:
        return _in_zone(_in_any_language(local, day_first), abbreviation)
    if SERIAL.fullmatch(cell):
        minutes = round(float(cell.replace(",", ".")) * DAY / MINUTE)
        return SERIAL_ZERO + timedelta(minutes=minutes)
    if cell.isdigit() or UNIX_TIME.fullmatch(cell):
        return _from_digits(cell.partition(".")[0])
    cell = DATE_RUNS_INTO_TIME.sub(r"\g<0>T", cell)  # or else a digit is taken for the T
    cell = TIME_WITHOUT_COLONS.sub(lambda time: re.sub("[-.]", ":", time[0]), cell)
    try:
        return datetime.fromisoformat(cell + "-01" * bool(MONTH.fullmatch(cell)))
    except ValueError:
        pass
    if NAMED_MONTH.fullmatch(cell):
        return _spelt_out(f"1 {cell}".replace("/", " "), day_first=True)
    if midnight := re.search(r"(?<=[T ])24(?=:00)", cell):
        same_day = cell[: midnight.start()] + "00" + cell[midnight.end() :]
        return _in_any_spelling(same_day, day_first) + timedelta(days=1)
    numeric = NUMERIC_DATE.search(cell)
    is_day_first = bool(numeric and _order_of(numeric, day_first()))
    # dateutil is slow, and a year of readings has few dates and few times.
    if parts := DATE_THEN_TIME.fullmatch(cell):
        return _spelt_out(parts[1], is_day_first) + timedelta(seconds=read_time(parts[2]))
    return _spelt_out(cell, is_day_first)


def _in_zone(when: datetime, abbreviation: str) -> datetime:
    """Return the moment, if the zone was called so then. People write EST all summer, too."""
    if when.tzinfo:
        return when
    for fold in (0, 1):
        moment = when.replace(tzinfo=ZoneInfo(ZONES[abbreviation]), fold=fold)
        if moment.tzname() == abbreviation:
            return moment.astimezone(UTC)
    raise BadValue("zone_abbreviation")


def _order_of(date: re.Match[str], in_the_file: bool | None) -> bool:
    first, second = int(date[1]), int(date[3])
    if in_the_file is None and first != second and max(first, second) <= 12:
        raise BadValue("either_order")
    if in_the_file is not None and (second if in_the_file else first) > 12:
        raise BadValue("other_order")
    return first > 12 or bool(in_the_file)


def _from_digits(cell: str) -> datetime:
    try:
        if len(cell) in (10, 13) and cell.startswith("1"):  # Unix time, up to 2033
            return datetime.fromtimestamp(int(cell[:10]), UTC)
        if len(cell) in (8, 10, 12, 14):
            return datetime.fromisoformat(f"{cell[:8]}T{cell[8:] or '00'}")
    except ValueError:
        pass
    raise BadValue("not_a_date")


@lru_cache(10_000)
def _spelt_out(cell: str, day_first: bool) -> datetime:
    # dateutil reads UTC+1 as POSIX does, an hour behind; people mean an hour ahead.
    cell = re.sub(r"(UTC|GMT)(?=[+-]\d)", "", cell)
    try:
        with warnings.catch_warnings(action="error", category=parser.UnknownTimezoneWarning):
            # dateutil fills in what is missing; two different fillings show whether it had to.
            one, other = (
                parser.parse(cell, dayfirst=day_first, default=filling)
                for filling in (datetime(2000, 1, 1), datetime(2004, 3, 3))  # noqa: DTZ001
            )
        is_whole = one == other
    except parser.UnknownTimezoneWarning:
        raise BadValue("zone_abbreviation") from None
    except (ValueError, ArithmeticError):
        raise BadValue("not_a_date") from None
    if not is_whole:
        raise BadValue("not_a_date")
    return one


def _tight(cells: list[str]) -> Iterable[str]:
    return (respelt(cell) if ". " in cell else cell for cell in cells)


def _is_day_first(
    tables: Iterable[Table], columns: Sequence[str], said: bool | None, usual: bool | None
) -> bool | None:
    """Decide for the whole file, by its first date that can only be read one way."""
    pairs, dotted = set(), False
    for table in tables:
        for column in columns:
            for date in chain.from_iterable(
                map(NUMERIC_DATE.finditer, _tight(table.distinct(column)))
            ):
                first, second = int(date[1]), int(date[3])
                if max(first, second) > 12:
                    return first > 12
                pairs.add((first, second))
                dotted |= date[2] == "."
    if said is not None or dotted:
        return said is not False
    # A spreadsheet may have turned them round. Then it is the month that seems to count up.
    months, days = ({pair[place] for pair in pairs} for place in ((1, 0) if usual else (0, 1)))
    return None if len(months) > 1 and len(days) == 1 else usual
