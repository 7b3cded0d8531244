"""The one reader of all table formats: a `Layout` says what the columns mean."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from common.arrays import Flags
from common.tables.cells import Table, is_below_zero, number_reader
from common.tables.errors import BadFile, BadValue, Conflict, quote
from common.tables.messages import Message
from common.tables.reading import CsvFile
from meters.formats.channels import GAS, GAS_UNITS, SENT_OUT, USED, Channel, unit_called, unit_in
from meters.formats.clock import DAY, HOUR
from meters.formats.intake.missing_parts import SAID_MISSING
from meters.formats.intake.pipeline import BLANK, Intake
from meters.formats.intake.rows import ESTIMATE
from meters.formats.layouts import series_in_turn, wide
from meters.formats.layouts.layout import BELOW_ZERO, JOINED_DATE, Columns, Layout, loose, matches
from meters.formats.layouts.stamps import is_stamp
from meters.formats.layouts.stray_rows import DatesAbove, is_stray, with_day_headings
from meters.formats.layouts.times import BETWEEN, Times, timing_of
from meters.formats.options import Options
from meters.formats.readings import Readings

MAX_LABELS = 1000  # of rows, including those that are skipped
FORMATTED_NUMBER = re.compile(r"(\d+|\d{1,3}(?:[,. ]\d{3})+)(?:[.,]00?)?")

NO_READING = "n/a"  # in place of a layout's own words for it
SECTION = "section"  # a column of our own, for formats that have them
SERIES: dict[str, Channel | Message] = {
    series_in_turn.USE: USED,
    series_in_turn.EXPORT: SENT_OUT,
    series_in_turn.NET: Message("of_net_use"),
}


def read(
    sheet: CsvFile, layout: Layout, columns: Columns, readings: Readings, options: Options
) -> None:
    """Add the table's electricity to `readings`, and name the rest as skipped."""
    if layout.sent_out_file and layout.sent_out_file.search(sheet.name.rpartition("/")[2]):
        options = replace(options, sent_out=True)
    zone = options.zone_for(layout.zone, is_chosen=layout.is_chosen)
    timing = timing_of(
        layout, columns, ZoneInfo(layout.stated_zone) if layout.stated_zone else zone
    )
    intake = Intake(sheet.name, readings, options, timing, may_lack_parts=layout.is_chosen)
    reader = _DayRows if layout.day_a_row else _PeriodRows
    reader(sheet, layout, columns, intake).read()
    try:
        intake.finish(layout.name)
    except Conflict as conflict:
        if layout.is_chosen:
            conflict.message = Message("with_column_hint", cause=conflict.message)
        raise


class _Rows(ABC):
    """What both shapes of table have in common: meters, labels and estimates."""

    numbers: list[str]
    read_number: Callable[[str], float]
    times: Times

    def __init__(self, sheet: CsvFile, layout: Layout, columns: Columns, intake: Intake) -> None:
        self.sheet, self.layout, self.columns, self.intake = sheet, layout, columns, intake
        self.has_ids: bool | None = None
        # Where a period reaches to the next stamp, a blank row shows where it ends.
        self.needs_blanks = not (intake.timing.has_length or layout.cumulative)

    def read(self) -> None:
        options = self.intake.options
        pieces = self._pieces(options.progress, count=self.intake.skipped.update)
        if (first := next(pieces, None)) is None:
            return
        measured = filter(None, [self.columns.measured])
        # If the first piece does not show how numbers or dates are written, a later one may.
        self.read_number = number_reader(
            chain([first], self._pieces()),
            [*self.numbers, *measured],
            options.decimal or self.layout.decimal,
            unit="" if self.columns.unit else self.layout.unit or "kWh",
        )
        zone = self.intake.timing.zone
        self.times = Times(
            self.layout, self.columns, chain([first], self._pieces()), options.day_first, zone
        )
        if self.layout.series_title:
            self._tell_series_apart()
        for table in chain([first], pieces):
            self._add(table)

    @abstractmethod
    def _add(self, table: Table) -> None: ...

    def _tell_series_apart(self) -> None:
        period, [value] = self.columns.start, self.numbers
        found = series_in_turn.meanings(self._pieces(), SECTION, period, value, self.read_number)
        self.layout = replace(self.layout, kinds={name: SERIES[is_] for name, is_ in found.items()})

    def _pieces(
        self,
        progress: Callable[[float], object] = lambda share: None,
        count: Callable[[dict[Message, int]], object] = lambda skipped: None,
    ) -> Iterator[Table]:
        """Yield the rows that have a value, or are needed without one."""
        columns, limit = self.columns, self.intake.options.limits.cells
        section, heading = "", replace(columns.heading, names=columns.names)
        above = DatesAbove()
        for table in self.sheet.tables(heading, progress, most_cells=limit):
            if self.layout.has_sections and len(table):
                table = _with_sections(table, self.layout, columns.start, section)
                section = table.cells[SECTION].iloc[-1]
                table = table.rows(
                    _is_in_section(table, self.layout, columns.start, self._has_value(table))
                )
            elif heading.row:
                table = table.below_header(columns.heading.names)
            body = table.without_total()
            if self.layout.is_chosen:
                body = self._tidied(body, above)
            wanted = self._has_value(body)
            count(
                {Message("of_totals"): len(table) - len(body), BLANK: len(body) - int(wanted.sum())}
            )
            if self.needs_blanks and not wanted.all():
                dated = columns.date or columns.start or columns.end
                wanted[~wanted] = body.rows(~wanted).convert(dated, is_stamp)
            if len(body := body.rows(wanted)):
                facts = {name: _all(fact, len(body)) for name, fact in columns.facts.items()}
                yield replace(body, cells=body.cells.assign(**facts))

    def _tidied(self, table: Table, above: DatesAbove) -> Table:
        """Return a described table without stray rows, and with a date and plain blanks in all."""
        columns = self.columns
        if columns.date == JOINED_DATE and not columns.date_parts:
            column = columns.start or columns.end
            table = with_day_headings(table.rows(~is_stray(table, column)), column, above)
        timed = [columns.start or columns.end or columns.period_number] if columns.date else []
        dated = next(filter(None, [*columns.date_parts, columns.date, columns.start, columns.end]))
        table = table.rows(~is_stray(table, dated, list(filter(None, timed))))
        cells, changed = table.cells, {}
        if columns.date_parts:
            year, month, *day = (
                cells[part].astype(str).str.zfill(2) for part in columns.date_parts
            )
            changed[JOINED_DATE] = year + "-" + month + "-" + (day[0] if day else "01")
        elif any(timed) and "" in cells[dated].array:  # a day's date may be written only once
            changed[dated] = above.filled(cells[dated].astype(object).replace("", None))
        elif len(cells) and columns.date != JOINED_DATE:
            above.last = cells[dated].iloc[-1]
        for name in self.numbers if self.layout.blanks else []:
            changed[name] = cells[name].astype(object).replace(list(self.layout.blanks), NO_READING)
            if BELOW_ZERO in self.layout.blanks and name not in columns.sent_out:
                changed[name] = changed[name].mask(table.convert(name, is_below_zero), NO_READING)
        return replace(
            table, cells=cells.assign(**{n: c.astype("category") for n, c in changed.items()})
        )

    def _has_value(self, table: Table) -> Flags:
        return ~np.logical_and.reduce([table.is_missing(column) for column in self.numbers])

    def _channels(self, table: Table, values: list[str]) -> Iterator[tuple[Table, dict[str, int]]]:
        """Yield each label's rows, with a channel for each of these columns. Skip the rest."""
        for label, unit, rows in _labelled_rows(table, self.layout, self.columns):
            part = replace(table, cells=table.cells.iloc[rows])
            found = {
                column: _channel_for(
                    self.layout, label, unit, column, column in self.columns.sent_out
                )
                for column in values
            }
            for other in {channel for channel in found.values() if isinstance(channel, Message)}:
                self.intake.skipped[other] += len(part)
            numbers = {
                column: self.intake.channel(channel)
                for column, channel in found.items()
                if isinstance(channel, Channel)
            }
            if numbers:
                yield part, numbers

    def _shared(self, table: Table) -> dict[str, NDArray[Any]]:
        """Return the intake's columns that do not depend on the shape."""
        marks = np.zeros(len(table), np.uint8)
        if self.columns.quality:
            marks[table.convert(self.columns.quality, self._is_estimate)] = ESTIMATE
        return {"meter": self._meters(table), "row": table.cells.index.to_numpy(), "marks": marks}

    def _meters(self, table: Table) -> NDArray[np.int32]:
        column = self.columns.meter
        if self.has_ids is None:
            self.has_ids = bool(column) and not table.holds({column: ""}).all()
        if self.has_ids:
            return table.convert(column, self._meter)
        if column and not (is_empty := table.holds({column: ""})).all():
            table.refuse("meter_named_late", table.cells.index[~is_empty][0])
        return np.full(len(table), self.intake.meter(None))

    def _meter(self, cell: str) -> int:
        if self.layout.has_numeric_ids and (number := FORMATTED_NUMBER.fullmatch(cell)):
            cell = re.sub(r"\D", "", number[1])
        return self.intake.meter(cell)

    def _is_estimate(self, quality: str) -> bool:
        return any(matches(name, quality) for name in self.layout.estimates)


class _PeriodRows(_Rows):
    """A table with one period, or one read of a register, in each row."""

    def __init__(self, sheet: CsvFile, layout: Layout, columns: Columns, intake: Intake) -> None:
        super().__init__(sheet, layout, columns, intake)
        self.numbers = columns.values

    def _add(self, table: Table) -> None:
        for part, channels in self._channels(table, self.numbers):
            values = {column: part.convert(column, self.read_number) for column in channels}
            rows = self._shared(part)
            rows["start"], rows["end"] = self.times.periods(part)
            if self.columns.measured:
                rows["measured"] = part.convert(self.columns.measured, self._read_seconds)
            for column, kwh in values.items():
                if self.layout.use_is_negative and column in self.columns.used:
                    kwh = 0.0 - kwh
                marks = rows["marks"]
                if self._is_part(column):
                    has_word = np.isnan(kwh) & ~part.holds({column: ""})
                    kwh, marks = np.where(has_word, 0, kwh), np.where(has_word, SAID_MISSING, marks)
                blank = np.isnan(kwh)
                filled: Any = ~blank if blank.any() and not self.needs_blanks else slice(None)
                kept = {name: cells[filled] for name, cells in (rows | {"marks": marks}).items()}
                circuits = self._circuits(channels[column], kept)
                self.intake.add(**kept, channel=circuits, kwh=kwh[filled])

    def _is_part(self, column: str) -> bool:
        """Return whether a described column's amounts are added to those of another."""
        parts = self.columns.used if column in self.columns.used else self.columns.sent_out
        return self.layout.is_chosen and not self.layout.cumulative and len(parts) > 1

    def _circuits(self, channel: int, rows: dict[str, NDArray[Any]]) -> int | NDArray[Any]:
        """Return a channel for each of a period's rows, where a file has several to add up."""
        if (count := self.layout.rows_per_period) == 1:
            return channel
        turn = pd.Series(rows["row"]).groupby([rows["meter"], rows["start"]]).cumcount() % count
        return np.array([self.intake.circuit(channel, each) for each in range(count)])[turn]

    def _read_seconds(self, cell: str) -> float:
        if (seconds := self.read_number(cell)) <= 0:
            raise BadValue("not_positive")
        return seconds


class _DayRows(_Rows):
    """A table with a day in each row, and a column for each time of day."""

    def __init__(self, sheet: CsvFile, layout: Layout, columns: Columns, intake: Intake) -> None:
        self.slots = wide.slots_of(columns.names)
        if not self.slots:
            raise BadFile(sheet.name, "no_day_columns", columns.heading.row)
        columns = columns.widened(len(self.slots) * HOUR // DAY)  # for the hour that comes twice
        super().__init__(sheet, layout, columns, intake)
        slots = self.slots
        from_first = columns.names[columns.names.index(self.slots[0]) :]
        self.numbers = [name for name in from_first if name in slots or wide.is_spare(name, slots)]

    def _add(self, table: Table) -> None:
        is_slot, zone = np.isin(self.numbers, self.slots), self.intake.timing.zone
        for part, channels in self._channels(table, [""]):
            days = self.times.dates(part, self.columns.date)
            values = np.column_stack(
                [part.convert(name, self.read_number) for name in self.numbers]
            )
            values = 0.0 - values if self.layout.use_is_negative else values
            row, start, end, kwh = wide.spread_days(part, days, values, is_slot, zone)
            shared = {name: cells[row] for name, cells in self._shared(part).items()}
            self.intake.add(**shared, channel=channels[""], start=start, end=end, kwh=kwh)


def _all(text: str, rows: int) -> "pd.Categorical[str]":
    return pd.Categorical.from_codes(np.zeros(rows, np.int8), pd.Index([text]))


def _labelled_rows(
    table: Table, layout: Layout, columns: Columns
) -> Iterator[tuple[str, str, NDArray[np.intp] | slice]]:
    """Yield each label and unit in the table, and the positions of the rows that have them."""
    kind = [SECTION] if layout.has_sections else columns.kind
    keys = [*kind, *filter(None, [columns.unit])]
    if not keys:
        yield "", "", slice(None)
        return
    groups = table.cells.groupby([table.cells[key] for key in keys], observed=True, sort=False)
    if groups.ngroups > MAX_LABELS:
        table.refuse("too_many_labels", most=MAX_LABELS, columns=", ".join(map(quote, keys)))
    for rows in groups.indices.values():
        cells = {key: table.cells[key].iloc[rows[0]] for key in keys}
        label = " ".join(filter(None, (cells[key] for key in kind)))
        yield label, cells.get(columns.unit, ""), np.asarray(rows)


def _channel_for(
    layout: Layout, label: str, unit: str, column: str, sent_out: bool
) -> Channel | Message:
    """Return the channel of this column's values under this label, or why they are skipped."""
    kinds = (kind for name, kind in layout.kinds.items() if matches(name, label))
    other = Message("of_kind", label=quote(label)) if label else Message("of_unnamed_kind")
    channel = (layout.kinds.get(label) or next(kinds, other)) if layout.kinds else USED
    unit = unit or (isinstance(channel, Channel) and channel.unit) or layout.unit or unit_in(column)
    if GAS_UNITS.fullmatch(unit):
        return GAS
    if isinstance(channel, Message):
        return channel
    if not (known := unit_called(unit or "kWh")):
        return Message("of_unit", unit=quote(unit))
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


def _with_sections(table: Table, layout: Layout, column: str, previous: str) -> Table:
    """Label each row by the header above it, or by the number of its series."""
    cells = table.cells[column]
    opener = layout.series_title or layout.start
    opens = cells.isin([cell for cell in table.distinct(column) if matches(opener, cell)])
    if layout.series_title:
        sections = (opens.cumsum() + int(previous or 0)).astype(str)
    else:
        sections = cells.where(opens).ffill().astype(object).fillna(previous)
    return replace(table, cells=table.cells.assign(**{SECTION: pd.Categorical(sections)}))


def _is_in_section(table: Table, layout: Layout, column: str, has_value: Flags) -> Flags:
    """Return which rows are data, and not a section's title or its header."""
    is_header = table.cells[column].astype(str) == table.cells[SECTION].astype(str)
    is_period = table.convert(column, lambda cell: bool(BETWEEN.search(cell)))
    if layout.series_title:  # its titles have commas, and its periods begin with a digit
        return table.convert(column, lambda cell: cell[:1].isdigit())
    return (is_period | has_value) & ~is_header.to_numpy()
