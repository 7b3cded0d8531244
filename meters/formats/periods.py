"""From a file's stamps to periods in time."""

from dataclasses import dataclass
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from meters.formats import steps
from meters.formats.clock import DAY, LOCAL, MINUTE, Seconds
from meters.formats.clock_changes import Stamps, localise
from meters.formats.errors import BadFile
from meters.formats.rows import lanes

FINEST_GRID = 5 * MINUTE


@dataclass(frozen=True)
class Timing:
    """How a file gives its times. The side that it leaves out holds a copy of the other."""

    zone: ZoneInfo
    stamps: Stamps = "both"
    has_length: bool = True  # otherwise it is taken from the distance between stamps
    includes_last_day: bool | None = False  # None: it should not, but people write it so


def place(file: str, rows: pd.DataFrame, timing: Timing) -> pd.DataFrame:
    """Make moments of `start` and `end`, for rows in the file's order."""
    start, end = rows.start.to_numpy(), rows.end.to_numpy()
    by_end = timing.stamps == "end"
    if timing.includes_last_day:
        start, end = _with_last_days(start, end, lanes(rows.series), timing)
    if timing.stamps == "both":
        end = _exclude_ends(start, end)
    if timing.has_length:
        return localise(file, rows.assign(start=start, end=end), timing.zone, timing.stamps)

    # Days and months are counted on the calendar, and anything shorter in real time.
    step = steps.usual_step(start, lanes(rows.series)) or _only_step(file, rows)
    rows = rows.assign(start=start, end=start)
    if step < DAY:
        rows = localise(file, rows, timing.zone, timing.stamps)
    stamp = rows.start.to_numpy()
    length = steps.lengths(stamp, lanes(rows.series), are_ends=by_end, otherwise=step)
    rows = rows.assign(start=stamp - length) if by_end else rows.assign(end=stamp + length)
    return localise(file, rows, timing.zone, timing.stamps)


def place_reads(file: str, rows: pd.DataFrame, timing: Timing) -> pd.DataFrame:
    """A register is read at one moment."""
    stamp = rows.start if timing.stamps == "start" else rows.end
    if timing.includes_last_day:
        stamp = stamp + DAY * (stamp % DAY == 0)
    return localise(file, rows.assign(start=stamp, end=stamp), timing.zone, "end")


def _only_step(file: str, rows: pd.DataFrame) -> int:
    if (rows.start % DAY).any():
        raise BadFile(file, "has too few rows to show how long a period is. Give its minutes.")
    return DAY


def _with_last_days(
    start: Seconds, end: Seconds, lane: Seconds, timing: Timing
) -> tuple[Seconds, Seconds]:
    extra = DAY * (end % DAY == 0)
    if timing.stamps == "end":
        return start + extra, end + extra
    if timing.stamps == "start":
        return start, end
    # Where the next bill begins on this one's last day, that day is not counted twice.
    is_followed = np.isin(lane + end % LOCAL, lane + start % LOCAL) & (end > start)
    return start, end + extra * ~is_followed


def _exclude_ends(start: Seconds, end: Seconds) -> Seconds:
    """Periods that all end like 00:29 or 23:59:59 run to the end of that unit."""
    for unit in (1, MINUTE):
        if _fit_the_grid(start[:1], end[:1], unit) and _fit_the_grid(start, end, unit):
            return end + unit
    return end


def _fit_the_grid(start: Seconds, end: Seconds, unit: int) -> bool:
    return bool(
        ((end + unit - start) % FINEST_GRID == 0).all() & (start % FINEST_GRID <= unit).all()
    )
