import io
from dataclasses import replace
from datetime import timedelta
from zipfile import ZipFile

import cattrs
import pandas as pd
import pytest
from django.utils import timezone

from households.models import Household
from jobs import operations as jobs
from jobs.models import Job
from jobs.tasks import run_job
from modeling.analyses import operations as analyses
from modeling.analyses import summary
from modeling.analyses.report import Report
from modeling.methods.expost.findings import Interval
from modeling.models import Analysis, Snapshot
from questions.answering import operations as answering
from questions.models import Question
from tests.support import planted
from tests.support.factories import NOW, HouseholdFactory, QuestionFactory, neighbours
from tests.support.pages import queries_for, text_of

FORM = {"first_day": "2025-02-01", "last_day": "2025-02-28", "answers": "latest"}
FORM |= {"seed": 0, "trees": 5}


@pytest.fixture
def start(client, analyst):
    def start(**changes):
        client.post("/analyses/", FORM | changes)
        return Analysis.objects.order_by("pk").last()

    return start


def finished(analysis):
    run_job(analysis.job_id)
    return Analysis.objects.get(pk=analysis.pk)


def test_a_run_waits_then_shows_the_whole_report(client, start):
    planted.load()
    analysis = start()
    assert (analysis.start, analysis.end) == (*planted.PERIOD.values(),)
    assert "Waiting 0%" in text_of(client.get(f"/analyses/{analysis.pk}/"))

    finished(analysis)

    page = text_of(client.get(f"/analyses/{analysis.pk}/"))
    assert "3 questions go with usage" in page
    assert "Figure 6. Cutoffs against null" in page
    assert "It follows the paper's Table II." in page
    assert "1 Feb 2025 to 28 Feb 2025" in text_of(client.get("/analyses/"))


def test_the_form_suggests_the_days_that_have_readings(client, analyst):
    planted.load()
    form = client.get("/analyses/").context["form"]
    assert [str(form[name].value()) for name in FORM] == [*list(FORM.values())[:3], "0", "500"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"last_day": "2025-01-31"}, "The period is empty"),
        ({"first_day": "soon"}, "Enter a valid date"),
        ({"last_day": "9999-12-31"}, "2099-12-31"),
        ({"trees": 2001}, "less than or equal to 2000"),
    ],
)
def test_bad_settings_are_named(client, analyst, changes, message):
    assert message in text_of(client.post("/analyses/", FORM | changes))
    assert not Job.objects.exists()


def test_too_few_homes_get_a_sentence(client, start):
    planted.load(homes=20)
    page = client.get(f"/analyses/{finished(start()).pk}/")
    assert "Only 20 homes have readings for at least 90% of the period" in text_of(page)
    assert client.get(f"{page.request['PATH_INFO']}files/report.html").status_code == 404


def test_first_answers_ignore_later_revisions(start):
    planted.load()
    sauna = Question.objects.get(key="sauna")
    for household in Household.objects.filter(answer__question=sauna):
        answering.answer(household, sauna, "0", now=NOW)
    first, latest = (finished(start(answers=answers)) for answers in ["first", "latest"])
    assert {each.key for each in first.findings.supported} == planted.REAL
    assert {each.key for each in latest.findings.supported} == {"people", "heating"}


def test_a_repeat_uses_the_snapshot_until_one_of_its_homes_leaves(client, start):
    planted.load()
    first = finished(start())
    Question.objects.filter(key="sauna").update(text="Reworded", status="retired")

    client.post(f"/analyses/{first.pk}/repeat/", {"seed": 0})
    again = finished(Analysis.objects.exclude(pk=first.pk).get())
    assert (again.results, again.snapshot) == (first.results, first.snapshot)
    assert "Do you have a sauna?" in text_of(client.get(f"/analyses/{again.pk}/"))

    Household.objects.filter(survey_id="h1").update(consented_at=None)
    refused = client.post(f"/analyses/{first.pk}/repeat/", {"seed": 0}, follow=True)
    assert "has left the study" in text_of(refused)
    assert Analysis.objects.count() == 2


def test_a_home_that_leaves_while_a_repeat_waits_is_not_analysed(analyst):
    planted.load()
    waiting = analyses.repeat(planted.analyze(trees=2), seed=0, by=analyst)
    Household.objects.filter(survey_id="h1").update(consented_at=None)
    refused = finished(waiting)
    assert (refused.results, refused.snapshot) == (None, waiting.snapshot)
    assert "has left the study" in refused.refusal


def test_cancelling_midway_keeps_no_results(client, analyst):
    planted.load()

    def cancel_at_half(share):
        if share > 0.5:
            client.post(f"/analyses/{Analysis.objects.get().pk}/cancel/")

    analysis = analyses.run_now(Analysis(**planted.PERIOD, trees=2), cancel_at_half)
    assert (analysis.status, analysis.results) == ("cancelled", None)
    assert 0.4 < analysis.job.progress <= 0.5


def test_a_lost_run_is_rerun_and_then_marked_failed_for_good(client, start):
    analysis, states = start(), []
    for _ in range(3):
        jobs.claim(analysis.job_id, worker="killed", now=NOW)
        jobs.recover_lost(now=NOW + timedelta(minutes=1))
        states.append(Analysis.objects.get().status)
    jobs.forget_old(now=timezone.now() + timedelta(days=30))
    assert states == ["queued", "queued", "failed"]
    assert "Failed" in text_of(client.get(f"/analyses/{analysis.pk}/"))


def test_the_list_costs_the_same_for_many_runs_and_the_queue_has_a_limit(client, start):
    start()
    few = queries_for(client, "/analyses/")
    for _ in range(analyses.MAX_UNFINISHED):
        start()
    assert queries_for(client, "/analyses/") == few
    assert "20 analyses are waiting already" in text_of(client.post("/analyses/", FORM))


@pytest.mark.parametrize(
    ("ks_p", "signal", "words"),
    [
        (0.001, True, "beat shuffled ones, which agrees"),
        (0.9, False, "so its test finds nothing either"),
        (0.001, False, "Do not rely on that"),
        (0.9, True, "The two disagree: the paper's forests do not"),
    ],
)
def test_the_summary_says_where_the_two_disagree(db, ks_p, signal, words):
    planted.load()
    analysis = planted.analyze(trees=2)
    findings = analysis.findings
    questions = [
        replace(each, effect=each.effect if signal else None) for each in findings.questions
    ]
    published = replace(findings.published, ks_p=ks_p)
    analysis.findings = replace(findings, published=published, questions=questions)
    if not signal:
        unskilled = [replace(each, both=Interval(0, -0.1, 0.1)) for each in findings.skills]
        analysis.findings = replace(analysis.findings, skills=unskilled)
    assert words in dict(summary.paragraphs(Report(analysis)))["How the published checks compare"]


def test_a_study_with_nothing_to_test_says_so_and_counts_who_is_left_out(client, analyst):
    question, homes = QuestionFactory(), neighbours([*range(10, 50), 5000])
    for home in [*homes[2:], HouseholdFactory()]:
        answering.answer(home, question, "1", now=NOW)
    page = text_of(client.get(f"/analyses/{planted.analyze(trees=2).pk}/"))
    assert "No question can be tested yet" in page
    assert "of 42 that take part: 1 for too few readings, 2 for no answer, and 1 for usage" in page


def test_stored_results_come_back_whole(db):
    planted.load()
    analysis = planted.analyze(trees=2)
    assert cattrs.unstructure(analysis.findings) == analysis.results


def test_the_aggregates_hold_nothing_about_a_few_homes(client, analyst):
    planted.load()
    thin = QuestionFactory(key="thin", kind="number")
    for household in Household.objects.all()[:3]:
        answering.answer(household, thin, "73519", now=NOW)
    files = f"/analyses/{planted.analyze().pk}/files"

    bundle = ZipFile(io.BytesIO(client.get(f"{files}/aggregates.zip").getvalue()))

    row = pd.read_csv(bundle.open("questions.csv"), index_col="key").loc["thin"]
    assert row[["answers", "importance", "correlation", "p", "kwh"]].isna().all()
    assert pd.read_csv(bundle.open("dependence.csv")).homes.min() >= 15
    answers = pd.read_csv(bundle.open("figures/figure-answers.csv"), index_col="key").Answers
    assert list(answers.index[answers.isna()]) == ["thin"]
    drawn = [name for name in bundle.namelist() if name.startswith("figures/")]
    assert (len(drawn), [name for name in drawn if "gaps" in name]) == (30, [])
    assert b"data:image/png" not in bundle.read("report.html")
    assert b"data:image/png" in client.get(f"{files}/report.html").getvalue()
    assert not any(b"73519," in bundle.read(name) for name in bundle.namelist())


def test_deleting_an_analysis_takes_its_snapshot_once_no_repeat_needs_it(client, analyst, start):
    planted.load()
    first = finished(start())
    second = finished(analyses.repeat(first, seed=1, by=analyst))
    assert "Delete this analysis" in text_of(client.get(f"/analyses/{first.pk}/"))

    client.post(f"/analyses/{first.pk}/delete/")
    assert client.get(f"/analyses/{first.pk}/").status_code == 404
    assert "3 questions go with usage" in text_of(client.get(f"/analyses/{second.pk}/"))

    client.post(f"/analyses/{second.pk}/delete/")
    assert (Analysis.objects.count(), Snapshot.objects.count()) == (0, 0)


def test_an_analysis_that_is_under_way_is_not_deleted(client, start):
    analysis = start()
    page = text_of(client.post(f"/analyses/{analysis.pk}/delete/", follow=True))
    assert "Cancel this analysis before you delete it." in page
    assert Analysis.objects.get() == analysis
