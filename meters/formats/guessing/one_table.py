"""The steps of a guess for one table, from its rows to its mapping."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from common.arrays import Floats
from common.tables.errors import quote
from common.tables.messages import Message
from common.tables.reading import CsvFile
from meters.formats.clock import DAY, MINUTE, Seconds
from meters.formats.guessing import (
    labels,
    profiles,
    relations,
    running_totals,
    sampling,
    selection,
    series,
    sides,
    titles,
    units,
    witnesses,
)
from meters.formats.guessing import vocabulary as words
from meters.formats.guessing.doubts import NoGuess, Reasoning, listed
from meters.formats.guessing.profiles import Column, Holds
from meters.formats.guessing.sampling import Sample
from meters.formats.guessing.series import Series
from meters.formats.guessing.shortlist import Shortlist
from meters.formats.guessing.timing import Clocks, Timeline, with_filled_step
from meters.formats.guessing.vocabulary import Flow
from meters.formats.intake import fillers
from meters.formats.layouts.layout import BELOW_ZERO, JOINED_DATE
from meters.formats.layouts.mapping import EVERY_TABLE, MOST_ROWS_PER_PERIOD, ColumnMapping
from meters.formats.layouts.stray_rows import DatesAbove, is_stray, with_day_headings
from meters.formats.options import Options


def look_at(sheet: CsvFile, table: Sample, options: Options) -> Clocks:
    """Return a table's columns, without the rows that are no readings. Raises BadFile."""
    columns = profiles.profile(table, sampling.rows_of(sheet, table, options.limits.cells))
    first = columns[0]
    if heads_days := sampling.is_dated(table.rows[0][0]) and first.holds is Holds.TIMES:
        rows = first.table.rows(~is_stray(first.table, first.name))
        rows = with_day_headings(rows, first.name, DatesAbove())
        columns = [*(each.of_rows(rows) for each in columns), Column(JOINED_DATE, "", "", rows)]
    dated = [column for column in columns if column.holds is Holds.DATES]
    if dated and not heads_days:
        main, rows = max(dated, key=lambda column: len(column.distinct)), columns[0].table
        timed = [column.name for column in columns if column.holds is Holds.TIMES]
        rows = rows.rows(~is_stray(rows, main.name, timed[:1]))
        columns = [column.of_rows(rows) for column in columns]
    return Clocks(columns, table.preamble, options.zone or options.study_zone, options.day_first)


class TableGuess:
    """One pass through the steps. After `mapping`, it also says what the table amounts to."""

    def __init__(
        self, clocks: Clocks, table: Sample, options: Options, reasoning: Reasoning
    ) -> None:
        self.table, self.reasoning, self.slots = table, reasoning, clocks.slots
        self.line: Timeline = clocks.timeline(reasoning)
        self.columns = [each for each in clocks.columns if each.name not in self.line.names]
        self.by_name = {each.name: each for each in self.columns}
        others = [each for each in self.columns if each.name not in self.slots]
        self.meter = labels.meter_column(others)
        self.kinds = labels.kind_columns(others, self.line, self.meter) if others else []
        of_units = list(filter(series.is_of_units, others))
        self.units = of_units[0] if len(of_units) == 1 and of_units[0] not in self.kinds else None
        self.mark = profiles.usual_mark(self.columns) or options.decimal or self._ask_mark()
        self.moments = self._moments()
        self.are_ends: bool | None = None
        self.found: list[Series] = []  # all that could be electricity, counted or not
        self.has_use, self.has_export, self.total = True, False, 0.0

    @property
    def step(self) -> int:
        """The usual seconds in a period."""
        if self.slots:
            return DAY // len(self.slots)
        return self.line.fields.get("minutes", 0) * MINUTE or self.line.step

    @property
    def span(self) -> tuple[int, int]:
        return int(self.line.wall.min()), int(self.line.wall.max())

    def mapping(self) -> ColumnMapping:
        fields: dict[str, Any] = {}
        if self.slots:
            used, sent = [self._slots_as_one()], list[Series]()
        else:
            used, sent = self._choose_columns()
            fields |= {"used": [s.name for s in used], "sent_out": [s.name for s in sent]}
        valued = [self.by_name[name] for name in self.slots or [s.name for s in used + sent]]
        values = self._values_of(used or sent)
        if not self.slots:
            self.line = with_filled_step(self.line, ~np.isnan(self._values_of(used + sent)))
        self._review_labels(values, has_export=bool(sent))
        if self.kinds:
            used, sent, more = self._choose_labels(used, sent)
            fields |= more
        elif not self.slots:
            self._say_chosen(columns_used=used, columns_sent=sent)
            fields |= self._check_direction(used, sent)
        else:
            fields |= self._check_slots()
        is_turned = fields.get("used") == [] or "sent_out_tables" in fields
        self.has_use, self.has_export = bool(used) and not is_turned, bool(sent) or is_turned
        self.total = float(np.nansum(values))
        fields |= self._circuits(values, has_export=bool(sent))
        fields |= self._measure(used or sent, sent)
        is_register = fields.get("shape") == "registers"
        fields = self._times(used + sent if is_register else []) | fields
        if fields.get("date") == JOINED_DATE:
            fields["date"] = fields.get("start") or fields["end"]
        if self.meter:
            fields["meter"] = self.meter.name
        if any(each.doubtful_number for each in valued):
            fields["decimal"] = self.mark
        fields["blanks"] = sorted({word for each in valued for word in each.placeholders})
        if fields["blanks"]:
            self.reasoning.say("are_blanks", names=listed(fields["blanks"]))
        if self.has_use and not (is_register or fields.get("use_is_negative")):
            fields["blanks"] += self._check_negatives(used, sent)
        fields |= labels.quality_fields(self.columns)
        fields |= {name: tuple(v) for name, v in fields.items() if isinstance(v, list)}
        return ColumnMapping(**fields)

    def _ask_mark(self) -> str:
        numbers = [each for each in self.columns if each.holds is Holds.NUMBERS]
        numbers = [each for each in numbers if not words.why_not_electricity(each.own)]
        if not (cell := next(filter(None, (each.doubtful_number for each in numbers)), "")):
            return "."
        written, other = (",", ".") if "," in cell else (".", ",")
        answers = {
            written: Message("answer_about", number=round(float(cell.replace(",", ".")))),
            other: Message("answer_about", number=int(cell.replace(written, ""))),
        }
        return self.reasoning.ask(Message("ask_mark", cell=cell), answers)

    def _moments(self) -> Seconds:
        """Return each row's place among the distinct times, one meter after another."""
        meters = self.meter.cells.cat.codes.to_numpy() if self.meter else 0
        keys = pd.DataFrame({"meter": meters, "at": self.line.stamps})
        return keys.groupby(["meter", "at"]).ngroup().to_numpy().astype(np.int64)

    def _review_labels(self, values: Floats, *, has_export: bool) -> None:
        """Settle which columns tell rows apart, now that the values are known."""
        self.kinds = labels.without_repeaters(self.kinds, self.moments, values)
        is_unlabelled = not (self.kinds or has_export)
        if self.meter and is_unlabelled and labels.has_sunny_twin(self.meter, self.line, values):
            self.kinds, self.meter = [self.meter], None
            self.moments = self._moments()

    def _select(self, found: list[Series], wall: Seconds) -> tuple[list[Series], list[Series]]:
        step = self.step if len(wall) == self.moments.max() + 1 else 0
        shortlist = Shortlist(found, wall, step, self.reasoning, is_metered=self._is_metered())
        chosen = selection.choose(shortlist)
        self.are_ends = shortlist.are_ends if self.are_ends is None else self.are_ends
        self.found, self.wall = found, wall
        return chosen

    def _is_metered(self) -> bool:
        return bool(self.meter) or any(map(words.SUPPLY_POINT, self.table.preamble))

    def _is_monitor(self) -> bool:
        """Return whether it is the log of an inverter or a battery, and never speaks of energy."""
        has_own_supply = {"why_own_supply", "why_produced"} & self.reasoning.left_out.keys()
        names_energy = any(words.ENERGY(each.title) for each in self.columns)
        return bool(has_own_supply) and not (names_energy or self._is_metered())

    def _choose_columns(self) -> tuple[list[Series], list[Series]]:
        # With each label's rows together, a register still counts up.
        apart = [each.cells.cat.codes.to_numpy() for each in [*self.kinds, self.units] if each]
        order = np.lexsort([self.moments, *apart])
        free = [each for each in self.columns if each not in [*self.kinds, self.meter]]
        free = [each for each in self._without_other_tables(free) if not self._repeats_kinds(each)]
        found = series.of_columns(free, self.columns, self.mark, order, self.reasoning)
        self.order = order
        money = [
            each.numbers(self.mark)[order]
            for each in free
            if each.holds is Holds.NUMBERS and words.why_not_electricity(each.own) == "why_money"
        ]
        return self._select(
            series.without_prices(list(found), money, self.reasoning), self.line.wall[order]
        )

    def _repeats_kinds(self, column: Column) -> bool:
        """Return whether a column is only a number for each label, such as a register's."""
        if not (self.kinds and column.is_whole_numbers) or words.names_energy(column.own):
            return False
        by_label = column.cells.groupby([each.cells for each in self.kinds], observed=True)
        return len(column.distinct) > 1 and by_label.nunique().max() == 1 < by_label.size().min()

    def _without_other_tables(self, columns: list[Column]) -> list[Column]:
        """Return those of our own table, where a shorter one with other dates stands beside it."""
        for dates in [each for each in columns if each.holds is Holds.DATES]:
            filled = dates.is_filled
            if 0 < filled.sum() < len(filled) and filled[: filled.sum()].all():
                numbers = [each for each in columns if each.holds is Holds.NUMBERS]
                theirs = [each for each in numbers if not each.is_filled[~filled].any()]
                sums = [np.nansum(c.numbers(self.mark)) for c in numbers if c not in theirs]
                for column in theirs:
                    is_again = np.isclose(np.nansum(column.numbers(self.mark)), sums, 0.05).any()
                    if not is_again and words.flow_in(column.title) in words.OUTWARDS:
                        raise NoGuess("no_guess_tables")
                    self.reasoning.leave_out(column.shown, "why_other_table")
                columns = [each for each in columns if each not in theirs]
        return columns

    def _circuits(self, values: Floats, *, has_export: bool) -> dict[str, Any]:
        """Return the field for rows that are alike but for their values."""
        keys = [each for each in [*self.kinds, self.meter, self.units] if each]
        if (rows := labels.rows_per_period(keys, self.line, values)) == 1:
            return {}
        if rows > MOST_ROWS_PER_PERIOD or self.slots or (values < 0).any():
            return {}  # the reader names two that disagree, or tells them apart by their sign
        if not (has_export and self.kinds):  # or else one of them could be export
            answers = "answer_circuits", "answer_no_circuits"
            if self.reasoning.choose(Message("ask_circuits"), *answers) != "answer_circuits":
                raise NoGuess("no_guess_repeats")
        self.reasoning.say("rows_added", rows=rows)
        return {"rows_per_period": rows}

    def _slots_as_one(self) -> Series:
        values = np.array([self.by_name[name].numbers(self.mark) for name in self.slots])
        means = np.nansum(values, axis=0) / np.maximum((~np.isnan(values)).sum(axis=0), 1)
        if relations.rises(values[:, 0]) and relations.is_far_from_zero(values[:, 0]):
            raise NoGuess("no_guess_day_registers")
        self.reasoning.say("are_days", periods=len(self.slots))
        text = self.by_name[self.slots[0]].title
        return Series("", text, text, means, Flow.UNSAID, words.unit_in(text))

    def _check_slots(self) -> dict[str, Any]:
        """Return the field for a table of days that is all export."""
        means = [np.nan_to_num(self.by_name[name].numbers(self.mark)).mean() for name in self.slots]
        if relations.follows_the_sun(np.array(means), np.arange(len(means)) * self.step):
            answers = "answer_solar", "answer_no_solar"
            if self.reasoning.choose(Message("ask_solar_file"), *answers) == "answer_solar":
                return {"sent_out_tables": [EVERY_TABLE]}
        return {}

    def _values_of(self, chosen: list[Series]) -> Floats:
        if self.slots:
            return chosen[0].values
        values = [self.by_name[each.name].numbers(self.mark) for each in chosen]
        return np.where(np.isnan(values).all(axis=0), np.nan, np.nansum(values, axis=0))

    def _choose_labels(
        self, used: list[Series], sent: list[Series]
    ) -> tuple[list[Series], list[Series], dict[str, Any]]:
        columns = used or sent
        values = self._values_of(columns)
        unit = columns[0].unit
        found = labels.of_labels(self.kinds, self.units, values, unit, self.moments, self.reasoning)
        # A label is electricity unless it says otherwise.
        about = "energy" if words.names_energy(columns[0].text) else "value"
        named = [replace(each, text=f"{each.text} {about}") for each in found]
        if columns[0].is_register:
            named = [replace(each, is_register=True) for each in named]
        wall = np.zeros(self.moments.max() + 1, np.int64)
        wall[self.moments] = self.line.wall
        taken, given = self._select(named, wall)
        # One label for all rows, such as "Solar", may be no more than the name of a tariff.
        if not (taken or sent or relations.follows_the_sun(given[0].values, wall)):
            question = Message("ask_what", names=listed(each.title for each in given))
            if self.reasoning.choose(question, "answer_used", "answer_sent") == "answer_used":
                taken, given = given, []
        if not self.slots:
            self._say_chosen(columns_read=used + sent)
        self._say_chosen(rows_used=taken, rows_sent=given)
        fields = {
            "kind": self.kinds[0].name,
            "more_kinds": [each.name for each in self.kinds[1:]],
            "used_kinds": list(dict.fromkeys(each.name for each in taken)),
            "sent_out_kinds": list(dict.fromkeys(each.name for each in given)),
            "use_is_negative": bool(used and _are_negative(taken)),
        }
        return taken, given, fields

    def _say_chosen(self, **by_code: list[Series]) -> None:
        for code, chosen in by_code.items():
            if chosen:
                self.reasoning.say(code, names=listed((each.title for each in chosen), " + "))

    def _check_direction(self, used: list[Series], sent: list[Series]) -> dict[str, Any]:
        """Return the fields for use that is written as negative, or is not use at all."""
        if not used:
            return {}
        total = np.nansum([each.amounts for each in used], axis=0)
        names = listed(each.title for each in used)
        is_unsaid = all(each.flow is Flow.UNSAID for each in used) and not sent
        if is_unsaid and any(map(titles.speaks_of_other_energy, self.table.preamble)):
            question = Message("ask_what", names=names)
            answer = self.reasoning.choose(question, "answer_used", "answer_sent", "answer_other")
            if answer == "answer_other":
                raise NoGuess("no_guess_energy")
            if answer == "answer_sent":
                return {"used": [], "sent_out": [each.name for each in used]}
        is_negative = _are_negative(used)
        if is_negative and is_unsaid:
            question = Message("ask_what", names=names)
            answer = self.reasoning.choose(question, "answer_used", "answer_sent")
            is_negative = answer == "answer_used"
        if is_negative or relations.is_negative_at_night(total, self.wall):
            self.reasoning.say("use_is_negative")
            return {"use_is_negative": True}
        return {}

    def _check_negatives(self, used: list[Series], sent: list[Series]) -> list[str]:
        """Return the blank that stands for use below zero, if that is a fault and no export."""
        if self.slots:
            days = np.array([self.by_name[name].numbers(self.mark) for name in self.slots]).T
            values = days.ravel()
            wall = np.arange(days.size) * self.step
        else:
            values = np.fmin.reduce([each.values for each in used], axis=0, initial=np.inf)
            wall = self.wall
        values = np.where(fillers.is_code(values), np.nan, values)
        if not (values < 0).any():
            return []
        if not (any(each.is_net for each in used) or relations.looks_sent(values, wall)):
            answers = "answer_solar", "answer_glitches"
            if self.reasoning.choose(Message("ask_negatives"), *answers) == "answer_glitches":
                if self.kinds and any((each.values < 0).any() for each in sent):
                    raise NoGuess("no_guess_grid")
                self.reasoning.say("negative_is_blank")
                return [BELOW_ZERO]
        self.reasoning.say("negative_is_sent")
        return []

    def _measure(self, chosen: list[Series], sent: list[Series]) -> dict[str, Any]:
        named = {each.unit for each in chosen + sent if each.unit and not each.is_idle}
        if len(named) > 1 and not self.units:
            raise NoGuess("no_guess_units")
        in_column = map(words.unit_in, self.units.distinct if self.units else [])
        said = [*(each.unit for each in sent), *in_column, titles.unit_in(self.table.preamble)]
        stated = next(filter(None, said), "")
        measure = units.measure_of(
            chosen,
            stated,
            self.step,
            self.reasoning,
            has_days=bool(self.slots),
            is_energy=titles.call_energy(self.table.preamble, chosen),
            is_monitor=self._is_monitor(),
            witness=self._witness(chosen + sent),
        )
        units.check_size([chosen, sent], measure, self.step, self.reasoning)
        fields: dict[str, Any] = {"unit": measure.unit}
        if self.units and measure.unit in map(words.unit_in, self.units.distinct):
            fields["unit_column"] = self.units.name
        if measure.is_register and not self.slots:
            self._check_multiplier()
            self.reasoning.say("are_registers")
            fields["shape"] = "registers"
        elif measure.unit != "kWh":
            self.reasoning.say(
                "in_energy" if measure.unit[-1] == "h" else "in_power", unit=measure.unit
            )
        return fields

    def _check_multiplier(self) -> None:
        """Refuse registers whose steps are not yet the energy."""
        for column in self.columns:
            is_factor = words.MULTIPLIER(column.own) and column.holds is Holds.NUMBERS
            if is_factor and not np.isin(np.nan_to_num(column.numbers(self.mark)), (0, 1)).all():
                raise NoGuess("no_guess_multiplier", name=quote(column.shown))

    def _witness(self, counted: list[Series]) -> units.Witness:
        """Return a test of whether the table's other columns bear out a unit."""
        if self.slots or self.kinds:
            return lambda measure: False
        numbers = [each for each in self.columns if each.holds is Holds.NUMBERS]
        return lambda measure: witnesses.bear_out(
            units.kw_by_row(counted, measure, self.step),
            [each for each in self.found if each.name not in {s.name for s in counted}],
            {each.title: each.numbers(self.mark)[self.order] for each in numbers},
            self.step,
        )

    def _times(self, registers: list[Series]) -> dict[str, Any]:
        line = self.line
        if zone := line.fields.get("stated_zone"):
            self.reasoning.say("zone_stated", zone=zone)
        if registers and line.lone:
            title = line.lone.title
            side = running_totals.side_of(registers, self.wall, line.step, title, self.reasoning)
            fields = line.fields | {side or "start": line.lone.name, "duration": ""}
            if side:
                self.reasoning.say(
                    "stamps_end" if side == "end" else "stamps_start", name=quote(title)
                )
                fields["minutes"] = line.step // MINUTE
            return fields
        fields = sides.with_side(line, self.are_ends, self.reasoning)
        # A tariff's own rows are far apart, and would not show how long each is.
        if self.kinds and line.lone and line.step < DAY and not fields.get("duration"):
            distances = np.diff(np.unique(line.stamps))
            if line.step % MINUTE == 0 and np.mean(distances == line.step) > relations.MOSTLY:
                fields = {"minutes": line.step // MINUTE} | fields
        return fields


def _are_negative(chosen: list[Series]) -> bool:
    amounts = np.array([each.amounts for each in chosen])
    return bool((amounts < 0).any() and not (amounts > 0).any())
