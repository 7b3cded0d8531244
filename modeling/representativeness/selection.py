"""Choosing a table's meters, so that no other published average differs by a home or two."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import compress

import numpy as np

from common.arrays import Flags
from common.set_history import MIN_CHANGE, Selector, SetHistory
from modeling.methods.representativeness import ALL
from modeling.representativeness.table import Group

ROWS = (ALL, *Group)


def rows_ending(day: date) -> list[str]:
    """Name the rows of the tables that end on this day, in the comparison's history."""
    return [_row_ending(row, day) for row in ROWS]


def _row_ending(row: str, day: date) -> str:
    return f"sample of {row} {day}"


@dataclass(frozen=True, kw_only=True)
class RowSelector(Selector):
    """Keeps each row apart from every table's rows, and from the households' comparison.

    A row is also noted in the comparison's history, since either may be published first.
    """

    comparison: SetHistory
    homes: Sequence[Hashable]  # each meter's household, or else its name
    takes_part: Flags
    last_day: date

    def is_safe(self, figure: str, homes: Flags) -> bool:
        if self._is_like_the_comparison(figure, homes):
            selector, same_homes = self._in_comparison(homes)
            ending = (each for each in self.comparison.sets if each.endswith(f" {self.last_day}"))
            if not selector.beside(*ending).is_safe(_row_ending(figure, self.last_day), same_homes):
                return False
        return super().is_safe(figure, homes)

    def remember(self, figure: str, homes: Flags) -> None:
        if self._is_like_the_comparison(figure, homes):
            selector, same_homes = self._in_comparison(homes)
            selector.remember(_row_ending(figure, self.last_day), same_homes)
        super().remember(figure, homes)

    def _is_like_the_comparison(self, figure: str, homes: Flags) -> bool:
        return figure in ROWS and int((homes & ~self.takes_part).sum()) < MIN_CHANGE

    def _in_comparison(self, homes: Flags) -> tuple[Selector, Flags]:
        return self.comparison.among(compress(self.homes, homes)), np.ones(homes.sum(), bool)
