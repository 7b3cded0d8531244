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
    return _by_the_hour(read, cells, per_minute=MINUTE)


def read_ignoring_minutes(read: Callable[[str], int], cells: Sequence[str]) -> Seconds:
    """Return the same for a `read` that mostly gives one result for all of an hour's cells."""
    return _by_the_hour(read, cells, per_minute=0)


def _by_the_hour(read: Callable[[str], int], cells: Sequence[str], per_minute: int) -> Seconds:
    stamps, is_read = np.zeros(len(cells), np.int64), np.zeros(len(cells), bool)
    if (texts := _as_bytes(cells)) is not None:
        hours, minutes = _without_minutes(texts)
        # With `return_index` it merges, which is quick for what is nearly in order.
        distinct, _, hour, counts = np.unique(
            hours, return_index=True, return_inverse=True, return_counts=True
        )
        starts, is_plain = np.zeros(len(distinct), np.int64), np.zeros(len(distinct), bool)
        for place in np.flatnonzero(counts >= FEWEST_IN_AN_HOUR).tolist():
            with suppress(ValueError):
                first = distinct[place].decode()
                starts[place], end = read(first), read(first.replace(":00", ":59", 1))
                is_plain[place] = end - starts[place] == 59 * per_minute
        stamps, is_read = starts[hour] + minutes * per_minute, is_plain[hour] & (minutes >= 0)
    stamps[~is_read] = [read(cells[place]) for place in np.flatnonzero(~is_read).tolist()]
    return stamps


def _as_bytes(cells: Sequence[str]) -> NDArray[np.bytes_] | None:
    """Return the cells as an array, or None if one is too long to be a stamp."""
    joined = "\0".join(cells).encode() + b"\0"
    ends = np.flatnonzero(np.frombuffer(joined, np.uint8) == 0)
    sizes = np.diff(ends, prepend=-1)
    if len(ends) != len(cells) or sizes.max() > LONGEST_CELL:
        return None
    if (sizes == sizes[0]).all():  # as stamps mostly are, and then they need no copying one by one
        return np.frombuffer(joined, f"S{sizes[0]}")
    return np.array(joined.split(b"\0")[:-1])


def _without_minutes(texts: NDArray[np.bytes_]) -> tuple[NDArray[np.bytes_], Seconds]:
    """Return the cells with :00 for their minutes, and those minutes, or -1 if there are none."""
    texts = texts.astype(f"S{texts.itemsize + 2}")  # room after a colon at the very end
    letters, rows = texts.view(np.uint8).reshape(len(texts), -1), np.arange(len(texts))
    colon = np.strings.find(texts, b":")
    tens, ones = (letters[rows, colon + after].astype(int) - ord("0") for after in (1, 2))
    has_minutes = (colon > 0) & (tens >= 0) & (tens < 6) & (ones >= 0) & (ones < 10)
    for after in (1, 2):
        letters[rows[has_minutes], colon[has_minutes] + after] = ord("0")
    return texts, np.where(has_minutes, 10 * tens + ones, -1)
