"""Numbering a report's figures and tables."""

from itertools import count


class Numbering:
    """Hands out numbers as the template reaches each caption, so none is skipped or misplaced."""

    def __init__(self) -> None:
        self._figures, self._tables = count(1), count(1)

    def next_figure(self) -> int:
        return next(self._figures)

    def next_table(self) -> int:
        return next(self._tables)
