"""Finding the files inside zip, gzip and xlsx. Nothing is unpacked to disk."""

import gzip
import zipfile
import zlib
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath
from typing import IO, cast

from meters.formats import workbook
from meters.formats.errors import BadFile
from meters.formats.limits import MAX_MEMBERS, MAX_NESTING, MAX_WORKBOOK_BYTES, Limits, in_words
from meters.formats.sources import Source

DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)


def unpack(source: Source, limits: Limits) -> Iterator[Source]:
    """The file itself, or what it holds in order of name. A workbook holds its sheets."""
    source.require_at_most(limits.bytes)
    return _Unpacker(source.name, limits.unpacked_bytes).plain_files(source, depth=0)


class _Unpacker:
    def __init__(self, name: str, most_bytes: int) -> None:
        self.name, self.most_bytes = name, most_bytes
        self.bytes = self.members = 0

    def plain_files(self, source: Source, depth: int) -> Iterator[Source]:
        magic = source.head(4)
        if magic.startswith(b"\x1f\x8b"):
            inner = self._gunzipped(source)
        elif magic in (b"PK\x03\x04", b"PK\x05\x06"):
            inner = self._unzipped(source)
        else:
            yield source
            return
        if depth == MAX_NESTING:
            raise BadFile(source.name, f"is packed more than {MAX_NESTING} deep. Unpack it first.")
        try:
            for member in inner:
                yield from self.plain_files(member, depth + 1)
        except DAMAGED as error:
            raise BadFile(source.name, "is damaged or cut short. Download it again.") from error

    def _gunzipped(self, source: Source) -> Iterator[Source]:
        inner = Source(source.name, 0, partial(_open_gzip, source))
        yield replace(inner, size=sum(self._count(len(block)) for block in inner.blocks()))

    def _unzipped(self, source: Source) -> Iterator[Source]:
        with source.open() as file, zipfile.ZipFile(file) as archive:
            members = [member for member in archive.infolist() if _is_wanted(member)]
        # Reading a member stops at its stated size, so the statement can be trusted.
        size = self._count(sum(member.file_size for member in members), len(members))
        for member in members:
            if member.flag_bits & 1:
                raise BadFile(source.name, "is protected by a password. Unpack it first.")
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise BadFile(source.name, "is packed in an unusual way. Unpack it first.")

        if any(member.filename == "xl/workbook.xml" for member in members):
            if size > MAX_WORKBOOK_BYTES:
                cause = f"unpacks to more than {in_words(MAX_WORKBOOK_BYTES)}. Save it as CSV."
                raise BadFile(source.name, cause)
            yield from workbook.sheets(source)
            return
        for member in sorted(members, key=lambda member: member.filename):
            name = f"{source.name}/{member.filename}"
            inner = Source(name, member.file_size, partial(_open_member, source, member))
            deque(inner.blocks(), maxlen=0)  # damage shows here, and not halfway through a table
            yield inner

    def _count(self, size: int, members: int = 0) -> int:
        self.bytes += size
        self.members += members
        if self.bytes > self.most_bytes:
            raise BadFile(self.name, f"unpacks to more than {in_words(self.most_bytes)}.")
        if self.members > MAX_MEMBERS:
            raise BadFile(self.name, f"holds more than {MAX_MEMBERS:,} files.")
        return size


def _is_wanted(member: zipfile.ZipInfo) -> bool:
    return not member.is_dir() and not PurePosixPath(member.filename).name.startswith(".")


@contextmanager
def _open_gzip(source: Source) -> Iterator[IO[bytes]]:
    with source.open() as file, gzip.GzipFile(fileobj=file, mode="rb") as inner:
        yield cast(IO[bytes], inner)


@contextmanager
def _open_member(source: Source, member: zipfile.ZipInfo) -> Iterator[IO[bytes]]:
    with source.open() as file, zipfile.ZipFile(file) as archive, archive.open(member) as inner:
        yield inner
