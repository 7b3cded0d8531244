"""Telling careless answering from honest answering that happens to be quick or monotonous."""

import math
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

TOO_FAST_SECONDS = 1
MIN_TOO_FAST = 8
MIN_TOO_FAST_SHARE = 0.25
MIN_RUN = 10
RUN_BY_CHANCE = 0.005


class Tap(NamedTuple):
    button: int  # counted from the first
    share: float  # of the other homes that gave the same answer


def too_fast(seconds: Sequence[float]) -> int:
    """How many answers came too soon for the question to be read, unless they are a few slips."""
    hasty = sum(each < TOO_FAST_SECONDS for each in seconds)
    return hasty if hasty >= max(MIN_TOO_FAST, MIN_TOO_FAST_SHARE * len(seconds)) else 0


def same_button(taps: Sequence[Tap]) -> int:
    """The longest run on one button that other homes' answers make unlikely, or 0.

    Length alone would flag honest homes: most have no hot tub, no pool and no sauna.
    """
    runs = [list(run) for _, run in groupby(taps, key=lambda tap: tap.button)]
    unlikely = [
        len(run)
        for run in runs
        if len(run) >= MIN_RUN and len(taps) * math.prod(tap.share for tap in run) < RUN_BY_CHANCE
    ]
    return max(unlikely, default=0)
