"""Which channel each row of a table belongs to, by its labels and its unit."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from meters.formats.channels import GAS, GAS_UNITS, USED, Channel, unit_called, unit_in
from meters.formats.columns import Columns
from meters.formats.errors import quote
from meters.formats.layout import Layout, loose, matches
from meters.formats.limits import MAX_LABELS
from meters.formats.table import Table
from meters.formats.times import BETWEEN

SECTION = "section"  # a column of our own, for formats that have them


def labelled_rows(
    table: Table, layout: Layout, columns: Columns
) -> Iterator[tuple[str, str, NDArray[np.intp] | slice]]:
    """Each label and unit in the table, and the positions of the rows that have them."""
    kind = [SECTION] if layout.has_sections else columns.kind
    keys = [*kind, *filter(None, [columns.unit])]
    if not keys:
        yield "", "", slice(None)
        return
    groups = table.cells.groupby([table.cells[key] for key in keys], observed=True, sort=False)
    if groups.ngroups > MAX_LABELS:
        table.refuse(f"has more than {MAX_LABELS:,} kinds of row in {', '.join(map(quote, keys))}.")
    for rows in groups.indices.values():
        cells = {key: table.cells[key].iloc[rows[0]] for key in keys}
        label = " ".join(filter(None, (cells[key] for key in kind)))
        yield label, cells.get(columns.unit, ""), np.asarray(rows)


def channel_for(
    layout: Layout, label: str, unit: str, column: str, sent_out: bool
) -> Channel | str:
    """The channel of this column's values under this label, or else what they are instead."""
    kinds = (kind for name, kind in layout.kinds.items() if matches(name, label))
    channel = next(kinds, quote(label) if label else "an unnamed kind") if layout.kinds else USED
    unit = unit or (isinstance(channel, Channel) and channel.unit) or layout.unit or unit_in(column)
    if GAS_UNITS.fullmatch(unit):
        return GAS
    if isinstance(channel, str):
        return channel
    if not (known := unit_called(unit or "kWh")):
        return f"readings in {quote(unit)}"
    sent_out |= channel.sent_out
    # Tariffs are added up. Other labels only say the same in other words, as a bill's does.
    tariff = loose(label) if layout.adds_kinds else ""
    return replace(
        channel,
        name=f"{tariff} {column}",
        sent_out=sent_out,
        unit=known,
        cumulative=channel.cumulative or layout.cumulative,
    )


def with_sections(table: Table, layout: Layout, column: str, previous: str) -> Table:
    """Label each row by the header above it."""
    cells = table.cells[column]
    headers = [cell for cell in table.distinct(column) if matches(layout.start, cell)]
    sections = cells.where(cells.isin(headers)).ffill().astype(object).fillna(previous)
    return replace(table, cells=table.cells.assign(**{SECTION: pd.Categorical(sections)}))


def is_in_section(table: Table, column: str, has_value: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """False for a section's title and its header."""
    is_header = table.cells[column].astype(str) == table.cells[SECTION].astype(str)
    is_period = table.convert(column, lambda cell: bool(BETWEEN.search(cell)))
    return (is_period | has_value) & ~is_header.to_numpy()
