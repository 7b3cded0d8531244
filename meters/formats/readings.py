"""What every format turns a file into, and the rules that hold whatever the format."""

import hashlib
from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np
import pandas as pd

from meters.formats.errors import BadFile, quote

SHORTEST = 60
LONGEST = 400 * 86_400
LONGEST_INTERVAL = 25 * 3600  # anything longer than a day is a bill
MAX_KWH = 1e9
MAX_ID_LENGTH = 100


@dataclass(frozen=True)
class Readings:
    """`rows` has meter, start and end (epoch seconds) and kwh, whose sign bit marks export."""

    file: str
    rows: pd.DataFrame
    skipped: tuple[str, ...] = ()

    @classmethod
    def checked(cls, file: str, rows: pd.DataFrame, skipped: list[str]) -> "Readings":
        """Drop exact repeats, and refuse what cannot be true. `rows` is indexed by file row."""
        length = rows.end - rows.start
        for wrong, cause in [
            (length <= 0, "the end is not after the start. A day ends where the next one begins."),
            (length < SHORTEST, "the period is shorter than a minute."),
            (length > LONGEST, "the period is longer than 400 days."),
            (rows.kwh.abs() > MAX_KWH, "the reading is above a billion kWh."),
        ]:
            if wrong.any():
                raise BadFile(file, cause, wrong.idxmax())

        # Export, import and bills may cover the same time; rows within one of them may not.
        channel = rows.meter.cat.codes.astype(np.int64) * 4
        channel += np.signbit(rows.kwh) * 2 + is_bill(rows)
        order = np.lexsort((rows.start, channel))
        rows, channel = rows.iloc[order], channel.iloc[order]
        overlaps = (channel.diff() == 0) & (rows.start < rows.end.shift())
        repeats = overlaps & rows[["start", "end", "kwh"]].diff().eq(0).all(axis="columns")
        if (conflicts := overlaps & ~repeats).any():
            raise _conflict(file, rows, int(np.argmax(conflicts)))
        if repeats.any():
            skipped = [*skipped, f"{count_rows(int(repeats.sum()))} repeating an earlier row"]
        return cls(file, rows[~repeats], tuple(skipped))

    @property
    def meters(self) -> set[str]:
        return set(self.rows.meter.unique())

    @property
    def start(self) -> datetime:
        return datetime.fromtimestamp(self.rows.start.min(), UTC)

    @property
    def end(self) -> datetime:
        return datetime.fromtimestamp(self.rows.end.max(), UTC)

    @property
    def digest(self) -> str:
        """The same for the same readings, however the file spelt or ordered them."""
        hashes = pd.util.hash_pandas_object(
            self.rows[["meter", "start", "end", "kwh"]], index=False
        )
        return hashlib.sha256(np.sort(hashes).tobytes()).hexdigest()


def is_bill(rows: pd.DataFrame) -> "pd.Series[bool]":
    return rows.end - rows.start > LONGEST_INTERVAL


def count_rows(count: int) -> str:
    return "1 row" if count == 1 else f"{count:,} rows"


def _conflict(file: str, rows: pd.DataFrame, position: int) -> BadFile:
    earlier, later = sorted(rows.index[[position - 1, position]])
    when = datetime.fromtimestamp(rows.start.iloc[position], UTC)
    meter = quote(rows.meter.iloc[position])
    cause = f"meter {meter} has another reading for {when:%Y-%m-%d %H:%M} UTC in row {earlier}."
    return BadFile(file, cause, later)
