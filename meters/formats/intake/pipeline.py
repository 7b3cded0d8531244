"""The steps that every format's rows go through, from values and stamps to checked readings."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from common.arrays import Flags, Floats
from common.tables.errors import BadFile, NoElectricity
from common.tables.messages import Message
from meters.formats.channels import GAS, UNITS, Channel
from meters.formats.clock import DAY, HOUR, LOCAL
from meters.formats.intake import checks, fillers, missing_parts, net_readings, periods, registers
from meters.formats.intake.periods import Timing
from meters.formats.intake.rows import (
    COLUMNS,
    CORRECTED,
    MISSING,
    NET,
    UNKNOWN,
    add_up,
    falls_short,
    has_mark,
    in_order,
    is_bill,
    is_estimate,
    is_export,
    lanes,
    settle,
)
from meters.formats.intake.spill import ByMeter, added
from meters.formats.options import MANGLED_ID, UNNAMED, Options, check_meter_id
from meters.formats.readings import Readings

MAX_METERS = 1_000_000
MAX_CHANNELS = 100
MAX_ROWS_OF_A_METER = 3_000_000  # they are in memory together
BLANK = Message("blank")
MOST_REASONS = 12
RAW = {"meter": "int32", "row": "int32", "channel": "uint8", "kwh": "float64", "marks": "uint8"}


class Intake:
    """One file's rows on their way to becoming `Readings`.

    A format adds rows of `meter`, `row`, `channel`, `start`, `end`, `kwh` and `marks`.

    There, times are `clock` stamps, and `kwh` is in the channel's own unit. Rows that also have the
    columns of `circuits` are kept apart, to be added up once all of them are known.
    """

    def __init__(
        self,
        file: str,
        readings: Readings,
        options: Options,
        timing: Timing,
        *,
        may_lack_parts: bool = False,
    ) -> None:
        self.may_lack_parts = may_lack_parts  # no format says what a channel's absence means
        self.file, self.readings, self.options, self.timing = file, readings, options, timing
        self.skipped: Counter[Message] = Counter()  # rows, by the reason
        self._channels: dict[Channel, int] = {}
        self._raw = ByMeter()
        self._times: list[int] = []

    def meter(self, named: str | None) -> int:
        """Return the number of this meter, or of a file's only meter. Raises BadValue."""
        if named is None or (self.options.meter and MANGLED_ID.fullmatch(named)):
            if self.options.needs_meter and not self.options.meter:
                raise BadFile(self.file, "no_meter")
            named = self.options.meter or UNNAMED
        check_meter_id(named)
        if self.options.files_are_meters:
            named = self.file.partition("/")[2] + f" ({named})" * (named != self.options.meter)
        return self.readings.number(named)

    def channel(self, channel: Channel) -> int:
        """Return the channel's number."""
        if self.options.sent_out:
            channel = replace(channel, sent_out=True)
        number = self._channels.setdefault(channel, len(self._channels))
        if number >= MAX_CHANNELS:
            raise BadFile(self.file, "too_many_channels", most=MAX_CHANNELS)
        return number

    def circuit(self, channel: int, number: int) -> int:
        """Return the number of a channel that is like this one, and is added to it."""
        like = list(self._channels)[channel]
        return self.channel(replace(like, name=f"{like.name} {number}")) if number else channel

    def add(self, **columns: Any) -> None:
        rows = pd.DataFrame(columns, copy=False).astype(RAW)
        if self.options.until:
            rows = self._without_future(rows, self.options.until.timestamp())
        if not rows.empty:
            self._raw.add(rows)
            self._times += [int(rows.start.min() % LOCAL), int(rows.end.max() % LOCAL)]
            self._refuse_excess()

    def expect(self, counts: Collection[int]) -> None:
        """Refuse rows before they are in memory, if a format knows how many each meter has."""
        self._refuse_too_many(sum(counts), max(counts, default=0))

    def finish(self, format_name: str) -> None:
        """Check and convert all rows, and add them to the readings. Raises BadFile."""
        has_any = False
        for rows in map(self._checked, self._raw.batches()):
            has_any |= not has_mark(rows, UNKNOWN).all()
            if "circuit" in rows:
                self.readings.add_circuits(rows)
            else:
                for layer in self._with_balances(rows):
                    self.readings.add(layer)
        reasons = [Message("rows", count=n, which=why) for why, n in self.skipped.items() if n]
        if len(reasons) > MOST_REASONS:
            reasons[MOST_REASONS:] = [Message("more_reasons", count=len(reasons) - MOST_REASONS)]
        if not has_any:
            raise NoElectricity(self.file, self._why_nothing(reasons))
        self.readings.files.append((self.file, format_name))
        self.readings.skipped += [Message("in_file", file=self.file, cause=why) for why in reasons]

    def _without_future(self, rows: pd.DataFrame, now: float) -> pd.DataFrame:
        """Drop future rows, with a day's grace for zones. Today's total may end tomorrow."""
        start, end = rows.start.to_numpy() % LOCAL, rows.end.to_numpy() % LOCAL
        if not (is_future := (start > now + DAY) | (end > now + 2 * DAY)).any():
            return rows
        self.skipped[Message("future")] += rows.row[is_future].nunique()
        return rows[~is_future]

    def _why_nothing(self, reasons: list[Message]) -> Message:
        if self.skipped[GAS]:
            return Message("only_gas")
        return Message("no_usable_readings", reasons=reasons) if reasons else Message("no_readings")

    def _refuse_excess(self) -> None:
        """Refuse as soon as this file and those before it in an archive pass a limit."""
        counts = added(self._raw.counts, self.readings.counts)
        years = (max(self._times) - min(self._times)) / (365.25 * DAY)
        self._refuse_too_many(counts.sum(), counts.max())
        self._refuse_over(len(self.readings.numbers), Message("too_many_meters", most=MAX_METERS))
        self._refuse_over(years, Message("too_many_years", most=self.options.limits.years))

    def _refuse_too_many(self, in_all: int, of_a_meter: int) -> None:
        self._refuse_over(in_all, Message("too_many_readings", most=self.options.limits.readings))
        self._refuse_over(of_a_meter, Message("too_many_of_a_meter", most=MAX_ROWS_OF_A_METER))

    def _refuse_over(self, amount: float, excess: Message) -> None:
        if amount > excess["most"]:
            raise BadFile(self.file, excess)

    def _checked(self, rows: pd.DataFrame) -> pd.DataFrame:
        rows["series"] = rows.meter.to_numpy(np.int64) * MAX_CHANNELS + rows.channel.to_numpy()
        is_read = self._by_row(rows, [channel.cumulative for channel in self._channels])
        if not is_read.any():
            return self._periods(rows)
        parts = [self._between_reads(rows[is_read])]
        return pd.concat(parts if is_read.all() else [*parts, self._periods(rows[~is_read])])

    def _periods(self, rows: pd.DataFrame) -> pd.DataFrame:
        rows = periods.place(self.file, self._signed(rows), self.timing)
        if not self.timing.has_length:
            rows = rows.dropna(subset="kwh")
        if "measured" in rows:  # an export says how much of a day was measured, but not when
            ends = np.fmin(rows.end, rows.start + np.maximum(rows.measured, checks.SHORTEST))
            rows = rows.assign(end=ends.astype(np.int64))
        rows = self._in_kwh(rows)
        # Another version of a reading, or its correction, is no conflict.
        series = rows.groupby(["series", "version"]).ngroup() if "version" in rows else rows.series
        kinds = is_estimate(rows), has_mark(rows, CORRECTED | UNKNOWN)
        rows = self._without_repeats(rows, lanes(series, is_export(rows), is_bill(rows), *kinds))
        if self.timing.includes_last_day is None:
            checks.refuse_included_last_days(self.file, rows)
        return self._without_incomplete(rows) if self.may_lack_parts else rows

    def _without_incomplete(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Leave a gap where one of the tariffs or phases of a sum is missing."""
        is_incomplete = np.zeros(len(rows), dtype=bool)
        for sent_out in (False, True):
            parts = [number for each, number in self._channels.items() if each.sent_out == sent_out]
            is_incomplete |= missing_parts.find(rows, parts)
        is_word = has_mark(rows, missing_parts.WORD)
        self.skipped[missing_parts.INCOMPLETE] += rows.row[is_incomplete & ~is_word].nunique()
        return rows[~unwanted] if (unwanted := is_incomplete | is_word).any() else rows

    def _between_reads(self, reads: pd.DataFrame) -> pd.DataFrame:
        reads = reads.assign(length=reads.end - reads.start)
        reads = periods.place_reads(self.file, reads, self.timing)
        is_filler = fillers.is_code(reads.kwh.to_numpy()) & (reads.kwh < 0)
        self.skipped[fillers.FILLER] += reads.row[is_filler].nunique()
        reads = reads.assign(end=reads.start + 1)[~is_filler]
        reads = self._without_repeats(reads, lanes(reads.series, has_mark(reads, CORRECTED)))
        reads = reads.drop_duplicates(["series", "start"], keep="last")
        channels = list(self._channels)
        reads = in_order(reads, lanes(reads.series))[0]
        length = int(reads.pop("length").median()) if len(reads) else 0
        if self.timing.may_sum_up and 0 < length <= HOUR and registers.count_from_nothing(reads):
            starts = reads.start - length * (self.timing.stamps != "start")
            by_series = reads.assign(start=starts, end=starts + length).groupby("series")
            parts = [
                registers.added_in_each(one, self.timing.zone, self.skipped) for _, one in by_series
            ]
        else:
            parts = [
                registers.differences(one, channels[one.channel.iloc[0]], self.skipped)
                for _, one in reads.groupby("series")
            ]
        return self._in_kwh(self._signed(pd.concat(parts or [reads])))

    def _signed(self, rows: pd.DataFrame) -> pd.DataFrame:
        kwh = rows.kwh.to_numpy()
        sent = self._by_row(rows, [channel.sent_out for channel in self._channels])
        is_net = np.signbit(kwh) & ~sent
        if is_net.any():
            is_net |= _is_zero_export(rows, is_net, ~sent)
        if not (sent.any() or is_net.any()):
            return rows
        marks = rows.marks.to_numpy() | is_net * np.uint8(NET)
        return rows.assign(kwh=np.where(sent | is_net, -abs(kwh), kwh), marks=marks)

    def _in_kwh(self, rows: pd.DataFrame) -> pd.DataFrame:
        checks.refuse_impossible_periods(self.file, rows)
        units, written = [UNITS[channel.unit] for channel in self._channels], rows.kwh.to_numpy()
        if any(unit != UNITS["kWh"] for unit in units):
            scale = self._by_row(rows, [unit.scale for unit in units])
            is_power = self._by_row(rows, [unit.is_power for unit in units])
            hours = np.where(is_power, (rows.end - rows.start) / HOUR, 1)
            rows = rows.assign(kwh=rows.kwh * scale * hours)
        rows = self._without_fillers(rows, written)
        checks.refuse_impossible_amounts(self.file, rows)
        return rows

    def _without_fillers(self, rows: pd.DataFrame, written: Floats) -> pd.DataFrame:
        if not (is_filler := fillers.find(rows, written, self._stored_for)).any():
            return rows
        self.skipped[fillers.FILLER] += rows.row[is_filler].nunique()
        nothing = np.where(is_export(rows) & ~has_mark(rows, NET), -0.0, 0.0)
        return rows.assign(
            kwh=rows.kwh.mask(is_filler, nothing), marks=rows.marks.mask(is_filler, MISSING)
        )

    def _stored_for(self, rows: pd.DataFrame) -> pd.DataFrame:
        ids, ask = self.readings.ids, self.options.stored
        meters = [ids[number] for number in rows.meter.unique()]
        found = ask(meters, int(rows.start.min()), int(rows.end.max())) if ask else []
        stored = pd.DataFrame(found, columns=["meter", "start", "end", "kwh"])
        stored = stored.assign(meter=stored.meter.map(self.readings.numbers), marks=0)
        return stored.astype(COLUMNS)

    def _without_repeats(self, rows: pd.DataFrame, lane: NDArray[np.int64]) -> pd.DataFrame:
        ids, zone = self.readings.ids, self.timing.zone
        return checks.without_repeats(self.file, rows, lane, ids, zone, self.skipped)

    def _with_balances(self, rows: pd.DataFrame) -> list[pd.DataFrame]:
        is_net = self._by_row(rows, [channel.is_net for channel in self._channels])
        if not is_net.any():
            return self._layers(rows)
        net = self._layers(net_readings.in_both_directions(rows[is_net]))
        others = self._layers(rows[~is_net])
        return [net_readings.resolve(net, others), *others]

    def _layers(self, rows: pd.DataFrame) -> list[pd.DataFrame]:
        """Return each layer's sum of channels, the lowest first. An unknown part leaves a gap."""
        if len(self._channels) == 1:
            return [_known(rows)]
        channels, layers = list(self._channels), dict[tuple[int, ...], list[pd.DataFrame]]()
        for number in np.unique(rows.channel).tolist():
            part = settle(rows[rows.channel == number])
            layers.setdefault(channels[number].layer, []).append(part)
        sums = {layer: _known(add_up(layers[layer])) for layer in sorted(layers)}
        # The file may lack some of the parts, and then they must not replace their total.
        for layer in sorted(sums.keys() & {each.layer for each in channels if each.is_part}):
            for other in sorted(sums.keys() - {layer}):
                is_short = falls_short(sums[layer], sums[other])
                self.skipped[Message("short_of_total")] += int(is_short.sum())
                sums[layer] = sums[layer][~is_short]
        return list(sums.values())

    @staticmethod
    def _by_row(rows: pd.DataFrame, by_channel: list[Any]) -> NDArray[Any]:
        if len(set(by_channel)) == 1:
            return np.broadcast_to(by_channel[0], len(rows))
        return np.array(by_channel)[rows.channel.to_numpy()]


def _known(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[~is_unknown] if (is_unknown := has_mark(rows, UNKNOWN)).any() else rows


def _is_zero_export(rows: pd.DataFrame, is_negative: Flags, is_use: Flags) -> Flags:
    """Return which zeros are export rows: those beside an exporting meter's import row."""
    series, kwh = rows.series.to_numpy(), rows.kwh.to_numpy()
    exporting = np.flatnonzero(is_use & np.isin(series, np.unique(series[is_negative])))
    line = lanes(series[exporting]) + rows.start.to_numpy()[exporting] % LOCAL
    is_zero = kwh[exporting] == 0
    found = np.zeros(len(rows), dtype=bool)
    found[exporting[is_zero]] = np.isin(line[is_zero], line[kwh[exporting] > 0])
    return found
