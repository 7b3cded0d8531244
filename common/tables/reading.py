"""Reading CSV as people really save it: its encoding, its header, and its rows in pieces.

`read_table` returns a small table whole. `CsvFile` gives a large one a piece at a time, and parses
the next pieces on another core meanwhile.
"""

import codecs
import csv
import io
import math
import re
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain, islice, pairwise
from typing import TextIO

import charset_normalizer
import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from common.tables import categories
from common.tables.cells import Table, clean
from common.tables.errors import BadFile, OtherFile, quote
from common.tables.limits import (
    MAX_COLUMNS,
    MAX_LINE_BYTES,
    MAX_ROWS_ABOVE_HEADER,
    MB,
    UTILITY,
    size_in_words,
)
from common.tables.sources import Source, encoding_called

BYTES_IN_A_PIECE = 8 * MB
MOST_CELLS_IN_A_PIECE = 20_000_000
PIECES_AHEAD = 2

# Nearly any bytes are valid in the last, so it comes last. Given more, the detector garbles a £.
DETECTED = ["utf_8", "utf_16", "cp1252"]
OPENING_BYTES = 4096
SEPARATORS = ",;\t|"
SAMPLE_ROWS = 30

MAX_BYTES = 1000 * MB


def read_table(source: Source, required: Collection[str], known: Collection[str] = ()) -> Table:
    """Return a whole table, whose header is found by its required names.

    These names, and the known ones, come back in lower case.
    """
    source.require_at_most(MAX_BYTES)
    sheet = CsvFile(source)
    heading = _find_header(sheet, required)
    ours = {*required, *known}
    names = [_folded(name) if _folded(name) in ours else name for name in heading.names]
    for name, count in Counter(names).items():
        if name and count > 1:
            raise BadFile(source.name, "column_twice", heading.row, times=count, name=quote(name))

    numbered = replace(heading, names=tuple(map(str, range(len(names)))))
    pieces = [table.without_header(heading.names) for table in sheet.tables(numbered)]
    columns = {
        name: union_categoricals([piece.cells[number] for piece in pieces])
        for number, name in zip(numbered.names, names, strict=True)
        if name
    }
    rows = pieces[0].cells.index.append([piece.cells.index for piece in pieces[1:]])
    return replace(pieces[0], cells=pd.DataFrame(columns, rows)).without_total()


@dataclass(frozen=True)
class Heading:
    """One line read as a header. Row 0 stands for a table that has none."""

    row: int
    separator: str
    names: tuple[str, ...]


class CsvFile:
    """A text file, with its encoding and its first lines. It can be read any number of times."""

    def __init__(self, source: Source) -> None:
        self.source, self.name = source, source.name
        sample = _first_non_ascii(source)
        self.encoding = source.encoding or _detect_encoding(source, sample)
        with self.lines() as lines:
            self.top = lines.readlines(MAX_LINE_BYTES)[: MAX_ROWS_ABOVE_HEADER + SAMPLE_ROWS]
        if not any(line.strip() for line in self.top):
            raise OtherFile(self.name, "empty")

    @contextmanager
    def lines(self) -> Iterator[TextIO]:
        """Open it as text. A decoding error within the block refuses the file."""
        with self.source.open() as file:
            try:
                yield io.TextIOWrapper(file, self.encoding.replace("UTF-8", "UTF-8-SIG"))
            except UnicodeError as error:
                if self.source.encoding:
                    raise BadFile(self.name, "wrong_encoding", encoding=self.encoding) from error
                raise BadFile(self.name, "mixed_encodings") from error

    def share_read(self, lines: TextIO) -> float:
        return lines.buffer.tell() / self.source.size

    def headings(self) -> Iterator[Heading]:
        """Yield every line that could be the header, with the likeliest separator first."""
        for row, line in enumerate(self.top[:MAX_ROWS_ABOVE_HEADER], start=1):
            splits = [Heading(row, separator, split(line, separator)) for separator in SEPARATORS]
            yield from sorted(splits, key=lambda heading: -len(heading.names))

    def tables(
        self,
        heading: Heading,
        progress: Callable[[float], object] = lambda share: None,
        most_cells: int = UTILITY.cells,
    ) -> Iterator[Table]:
        """Yield the header and the rows below it, a piece at a time. Its names must be distinct."""
        if len(heading.names) > MAX_COLUMNS:
            raise BadFile(self.name, "too_many_columns", heading.row, most=MAX_COLUMNS)
        above = max(heading.row - 1, 0)
        widest = max(self.top[above:][:2], key=lambda line: line.count(heading.separator))
        first_line = next(csv.reader([widest], delimiter=heading.separator), [])
        # One spare column takes a trailing separator, or shows that a row has spilled over.
        width = min(max(len(heading.names), len(first_line)), 2 * MAX_COLUMNS) + 1
        spare = dict.fromkeys(range(len(heading.names), width), "")
        with self.lines() as lines:
            blocks = self._utf_8(lines, skipped=above)
            for cells in _parse_in_pieces(self.name, blocks, heading.separator, width, above + 1):
                if cells.index[-1] * len(heading.names) > most_cells:
                    raise BadFile(self.name, "too_many_cells", most=most_cells)
                table = Table.trimmed(self.name, cells, heading.separator, heading.row)
                if (spilled := ~table.holds(spare)).any():
                    row = cells.index[spilled][0]
                    table.refuse("row_too_wide", row, separator=quote(heading.separator))
                yield table.named(heading.names)
                progress(self.share_read(lines))

    def _utf_8(self, lines: TextIO, skipped: int) -> Iterator[bytes]:
        def read() -> bytes:
            if self.encoding == "UTF-8":
                return lines.buffer.read(BYTES_IN_A_PIECE)
            return lines.read(BYTES_IN_A_PIECE).encode()

        first = read().removeprefix(codecs.BOM_UTF8)
        start = 0
        for line_end in islice(re.finditer(rb"\r\n?|\n", first), skipped):
            start = line_end.end()
        yield first[start:]
        yield from iter(read, b"")


def split(line: str, separator: str) -> tuple[str, ...]:
    """Return a line's cleaned cells, without the empty ones at its end."""
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        return ()
    names = [clean(cell) for cell in cells]
    while names and not names[-1]:
        names.pop()
    return tuple(names)


def _first_non_ascii(source: Source) -> bytes:
    """Return the first stretch that can show the encoding. Refuse an endless line on the way."""
    sample = b""
    for block, following in pairwise(chain(source.blocks(), [b""])):
        if len(block) == MAX_LINE_BYTES and b"\n" not in block and b"\r" not in block:
            raise OtherFile(source.name, "line_too_long", size=size_in_words(MAX_LINE_BYTES))
        if not sample and not block.isascii():
            # Go on to the end of a character: two bytes that are ASCII, even in UTF-16.
            rest = re.match(rb"(?:..)*?[\0-\x7f]{2}", following, re.DOTALL)
            sample = block + (rest[0] if rest else following)
    return sample


def _detect_encoding(source: Source, sample: bytes) -> str:
    """Return the first candidate that fits. Tables are too unlike prose for a score to help."""
    opening = source.head(OPENING_BYTES)
    candidates, sample = _candidates(opening), sample or opening
    found = charset_normalizer.from_bytes(sample, cp_isolation=candidates, threshold=math.inf)
    if not found and b"\0" in sample:
        raise OtherFile(source.name, "not_text")
    if not found:
        raise OtherFile(source.name, "unknown_encoding")
    return str(encoding_called(min((match.encoding for match in found), key=candidates.index)))


def _candidates(opening: bytes) -> list[str]:
    """Return the encodings that a file may be in, the likeliest first.

    UTF-16 without a byte order mark is often valid UTF-8 too. It shows in the zero byte that each
    digit and separator has on one side, whereas padding has zeros on both.
    """
    if opening.startswith((codecs.BOM_UTF8, codecs.BOM_LE, codecs.BOM_BE)):
        return ["utf_8", "utf_16"]  # or a damaged file would pass for cp1252
    lean = opening[1::2].count(0) - opening[::2].count(0)
    if abs(lean) <= len(opening) / 8:
        return DETECTED
    return ["utf_16_le" if lean > 0 else "utf_16_be"]


def _find_header(sheet: CsvFile, required: Collection[str]) -> Heading:
    closest: set[str] = set()
    closest_row = None
    for heading in sheet.headings():
        present = set(required) & set(map(_folded, heading.names))
        if len(present) == len(required):
            return heading
        if len(present) > len(closest):
            closest, closest_row = present, heading.row
    missing = ", ".join(name for name in required if name not in closest)
    if closest:
        needed = ", ".join(required)
        raise BadFile(
            sheet.name, "incomplete_header", closest_row, missing=missing, required=needed
        )
    first = next(line.strip() for line in sheet.top if line.strip())
    raise BadFile(sheet.name, "no_header", missing=missing, line=quote(first))


def _folded(name: str) -> str:
    return re.sub(r"[\s-]+", "_", name.casefold())


def _parse_in_pieces(
    file: str, blocks: Iterable[bytes], separator: str, width: int, first_row: int
) -> Iterator[pd.DataFrame]:
    """Parse UTF-8 into frames of `width` categorical columns of text, indexed by row."""
    for parsed in _ahead(file, blocks, separator, width):
        try:
            cells = parsed.result().cells()[1:]  # without the row of marks
        except pd.errors.ParserError as error:
            raise _explained(file, str(error), separator, first_row) from error
        yield cells.set_axis(pd.RangeIndex(first_row, first_row + len(cells)))
        first_row += len(cells)


def _ahead(
    file: str, blocks: Iterable[bytes], separator: str, width: int
) -> Iterator[Future[categories.Piece]]:
    # With a row of marks on top, pandas leaves every column as text, and 007 does not become 7.
    # They sort before digits, so stamps that are in order already need no sorting.
    marks = (separator.join("!" * width) + "\n").encode()
    with ThreadPoolExecutor(PIECES_AHEAD) as pool:
        waiting: deque[Future[categories.Piece]] = deque()
        for text in _whole_rows(blocks, marks):
            waiting.append(pool.submit(_piece, file, text, separator, width))
            if len(waiting) > PIECES_AHEAD:
                yield waiting.popleft()
        yield from waiting


def _whole_rows(blocks: Iterable[bytes], top: bytes) -> Iterator[bytes]:
    rest = b""
    for block, following in pairwise(chain(blocks, [b""])):
        end = _end_of_last_row(rest, block) if following else len(block)
        yield b"".join([top, rest, memoryview(block)[:end]])
        rest = block[end:]


def _end_of_last_row(rest: bytes, block: bytes) -> int:
    """Return where the block's last whole row ends, which is never within a quoted cell."""
    newline = b"\n" if b"\n" in block else b"\r"
    last = end = block.rfind(newline) + 1
    quotes = rest.count(b'"') + (block.count(b'"', 0, end) if b'"' in block else 0)
    while quotes % 2 and end > max(0, last - MAX_LINE_BYTES):
        previous = block.rfind(newline, 0, end - 1) + 1
        quotes, end = quotes - block.count(b'"', previous, end), previous
    return last if quotes % 2 or not end else end


def _piece(file: str, text: bytes, separator: str, width: int) -> categories.Piece:
    if (lines := _lines_in(text)) > MOST_CELLS_IN_A_PIECE // width:
        raise BadFile(file, "short_rows")
    return categories.parse(text, separator, width, lines)


def _lines_in(text: bytes) -> int:
    """Count line ends. NumPy is several times as fast as `bytes.count`, and lets threads run."""
    characters = np.frombuffer(text, np.uint8)
    return sum(int(np.count_nonzero(characters == end)) for end in b"\r\n" if end in text)


def _explained(file: str, error: str, separator: str, first_row: int) -> BadFile:
    """Return our refusal for a pandas error, which gives its row only in its text."""
    if line := re.search(r"fields in line (\d+)", error):
        return BadFile(
            file, "row_too_wide", first_row + int(line[1]) - 2, separator=quote(separator)
        )
    opened = re.search(r"starting at row (\d+)", error)
    row = first_row + int(opened[1]) - 1 if opened else None
    return BadFile(file, "open_quote", row)
