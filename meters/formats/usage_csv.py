"""Our own format: `meter,start,end,kwh`, one row for each period."""

import re
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from meters.formats.numbers import number_reader
from meters.formats.readings import MAX_ID_LENGTH, SHORTEST, Readings, count_rows, is_bill
from meters.formats.stamps import read_periods
from meters.formats.table import Source, Table, read_table

QUARTER_HOUR = 900
MEASURED = "seconds_measured"
MANGLED_ID = re.compile(r"\d([.,]\d+)?E\+\d+")


def read(source: Source, zone: ZoneInfo, meter: str | None = None) -> Readings:
    """`zone` is for stamps without an offset, and `meter` for a file that names none."""
    table = read_table(source, required=["start", "end", "kwh"], known=["meter", MEASURED])
    skipped = ["1 row of totals"] if table.had_total else []
    read_number = number_reader(table, [name for name in ("kwh", MEASURED) if name in table.cells])
    kwh = pd.Series(table.convert("kwh", read_number), table.cells.index)
    if (blank := kwh.isna()).any():
        skipped.append(f"{count_rows(int(blank.sum()))} without a reading")
        table, kwh = table.rows(~blank), kwh[~blank]
    if kwh.empty:
        table.refuse("has no readings.")

    meters = _meters(table, meter)
    kwh = _mark_zero_exports(table, meters, kwh)
    start, end = read_periods(table, "start", "end", zone, [meters, kwh.transform(np.signbit)])
    rows = pd.DataFrame({"meter": meters, "start": start, "end": end, "kwh": kwh})
    rows = _exclude_ends(rows)
    if MEASURED in table.cells:
        rows = _cut_to_measured(table, rows, table.convert(MEASURED, read_number))
    readings = Readings.checked(source.name, rows, skipped)
    _refuse_included_last_days(table, readings.rows)
    return readings


def _exclude_ends(rows: pd.DataFrame) -> pd.DataFrame:
    """A file whose periods all end like 00:29 or 23:59:59 means up to the end of that unit."""
    length = rows.end - rows.start
    for unit in (1, 60):
        if ((length + unit) % QUARTER_HOUR == 0).all():
            return rows.assign(end=rows.end + unit)
    return rows


def _cut_to_measured(table: Table, rows: pd.DataFrame, seconds: np.ndarray) -> pd.DataFrame:
    """An export says how much of a day was measured, but not which hours."""
    if (seconds <= 0).any():
        table.refuse(f"{MEASURED} is not above zero.", rows.index[seconds <= 0][0])
    ends = np.fmin(rows.end, rows.start + np.maximum(seconds, SHORTEST))
    return rows.assign(end=ends.astype(np.int64))


def _refuse_included_last_days(table: Table, rows: pd.DataFrame) -> None:
    """Read as they stand, bills for 1 to 30 September would be scaled up for a missing day."""
    bills = rows[is_bill(rows)]
    gaps = bills.start.shift(-1) - bills.end
    gaps = gaps[bills.meter.eq(bills.meter.shift(-1)) & (gaps >= 0)]
    one_day = gaps.between(23 * 3600, 25 * 3600)
    if one_day.mean() > 0.5 and not _is_any_followed(bills, rows):
        cause = (
            "the next bill starts a day after this one ends. The end is excluded, so write the "
            "day after a bill's last day."
        )
        table.refuse(cause, one_day.idxmax())


def _is_any_followed(bills: pd.DataFrame, rows: pd.DataFrame) -> bool:
    return not bills.merge(rows, left_on=["meter", "end"], right_on=["meter", "start"]).empty


def check_meter_id(meter: str) -> bool:
    if not meter:
        raise ValueError("is empty.")
    if len(meter) > MAX_ID_LENGTH:
        raise ValueError(f"is longer than {MAX_ID_LENGTH} characters.")
    if MANGLED_ID.fullmatch(meter):
        raise ValueError("was rounded by a spreadsheet. Save the ids as text.")
    return True


def _meters(table: Table, fallback: str | None) -> "pd.Series[Any]":
    if "meter" in table.cells and table.cells.meter.ne("").any():
        table.convert("meter", check_meter_id)
        return table.cells.meter
    if not fallback:
        table.refuse("names no meter. Add a meter column, or give --meter.", table.header_row)
    return pd.Series(fallback, table.cells.index, dtype="category")


def _mark_zero_exports(
    table: Table, meters: "pd.Series[str]", kwh: "pd.Series[float]"
) -> "pd.Series[float]":
    """Zero has no sign: beside an exporting meter's import row, it is the export row."""
    exporting = meters.isin(meters[kwh < 0])
    periods = [key[exporting] for key in (meters, table.cells.start, table.cells.end)]
    has_import = kwh[exporting].groupby(periods, observed=True).transform("max") > 0
    return kwh.mask(kwh.eq(0) & has_import.reindex(kwh.index, fill_value=False), -0.0)
