"""From any file to its readings: `read` is the way into this package."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from common.tables import archives
from common.tables.errors import BadFile, NoElectricity, OtherFile, quote
from common.tables.messages import Message, _
from common.tables.reading import CsvFile, Heading, split
from common.tables.sources import Source
from meters.formats import green_button, nem12
from meters.formats.guessing import sampling, vocabulary
from meters.formats.guessing.proposal import Proposal, propose
from meters.formats.guessing.reshaping import with_dated_rows
from meters.formats.guessing.sampling import Sample
from meters.formats.layouts import reader
from meters.formats.layouts.known import LAYOUTS, USAGE_CSV
from meters.formats.layouts.layout import Layout, find, find_columns, fits, loose
from meters.formats.layouts.mapping import ColumnMapping, table_name
from meters.formats.options import Options
from meters.formats.readings import Readings

OWN_DESCRIPTION = _("Table of readings")
NAMED_COLUMNS = 8


class UnknownTable(OtherFile):
    """A table that a `ColumnMapping` could describe."""

    def __init__(self, file: str, cause: Message, table: Sample) -> None:
        names: str | Message = ", ".join(map(quote, table.names[:NAMED_COLUMNS]))
        if (more := len(table.names) - NAMED_COLUMNS) > 0:
            names = Message("and_more", names=names, more=more)
        super().__init__(file, Message("with_columns", cause=cause, names=names), table.heading.row)
        self.table = table


class HiddenSheet(OtherFile):
    """A sheet that is not read, since nobody has checked it and it may be an old copy."""


class RivalFiles(BadFile):
    """Two files in a zip that seem to be of different meters, or of electricity and gas."""


def read(source: Source, options: Options) -> Readings:
    """Return a file's readings, whatever its format. Raises BadFile.

    In a zip or a workbook, files without electricity are only named.
    """
    readings, others = Readings(source.name), []
    for member in archives.unpack(source, options.limits):
        try:
            _read_one(member, readings, options)
        except OtherFile as other:
            others.append(other)
    if not readings.files:
        clearest_first = [UnknownTable, NoElectricity, HiddenSheet, OtherFile]
        others.sort(key=lambda other: clearest_first.index(type(other)))
        raise others[0] if others else BadFile(source.name, "empty")
    if len(readings.files) > 1 and (rivals := readings.rivals()):
        raise RivalFiles(rivals[1], "rival_files", other=rivals[0])
    readings.skipped += [other.message for other in others]
    if not len(readings := readings.with_circuits_added_up()):
        raise NoElectricity(source.name, "no_complete_period")
    return readings


def sample(source: Source, options: Options) -> Sample | None:
    """Return the first table in a file, whether or not we know its format."""
    return next((table for _, table in _tables(source, options)), None)


def guess(source: Source, options: Options, answers: Mapping[str, str] | None = None) -> Proposal:
    """Return what a file in no known format seems to mean. Raises BadFile."""
    return propose(_tables(source, options), options, answers or {})


def _tables(source: Source, options: Options) -> Iterator[tuple[CsvFile, Sample]]:
    for member in archives.unpack(source, options.limits):
        if not (member.is_hidden or green_button.is_xml(member)):
            with suppress(OtherFile):
                if table := sampling.sample(sheet := with_dated_rows(CsvFile(member))):
                    yield sheet, table


def _read_one(source: Source, readings: Readings, options: Options) -> None:
    if source.is_hidden:
        raise HiddenSheet(source.name, "hidden_sheet")
    if options.mapping and table_name(source.name) in options.mapping.skipped_tables:
        raise OtherFile(source.name, "skipped_table")
    if green_button.is_xml(source):
        green_button.read(source, readings, options)
        return
    if source.head(4) == b"%PDF":
        raise OtherFile(source.name, "pdf")
    sheet = CsvFile(source)
    encoding = sheet.encoding
    if not options.mapping and (separator := nem12.separator_of(sheet)):
        nem12.read(sheet, separator, readings, options)
    else:
        sheet = with_dated_rows(sheet)
        layout, heading = _layout_of(sheet, options)
        reader.read(sheet, layout, find_columns(layout, sheet, heading), readings, options)
    if not source.is_sheet:
        readings.encodings.add(encoding)


def _layout_of(sheet: CsvFile, options: Options) -> tuple[Layout, Heading]:
    """Return the layout that was given, or else the first saved or known one that fits."""
    if options.mapping:
        return _described(sheet, options.mapping)
    for heading in sheet.headings():
        if len(heading.names) < 2:
            continue
        header = tuple(map(loose, heading.names))
        for name, mapping in options.saved.items():
            if any(header) and header == _named_part(mapping.header):
                if table_name(sheet.name) in mapping.skipped_tables:
                    raise OtherFile(sheet.name, "skipped_table")
                # Rows may have more cells than the header names.
                spare = ("",) * (len(mapping.header) - len(header))
                return mapping.layout(name, sheet.name), replace(
                    heading, names=heading.names + spare
                )
        for layout in LAYOUTS:
            if fits(layout, heading) and not _hides_directions(layout, sheet, heading):
                return layout, heading
    raise _unknown(sheet)


def _hides_directions(layout: Layout, sheet: CsvFile, heading: Heading) -> bool:
    """Return whether only a column that the layout ignores says which rows are export."""
    known = {find(name, heading.names) for name in layout.columns}
    rows = [split(line, heading.separator) for line in sheet.top[heading.row :]]
    is_signed = any(re.match(r"[-−][\d.,]", cell) for row in rows for cell in row)
    return not (layout.kinds or is_signed) and any(
        vocabulary.are_both_directions({row[place] for row in rows if place < len(row)})
        for place, name in enumerate(heading.names)
        if name not in known and not vocabulary.REMARK(name)
    )


def _named_part(header: tuple[str, ...]) -> tuple[str, ...]:
    last = max((place for place, name in enumerate(header) if name), default=-1)
    return tuple(map(loose, header[: last + 1]))


def _described(sheet: CsvFile, mapping: ColumnMapping) -> tuple[Layout, Heading]:
    layout, table = mapping.layout(OWN_DESCRIPTION, sheet.name), sampling.sample(sheet)
    for heading in [*([table.heading] if table else []), *sheet.headings()]:
        if len(heading.names) > 1 and fits(layout, heading):
            return layout, heading
    if table is None:
        raise _unknown(sheet)
    missing = next(name for name in layout.required if not find(name, table.names))
    raise UnknownTable(sheet.name, Message("missing_column", name=quote(str(missing))), table)


def _unknown(sheet: CsvFile) -> OtherFile:
    """Return the refusal that best says why no layout fits."""
    cause, row = Message("unknown_format"), None
    table = sampling.sample(sheet)
    for heading in [table.heading] if table else sheet.headings():
        missing = [name for name in USAGE_CSV.required if not find(name, heading.names)]
        if len(missing) == 1:
            cause, row = Message("not_usage_csv", missing=missing[0]), heading.row
    if table:
        return UnknownTable(sheet.name, cause, table)
    return OtherFile(sheet.name, "no_data_rows", row, cause=cause)
