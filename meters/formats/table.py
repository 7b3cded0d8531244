"""Rows of a table as trimmed text, each distinct cell stored and read only once."""

import re
import unicodedata
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NoReturn, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from meters.formats.errors import BadFile, quote
from meters.formats.spreadsheet import unguard

INVISIBLE = str.maketrans("\xa0\u202f", "  ", "\0\u200b\ufeff")
TOTAL = re.compile(r"((grand )?totals?|sum):?", re.IGNORECASE)
# How utilities keep a spreadsheet from rounding a long id.
KEPT_AS_TEXT = re.compile(r"""="(\w*)"|'(\d+)""")
FENCE = "```"  # closes a table that was copied from a chat or a wiki
MISSING = {"", "na", "n/a", "#n/a", "nan", "null"}


@dataclass(frozen=True)
class Table:
    """Categorical columns, indexed by the row that a spreadsheet would show."""

    name: str
    cells: pd.DataFrame
    separator: str
    header_row: int

    @classmethod
    def trimmed(cls, name: str, cells: pd.DataFrame, separator: str, header_row: int) -> Self:
        columns = {column: _trim(cells[column]) for column in cells}
        return cls(name, pd.DataFrame(columns, cells.index, copy=False), separator, header_row)

    def named(self, names: Sequence[str]) -> Self:
        """Its first columns under these names, without the empty rows."""
        table = replace(self, cells=self.cells.iloc[:, : len(names)].set_axis(list(names), axis=1))
        empty = dict.fromkeys(names, "")
        return table.rows(~table.holds(empty) & ~table.holds(empty | {names[0]: FENCE}))

    def without_header(self, header: Sequence[str]) -> Self:
        """Files that were joined have it more than once."""
        return self.rows(~self.holds(dict(zip(self.cells, header, strict=False))))

    def without_total(self) -> Self:
        """A spreadsheet may close with a row of totals."""
        if (
            len(self)
            and TOTAL.fullmatch(str(self.cells.iat[-1, 0]))
            and "" in self.cells.iloc[-1].array
        ):
            return replace(self, cells=self.cells[:-1])
        return self

    def holds(self, texts: Mapping[Any, str]) -> NDArray[np.bool_]:
        """For each row, whether all of these columns have their text."""
        found = np.ones(len(self), dtype=bool)
        for column, text in texts.items():
            if found.any():
                found &= self.cells[column].array == text
        return found

    def is_missing(self, column: str) -> NDArray[np.bool_]:
        cells = self.cells[column].cat
        missing = np.array([text.casefold() in MISSING for text in cells.categories.tolist()])
        return missing[cells.codes] if missing.any() else np.zeros(len(self), dtype=bool)

    def rows(self, wanted: "NDArray[np.bool_] | pd.Series[bool]") -> Self:
        return self if wanted.all() else replace(self, cells=self.cells[wanted])

    def distinct(self, column: str) -> list[str]:
        return self.cells[column].unique().tolist()

    def convert(self, column: str, read: Callable[[str], Any]) -> NDArray[Any]:
        """Read each distinct cell once. A ValueError refuses the file at that cell's first row."""
        cells = self.cells[column].cat
        codes, texts = cells.codes.to_numpy(np.intp), cells.categories.to_numpy()
        in_use = np.bincount(codes, minlength=len(texts)) > 0
        try:
            values = np.array([read(text) for text in texts[in_use].tolist()])
        except ValueError:
            self._refuse_first(column, read)
            raise
        return values[(in_use.cumsum() - 1).clip(0)][codes] if len(codes) else values

    def refuse_cell(self, column: str, cell: str, cause: str) -> NoReturn:
        self.refuse(f"{column} {quote(cell)} {cause}", (self.cells[column] == cell).idxmax())

    def refuse(self, cause: str, row: Hashable = None) -> NoReturn:
        raise BadFile(self.name, cause, row)

    def __len__(self) -> int:
        return len(self.cells)

    def _refuse_first(self, column: str, read: Callable[[str], Any]) -> None:
        for cell in self.distinct(column):
            try:
                read(cell)
            except ValueError as error:
                self.refuse_cell(column, cell, str(error))


def clean(cell: str) -> str:
    cell = unicodedata.normalize("NFC", cell.translate(INVISIBLE).strip())
    if kept := KEPT_AS_TEXT.fullmatch(cell):
        return kept[1] or kept[2] or ""
    return unguard(cell)


def _trim(column: "pd.Series[Any]") -> Any:
    texts = column.cat.categories.tolist()
    # Nearly always there is nothing to trim, which one look at all of them shows.
    joined = "|".join(["", *texts, ""])
    is_plain = joined.isascii() and joined.isprintable()
    if is_plain and not any(mark in joined for mark in ("| ", " |", "'", "=")):
        return column.array
    codes, distinct = pd.factorize(np.array([clean(text) for text in texts], dtype=object))
    return pd.Categorical.from_codes(codes[column.cat.codes], pd.Index(distinct))
