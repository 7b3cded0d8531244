"""Stamps that are read an hour at a time come out as they do one by one."""

from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest

from common.tables.errors import BadFile
from common.tables.sources import Source
from meters.formats.layouts.by_the_hour import read_ignoring_minutes, read_stamps
from meters.formats.layouts.stamps import stamp_reader
from tests.support.meter_files import read

MINUTES = [datetime(2024, 10, 26, tzinfo=UTC) + timedelta(minutes=n) for n in range(1441)]


@pytest.mark.parametrize(
    ("spelling", "reads"),
    [
        ("%Y-%m-%dT%H:%M:%S+05:30", 49),
        ("%d/%m/%Y %I:%M %p", 49),
        ("%d.%m.%Y %H:%M CEST", 49),
        ("%Y年%m月%d日 %H:%M", 49),
        ("%Y-%m-%dT%H00+01:%M", 1489),  # the colon is the offset's
        ("%Y%m%d%H%M", 1441),
    ],
)
def test_any_spelling_reads_as_it_does_cell_by_cell(spelling, reads):
    cells = [f"{minute:{spelling}}" for minute in MINUTES]
    read_one, asked = stamp_reader([], [], said=True), []
    stamps = read_stamps(lambda cell: asked.append(cell) or read_one(cell), cells)
    assert (stamps.tolist(), len(asked)) == (list(map(read_one, cells)), reads)


@pytest.mark.parametrize(("odd", "reads"), [("26.10.2024", 50), ("é" * 41, 1442), ("1\0", 1442)])
def test_cells_of_another_size_keep_their_places(odd, reads):
    cells, asked = [odd, *(f"{minute:%d.%m.%Y %H:%M}" for minute in MINUTES)], []
    sizes = read_ignoring_minutes(lambda cell: asked.append(cell) or len(cell), cells)
    assert (sizes.tolist(), len(asked)) == ([len(odd), *[16] * 1441], reads)


def test_minutes_that_matter_are_not_ignored():
    cells = [f"{minute:%H:%M}" for minute in MINUTES[:60]]
    assert read_ignoring_minutes(lambda cell: int(cell[3:]), cells).tolist() == list(range(60))


@pytest.mark.parametrize("cell", ["2024-10-26 10:61", "2024-10-26 24:15", "2024-10-26 x:"])
def test_a_wrong_stamp_is_refused_at_its_row(cell):
    stamps = [f"{minute:%Y-%m-%d %H:%M}" for minute in MINUTES]
    rows = [f"a,{start},{end},1" for start, end in pairwise(stamps)]
    rows[700:703] = [f"{meter},{cell},{stamps[701]},1" for meter in "abc"]
    with pytest.raises(BadFile) as refusal:
        read(Source.of("usage.csv", "\n".join(["meter,start,end,kwh", *rows]).encode()))
    assert "row 702" in str(refusal.value)
    assert cell in str(refusal.value)
