"""Reading a `meter,day` table, such as a rebate's recipients or the utility's moves."""

from zoneinfo import ZoneInfo

import pandas as pd

from common.tables.errors import BadFile
from common.tables.limits import MB
from common.tables.messages import Message
from common.tables.small_files import read_only_table
from common.tables.sources import Source
from common.tables.writing import unguard
from meters.formats.layouts.days import DAY_FIRST, read_days
from meters.formats.options import check_meter_id

COLUMNS = ["meter", "day"]
MAX_BYTES = 10 * MB
MAX_ROWS = 50_000


def read_meter_days(
    source: Source, zone: ZoneInfo, dates: str = "", *, skip_undated: bool = False
) -> tuple[str, pd.DataFrame]:
    """Return the table's name and each row's `meter`, `day` and `row`, or raise BadFile.

    `dates` is a key of `DAY_FIRST`, or empty.
    """
    table = read_only_table(
        source, COLUMNS, most_bytes=MAX_BYTES, if_several=Message("several_lists")
    )
    if skip_undated:
        table = table.rows(~table.is_missing("day"))
    if not len(table):
        table.refuse("no_changes")
    if len(table) > MAX_ROWS:
        table.refuse("too_many_changes", most=MAX_ROWS)
    table.convert("meter", check_meter_id)
    try:
        days = read_days(table, "day", zone, DAY_FIRST.get(dates)).day
    except BadFile as error:
        if error.code == "not_a_date":  # whose words ask for a time too
            table.refuse_cell("day", table.cells.day[error.message["row"]], Message("not_a_day"))
        raise
    meters = table.cells.meter.astype(str).map(unguard)
    return table.name, pd.DataFrame({"meter": meters, "day": days, "row": table.cells.index})
