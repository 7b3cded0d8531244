"""The shared reader for CSV files as people really save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any, NoReturn

import charset_normalizer
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from meters.formats.errors import BadFile, quote
from meters.formats.spreadsheet import unguard

MAX_BYTES = 1_000_000_000
MAX_COLUMNS = 10_000
MAX_ROWS_ABOVE_HEADER = 100
SEPARATORS = ",;\t|"
INVISIBLE = str.maketrans("\xa0\u202f", "  ", "\0\u200b\ufeff")
TOTAL = re.compile(r"((grand )?totals?|sum):?", re.IGNORECASE)
MISSING = {"", "na", "n/a", "#n/a", "nan", "null"}


@dataclass(frozen=True)
class Source:
    name: str
    content: bytes

    @classmethod
    def open(cls, path: Path) -> "Source":
        try:
            if path.stat().st_size > MAX_BYTES:
                raise BadFile(str(path), "is larger than 1 GB. Split it into several files.")
            return cls(str(path), path.read_bytes())
        except OSError as error:
            raise BadFile(str(path), f"cannot be opened: {error.strerror}.") from error


@dataclass(frozen=True)
class Table:
    """Trimmed text in categorical columns, indexed by the row that a spreadsheet would show."""

    name: str
    cells: pd.DataFrame
    separator: str
    header_row: int
    had_total: bool  # a spreadsheet's closing row of totals, which is left out

    def convert(self, column: str, read: Callable[[str], ArrayLike]) -> NDArray[Any]:
        """Read each distinct cell once. A ValueError refuses the file at that cell's first row."""
        codes, distinct = pd.factorize(self.cells[column])
        values = []
        for cell in distinct:
            try:
                values.append(read(cell))
            except ValueError as error:
                self.refuse_cell(column, cell, str(error))
        return np.array(values)[codes]

    def rows(self, wanted: "pd.Series[bool]") -> "Table":
        return replace(self, cells=self.cells[wanted])

    def refuse_cell(self, column: str, cell: str, cause: str) -> NoReturn:
        self.refuse(f"{column} {quote(cell)} {cause}", (self.cells[column] == cell).idxmax())

    def refuse(self, cause: str, row: Hashable = None) -> NoReturn:
        raise BadFile(self.name, cause, row)


def read_table(source: Source, required: Collection[str], known: Collection[str] = ()) -> Table:
    """Find the header by its required names. These, and known ones, come back in lower case."""
    text = charset_normalizer.from_bytes(source.content, cp_isolation=["utf_8", "utf_16", "cp1252"])
    if (best := text.best()) is None:
        raise BadFile(source.name, "is not a text file. Save it as CSV.")
    lines = io.TextIOWrapper(io.BytesIO(source.content), best.encoding, newline=None)
    if lines.read(1) != "\ufeff":
        lines.seek(0)
    top = list(islice(iter(lines.readline, ""), MAX_ROWS_ABOVE_HEADER))
    skipped, separator, header = _find_header(source.name, top, required)
    ours = {*required, *known}
    names = [_folded(name) if _folded(name) in ours else name for name in header]
    _check_names(source.name, names, skipped + 1)

    lines.seek(0)
    for _ in range(skipped):
        lines.readline()
    cells = _read_cells(source.name, lines, separator, len(names), skipped)
    if (spilled := cells.iloc[:, len(names) :].ne("").any(axis="columns")).any():
        raise BadFile(source.name, _too_many_cells(separator), spilled.idxmax())
    cells = cells.iloc[:, : len(names)]
    # The header itself, its repeats in files that were joined, and empty rows.
    is_header = cells.eq(cells.iloc[0].tolist()).all(axis="columns")
    cells = cells[~is_header & cells.ne("").any(axis="columns")].set_axis(names, axis="columns")
    cells = cells.loc[:, cells.columns != ""]
    last = cells.tail(1).to_numpy().ravel().tolist()
    has_total = "" in last and bool(TOTAL.fullmatch(last[0]))
    return Table(source.name, cells[:-1] if has_total else cells, separator, skipped + 1, has_total)


def _find_header(
    file: str, top: list[str], required: Collection[str]
) -> tuple[int, str, list[str]]:
    closest: set[str] = set()
    closest_row = None
    for position, line in enumerate(top):
        splits = [(separator, _split(line, separator)) for separator in SEPARATORS]
        for separator, header in sorted(splits, key=lambda split: -len(split[1])):
            present = set(required) & set(map(_folded, header))
            if len(present) == len(required):
                return position, separator, header
            if len(present) > len(closest):
                closest, closest_row = present, position + 1
    if not any(line.strip() for line in top):
        raise BadFile(file, "is empty.")
    missing = ", ".join(name for name in required if name not in closest)
    first = next(line.strip() for line in top if line.strip())
    expected = f" It needs {', '.join(required)}." if closest else f" It begins {quote(first)}."
    raise BadFile(file, f"has no header with {missing}.{expected}", closest_row)


def _folded(name: str) -> str:
    return re.sub(r"[\s-]+", "_", name.casefold())


def _split(line: str, separator: str) -> list[str]:
    try:
        names = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        return []
    names = [_clean(name) for name in names]
    while names and not names[-1]:
        names.pop()
    return names


def _check_names(file: str, names: list[str], row: int) -> None:
    if len(names) > MAX_COLUMNS:
        raise BadFile(file, f"has more than {MAX_COLUMNS:,} columns.", row)
    for name, count in Counter(names).items():
        if name and count > 1:
            raise BadFile(file, f"has {count} columns called {quote(name)}.", row)


def _read_cells(
    file: str, lines: io.TextIOWrapper, separator: str, width: int, skipped: int
) -> pd.DataFrame:
    start = lines.tell()
    # One spare column takes a trailing separator, or shows that a row has spilled over.
    spare = max(width, len(next(csv.reader([lines.readline()], delimiter=separator)))) + 1
    lines.seek(start)
    try:
        cells = pd.read_csv(
            lines,
            sep=separator,
            names=range(spare),
            dtype="category",
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError as error:
        if line := re.search(r"fields in line (\d+)", str(error)):
            raise BadFile(file, _too_many_cells(separator), int(line[1]) + skipped) from error
        opened = re.search(r"starting at row (\d+)", str(error))
        row = int(opened[1]) + skipped + 1 if opened else None
        raise BadFile(file, "has a quotation mark that is never closed.", row) from error
    trimmed = {column: _trim(cells[column]) for column in cells}
    return pd.DataFrame(trimmed).set_axis(cells.index + skipped + 1)


def _trim(column: "pd.Series[Any]") -> pd.Categorical:
    trimmed = [_clean(cell) for cell in column.cat.categories]
    codes, distinct = pd.factorize(np.array(trimmed, dtype=object))
    return pd.Categorical.from_codes(codes[column.cat.codes], pd.Index(distinct))


def _clean(cell: str) -> str:
    return unguard(cell.translate(INVISIBLE).strip())


def _too_many_cells(separator: str) -> str:
    return f"has more cells than the header. Put quotes around any cell that holds {separator!r}."
