"""The audit's sum as a waterfall: each step starts where the one before it ended."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from django_stubs_ext import StrOrPromise


@dataclass(frozen=True)
class Line:
    label: StrOrPromise
    kwh: int
    is_total: bool = False
    left: float = 0  # of its bar, in percent
    width: float = 0


def lay_out(lines: Sequence[Line]) -> list[Line]:
    ends = list(
        accumulate(lines, lambda sofar, line: line.kwh + sofar * (not line.is_total), initial=0)
    )
    low, span = min(ends), max(ends) - min(ends) or 1
    placed = []
    for line, end in zip(lines, ends[1:], strict=True):
        left = min(end, end - line.kwh) - low
        placed.append(replace(line, left=100 * left / span, width=100 * abs(line.kwh) / span))
    return placed
