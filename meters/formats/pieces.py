"""Parsing CSV a piece at a time, the next ones on another core while this one is dealt with."""

import io
import re
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, pairwise

import numpy as np
import pandas as pd

from meters.formats.errors import BadFile
from meters.formats.limits import MAX_LINE_BYTES, MB

BYTES_IN_A_PIECE = 8 * MB
MOST_CELLS_IN_A_PIECE = 20_000_000
PIECES_AHEAD = 2


def parse(
    file: str, blocks: Iterable[bytes], separator: str, width: int, first_row: int
) -> Iterator[pd.DataFrame]:
    """From UTF-8, frames of `width` categorical columns of text, indexed by row."""
    for parsed in _ahead(file, blocks, separator, width):
        try:
            cells = parsed.result()
        except pd.errors.ParserError as error:
            raise _explained(file, str(error), separator, first_row) from error
        yield cells.set_axis(pd.RangeIndex(first_row, first_row + len(cells)))
        first_row += len(cells)


def too_many_cells(separator: str) -> str:
    return f"has more cells than the header. Put quotes around any cell that holds {separator!r}."


def _ahead(
    file: str, blocks: Iterable[bytes], separator: str, width: int
) -> Iterator[Future[pd.DataFrame]]:
    # With a row of letters on top, pandas leaves every column as text, and 007 does not become 7.
    letters = (separator.join("x" * width) + "\n").encode()
    with ThreadPoolExecutor(PIECES_AHEAD) as pool:
        waiting: deque[Future[pd.DataFrame]] = deque()
        for text in _whole_rows(blocks, letters):
            waiting.append(pool.submit(_cells, file, text, separator, width))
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
    """Not within a quoted cell that runs over several lines."""
    newline = b"\n" if b"\n" in block else b"\r"
    last = end = block.rfind(newline) + 1
    quotes = rest.count(b'"') + (block.count(b'"', 0, end) if b'"' in block else 0)
    while quotes % 2 and end > max(0, last - MAX_LINE_BYTES):
        previous = block.rfind(newline, 0, end - 1) + 1
        quotes, end = quotes - block.count(b'"', previous, end), previous
    return last if quotes % 2 or not end else end


def _cells(file: str, text: bytes, separator: str, width: int) -> pd.DataFrame:
    most_rows = MOST_CELLS_IN_A_PIECE // width
    if len(text) > most_rows and _lines_in(text) > most_rows:
        raise BadFile(file, "has too many rows that are empty, or far shorter than its header.")
    return pd.read_csv(
        io.BytesIO(text),
        sep=separator,
        names=range(width),
        dtype="category",
        na_filter=False,
        skip_blank_lines=False,
        skipinitialspace=True,
        low_memory=False,
    )[1:]


def _lines_in(text: bytes) -> int:
    """NumPy counts several times as fast as `bytes.count`, and lets other threads run."""
    characters = np.frombuffer(text, np.uint8)
    return sum(int(np.count_nonzero(characters == end)) for end in b"\r\n" if end in text)


def _explained(file: str, error: str, separator: str, first_row: int) -> BadFile:
    if line := re.search(r"fields in line (\d+)", error):
        return BadFile(file, too_many_cells(separator), first_row + int(line[1]) - 2)
    opened = re.search(r"starting at row (\d+)", error)
    row = first_row + int(opened[1]) - 1 if opened else None
    return BadFile(file, "has a quotation mark that is never closed.", row)
