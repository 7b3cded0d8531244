"""A file of text as people really save it: its encoding, its header, and its rows in pieces."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import TextIO

import charset_normalizer

from meters.formats import pieces
from meters.formats.errors import BadFile, OtherFile
from meters.formats.limits import (
    MAX_COLUMNS,
    MAX_LINE_BYTES,
    MAX_ROWS_ABOVE_HEADER,
    UTILITY,
    in_words,
)
from meters.formats.sources import Source
from meters.formats.table import Table, clean

ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # any text is valid in the last, so it comes last
UTF_8 = "utf_8_sig"  # with a byte order mark or without
SEPARATORS = ",;\t|"
SAMPLE_ROWS = 30


@dataclass(frozen=True)
class Heading:
    """One line read as a header. Row 0 stands for a table that has none."""

    row: int
    separator: str
    names: tuple[str, ...]


class Sheet:
    def __init__(self, source: Source) -> None:
        self.source, self.name = source, source.name
        self.encoding = _encoding(source)
        with self.lines() as lines:
            self.top = lines.readlines(MAX_LINE_BYTES)[: MAX_ROWS_ABOVE_HEADER + SAMPLE_ROWS]
        if not any(line.strip() for line in self.top):
            raise OtherFile(self.name, "is empty.")

    @contextmanager
    def lines(self) -> Iterator[TextIO]:
        with self.source.open() as file:
            try:
                yield io.TextIOWrapper(file, self.encoding)
            except UnicodeError as error:
                raise BadFile(self.name, "mixes encodings. Save it as UTF-8.") from error

    def share_read(self, lines: TextIO) -> float:
        return lines.buffer.tell() / self.source.size

    def headings(self) -> Iterator[Heading]:
        """Every line that could be the header, with the likeliest separator first."""
        for row, line in enumerate(self.top[:MAX_ROWS_ABOVE_HEADER], start=1):
            splits = [Heading(row, separator, split(line, separator)) for separator in SEPARATORS]
            yield from sorted(splits, key=lambda heading: -len(heading.names))

    def tables(
        self,
        heading: Heading,
        progress: Callable[[float], object] = lambda share: None,
        most_cells: int = UTILITY.cells,
    ) -> Iterator[Table]:
        """The header and the rows below it, a piece at a time. Its names must be distinct."""
        if len(heading.names) > MAX_COLUMNS:
            raise BadFile(self.name, f"has more than {MAX_COLUMNS:,} columns.", heading.row)
        above = max(heading.row - 1, 0)
        first_line = next(csv.reader([self.top[above]], delimiter=heading.separator), [])
        # One spare column takes a trailing separator, or shows that a row has spilled over.
        width = min(max(len(heading.names), len(first_line)), 2 * MAX_COLUMNS) + 1
        spare = dict.fromkeys(range(len(heading.names), width), "")
        with self.lines() as lines:
            blocks = self._utf_8(lines, skipped=above)
            for cells in pieces.parse(self.name, blocks, heading.separator, width, above + 1):
                if cells.index[-1] * len(heading.names) > most_cells:
                    raise BadFile(self.name, f"has more than {most_cells:,} cells.")
                table = Table.trimmed(self.name, cells, heading.separator, heading.row)
                if (spilled := ~table.holds(spare)).any():
                    table.refuse(pieces.too_many_cells(heading.separator), cells.index[spilled][0])
                yield table.named(heading.names)
                progress(self.share_read(lines))

    def _utf_8(self, lines: TextIO, skipped: int) -> Iterator[bytes]:
        def read() -> bytes:
            if self.encoding == UTF_8:
                return lines.buffer.read(pieces.BYTES_IN_A_PIECE)
            return lines.read(pieces.BYTES_IN_A_PIECE).encode()

        first = read().removeprefix(codecs.BOM_UTF8)
        start = 0
        for line_end in islice(re.finditer(rb"\r\n?|\n", first), skipped):
            start = line_end.end()
        yield first[start:]
        yield from iter(read, b"")


def split(line: str, separator: str) -> tuple[str, ...]:
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        return ()
    names = [clean(cell) for cell in cells]
    while names and not names[-1]:
        names.pop()
    return tuple(names)


def _encoding(source: Source) -> str:
    """Judged by the first stretch that is not plain ASCII."""
    sample = b""
    for block in source.blocks():
        if len(block) == MAX_LINE_BYTES and b"\n" not in block and b"\r" not in block:
            raise OtherFile(source.name, f"has a line longer than {in_words(MAX_LINE_BYTES)}.")
        if not sample and not block.isascii():
            sample = block if len(block) < MAX_LINE_BYTES else _whole_characters(block)
    found = charset_normalizer.from_bytes(sample, cp_isolation=ENCODINGS, threshold=1)
    if not found:
        raise OtherFile(source.name, "is not a text file. Save it as CSV or xlsx.")
    encoding = min((match.encoding for match in found), key=ENCODINGS.index)
    return UTF_8 if encoding == "utf_8" else encoding


def _whole_characters(block: bytes) -> bytes:
    return block.rstrip(bytes(range(128, 256)))
