"""Reading stamps that hardly repeat, such as one meter's minutes, an hour at a time."""

from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from meters.formats.clock import MINUTE, Seconds
from meters.formats.layouts.stamps import LONGEST_CELL

FEWEST_IN_AN_HOUR = 3  # since it takes two reads


def read_stamps(read: Callable[[str], int], cells: Sequence[str]) -> Seconds:
    """Return what `read` does for each cell, while asking it about far fewer.

    The two digits after a cell's first colon are taken for its minutes only if `read` finds 59
    minutes between :00 and :59. So nothing here needs to know a spelling.
    """
    stamps, is_read = np.zeros(len(cells), np.int64), np.zeros(len(cells), bool)
    if max(map(len, cells)) <= LONGEST_CELL:
        hours, minutes = _without_minutes(cells)
        # With `return_index` it merges, which is quick for what is nearly in order.
        distinct, _, hour, counts = np.unique(
            hours, return_index=True, return_inverse=True, return_counts=True
        )
        starts, is_plain = np.zeros(len(distinct), np.int64), np.zeros(len(distinct), bool)
        for place in np.flatnonzero(counts >= FEWEST_IN_AN_HOUR).tolist():
            with suppress(ValueError):
                first = distinct[place].decode()
                starts[place], end = read(first), read(first.replace(":00", ":59", 1))
                is_plain[place] = end - starts[place] == 59 * MINUTE
        stamps, is_read = starts[hour] + minutes * MINUTE, is_plain[hour] & (minutes >= 0)
    stamps[~is_read] = [read(cells[place]) for place in np.flatnonzero(~is_read).tolist()]
    return stamps


def _without_minutes(cells: Sequence[str]) -> tuple[NDArray[np.bytes_], Seconds]:
    """Return the cells with :00 for their minutes, and those minutes, or -1 if there are none."""
    texts = np.array(list(map(str.encode, cells)))
    texts = texts.astype(f"S{texts.itemsize + 2}")  # room after a colon at the very end
    letters, rows = texts.view(np.uint8).reshape(len(cells), -1), np.arange(len(cells))
    colon = np.strings.find(texts, b":")
    tens, ones = (letters[rows, colon + after].astype(int) - ord("0") for after in (1, 2))
    has_minutes = (colon > 0) & (tens >= 0) & (tens < 6) & (ones >= 0) & (ones < 10)
    for after in (1, 2):
        letters[rows[has_minutes], colon[has_minutes] + after] = ord("0")
    return texts, np.where(has_minutes, 10 * tens + ones, -1)
