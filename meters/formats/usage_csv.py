"""Our own format: `meter,start,end,kwh`, one row for each period."""

import re
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from meters.formats.numbers import number_reader
from meters.formats.readings import MAX_ID_LENGTH, Readings, count_rows
from meters.formats.stamps import read_periods
from meters.formats.table import Source, Table, read_table

MANGLED_ID = re.compile(r"\d([.,]\d+)?E\+\d+")


def read(source: Source, zone: ZoneInfo, meter: str | None = None) -> Readings:
    """`zone` is for stamps without an offset, and `meter` for a file that names none."""
    table = read_table(source, required=["start", "end", "kwh"], known=["meter"])
    skipped = ["1 row of totals"] if table.had_total else []
    kwh = pd.Series(table.convert("kwh", number_reader(table, ["kwh"])), table.cells.index)
    if (blank := kwh.isna()).any():
        skipped.append(f"{count_rows(int(blank.sum()))} without a reading")
        table, kwh = table.rows(~blank), kwh[~blank]
    if kwh.empty:
        table.refuse("has no readings.")

    meters = _meters(table, meter)
    kwh = _mark_zero_exports(table, meters, kwh)
    start, end = read_periods(table, "start", "end", zone, [meters, kwh.transform(np.signbit)])
    rows = pd.DataFrame({"meter": meters, "start": start, "end": end, "kwh": kwh})
    return Readings.checked(source.name, rows, skipped)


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
