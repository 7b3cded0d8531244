"""Finding a table in a file, and taking enough of its rows to reason from."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

import numpy as np
import pandas as pd

from common.arrays import Flags
from common.tables.cells import Table, is_below_zero, is_number, without_unit
from common.tables.limits import MAX_ROWS_ABOVE_HEADER
from common.tables.reading import SAMPLE_ROWS, SEPARATORS, CsvFile, Heading, split
from meters.formats.clock import DAY
from meters.formats.guessing import vocabulary
from meters.formats.layouts import wide
from meters.formats.layouts.by_the_hour import read_ignoring_minutes
from meters.formats.layouts.layout import distinct_names
from meters.formats.layouts.stamps import SERIAL, UNIX_TIME, is_stamp
from meters.formats.layouts.times import is_time, sides_of

MOST_COLUMNS = 1500  # a day by the minute, and a few more
SEARCHED_CELLS = 24  # for a date, at the start of a row
MOST_ROWS = 20_000
MOST_CELLS = 1_000_000
EDGE_SHARE = 0.05  # of those rows, from each end of a longer file
MOST_LABELS = 200
TIME_AFTER_DATE = re.compile(r"[ T]+\d\d?[:.h]\d\d(?![./-]\d{4}).*")
OBIS_CODE = re.compile(r"\d\d?\.\d\d?\.\d(?!\d)")  # such as 1.8.0, which names a register
YEAR_THEN_MONTH = re.compile(r"(^|\|)(19|20)\d\d\|\d\d?\||\|\d\d?\|(19|20)\d\d\|")

Line = tuple[int, tuple[str, ...]]


@dataclass(frozen=True)
class Sample:
    """A table's header and first rows."""

    heading: Heading
    names: tuple[str, ...]
    rows: list[tuple[str, ...]]
    encoding: str  # empty for a workbook's sheet
    upper: tuple[str, ...]  # for each column, what a first row of the header says
    preamble: tuple[str, ...]  # the lines above the header. They may be personal: never keep them

    def names_of_numbers(self) -> list[str]:
        columns = zip(self.names, zip(*self.rows, strict=True), strict=True)
        return [
            name for name, cells in columns if any(is_amount(c) and not is_dated(c) for c in cells)
        ]


def sample(sheet: CsvFile) -> Sample | None:
    """Return the file's header and first rows, or None unless some rows have a date."""
    found = [table for separator in SEPARATORS if (table := _glimpse(sheet, separator))]
    return max(found, key=_merit, default=None)


def rows_of(sheet: CsvFile, table: Sample, most_cells: int) -> Table:
    """Return all of a small table. Of a large one, go through all and keep a bounded part.

    That is its first and last rows, the first row of each label, and whole days from all over it,
    so that series can be compared even where one follows the other.
    """
    most = min(MOST_ROWS, MOST_CELLS // len(table.names))
    edge, stride = int(EDGE_SHARE * most), 1
    place = next((n for n, cell in enumerate(table.rows[0]) if is_dated(cell)), 0)
    kept = days = last = pd.DataFrame()
    for piece in sheet.tables(replace(table.heading, names=table.names), most_cells=most_cells):
        body = piece.below_header(table.heading.names)
        cells = body.cells
        firsts = cells[_opens_a_label(cells) | (np.arange(len(cells)) < edge * kept.empty)]
        kept = pd.concat([kept, firsts[: most - len(kept)].astype(object)])
        last = pd.concat([last, cells[-edge:].astype(object)])[-edge:]
        lots = body.convert(table.names[place], _lot_of_day, read_ignoring_minutes).astype(np.int64)
        while (lots % stride == 0).sum() + len(days) > most and stride < 2**33:
            stride *= 2
            days = days[days.index.get_level_values(1) % stride == 0] if len(days) else days
        drawn = cells[lots % stride == 0].astype(object)
        days = pd.concat([days, drawn.set_index(pd.Index(lots[lots % stride == 0]), append=True)])
    days = days.set_axis([row for row, _ in days.index])
    rows = pd.concat([kept, days, last])
    rows = rows[~rows.index.duplicated()].sort_index().astype("category")
    return Table(sheet.name, rows, table.heading.separator, table.heading.row)


@lru_cache(10_000)
def is_dated(cell: str) -> bool:
    """Return whether a cell is a date, a stamp or a period."""
    if len(cell) < 6 or not any(map(str.isdigit, cell)) or OBIS_CODE.match(cell):
        return False
    if is_amount(cell) and not (cell.isdigit() or UNIX_TIME.fullmatch(cell)):
        return False
    return is_stamp(sides_of(cell)[0])


def is_amount(cell: str) -> bool:
    return is_number(without_unit(cell))


def _lot_of_day(cell: str) -> int:
    """Return a number that looks random, but is the same for all stamps of one day."""
    is_epoch = cell[:10].isdecimal() and len(cell) >= 10 and cell.startswith("1")
    day = str(int(cell[:10]) // DAY) if is_epoch else TIME_AFTER_DATE.sub("", cell)
    day = day[:5] if SERIAL.fullmatch(day) else day
    return zlib.crc32(day.encode()) + 1


def _opens_a_label(cells: pd.DataFrame) -> Flags:
    opens = np.zeros(len(cells), dtype=bool)
    for _, column in cells.items():
        if len(column.cat.categories) <= MOST_LABELS:
            opens |= ~column.duplicated().to_numpy()
        below_zero = column.isin(list(filter(is_below_zero, column.cat.categories.tolist())))
        opens[np.flatnonzero(below_zero)[:1]] = True  # the days that are drawn may have none
    return opens


def _merit(table: Sample) -> tuple[bool, int]:
    return any(table.heading.names), len(table.heading.names)


def _glimpse(sheet: CsvFile, separator: str) -> Sample | None:
    lines = [(row, split(line, separator)) for row, line in enumerate(sheet.top, start=1)]
    lines = [(row, cells) for row, cells in lines if 0 < len(cells) <= MOST_COLUMNS]
    if (first := _first_row(lines)) is None:
        return None
    rows = [cells for _, cells in lines[first:] if _date_places(cells) or is_time(cells[0])]
    width = max(map(len, rows))
    above = lines[:first]
    row, header, upper = _header(above, width)
    if max(width, len(header)) < 2 or row > MAX_ROWS_ABOVE_HEADER:
        return None
    # Rows that are wider than a named header have spilled over, or have a 25th hour.
    if not header:  # then the line above the rows stands for one, unless it is a damaged row
        titles = [
            (n, c) for n, c in above if len(c) != width and not sheet.top[n - 1].count('"') % 2
        ]
        row, title = titles[-1] if titles else (0, ())
        width = max(width, len(title))
    if not header or upper or (len({*map(len, rows)}) == 1 and _is_text(rows, len(header))):
        header = _padded(header, max(width, len(header), len(upper)))
    names = distinct_names(header)
    return Sample(
        Heading(row, separator, header),
        names,
        [_padded(cells, len(names)) for cells in rows[:SAMPLE_ROWS]],
        "" if sheet.source.is_sheet else sheet.encoding,
        _spread(_padded(upper, len(names)), _padded(header, len(names))),
        tuple(" ".join(cells) for number, cells in above if cells != header),
    )


def _is_text(rows: list[tuple[str, ...]], after: int) -> bool:
    return not any(is_amount(cell) for row in rows for cell in row[after:])


def _first_row(lines: list[Line]) -> int | None:
    """Return where the longest run of rows begins that have their dates in the same columns.

    Lines above a header may hold dates too, but few of them do so alike.
    """
    places = [_date_places(cells)[:1] for _, cells in lines]
    for n in range(1, len(lines)):  # a day's date may be written only once
        if places[n - 1] and not places[n] and any(map(is_time, lines[n][1][:2])):
            places[n] = places[n - 1] * any(map(is_amount, lines[n][1]))
    dated = [n for n, place in enumerate(places) if place]
    runs = [[n] for n in dated[:1]]
    for before, n in pairwise(dated):
        between = [cells for _, cells in lines[before + 1 : n]]
        if places[n] == places[before] and not any(map(_could_be_header, between)):
            runs[-1].append(n)
        else:
            runs.append([n])

    def size(run: list[int]) -> int:
        return sum(len(lines[n][1]) for n in run)

    def has_numbers(run: list[int]) -> bool:
        return any(is_amount(cell) for n in run for cell in lines[n][1])

    # Rows without numbers count only where they fill what we have looked at.
    runs = [run for run in runs if has_numbers(run) or len(run) >= SAMPLE_ROWS]
    if not runs:
        return None
    longest = max(reversed(runs), key=size)

    def header_of(run: list[int]) -> tuple[str, ...]:
        return lines[run[0] - 1][1] if run[0] else ()

    return next(run[0] for run in runs if header_of(run) == header_of(longest))


def _date_places(cells: Sequence[str]) -> list[int]:
    cells = cells[:SEARCHED_CELLS]
    places = [place for place, cell in enumerate(cells) if is_dated(cell)]
    is_serial = any(map(SERIAL.fullmatch, cells[:-1]))  # if its column is named so
    return places or [-1] * bool(is_serial or YEAR_THEN_MONTH.search("|".join(cells)))


def _could_be_header(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell]
    if wide.slots_of(cells):
        return True
    return len(cells) > 1 and not any(is_amount(cell) or is_dated(cell) for cell in filled)


def _header(above: list[Line], width: int) -> tuple[int, tuple[str, ...], tuple[str, ...]]:
    """Return the header's last row, its cells, and the cells of a row that it has above that."""
    found = [n for n, (_, cells) in enumerate(above) if _could_be_header(cells)]
    if not found:
        return 0, (), ()
    row, header = above[found[-1]]
    upper_row, upper = above[found[-1] - 1] if found[-1] else (0, ())
    has_twins = len(set(header)) < len(header)
    tells_twins_apart = has_twins and any(map(vocabulary.names_energy, upper[1:]))
    if (upper_row != row - 1 and not tells_twins_apart) or len(upper) < 2:
        upper = ()
    # Two cells such as "Customer, A Person" are a fact, and no part of the header.
    is_fact = sum(map(bool, upper)) == 2 and all(upper[:2]) and all(header[:2])
    are_units = any(map(_is_unit, header))
    is_needed = are_units or has_twins or any(map(vocabulary.names_energy, upper))
    if (is_fact and not are_units) or not is_needed:
        upper = ()
    if not upper and len(header) < width / 2:
        return 0, (), ()
    return row, header, upper


def _is_unit(cell: str) -> bool:
    return len(cell) < 7 and bool(vocabulary.unit_in(cell))


def _spread(upper: tuple[str, ...], lower: tuple[str, ...]) -> tuple[str, ...]:
    """Return the upper names, each also over the blanks to its right, as merged cells are."""
    spread = list(upper)
    for place in range(1, len(upper)):
        if not upper[place] and lower[place]:
            spread[place] = spread[place - 1]
    return tuple(spread)


def _padded(cells: Sequence[str], width: int) -> tuple[str, ...]:
    return (*cells, *[""] * width)[:width]
