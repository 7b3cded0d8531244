"""Times as whole seconds since 1970: moments, and readings of a local clock.

A stamp without an offset is not yet a moment, since the clocks may have shown it twice or never.
Until its neighbours settle that, it carries `LOCAL`. That is a whole number of days, so sums,
differences and remainders work on both kinds alike.
"""

from datetime import UTC, datetime, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Seconds = NDArray[np.int64]

MINUTE = 60
HOUR = 3600
DAY = 86_400
LOCAL = 1_000_000 * DAY
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def stamp_of(when: datetime) -> int:
    if when.tzinfo:
        return round(when.timestamp())
    return LOCAL + round(when.replace(tzinfo=UTC).timestamp())


def is_local(stamps: Seconds) -> NDArray[np.bool_]:
    return stamps >= LOCAL // 2


def moments(stamps: Seconds, zone: ZoneInfo) -> tuple[Seconds, Seconds]:
    """Each stamp by the offset before a change of the clocks, and by the one after it.

    The second is later for a time that came twice, and earlier for one that was skipped.
    """
    if not is_local(stamps).any():
        return stamps, stamps
    codes, distinct = pd.factorize(stamps)
    before, after = np.array([_moments(stamp, zone) for stamp in distinct.tolist()]).T
    return before[codes], after[codes]


def changes_clocks(zone: ZoneInfo) -> bool:
    winter, summer = (datetime(2020, month, 1, tzinfo=zone) for month in (1, 7))
    return winter.utcoffset() != summer.utcoffset()


def in_words(stamp: int, zone: ZoneInfo) -> str:
    if stamp >= LOCAL // 2:
        return f"{datetime.fromtimestamp(stamp - LOCAL, UTC):%Y-%m-%d %H:%M}"
    return f"{datetime.fromtimestamp(stamp, zone):%Y-%m-%d %H:%M %Z}"


@lru_cache(200_000)
def _moments(stamp: int, zone: ZoneInfo) -> tuple[int, int]:
    if stamp < LOCAL // 2:
        return stamp, stamp
    local = (EPOCH + timedelta(seconds=stamp - LOCAL)).replace(tzinfo=zone)
    return round(local.timestamp()), round(local.replace(fold=1).timestamp())
