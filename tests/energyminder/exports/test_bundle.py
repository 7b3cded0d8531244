import csv
import io
import json
import stat
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from importlib import import_module
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import connection

from common.period import Period
from energyminder.exports import bundle
from energyminder.models import Disclosure
from households.models import Household, Study
from households.queries import current_study, participants
from meters.usage import queries as usage_queries
from questions.answering import operations as answering
from questions.models import Question
from questions.moderation import operations as moderation
from questions.queries import open_questions
from questions.starters import operations as starters
from questions.starters.queries import starter_keys
from tests.support import planted
from tests.support.exports import table
from tests.support.factories import (
    NOW,
    HouseholdFactory,
    QuestionFactory,
    UserFactory,
    house,
    store_days,
)


def start_afresh():
    """Gives a flushed database the questions that `migrate` would."""
    Question.objects.all().delete()
    import_module("questions.migrations.0002_seed_questions").add_seeds(apps, None)
    starters.add_to_new_study()


def move_to_an_empty_study(archive, folder, zone):
    archive.extractall(folder)
    call_command("flush", interactive=False)
    start_afresh()
    Study.objects.update_or_create(pk=1, defaults={"time_zone": zone})
    quiet = {"stdout": io.StringIO()}
    call_command("import_readings", folder / "usage.csv", **quiet)
    call_command("import_survey", folder / "questions.csv", folder / "answers.csv", **quiet)


def test_it_names_nobody_and_leaves_out_those_who_did_not_consent(export, tmp_path):
    question = QuestionFactory(key="size", kind="number")
    QuestionFactory(text="Unreviewed", status="pending")
    store_days({"METER-1": 10, "METER-2": 77.125, "METER-3": 77.125})
    for meter, answer in [("METER-1", 5), ("METER-2", 77.125)]:
        home = HouseholdFactory(survey_id=meter)
        house(home, meter, start=date(2025, 2, 27))
        answering.answer(home, question, answer, now=NOW)
    Household.objects.filter(survey_id="METER-2").update(consented_at=None)

    archive = export()

    everything = b"".join(map(archive.read, archive.namelist())).decode()
    assert [
        each for each in ["METER", "@example", "77.125", "Unreviewed"] if each in everything
    ] == []
    (name,) = table(archive, "answers.csv").household
    assert table(archive, "usage.csv").to_numpy().tolist() == [
        [name, "2025-02-27", "2025-02-28", "10.0", ""],
        [name, "2025-02-28", "2025-03-01", "10.0", ""],
    ]
    assert list(table(export(), "answers.csv").household) == [name]
    assert list(Disclosure.objects.values_list("channel", "households")) == [("command", 1)] * 2
    assert stat.S_IMODE((tmp_path / "study.zip").stat().st_mode) == 0o600


def test_the_history_has_skips_and_revisions_and_the_codebook_every_column(export, household):
    fuel = QuestionFactory(key="fuel", kind="choice", options=["Gas", "None"])
    answering.skip(household, fuel, now=NOW)
    answering.answer(household, fuel, "0", now=NOW)
    answering.answer(household, fuel, "1", now=NOW)

    archive = export()

    history = table(archive, "answer_history.csv")
    assert history[["state", "answer", "given_at"]].to_numpy().tolist() == [
        [state, answer, "2025-03-01T12:00:00Z"]
        for state, answer in [("skipped", ""), ("answered", "Gas"), ("answered", "None")]
    ]
    assert [table(archive, name).fuel[0] for name in ["first_answers.csv", "answers.csv"]] == [
        "Gas",
        "None",
    ]
    described = table(archive, "codebook.csv").groupby("file").column.agg(list).to_dict()
    assert described == {name: list(table(archive, name)) for name in described}
    assert len(described) == 18


def test_no_order_in_any_file_follows_the_order_of_joining(export):
    planted.load(homes=40)
    archive = export()
    for name in ["answers.csv", "first_answers.csv", "answer_history.csv", "usage.csv"]:
        assert table(archive, name).iloc[:, 0].is_monotonic_increasing


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+x", "@SUM(A1)", "Größe;=1+1"])
def test_no_text_runs_as_a_formula(export, household, text):
    question = QuestionFactory(key=text, text=text, why=text, kind="choice", options=[text, "b"])
    answering.answer(household, question, "0", now=NOW)
    archive = export()
    for name in ["questions.csv", "answers.csv", "answer_history.csv", "codebook.csv"]:
        content = archive.read(name).decode("utf-8-sig")
        assert text in content
        assert archive.read(name).startswith(b"\xef\xbb\xbf") == ("ö" in text)
        cells = [cell for row in csv.reader(content.splitlines()) for cell in row]
        assert [cell for cell in cells if cell.startswith(tuple("=+-@"))] == []
        assert ";" not in text or f'"{text}' in content


@pytest.mark.django_db(transaction=True)
def test_an_empty_study_gets_the_same_audit_and_analysis(export, command, tmp_path):
    start_afresh()
    planted.load()
    QuestionFactory(key="=bill", text="-How high?", kind="number", restates_usage=True, maximum=9)
    for number, home in enumerate(Household.objects.all()):
        answering.answer(home, Question.objects.get(key="=bill"), str(number % 9), now=NOW)
    Question.objects.filter(key="=bill").update(maximum=3, created_at=NOW)
    Question.objects.filter(key="people").update(origin="expert")
    moderation.retire(Question.objects.get(key="decoy_0"), by=None, now=NOW)

    def results():
        audit = json.loads(command("fit_audit", "--json"))
        analysis = planted.analyze()
        return audit, analysis.results, analysis.snapshot.digest, bytes(analysis.gap_pattern)

    before, archive = results(), export()
    move_to_an_empty_study(archive, tmp_path, "UTC")

    assert results() == before
    bill = Question.objects.get(key="=bill")
    assert (bill.text, bill.restates_usage, bill.created_at.date()) == (
        "-How high?",
        True,
        NOW.date(),
    )
    assert json.loads(archive.read("results/audit.json"))["screened"]["cv_r2"] == before[0]["cv_r2"]
    assert json.loads(archive.read("results/summary.json"))["snapshot"] == before[2]


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("is_older", [False, True])
def test_an_empty_study_gets_the_same_starters(export, command, tmp_path, is_older):
    start_afresh()
    if is_older:
        Question.objects.filter(key__startswith="starter_").delete()
        QuestionFactory(key="starter_car", text="Do you own a car?", version=2)
    planted.load(homes=40)
    by = UserFactory()
    starters.merge_into_starter(
        Question.objects.get(key="people"), "starter_people", by=by, now=NOW
    )
    starters.choose(on=["starter_fans"], by=by, now=NOW)
    answering.answer(
        Household.objects.first(), Question.objects.get(key="starter_fans"), 2, now=NOW
    )
    starters.choose(drop=["starter_fans", "starter_bulbs"], by=by, now=NOW)

    def results():
        asked = list(open_questions().order_by("pk").values_list("key", "text", "origin", "link"))
        return asked, starter_keys(), command("fit_audit", "--json")

    before = results()
    move_to_an_empty_study(export(), tmp_path, "UTC")

    assert results() == before
    assert len(starter_keys()) == (2 if is_older else 10)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("zone", ["UTC", "America/New_York", "America/Santiago"])
def test_usage_is_by_whole_days_and_comes_back_the_same(export, command, write, tmp_path, zone):
    Study.objects.update_or_create(pk=1, defaults={"time_zone": zone})
    hours = pd.date_range("2024-09-01", "2024-11-10", freq="h", tz="UTC")
    kwh = np.random.default_rng(0).uniform(-0.3, 1, len(hours)).round(3)
    rows = [
        f"solar,{start},{start + pd.Timedelta(hours=1)},{amount}"
        for start, amount in zip(hours, kwh, strict=True)
        if amount < 0.95
    ]
    rows += [
        f"billed,2024-{month:02}-01T00:00Z,2024-{month + 1:02}-01T00:00Z,{month}00"
        for month in (8, 9, 10)
    ]
    rows += [f"flat,{year}-11-10,{year + 1}-11-10,0" for year in (2022, 2023)]
    command("import_readings", write("readings.csv", "meter,start,end,kwh", *rows))
    for meter in ["solar", "billed", "flat"]:
        house(HouseholdFactory(), meter)

    def days():
        period = Period(date(2024, 7, 1), date(2024, 12, 1))
        used, sent = (
            usage_queries.daily_usage(participants(), period, sent_out=out) for out in (False, True)
        )
        order = used.kwh.sum(axis=1).argsort()
        return np.array([used.kwh, used.coverage, sent.kwh])[:, order]

    before, archive = days(), export()
    usage = pd.read_csv(archive.open("usage.csv"), parse_dates=["start", "end"])
    assert (usage.end - usage.start).min() == pd.Timedelta(days=1)
    assert usage.kwh[usage.kwh < 0].sum() == pytest.approx(kwh[kwh < 0].sum())
    assert usage.groupby("meter").size().sort_values().tolist()[0] == 2

    move_to_an_empty_study(archive, tmp_path, zone)
    np.testing.assert_allclose(days(), before, atol=1e-9)
    assert current_study().zone.key == zone


@pytest.mark.django_db(transaction=True)
def test_it_is_one_moment_and_holds_up_nobody():
    question, home = QuestionFactory(key="late"), HouseholdFactory()

    def answer_meanwhile():
        answering.answer(home, question, "1", now=NOW)
        store_days({"late": 5})
        connection.close()

    house(home, "late")
    file = io.BytesIO()
    with ThreadPoolExecutor(1) as other:
        bundle.write(file, now=NOW, progress=lambda _: other.submit(answer_meanwhile).result(10))

    archive = ZipFile(file)
    assert home.answer_set.count() == 1
    assert [len(table(archive, name)) for name in ["answer_history.csv", "usage.csv"]] == [0, 0]


def test_aggregates_need_an_analysis_and_are_not_logged(export):
    with pytest.raises(CommandError, match="Run `analyze` first"):
        export("--aggregates")
    planted.load()
    planted.analyze(trees=2)
    names = export("--aggregates").namelist()
    assert sorted(name for name in names if not name.startswith("figures/")) == [
        *["README.txt", "cutoffs.csv", "dependence.csv", "questions.csv", "report.html"],
        *["skill.csv", "summary.json"],
    ]
    assert not Disclosure.objects.exists()


@pytest.mark.parametrize("out", ["/dev/null/study.zip", "study.csv"])
def test_a_bad_destination_is_named_and_nothing_is_logged(command, out):
    with pytest.raises(CommandError, match=out):
        command("export", "--out", out)
    assert not Disclosure.objects.exists()
