import pytest

from common.tables import reading
from common.tables.errors import BadFile
from meters.formats.layouts.mapping import ColumnMapping
from tests.support.factories import source
from tests.support.meter_files import guess, periods_of, read, reasons, rows_of

HOURS = [f"{hour}:00" for hour in range(24)]


def mapped(lines, study_zone="UTC", **mapping):
    return read(source(*lines), study_zone, mapping=ColumnMapping(**{"used": ("v",)} | mapping))


def kwh_of(readings):
    return [kwh for *_, kwh in periods_of(readings)]


@pytest.mark.parametrize(
    ("unit", "kwh"), [("kWh", 400), ("Wh", 0.4), ("MWh", 400_000), ("kW", 100), ("W", 0.1)]
)
def test_units(unit, kwh):
    lines = ["t,v", "2024-01-01 00:00,400", "2024-01-01 00:15,400"]
    assert kwh_of(mapped(lines, start="t", unit=unit)) == [kwh] * 2


def test_a_stamp_is_a_start_or_an_end():
    lines = ["t,v", "2024-01-01 01:00,1", "2024-01-01 02:00,2"]
    assert periods_of(mapped(lines, start="t"))[-1] == ("01-01 02:00", "01-01 03:00", 2)
    assert periods_of(mapped(lines, end="t"))[0] == ("01-01 00:00", "01-01 01:00", 1)


def test_mixed_steps_are_followed_and_no_period_is_stretched_over_a_gap():
    ends = ["00:30", "01:00", "01:30", "02:00", "05:00", "05:30", "06:00", "06:30"]
    ends += ["07:30", "08:30", "09:30"]
    readings = mapped(["t,v", *(f"2024-01-01 {end},1000" for end in ends)], end="t", unit="W")
    assert kwh_of(readings) == [0.5] * 8 + [1] * 3
    assert (readings.summary.gaps, readings.summary.missing_hours) == (1, 2.5)


def test_a_stated_step_that_the_rows_do_not_keep_is_refused():
    with pytest.raises(BadFile, match=r"row 3: .* another reading for 2024-01-01 00:05"):
        mapped(["t,v", "2024-01-01 00:00,1", "2024-01-01 00:05,1"], start="t", minutes=15)


def test_one_row_cannot_show_its_length():
    with pytest.raises(BadFile, match="too few rows to show how long a period is"):
        mapped(["t,v", "2024-01-01 08:00,1"], start="t")


def test_days_and_months_follow_the_calendar():
    days = mapped(
        ["t,v", "2024-03-29,1", "2024-03-30,1", "2024-03-31,1"], "Europe/London", date="t"
    )
    assert periods_of(days)[-1] == ("03-31 00:00", "03-31 23:00", 1)
    months = mapped(["t,v", "2024-01-01,1", "2024-02-01,2", "2024-04-01,3"], start="t")
    assert [end for _, end, _ in periods_of(months)] == [
        "02-01 00:00",
        "03-01 00:00",
        "05-01 00:00",
    ]


def test_bills_with_one_date_reach_back_to_the_bill_before():
    lines = ["t,v,v", "2024-03-20,3,$", "2024-02-18,2,$", "2024-01-20,1,$"]
    assert periods_of(mapped(lines, end="t", includes_last_day=True)) == [
        ("01-21 00:00", "02-19 00:00", 2),
        ("02-19 00:00", "03-21 00:00", 3),
        ("12-23 00:00", "01-21 00:00", 1),
    ]


@pytest.mark.parametrize(
    ("date", "last"), [("20240101", "2400"), ("20240102", "0000"), ("20240101", "0")]
)
def test_a_feed_of_ends_with_the_date_apart(date, last):
    lines = ["id,d,t,v", "007,20240101,2330,1", f"007,{date},{last},2", "007,20240102,0030,3"]
    readings = mapped(lines, meter="id", date="d", end="t", minutes=30)
    assert rows_of(readings)[1] == ("007", "01-01 23:30", "01-02 00:00", 2)


def test_kinds_are_added_up_or_sent_out_or_named():
    rows = [("GC", 1, ""), ("cl", 2, "NA"), ("EX", 4, ""), ("GG", 8, "")]
    readings = mapped(
        ["t,what,v,q", *(f"2024-01-01,{what},{kwh},{how}" for what, kwh, how in rows)],
        date="t",
        **{"kind": "what", "used_kinds": ("GC", "CL"), "sent_out_kinds": ("EX",)},
        **{"quality": "q", "estimates": ("NA",)},
    )
    assert (kwh_of(readings), readings.summary.estimated_kwh) == ([-4, 3], 3)
    assert reasons(readings) == ["1 row of 'GG'"]


def test_columns_go_by_place_where_there_is_no_header():
    readings = mapped(["1704067200;0,5", "1704070800;0,25"], start="#1", used=("#2",))
    assert periods_of(readings)[0] == ("01-01 00:00", "01-01 01:00", 0.5)


def test_a_plus_and_a_minus_are_different_columns():
    readings = mapped(["t,A-,A+", "2024-01-01,1,2"], date="t", used=("a+",), sent_out=("a-",))
    assert kwh_of(readings) == [-1, 2]


def test_a_missing_column_is_named_beside_those_there_are():
    with pytest.raises(BadFile, match=r"has no column 'v'. Its columns are 't', 'kwh'"):
        mapped(["t,kwh", "2024-01-01,1"], date="t")


@pytest.mark.parametrize(
    ("totals", "kwh", "skipped"),
    [
        ([100, 101, 103], [1, 2], ""),
        ([100, 101, "", 104], [1, 3], "without a reading"),
        ([100, 101, 0, 0, 104, 105], [1, 3, 1], "jumped and came back"),
        ([100, 101, 5, 0, 104, 105], [1, 3, 1], "jumped and came back"),
        ([100, 101, 9999, 103, 104], [1, 2, 1], "jumped and came back"),
        ([100, 101, 102, 9999, 104], [1, 1, 2], "jumped and came back"),
        ([99998, 99999, 1, 2], [1, 1], "reset or replaced"),
        ([3, 4, 0, 1, 2, 3, 4, 5], [1] * 6, "reset or replaced"),
        ([0, 8350, 8351, 8353], [1, 2], "reset or replaced"),
        ([10, 11, 50_000, 50_002], [1, 2], "reset or replaced"),
        ([0, 1, 2], [1, 1], ""),
    ],
)
def test_registers(totals, kwh, skipped):
    lines = [
        "t,v",
        *(f"2024-01-01 {hour},{total}" for hour, total in zip(HOURS, totals, strict=False)),
    ]
    readings = mapped(lines, shape="registers", start="t")
    assert kwh_of(readings) == kwh
    assert [skipped in reason for reason in reasons(readings)] == [True] * bool(skipped)


def test_a_register_read_on_a_date_was_read_at_its_start_or_its_end():
    lines = ["t,v,w", "2024-01-02,15,7", "2024-01-01,10,5"]
    registers = {"shape": "registers", "start": "t", "used": ("v", "w")}
    assert periods_of(mapped(lines, **registers)) == [("01-01 00:00", "01-02 00:00", 7)]
    late = mapped(lines, **registers, includes_last_day=True)
    assert periods_of(late) == [("01-02 00:00", "01-03 00:00", 7)]


@pytest.mark.parametrize(
    "labels",
    [
        HOURS,
        [*HOURS[1:], "0:00"],
        [f"{hour:02}:00-{hour + 1:02}:00" for hour in range(24)],
        [f"h{hour + 1}" for hour in range(24)],
    ],
)
def test_a_day_in_each_row(labels):
    lines = ["Title", f"d,{','.join(labels)},Sum", f"1-Jul-24,{','.join(map(str, range(24)))},276,"]
    periods = periods_of(mapped(lines, shape="days", date="d"))
    assert (len(periods), periods[-1]) == (24, ("07-01 23:00", "07-02 00:00", 23))


@pytest.mark.parametrize(
    ("day", "values", "hours", "gaps"),
    [
        ("2024-10-27", [1] * 25, 25, 0),
        ("2024-10-27", [1] * 24, 24, 1),
        ("2024-03-31", [1] * 23, 23, 0),
        ("2024-03-31", [1, 1, "", *[1] * 21], 23, 0),
        ("2024-03-31", [1, 1, 0, *[1] * 21], 23, 0),
    ],
)
def test_a_days_row_may_have_23_or_25_hours(day, values, hours, gaps):
    lines = [f"d,{','.join(HOURS)}", f"{day},{','.join(map(str, values))}"]
    summary = mapped(lines, "Europe/Rome", shape="days", date="d").summary
    assert (summary.import_kwh, summary.gaps) == (hours, gaps)


def test_an_ordinary_day_with_an_hour_too_many_is_refused():
    with pytest.raises(BadFile, match="row 2: has more values than its day has periods"):
        mapped([f"d,{','.join(HOURS)}", "2024-07-01" + ",1" * 25], shape="days", date="d")


@pytest.mark.parametrize(
    ("lines", "fields"),
    [
        (
            [
                *["Customer,A Person", "", "Date;Time;Cost;Power (W)"],
                *["13.01.2024;00:15;0,1;250", "13.01.2024;00:30;0,1;260"],
            ],
            {"date": "Date", "end": "Time", "used": ["Power (W)"], "unit": "W"},
        ),
        (
            ["Meter ID,Interval end,Import Wh,Export Wh", "20240101,2024-01-01 00:15,900,800"],
            {"meter": "Meter ID", "end": "Interval end", "sent_out": ["Export Wh"], "unit": "Wh"},
        ),
        (
            ["day,low,high", *(f"2024-01-0{day},{100 + day},{200 + day}" for day in range(1, 9))],
            {"shape": "registers", "start": "day", "used": ["low", "high"]},
        ),
        (
            [
                "service_point_id,usage_value,units,date,time",
                *["7,1.5,KWH,20240101,0030", "7,1.2,KWH,20240101,0100"],
            ],
            {"date": "date", "end": "time", "used": ["usage_value"], "unit_column": "units"},
        ),
        (
            ["Bill date,kWh", *(f"2024-0{month}-20,{400 + month}" for month in range(1, 6))],
            {"shape": "periods", "end": "Bill date"},
        ),
        (
            ["Printed,2024-02-01,1", "x", f"Giorno,{','.join(HOURS)}", "01/09/2024" + ",1" * 24],
            {"shape": "days", "date": "Giorno"},
        ),
    ],
)
def test_an_unknown_table_comes_with_a_guess(lines, fields):
    mapping = guess(source(*lines), day_first=True).mapping
    found = {name: getattr(mapping, name) for name in fields}
    assert found == {name: tuple(v) if isinstance(v, list) else v for name, v in fields.items()}


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"used": ("v",)}, "which column has the date"),
        ({"start": "t"}, "which column has the readings"),
        ({"start": "t", "used": ("v",), "sent_out": ("v",)}, "both used and sent out"),
        ({"start": "t", "used": ("v",), "shape": "registers", "unit": "W"}, "counts energy"),
        ({"start": "t", "used": ("v",), "kind": "k"}, "together with its labels"),
    ],
)
def test_a_description_must_make_sense(fields, message):
    with pytest.raises(ValueError, match=message):
        ColumnMapping(**fields)


def test_a_tariff_that_missed_a_read_is_still_added_to_the_other():
    lines = ["t,v,w", "2024-01-01,10,100", "2024-01-02,11,", "2024-01-03,13,110"]
    assert kwh_of(mapped(lines, shape="registers", start="t", used=("v", "w"))) == [6, 7]


def test_power_is_not_stretched_over_blank_rows_or_a_meters_silence():
    rows = [f"a,2024-01-01 {hour},{'' if place % 2 else 1}" for place, hour in enumerate(HOURS)]
    rows += ["b,2024-01-01 00:00,1", "b,2024-01-01 12:00,1", "Printed today,,"]
    assert kwh_of(mapped(["id,t,v", *rows], meter="id", start="t", unit="kW")) == [1] * 14


def test_a_late_bill_covers_the_time_since_the_one_before():
    lines = ["t,v", "2024-01-20,1", "2024-02-20,1", "2024-03-20,1", "2024-05-20,2"]
    assert periods_of(mapped(lines, end="t"))[2] == ("03-20 00:00", "05-20 00:00", 2)


def test_months_and_times_may_be_written_short():
    assert periods_of(mapped(["t,v", "2024-01,1", "2024-02,2"], start="t"))[1][1] == "03-01 00:00"
    lines = ["d,t,v", "20240101,15,1", "20240101,100,2"]
    assert periods_of(mapped(lines, date="d", end="t", minutes=15))[0][:2] == (
        "01-01 00:00",
        "01-01 00:15",
    )


def test_each_row_may_have_its_own_unit():
    lines = ["t,v,u", "2024-01-01,2,KWH", "2024-01-02,500,Wh", "2024-01-02,9,THERM"]
    readings = mapped(lines, date="t", unit_column="u")
    assert (kwh_of(readings), reasons(readings)) == ([2, 0.5], ["1 row of gas"])


def test_a_registers_only_read_is_named():
    with pytest.raises(BadFile, match="1 row with a register's only read, where it takes two"):
        mapped(["t,v", "2024-01-01,500"], shape="registers", start="t")


@pytest.mark.parametrize(
    ("lines", "kwh"),
    [
        (["Date,Peak,Off-peak", "2024-01-01,7,3"], 10),
        (["Date,Day kWh,Night kWh,Total kWh", "2024-01-01,7,3,10"], 10),
        (["Date,Solar production,Consumption,Imported,Exported", "2024-01-01,20,15,10,15"], 10),
        (["Date,Usage,Net kWh", "2024-01-01,10,4"], 10),
        (["Date,Net kWh", "2024-01-01,10"], 10),
        (["Date,Usage", "2024-01-01,9.5 kWh", "2024-01-02,0.5kWh"], 10),
        (["Date,Hour,kWh", *(f"2024-01-01,{hour + 1},1" for hour in range(24))], 24),
        (["Month,kWh", "Jan 2024,300", "February 2024,310", "03/2024,320"], 930),
        (["From,To,kWh", "01/01/2024,31/01/2024,300", "01/02/2024,29/02/2024,310"], 610),
    ],
)
def test_the_guess_reads_common_tables_as_it_stands(lines, kwh):
    summary = read(source(*lines), mapping=guess(source(*lines)).mapping).summary
    assert (summary.import_kwh, summary.gaps, f"{summary.start:%m-%d %H:%M}") == (
        kwh,
        0,
        "01-01 00:00",
    )


def test_a_person_can_say_which_mark_is_for_decimals():
    file = source("start,end,kwh", '2024-01-01,2024-02-01,"1,200"')
    assert [read(file, decimal=mark).summary.import_kwh for mark in ".,"] == [1200, 1.2]


DAYS = [f"2024-01-{day}" for day in (13, 14, 15)]
DATED_ONCE = {
    "beside its first hour": (
        ["d,t,v", *(f"{day * (hour == '0:00')},{hour},1" for day in DAYS for hour in HOURS)],
        {"date": "d"},
    ),
    "as a heading": (
        ["t,v", *(row for day in DAYS for row in [f"{day},", *(f"{hour},1" for hour in HOURS)])],
        {"date": "t"},
    ),
}


@pytest.mark.parametrize("piece", [61, 64, 97, 150])
@pytest.mark.parametrize(("lines", "date"), DATED_ONCE.values(), ids=DATED_ONCE)
def test_a_date_that_is_written_once_holds_in_the_next_piece(lines, date, piece, monkeypatch):
    whole = periods_of(mapped(lines, start="t", **date))
    monkeypatch.setattr(reading, "BYTES_IN_A_PIECE", piece)
    assert periods_of(mapped(lines, start="t", **date)) == whole
    assert (len(whole), whole[-1]) == (72, ("01-15 23:00", "01-16 00:00", 1))
