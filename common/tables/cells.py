"""A table's cells as trimmed text, and reading numbers from them.

Each distinct cell is stored and read only once. The decimal mark is decided for the whole file.
"""

import math
import re
import unicodedata
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any, NoReturn, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from common.arrays import Flags
from common.tables.errors import BadFile, BadValue, cause_of, quote
from common.tables.messages import Message
from common.tables.writing import unguard

INVISIBLE = str.maketrans("\xa0\u202f", "  ", "\0\u200b\ufeff")
TOTAL = re.compile(r"((grand )?totals?|sum):?", re.IGNORECASE)
# How utilities keep a spreadsheet from rounding a long id.
KEPT_AS_TEXT = re.compile(r"""="(\w*)"|'(\d+)""")
FENCE = "```"  # closes a table that was copied from a chat or a wiki
MISSING = {"", "na", "n/a", "#n/a", "nan", "null"}
# What stands for a missing number, without case or PUNCTUATION. As text, each may be meant.
PLACEHOLDERS = re.compile(
    r"|#?n[abcdv]|#it|#saknas|#puuttuu!|nan|null|none|undefined|unknown|unavailable|missing|invalid"
    r"|empty|blank|offline|no(ct|data|value|read|reading)|(data)?not(available|applicable|recorded)"
    r"|ka|nvt|keine(angabe|daten)|keinwert|unbekannt|fehlt|nicht(verfügbar|vorhanden)"
    r"|onbekend|geen(data|gegevens)|nietbeschikbaar|inconnue?|(in|non|no)disponibi?le|sindatos"
    r"|brak(danych)?|saknas|mangler|puuttuu"
)
PUNCTUATION = str.maketrans("", "", " .,/\\_?()[]<>-‐‑‒–—―−")
MAY_MEAN_ZERO = "none"  # as an answer to "how many?"

# 1,234 and 1.234 are thousands in one country and decimals in the next.
EITHER_WAY = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
MARKS = [(".", ","), (",", ".")]  # for decimals, and for thousands
SPELLINGS = {
    mark: re.compile(
        rf"[+-]?(?=[.,]?\d)(\d*|[1-9]\d{{0,2}}([{group} '’]\d{{3}})+)([{mark}]\d*)?(e[+-]?\d+)?",
        re.ASCII,
    )
    for mark, group in MARKS
}
TIDY = str.maketrans({"−": "-", "E": "e"})
BARE = {mark: str.maketrans(mark, ".", group + " '’") for mark, group in MARKS}
BELOW_ZERO = re.compile(r"[-−][0.,]*[1-9]")
KWH = re.compile(r" ?kwh$", re.IGNORECASE)
UNIT = re.compile(r" ?(?<![a-z])([km]?wh|k?w)$", re.IGNORECASE)
REMEMBERED_CELLS = 200_000
FEWEST_IN_BULK = 1000

InBulk = Callable[[Callable[[str], Any], list[str]], NDArray[Any]]


@dataclass(frozen=True)
class Table:
    """Rows in categorical columns, indexed by the row number that a spreadsheet would show."""

    name: str
    cells: pd.DataFrame
    separator: str
    header_row: int

    @classmethod
    def trimmed(cls, name: str, cells: pd.DataFrame, separator: str, header_row: int) -> Self:
        columns = {column: _trim(cells[column]) for column in cells}
        return cls(name, pd.DataFrame(columns, cells.index, copy=False), separator, header_row)

    def named(self, names: Sequence[str]) -> Self:
        """Return its first columns under these names, without the empty rows."""
        table = replace(self, cells=self.cells.iloc[:, : len(names)].set_axis(list(names), axis=1))
        empty = dict.fromkeys(names, "")
        return table.rows(~table.holds(empty) & ~table.holds(empty | {names[0]: FENCE}))

    def without_header(self, header: Sequence[str]) -> Self:
        """Drop the header's rows. Files that were joined have it more than once."""
        return self.rows(~self.holds(dict(zip(self.cells, header, strict=False))))

    def below_header(self, header: Sequence[str]) -> Self:
        """Drop the header's rows, and the line that stands in place of a header without names."""
        table = self.rows(self.cells.index.to_numpy() > self.header_row)
        return table.without_header(header) if any(header) else table

    def without_total(self) -> Self:
        """Drop the row of totals with which a spreadsheet may close."""
        if (
            len(self)
            and TOTAL.fullmatch(str(self.cells.iat[-1, 0]))
            and "" in self.cells.iloc[-1].array
        ):
            return replace(self, cells=self.cells[:-1])
        return self

    def holds(self, texts: Mapping[Any, str]) -> Flags:
        """Return for each row whether all of these columns have their text."""
        found = np.ones(len(self), dtype=bool)
        for column, text in texts.items():
            if found.any():
                found &= _equals(self.cells[column], text)
        return found

    def is_missing(self, column: str) -> Flags:
        """Return which rows have only a placeholder, in a column of numbers or of dates."""
        cells = self.cells[column].cat
        missing = np.array(list(map(is_placeholder, np.asarray(cells.categories).tolist())))
        return missing[cells.codes] if missing.any() else np.zeros(len(self), dtype=bool)

    def rows(self, wanted: "Flags | pd.Series[bool]") -> Self:
        return self if wanted.all() else replace(self, cells=self.cells[wanted])

    def distinct(self, column: str) -> list[str]:
        return self.cells[column].unique().tolist()

    def convert(
        self, column: str, read: Callable[[str], Any], in_bulk: InBulk | None = None
    ) -> NDArray[Any]:
        """Read each distinct cell once. A ValueError refuses the file at that cell's first row.

        Where cells hardly repeat, `in_bulk` may have a quicker way to apply `read` to them all.
        """
        cells = self.cells[column].cat
        codes, texts = cells.codes.to_numpy(np.intp), np.asarray(cells.categories)
        in_use = np.bincount(codes, minlength=len(texts)) > 0
        distinct = texts[in_use].tolist()
        try:
            if in_bulk and 2 * len(distinct) > max(len(codes), FEWEST_IN_BULK):
                values = in_bulk(read, distinct)
            else:
                values = np.array(list(map(read, distinct)))
        except ValueError:
            self._refuse_first(column, read)
            raise
        return values[(in_use.cumsum() - 1).clip(0)][codes] if len(codes) else values

    def refuse_cell(self, column: str, cell: str, cause: Message) -> NoReturn:
        """Raise BadFile at the first row that has this cell."""
        row = (self.cells[column] == cell).idxmax()
        self.refuse("in_cell", row, column=column, cell=quote(cell), cause=cause)

    def refuse(self, code: str, row: Hashable = None, /, **params: Any) -> NoReturn:
        """Raise BadFile for this table, with a code from `messages` and its parameters."""
        raise BadFile(self.name, code, row, **params)

    def __len__(self) -> int:
        return len(self.cells)

    def _refuse_first(self, column: str, read: Callable[[str], Any]) -> None:
        for cell in self.distinct(column):
            try:
                read(cell)
            except ValueError as error:
                self.refuse_cell(column, cell, cause_of(error))


def clean(cell: str) -> str:
    """Return a cell without invisible characters, padding, or a spreadsheet's guards."""
    cell = unicodedata.normalize("NFC", cell.translate(INVISIBLE).strip())
    if kept := KEPT_AS_TEXT.fullmatch(cell):
        return kept[1] or kept[2] or ""
    return unguard(cell)


def is_placeholder(cell: str) -> bool:
    """Return whether a cell stands for a missing number: blank, `-`, `n/a`, `unknown` and so on.

    Ask only where a number belongs. An id, a label or an answer may be spelled the same.
    """
    if cell[-1:].isdigit():  # nearly every cell
        return False
    return bool(PLACEHOLDERS.fullmatch(cell.casefold().translate(PUNCTUATION)))


def _equals(column: "pd.Series[Any]", text: str) -> Flags:
    """Return `column == text`, for which pandas would first hash every category."""
    found = np.flatnonzero(np.asarray(column.cat.categories) == text).tolist()
    return column.cat.codes.to_numpy() == found[0] if found else np.zeros(len(column), dtype=bool)


def _are_plain(texts: list[str]) -> bool:
    """Return whether one look at all of these shows nothing to `clean`, as is usual."""
    joined = "|".join(texts)
    if not joined.isascii() or "'" in joined or "=" in joined:
        return False
    letters = np.frombuffer(f"|{joined}|".encode(), np.uint8)
    is_space, is_edge = letters == ord(" "), letters == ord("|")
    is_padded = (is_space[1:] & is_edge[:-1]).any() or (is_space[:-1] & is_edge[1:]).any()
    return bool(letters.min() >= ord(" ") and not is_padded)


def _trim(column: "pd.Series[Any]") -> Any:
    if _are_plain(texts := np.asarray(column.cat.categories).tolist()):
        return column.array
    codes, distinct = pd.factorize(np.array([clean(text) for text in texts], dtype=object))
    return pd.Categorical.from_codes(codes[column.cat.codes], pd.Index(distinct))


def number_reader(
    tables: Iterable[Table], columns: Sequence[str], said: str = "", *, unit: str = ""
) -> Callable[[str], float]:
    """Return a function that reads a cell of these columns. A placeholder is NaN.

    The tables are looked through only if a number needs it, and only until they settle its mark. If
    they never do, a person may have `said`. Numbers may have their `unit` after them.
    """

    def tidy(cell: str) -> str:
        is_in_unit = unit and (written := UNIT.search(cell)) and written[1].lower() == unit.lower()
        return (without_unit(cell) if is_in_unit else cell).translate(TIDY)

    decimal_mark = cache(lambda: _decimal_mark(tables, columns, tidy, said))

    @lru_cache(REMEMBERED_CELLS)
    def read(cell: str) -> float:
        if is_placeholder(cell) and (unit or cell.casefold() != MAY_MEAN_ZERO):
            return math.nan
        cell = tidy(cell)
        mark = decimal_mark() if "." in cell or "," in cell else "."
        if not SPELLINGS[mark].fullmatch(cell):
            if _possible_marks(cell):
                raise BadValue("other_mark", mark=quote(mark))
            raise BadValue("not_a_number")
        return float(cell.translate(BARE[mark]))

    return read


def without_unit(cell: str) -> str:
    """Return a cell such as `0.5 kWh` or `300W` without its unit."""
    return UNIT.sub("", cell)


def read_lone_number(cell: str) -> float:
    """Read a number that has no others to show its decimal mark. Return NaN if it is none."""
    marks = _possible_marks(cell := KWH.sub("", cell).translate(TIDY))
    return float(cell.translate(BARE[marks[0]])) if marks else math.nan


def is_number(cell: str) -> bool:
    return not math.isnan(read_lone_number(cell))


def _possible_marks(cell: str) -> list[str]:
    return [mark for mark in SPELLINGS if SPELLINGS[mark].fullmatch(cell)]


def _decimal_mark(
    tables: Iterable[Table], columns: Sequence[str], tidy: Callable[[str], str], said: str
) -> str:
    """Return the mark that most numbers show. Refuse a file that leaves it in doubt."""
    votes = dict.fromkeys(SPELLINGS, 0)
    doubt = None
    for table in tables:
        for column in columns:
            for cell in table.distinct(column):
                if len(marks := _possible_marks(tidy(cell))) == 1:
                    votes[marks[0]] += 1
                elif EITHER_WAY.fullmatch(tidy(cell)) and ("," in cell or table.separator == ";"):
                    doubt = doubt or (table, column, cell)
        if any(votes.values()):
            return max(votes, key=votes.__getitem__)
    if doubt and not said:
        table, column, cell = doubt
        plain, decimal = re.sub(r"[.,]", "", tidy(cell)), tidy(cell).replace(",", ".")
        table.refuse_cell(column, cell, Message("either_mark", plain=plain, decimal=decimal))
    return said or "."


def is_below_zero(cell: str) -> bool:
    """Return whether a cell opens like a negative number, whatever its decimal mark."""
    return bool(BELOW_ZERO.match(cell))
