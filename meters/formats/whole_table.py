"""A table that is small enough to hold whole, such as a survey's."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import replace

import pandas as pd
from pandas.api.types import union_categoricals

from meters.formats.errors import BadFile, quote
from meters.formats.limits import MB
from meters.formats.sheet import Heading, Sheet
from meters.formats.sources import Source
from meters.formats.table import Table

MAX_BYTES = 1000 * MB


def read_table(source: Source, required: Collection[str], known: Collection[str] = ()) -> Table:
    """Find the header by its required names. These, and known ones, come back in lower case."""
    source.require_at_most(MAX_BYTES)
    sheet = Sheet(source)
    heading = _find_header(sheet, required)
    ours = {*required, *known}
    names = [_folded(name) if _folded(name) in ours else name for name in heading.names]
    for name, count in Counter(names).items():
        if name and count > 1:
            raise BadFile(source.name, f"has {count} columns called {quote(name)}.", heading.row)

    numbered = replace(heading, names=tuple(map(str, range(len(names)))))
    pieces = [table.without_header(heading.names) for table in sheet.tables(numbered)]
    columns = {
        name: union_categoricals([piece.cells[number] for piece in pieces])
        for number, name in zip(numbered.names, names, strict=True)
        if name
    }
    rows = pieces[0].cells.index.append([piece.cells.index for piece in pieces[1:]])
    return replace(pieces[0], cells=pd.DataFrame(columns, rows)).without_total()


def _find_header(sheet: Sheet, required: Collection[str]) -> Heading:
    closest: set[str] = set()
    closest_row = None
    for heading in sheet.headings():
        present = set(required) & set(map(_folded, heading.names))
        if len(present) == len(required):
            return heading
        if len(present) > len(closest):
            closest, closest_row = present, heading.row
    missing = ", ".join(name for name in required if name not in closest)
    first = next(line.strip() for line in sheet.top if line.strip())
    expected = f" It needs {', '.join(required)}." if closest else f" It begins {quote(first)}."
    raise BadFile(sheet.name, f"has no header with {missing}.{expected}", closest_row)


def _folded(name: str) -> str:
    return re.sub(r"[\s-]+", "_", name.casefold())
