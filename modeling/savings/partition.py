"""Choosing a total's meters, so that no sum or difference of totals singles out a home.

Comparing totals two at a time is not enough: (X and one home) + Y - (X and Y) is that home. So the
meters ever counted are partitioned into cells, and every total is a sum of whole cells. A list may
split a cell only into parts that each hide their homes.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

import numpy as np

from common.arrays import Floats
from common.privacy_gate import MAX_SHARE, MIN_HOMES, count_blending_in
from common.set_history import MIN_CHANGE

MAX_SHARE_OF_A_CELL = 0.5


class Entry(NamedTuple):
    """What a meter adds to one total."""

    day: date
    kwh: float


@dataclass
class Cell:
    """Meters that have been in the same totals, with their entries in the order of those."""

    entries: dict[int, list[Entry]] = field(default_factory=dict)
    has_erased: bool = False  # it also held a home that is no longer known


@dataclass
class Choice:
    """The cells that make up a new total, and the meters that sit out for their size."""

    cells: list[list[int]] = field(default_factory=list)
    too_large: set[int] = field(default_factory=set)

    @property
    def meters(self) -> list[int]:
        return sorted(meter for cell in self.cells for meter in cell)


def choose(listed: Mapping[int, Entry], earlier: Sequence[Cell]) -> Choice:
    """Return the cells of a total that passes the privacy gate, or none."""
    newcomers = listed.keys() - {meter for cell in earlier for meter in cell.entries}
    too_large = set[int]()
    while True:
        wanted = {meter: each for meter, each in listed.items() if meter not in too_large}
        cells = [part for cell in earlier for part in _split(cell, wanted)]
        if len(new := sorted(newcomers - too_large)) >= MIN_CHANGE:
            cells.append(new)
        if len(meters := Choice(cells).meters) < MIN_HOMES:
            return Choice([], too_large)
        # Sizes come last, so that a list which fails on its ids alone tells nothing about them.
        dominant = _dominant(meters, listed, MAX_SHARE, fewest=MIN_HOMES) or {
            meter
            for cell in cells
            for meter in _dominant(cell, listed, MAX_SHARE_OF_A_CELL, fewest=MIN_CHANGE)
        }
        if not dominant:
            return Choice(cells, too_large)
        too_large |= dominant


def _split(cell: Cell, wanted: Mapping[int, Entry]) -> list[list[int]]:
    """Return the parts of an earlier cell that may count, such that the rest is hidden too."""
    # Moving one meter's day alone would show its use in between.
    by_shift = defaultdict(list)
    for meter in sorted(cell.entries.keys() & wanted.keys()):
        by_shift[wanted[meter].day - cell.entries[meter][0].day].append(meter)
    parts = [part for part in by_shift.values() if _is_hidden(part, cell)]
    rest = list(cell.entries.keys() - {meter for part in parts for meter in part})
    # Unseeded, so that nobody can work out who sits out.
    draw = np.random.default_rng()
    while parts and (rest or cell.has_erased) and not _is_hidden(rest, cell):
        part = max(parts, key=len)
        rest.append(part.pop(draw.integers(len(part))))
        if not _is_hidden(part, cell):
            parts.remove(part)
            rest += part
    return parts


def _is_hidden(meters: Collection[int], cell: Cell) -> bool:
    """Say whether these meters would hide each other in every total that their cell was in."""
    if len(meters) < MIN_CHANGE:
        return False
    kwh: Floats = np.array([[each.kwh for each in cell.entries[meter]] for meter in meters])
    return bool((kwh.max(axis=0) <= MAX_SHARE_OF_A_CELL * kwh.sum(axis=0)).all())


def _dominant(
    meters: list[int], listed: Mapping[int, Entry], share: float, *, fewest: int
) -> set[int]:
    """Return the largest meters, until none is over that share of the rest or too few are left."""
    ascending = sorted(meters, key=lambda meter: listed[meter].kwh)
    kwh = np.array([listed[meter].kwh for meter in ascending])
    return set(ascending[max(count_blending_in(kwh, share), fewest - 1) :])
