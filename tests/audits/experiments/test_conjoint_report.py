import io
import json

import pandas as pd
import pytest
from django.core.management import CommandError, call_command

from audits.experiments import choices_file

HEADER = "respondent,chosen,price,brand"
# Of eight options at each price, six are chosen at 15 and two at 5. Brands make no difference.
ROWS = [
    f"{person},{int((price == 15) != (person == odd_one))},{price},{brand}"
    for person in range(4)
    for price, odd_one in [(15, 0), (5, 1)]
    for brand in ["Acme", "None"]
]


def report(file, *options):
    out, notes = io.StringIO(), io.StringIO()
    call_command("conjoint_report", str(file), "--json", *options, stdout=out, stderr=notes)
    return json.loads(out.getvalue()), notes.getvalue()


def test_it_matches_cregg(shared):
    found, notes = report(shared / "data/conjoint/choices.csv.gz", "--sort-levels")
    reference = pd.read_csv(shared / "data/conjoint/reference.csv")
    ours = pd.DataFrame(found)[: len(reference)]
    assert (ours.level.tolist(), notes) == (reference.level.tolist(), "")
    assert ours.effect.tolist() == pytest.approx(reference.estimate.tolist(), abs=1e-8)
    assert ours.se.tolist() == pytest.approx(reference.std_error.tolist(), abs=1e-8, nan_ok=True)


def test_each_level_is_compared_with_the_first_in_the_file_or_the_lowest(write):
    file = write("choices.csv", HEADER, *ROWS)
    found, notes = report(file)
    assert [(row["attribute"], row["level"]) for row in found] == [
        ("price", "15"),
        ("price", "5"),
        ("brand", "Acme"),
        ("brand", "None"),
    ]
    assert [row["effect"] for row in found] == pytest.approx([0, -0.5, 0, 0])
    assert [row["odds_ratio"] for row in found] == pytest.approx([3, 1 / 3, 1, 1])
    assert [row["se"] for row in found[:2]] == [None, pytest.approx(12**-0.5)]
    assert notes.startswith("Respondents: 4.")
    lowest_first, _ = report(file, "--sort-levels")
    assert (lowest_first[1]["level"], lowest_first[1]["effect"]) == ("15", pytest.approx(0.5))


def test_it_prints_a_table_without_json(write, command):
    lines = command("conjoint_report", write("choices.csv", HEADER, *ROWS)).splitlines()
    assert lines[2].split()[:5] == ["price", "5", "-0.5000", "0.2887", "0.3333"]


def test_a_spreadsheets_file_gives_the_same(write):
    saved = [row.replace(",", ";").replace(";1;", ";TRUE;").replace(";0;", ";0,0;") for row in ROWS]
    saved[-2] = saved[-2].replace("Acme", " ＡCME. ")
    lines = [
        "Our survey",
        "",
        "Respondent;Chosen;price;brand;Task;Notes",
        *(f"{row};1;" for row in saved),
    ]
    expected = report(write("plain.csv", HEADER, *ROWS))
    assert report(write("saved.csv", *lines), "--ignore", "task") == expected


@pytest.mark.parametrize("cells", [",", "NA,NA", "neither,", "none,None", "-,-"])
def test_rows_for_neither_get_an_odds_ratio_and_change_no_effect(write, cells):
    neither = [f"{person},{int(person == 0)},{cells}" for person in range(4)]
    found, _ = report(write("choices.csv", HEADER, *neither, *ROWS))
    assert [row["effect"] for row in found[:4]] == pytest.approx([0, -0.5, 0, 0])
    assert (found[4]["level"], found[4]["odds_ratio"]) == ("neither", pytest.approx(1 / 3))


def test_none_is_a_level_where_real_options_have_it(write):
    rows = [row.replace(",5,", ",None,") for row in ROWS]
    found, _ = report(write("choices.csv", HEADER, *rows))
    assert [row["level"] for row in found] == ["15", "None", "Acme", "None"]
    assert found[1]["effect"] == pytest.approx(-0.5)


def test_a_level_in_only_one_row_is_pointed_out(write):
    _, notes = report(write("choices.csv", HEADER, *ROWS, "3,1,5,Acne"))
    assert notes.startswith("'brand' is 'Acne' only in row 18.")


def test_a_missing_figure_is_null_and_explained(write):
    rows = [f"{row},box,{row.split(',')[1]}" for row in ROWS]
    found, notes = report(write("choices.csv", f"{HEADER},shape,copy", *rows))
    assert {row["odds_ratio"] for row in found} == {None}
    assert "'shape' has only one level" in notes
    assert "'copy' has no odds ratios" in notes


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([HEADER], ": has no option below its header."),
        (["respondent,chosen", "1,1"], ", row 1: has no filled column for an attribute"),
        (["respondent,price", "1,5"], ", row 1: has no header with chosen."),
        ([HEADER, *ROWS, "9,2,5,Acme"], ", row 18: chosen '2' is not 0 or 1. An option"),
        (
            [HEADER, "9,,5,Acme", *ROWS],
            ", row 2: chosen '' is not 0 or 1. An option that was not chosen needs a 0.",
        ),
        ([HEADER, *ROWS, ",1,5,Acme"], ", row 18: respondent '' is empty."),
        ([HEADER, *ROWS, "9,1,,Acme"], ", row 18: 'price' is empty, but 'brand' is not."),
        ([HEADER, "1,0,5,Acme", "1,1,,"], ": needs both options that were chosen and"),
        ([HEADER, "1,0,NA,NA", "1,1,NA,NA"], ": needs both options that were chosen and"),
        (
            [HEADER, *(f"1,{n % 2},{n},Acme" for n in range(101))],
            ": has more than 100 levels in the column 'price'. Use --ignore",
        ),
        (
            [f"{HEADER},a,b", *(f"1,{n % 2},{n},{n},{n},{n}" for n in range(76))],
            ": has more than 300 levels in all",
        ),
    ],
)
def test_a_bad_file_is_refused_with_its_row_and_cause(write, lines, message):
    with pytest.raises(CommandError) as refusal:
        report(file := write("choices.csv", *lines))
    assert str(refusal.value).startswith(f"{file}{message}")


def test_the_more_levels_the_fewer_rows_are_allowed(write, monkeypatch):
    monkeypatch.setattr(choices_file, "MOST_ROWS_TIMES_LEVELS", 63)
    with pytest.raises(CommandError, match="more than 15 rows, which is the most for 4 levels"):
        report(write("choices.csv", HEADER, *ROWS))
