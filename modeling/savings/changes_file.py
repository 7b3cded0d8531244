"""Reading the `meter,day` table that says when each home changed."""

from datetime import date
from typing import NamedTuple
from zoneinfo import ZoneInfo

from common.tables.errors import BadFile
from common.tables.reading import SEPARATORS, split
from common.tables.sources import Source
from meters.formats.layouts.stamps import is_stamp
from meters.formats.meter_days import COLUMNS, read_meter_days


class Changes(NamedTuple):
    """A list of changes, in the file's order."""

    file: str
    days: dict[str, date]  # each meter's first change
    rows: dict[str, int]  # where each meter first stands
    repeated: list[str]  # the meters that have later changes too


def read_changes(source: Source, zone: ZoneInfo, dates: str = "") -> Changes:
    """Read a file whole, or raise BadFile. `dates` is a key of `DAY_FIRST`, or empty."""
    name, rows = read_meter_days(source, zone, dates)
    by_meter = rows.groupby("meter", sort=False)
    firsts, days = by_meter[["day", "row"]].min(), by_meter.day.nunique()
    return Changes(
        name,
        {str(meter): day.date() for meter, day in firsts.day.items()},
        {str(meter): row for meter, row in firsts.row.items()},
        list(days.index[days > 1]),
    )


def read_pasted(name: str, text: str, zone: ZoneInfo, dates: str = "") -> Changes:
    """Read text that was pasted. It needs no header, and its rows count from its first line."""
    first = text.lstrip().partition("\n")[0]
    separator = max(SEPARATORS, key=lambda each: len(split(first, each)))
    cells = split(first, separator)
    if len(cells) != len(COLUMNS) or not is_stamp(cells[1]):
        return read_changes(Source.of(name, text.encode()), zone, dates)
    try:
        headed = f"{separator.join(COLUMNS)}\n{text}"
        changes = read_changes(Source.of(name, headed.encode()), zone, dates)
    except BadFile as error:
        raise BadFile(name, error.message["cause"], error.message.get("row", 1) - 1) from error
    return changes._replace(rows={meter: row - 1 for meter, row in changes.rows.items()})
