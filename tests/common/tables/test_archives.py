"""Zip, gzip and xlsx, the limits on a file, and files that are read in many pieces."""

import gzip
import io
import zipfile
from dataclasses import replace
from datetime import UTC, date, datetime, time

import openpyxl
import pytest

from common.tables import reading
from common.tables.errors import BadFile
from common.tables.limits import HOUSEHOLD
from meters.formats.intake import pipeline, spill
from tests.support.factories import source
from tests.support.meter_files import periods_of, read, rows_of, unpacked, zipped
from tests.support.nem12 import channel

HEADER = "meter,start,end,kwh"
GAS = b"TYPE,DATE,USAGE (therms),COST\nNatural gas usage,2024-01-01,2,$3"


def day(kwh, number=1):
    return f"{HEADER}\na,2024-01-{number:02},2024-01-{number + 1:02},{kwh}".encode()


def workbook(states=None, **sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = (states or {}).get(title, "visible")
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(day(5)),
        zipped({"folder/": b"", "folder/a.csv": day(5), "__MACOSX/._a.csv": b"\0\5"}),
        zipped({"inner.zip": zipped({"a.csv.gz": gzip.compress(day(5))})}),
        workbook(
            Use=[["Title"], [], HEADER.split(","), ["a", date(2024, 1, 1), date(2024, 1, 2), 5.0]]
        ),
    ],
    ids=["gzip", "zip", "nested", "xlsx"],
)
def test_a_packed_file_gives_the_same(content):
    readings = unpacked(content)
    assert (rows_of(readings), readings.skipped) == ([("a", "01-01 00:00", "01-02 00:00", 5)], [])


def test_later_files_in_a_zip_correct_earlier_ones_and_the_rest_is_named():
    members = {"2.csv": day(7), "1.csv": day(5), "gas.csv": GAS, "terms.pdf": b"%PDF\x81\x8d"}
    readings = unpacked(zipped(members))
    assert (readings.summary.import_kwh, readings.summary.replaced_kwh) == (7, 5)
    assert [*map(str, readings.skipped)] == [
        "upload/gas.csv: holds gas readings, and none of electricity.",
        "upload/terms.pdf: is a PDF. We need a table or XML with the readings.",
    ]


def test_in_a_zip_a_days_total_never_replaces_its_hours():
    hours = f"{HEADER}\na,2024-01-01 00:00,2024-01-01 12:00,1\na,2024-01-01 12:00,2024-01-02,2"
    assert unpacked(zipped({"1.csv": hours, "2.csv": day(9)})).summary.import_kwh == 3


def test_files_that_disagree_throughout_are_not_taken_for_corrections():
    one, other, revised = (b"\n".join(map(day, kwh, [1, 2, 3])) for kwh in ["123", "789", "124"])
    assert unpacked(zipped({"1.csv": one, "2.csv": revised})).summary.import_kwh == 7
    with pytest.raises(BadFile, match=r"upload/2.csv: has other readings than upload/1.csv"):
        unpacked(zipped({"1.csv": one, "2.csv": other}))


def test_a_workbooks_times_and_sheets():
    header = ["TYPE", "DATE", "START TIME", "END TIME", "USAGE (kWh)"]
    row = ["Electric usage", date(2024, 1, 2), time(0, 14, 59, 999_000), time(0, 29), 1.234]
    solar = [["Début", "Fin", "Valeur (en kW)"], ["02/01/2024 01:00", "02/01/2024 01:30", "0,5"]]
    assert periods_of(unpacked(workbook(Use=[header, row]))) == [
        ("01-02 00:15", "01-02 00:30", 1.234)
    ]
    assert periods_of(unpacked(workbook(Injectée=solar))) == [("01-02 00:00", "01-02 00:30", -0.25)]


def test_an_id_that_a_workbook_rounded_is_refused_unless_one_is_given():
    content = workbook(Use=[HEADER.split(","), [541448820052377134, "2024-01-01", "2024-01-02", 5]])
    with pytest.raises(BadFile, match=r"upload/Use, row 2: .* was rounded by a spreadsheet"):
        unpacked(content)
    assert unpacked(content, meter="mine").meters == ["mine"]


SMALL = replace(HOUSEHOLD, bytes=5000, unpacked_bytes=10_000, cells=50, readings=3)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"x" * 5001, "upload: is larger than 0.005 MB"),
        (gzip.compress(b"\n" * 10_001), "unpacks to more than 0.01 MB"),
        (zipped({"a": b"\n" * 6000, "b": b"\n" * 6000}), "unpacks to more than 0.01 MB"),
        (gzip.compress(gzip.compress(gzip.compress(gzip.compress(day(1))))), "more than 3 deep"),
        (day(1) + b"\n" * 20, "more than 50 cells"),
        (b"\n".join(day(1, number) for number in range(1, 5)), "more than 3 readings"),
        (day(1) + b"\na,1990-01-01,1990-01-02,1", "more than 20 years"),
        (gzip.compress(day(1))[:-9], "is damaged or cut short"),
        (zipped({"a.csv": day(1)})[:-30], "is damaged or cut short"),
        (zipped({"a.csv": day(1)}, compression=0).replace(b"kwh", b"kWh"), "is damaged"),
        (zipped({"a.csv": day(1)}, compression=zipfile.ZIP_BZIP2), "packed in an unusual way"),
        (zipped({"xl/workbook.xml": b"<"}), "is a damaged workbook"),
        (zipped({}), "upload: is empty"),
        (zipped({"a.txt": b"Hello", "gas.csv": GAS}), "upload/gas.csv: holds gas readings"),
        (zipped({"a.csv": day(1), "b.csv": day("x")}), "upload/b.csv, row 2: kwh 'x'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_it_refuses_with_the_cause(content, message):
    with pytest.raises(BadFile, match=message):
        unpacked(content, limits=SMALL)


def test_an_endless_line_and_a_crowd_of_files_are_refused():
    with pytest.raises(BadFile, match="has a line longer than 1 MB"):
        unpacked(b"," * 2_000_000)
    with pytest.raises(BadFile, match="holds more than 1,000 files"):
        unpacked(zipped({f"{number}.csv": b"" for number in range(1001)}))


def test_a_workbook_expands_no_entities():
    with zipfile.ZipFile(io.BytesIO(workbook(Use=[HEADER.split(",")]))) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    sheet = "xl/worksheets/sheet2.xml"
    members[sheet] = b'<!DOCTYPE worksheet [<!ENTITY a "1">]>' + members[sheet]
    with pytest.raises(BadFile, match="is a damaged workbook"):
        unpacked(zipped(members))


def test_rows_after_a_given_time_are_skipped():
    readings = unpacked(day(1) + b"\n" + day(0, 9), until=datetime(2024, 1, 5, tzinfo=UTC))
    assert (len(readings), [*map(str, readings.skipped)]) == (
        1,
        ["upload: 1 row dated in the future"],
    )


class TestInManyPieces:
    @pytest.fixture(autouse=True)
    def small_pieces(self, monkeypatch):
        monkeypatch.setattr(reading, "BYTES_IN_A_PIECE", 120)
        monkeypatch.setattr(spill, "ROWS_IN_A_BATCH", 7)

    @staticmethod
    def lines(days=12, dates="2024-01-{:02}"):
        return [
            f"00{meter},{dates.format(day)},{dates.format(day + 1)},{meter}"
            for day in range(1, days + 1)
            for meter in (1, 2, 3)
        ]

    @pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
    @pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
    def test_ids_stay_text_and_cells_stay_whole(self, newline, encoding):
        lines = [f'{line},"é{newline}and more"' for line in self.lines()]
        readings = unpacked(newline.join(["Title", f"{HEADER},note", *lines]).encode(encoding))
        assert (readings.meters, readings.summary.import_kwh) == (["001", "002", "003"], 72)

    def test_a_late_row_settles_the_order_of_dates_and_the_decimal_mark(self):
        lines = [line.replace(",", ";") + ".000" for line in self.lines(dates="{:02}/01/2024")]
        summary = read(
            source(HEADER.replace(",", ";"), *lines, "4;01/01/2024;02/01/2024;0,5")
        ).summary
        assert (summary.end.date(), summary.import_kwh) == (date(2024, 1, 13), 72_000.5)

    @pytest.mark.parametrize(
        ("last", "message"),
        [
            ("001,2024-01-01,2024-01-02,9", "row 38: meter '001' has another reading .* in row 2"),
            ("001,2024-02-01,2024-02-02,x", "row 38: kwh 'x'"),
            ("001,2024-02-01,2024-02-02,1,2,3,4", "row 38: has more cells"),
            ('"001,2024-02-01,2024-02-02,1', "row 38: has a quotation mark"),
        ],
    )
    def test_rows_keep_their_numbers(self, last, message):
        with pytest.raises(BadFile, match=message):
            read(source(HEADER, *self.lines(), last))

    def test_the_same_readings_in_another_order_have_the_same_digest(self):
        forward, backward, fewer = (
            read(source(HEADER, *lines)).summary.digest
            for lines in (self.lines(), self.lines()[::-1], self.lines()[1:])
        )
        assert forward == backward != fewer


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_a_hidden_sheet_is_named_and_not_read(state):
    use, old = ([HEADER.split(","), ["a", "2024-01-01", "2024-01-02", kwh]] for kwh in (5, 9))
    readings = unpacked(workbook({"Old": state}, Use=use, Old=old))
    assert readings.summary.import_kwh == 5
    assert [*map(str, readings.skipped)] == [
        "upload/Old: is a hidden sheet. Unhide it to have it read."
    ]
    with pytest.raises(BadFile, match="Old: is a hidden sheet"):
        unpacked(workbook({"Old": state}, Notes=[["See the other sheet"]], Old=old))


@pytest.mark.parametrize("file", ["usage.csv", "NEM12"])
def test_a_meters_limit_holds_across_an_archives_files(file, monkeypatch):
    monkeypatch.setattr(pipeline, "MAX_ROWS_OF_A_METER", 1 if file == "usage.csv" else 48)
    members = {
        f"{n}.csv": day(1, n) if file == "usage.csv" else "\n".join(channel("E1", 1, day=n))
        for n in (1, 2, 3)
    }
    with pytest.raises(BadFile, match=r"2\.csv: has more than \d+ readings of one meter"):
        unpacked(zipped(members))
