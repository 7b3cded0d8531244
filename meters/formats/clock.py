"""Times as whole seconds since 1970: moments, and readings of a local clock.

A stamp without an offset is not yet a moment, since the clocks may have shown it twice or never.
Until its neighbours settle that, it carries `LOCAL`. That is a whole number of days, so sums,
differences and remainders work on both kinds alike.
"""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from common.arrays import Flags

Seconds = NDArray[np.int64]

MINUTE = 60
HOUR = 3600
DAY = 86_400
LOCAL = 1_000_000 * DAY
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def stamp_of(when: datetime) -> int:
    """Return epoch seconds, plus `LOCAL` for a time without a zone."""
    if when.tzinfo:
        return round(when.timestamp())
    return LOCAL + round(when.replace(tzinfo=UTC).timestamp())


def is_local(stamps: Seconds) -> Flags:
    return stamps >= LOCAL // 2


def moments(stamps: Seconds, zone: ZoneInfo) -> tuple[Seconds, Seconds]:
    """Return each stamp by the offset before a change of the clocks, and by the one after it.

    The second is later for a time that came twice, and earlier for one that was skipped.
    """
    if not is_local(stamps).any():
        return stamps, stamps
    codes, days = pd.factorize(stamps // DAY * DAY)
    offsets = np.column_stack([_offsets(days, zone), _offsets(days + DAY, zone)])
    before = stamps - offsets[codes, 0]
    after = before.copy()
    if (changes := (np.ptp(offsets, axis=1) > 0)[codes]).any():
        codes, distinct = pd.factorize(stamps[changes])
        before[changes], after[changes] = (distinct[:, None] - _offsets(distinct, zone))[codes].T
    return before, after


def in_words(stamp: int, zone: ZoneInfo) -> str:
    if stamp >= LOCAL // 2:
        return f"{datetime.fromtimestamp(stamp - LOCAL, UTC):%Y-%m-%d %H:%M}"
    return f"{datetime.fromtimestamp(stamp, zone):%Y-%m-%d %H:%M %Z}"


def _offsets(stamps: Seconds, zone: ZoneInfo) -> Seconds:
    """Return what to subtract from each stamp, before a change and after it."""

    def of(stamp: int, fold: int) -> int:
        if stamp < LOCAL // 2:
            return 0
        local = (EPOCH + timedelta(seconds=stamp - LOCAL)).replace(tzinfo=zone, fold=fold)
        return stamp - round(local.timestamp())

    return np.array([(of(stamp, 0), of(stamp, 1)) for stamp in stamps.tolist()])


def on_the_clock(seconds: Seconds, zone: ZoneInfo) -> Seconds:
    """Return what the zone's clock showed at these moments, in seconds."""
    local = pd.to_datetime(seconds, unit="s", utc=True).tz_convert(zone).tz_localize(None)
    shown: Seconds = local.to_numpy("datetime64[s]").astype(np.int64)
    return shown
