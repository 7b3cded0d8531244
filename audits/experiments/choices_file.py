"""Reading the choices of a conjoint: a row for each option shown, a column for each attribute."""

import re
import unicodedata
from collections.abc import Collection

import numpy as np
import pandas as pd

from common.arrays import Flags
from common.tables.cells import MISSING, Table, read_lone_number
from common.tables.errors import BadValue, quote
from common.tables.limits import MB
from common.tables.messages import Message
from common.tables.small_files import read_only_table
from common.tables.sources import Source
from modeling.methods.feedback.conjoint import Choices

REQUIRED = ["respondent", "chosen"]
NOT_ATTRIBUTES = ["experiment", "choice_set"]  # as in the export
MOST_BYTES = 50 * MB
MOST_LEVELS_OF_ONE = 100
MOST_LEVELS = 300
MOST_ROWS_TIMES_LEVELS = 20_000_000

CHOSEN = {"yes": 1, "true": 1, "no": 0, "false": 0}
NO_LEVEL = {*MISSING, "-", "neither"}
# As the only attribute's level, or beside other levels, each of these may be meant.
MAYBE_NO_LEVEL = {*NO_LEVEL, "none", "none of these", "no choice", "opt out", "opt-out"}


def read_choices(
    source: Source, *, ignored: Collection[str] = (), sorts_levels: bool = False
) -> Choices:
    """Return the file's choices, with each attribute's levels as they first appear, or sorted."""
    several = Message("several_choice_tables")
    table = read_only_table(
        source, REQUIRED, NOT_ATTRIBUTES, most_bytes=MOST_BYTES, if_several=several
    )
    names = _attribute_names(table, ignored)
    if not len(table):
        table.refuse("no_choices")
    for name in names:
        if len(table.distinct(name)) > 2 * MOST_LEVELS_OF_ONE:  # too many to be other spellings
            table.refuse("too_many_levels_of_one", column=quote(name), most=MOST_LEVELS_OF_ONE)
    person = pd.factorize(table.convert("respondent", _filled))[0]
    chosen = table.convert("chosen", _is_chosen)

    is_neither = _neither_rows(table, names)
    options = table.rows(~is_neither)
    if len(np.unique(chosen[~is_neither])) < 2:
        table.refuse("choices_all_alike")
    _refuse_half_filled_row(options, names)
    levels = {name: _levels(options, name, is_sorted=sorts_levels) for name in names}
    count = sum(len(each.cat.categories) for each in levels.values())
    if count > MOST_LEVELS:
        table.refuse("too_many_levels", most=MOST_LEVELS)
    if count * len(table) > MOST_ROWS_TIMES_LEVELS:
        table.refuse("too_many_options", levels=count, most=MOST_ROWS_TIMES_LEVELS // count)
    return Choices(person, chosen, pd.DataFrame(levels).reindex(table.cells.index))


def _attribute_names(table: Table, ignored: Collection[str]) -> list[str]:
    columns = {_folded(name) for name in table.cells.columns}
    for name in ignored:
        if _folded(name) not in columns:
            table.refuse("no_column_to_ignore", table.header_row, column=quote(name))
    others = {*REQUIRED, *NOT_ATTRIBUTES, *map(_folded, ignored)}
    names = [name for name in table.cells.columns if _folded(name) not in others]
    names = [name for name in names if table.distinct(name) != [""]]
    if not names:
        table.refuse("no_attributes", table.header_row)
    if len(names) > MOST_LEVELS:
        table.refuse("too_many_levels", table.header_row, most=MOST_LEVELS)
    return names


def _neither_rows(table: Table, names: list[str]) -> Flags:
    """Return the rows that have no level, but only blanks or words such as "none".

    A row of such words is a real option if other options have each of them as a level.
    """
    words = MAYBE_NO_LEVEL if len(names) > 1 else NO_LEVEL
    is_wordless = np.ones(len(table), bool)
    for name in names:
        is_wordless &= table.convert(name, lambda cell: _folded(cell) in words)
    is_option = np.ones(len(table), bool)
    for name in names:
        cells = table.cells[name]
        is_option &= cells.isin(set(cells[~is_wordless].unique()) - {""}).to_numpy()
    return is_wordless & ~is_option


def _refuse_half_filled_row(options: Table, names: list[str]) -> None:
    is_empty = options.cells[names] == ""
    if is_empty.any(axis=None):
        row = is_empty.any(axis="columns").idxmax()
        cells = is_empty.loc[[row]].to_numpy()[0]
        empty, filled = quote(names[cells.argmax()]), quote(names[cells.argmin()])
        options.refuse("level_missing", row, empty=empty, filled=filled)


def _levels(options: Table, name: str, *, is_sorted: bool) -> "pd.Series[str]":
    """Return a column as categories. Spellings that differ only a little are one level."""
    spellings: dict[str, str] = {}
    for cell in options.distinct(name):
        spellings.setdefault(_folded(cell), cell)
    if len(spellings) > MOST_LEVELS_OF_ONE:
        options.refuse("too_many_levels_of_one", column=quote(name), most=MOST_LEVELS_OF_ONE)
    order = sorted(spellings, key=_in_natural_order) if is_sorted else list(spellings)
    codes = options.convert(name, lambda cell: order.index(_folded(cell)))
    levels = pd.Categorical.from_codes(codes, pd.Index([spellings[each] for each in order]))
    return pd.Series(levels, options.cells.index)


def _in_natural_order(level: str) -> list[tuple[str, float]]:
    """Return a key by which "5%" comes before "15%"."""
    parts = re.findall(r"([^0-9]*)([0-9]+(?:\.[0-9]+)?)?", level)
    return [(text, float(number or -1)) for text, number in parts]


def _folded(text: str) -> str:
    """Return a text without differences of case, spacing or width, or a final full stop."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).removesuffix(".")


def _filled(cell: str) -> str:
    if not cell:
        raise BadValue("empty")
    return cell


def _is_chosen(cell: str) -> bool:
    number = CHOSEN.get(cell.casefold(), read_lone_number(cell))
    if number not in (0, 1):
        raise BadValue("not_0_or_1")
    return number == 1
