"""Every figure on the page can be counted by other means, and costs the same in a larger study."""

import io
from datetime import timedelta
from pathlib import Path
from zipfile import ZipFile

import pandas as pd
import pytest
from django.utils import timezone

from audits.models import Milestones
from energyminder.exports import bundle
from energyminder.models import Disclosure, LetterDay
from energyminder.progress import growth
from households.study.operations import close_study
from meters.models import Invitation, Occupancy
from meters.occupancies import operations as occupancies
from modeling.fits.operations import refit
from modeling.representativeness import operations as representativeness
from modeling.surveys.operations import store_answers
from questions.answering import operations as answering
from questions.asking import operations as asking
from questions.models import Question, Rule
from questions.moderation import operations as moderation
from tests.support.factories import (
    HouseholdFactory,
    QuestionFactory,
    UserFactory,
    neighbours,
    store_days,
)
from tests.support.pages import queries_for, text_of


def ago(days, hours=0):
    return timezone.now().replace(hour=0, minute=0) - timedelta(days=days, hours=-hours)


def join(days_ago, meter=None, answers=0, **milestones):
    home = HouseholdFactory(consented_at=ago(days_ago), admitted_at=None)
    if meter:
        code = Invitation.objects.get(meter__identifier=meter)
        occupancies.redeem(code, home, moved_in=None, now=ago(days_ago))
    for question in Question.objects.filter(key__startswith="question_")[:answers]:
        answering.answer(home, question, "1", now=ago(days_ago))
    if milestones:
        Milestones.objects.create(household=home, **milestones)
    return home


def pose(home, text, days_ago):
    return asking.pose(home, Question(text=text, kind="yes_no"), now=ago(days_ago))


@pytest.fixture
def town(open_study, analyst):
    asked = QuestionFactory.create_batch(11, origin="expert")
    store_days({f"m{number}": 10 for number in range(20)})
    store_answers(pd.DataFrame(1.0, ["m17", "m18", "m19"], [q.key for q in asked]), now=ago(2))
    occupancies.invite_unclaimed()
    LetterDay.objects.create(day=ago(20).date())
    for month in (ago(40).date(), None):  # the second is an export
        Disclosure.objects.create(
            households=9, report_month=month, disclosed_at=ago(4 + (not month))
        )

    join(19, answers=10, came_back=True)
    join(19, "m0", answers=9)
    join(18, "m1", answers=10)
    join(18, "m2", answers=11, saw_audit=True)
    join(0, "m3", answers=10, saw_audit=True)
    keen = join(3, "m4", answers=10, saw_audit=True, came_back=True)
    gone = join(18, "m5", answers=10, saw_audit=True)
    gone.consented_at = None
    gone.save()

    moderation.approve_as_it_stands(pose(keen, "A dog?", 3), by=analyst, now=ago(3, hours=2))
    moderation.approve_as_it_stands(pose(keen, "A cat?", 3), by=analyst, now=ago(3, hours=5))
    moderation.reject(pose(keen, "Rich?", 2), Rule.INTRUSIVE, "", by=analyst, now=ago(1))
    pose(keen, "A pool?", 3)
    moderation.add(Question(text="Imported?", kind="yes_no"), by=None, now=ago(1))


@pytest.fixture
def figures(api, analyst):
    return lambda: api(analyst).get("/api/v1/progress/").json()


def column(rows, name):
    return [row[name] for row in rows]


def by_day(days, name):
    return {day["day"]: day[name] for day in days if day[name]}


def test_the_page_and_the_api_tell_the_towns_story(town, client, figures):
    found = figures()
    assert column(found["funnel"], "homes") == [20, 6, 5, 5, 3, 2]
    assert column(found["funnel"], "stopped_before") == [0, 14, 1, 1, 1, 1]
    assert (len(found["days"]), sum(column(found["days"], "answers"))) == (21, 60)
    waits = found["waits"]
    assert (waits["decided"], waits["waiting"], 72 <= waits["oldest_hours"] <= 96) == (3, 1, True)
    assert (waits["median_hours"], waits["longest_hours"]) == pytest.approx((5, 24), abs=0.02)
    assert column(found["advice"], "reason") == [
        "The oldest has waited for two days or more.",
        "14 codes have not been used.",
        "1 home signed up without a code, and counts in no figure.",
    ]
    gains = [(gain["homes"], gain["missing"]) for gain in found["growth"]["gains"]]
    assert gains == [(15, 7), (30, 22), (627, 619)]

    page = client.get("/", follow=True)
    for words in [
        "6 homes have joined, of 20 invited 3 homes came with an imported survey",
        "Invited 20 Joined 6 Linked a meter 5 Answered ten 5 Saw an audit 3 Came back 2",
        "Have not used their code 14 Joined, but linked no meter 1",
        f"Letters on {ago(20):%-d %b} Home reports on {ago(4):%-d %b}",
        "Their median wait 5 h",
    ]:
        assert words in text_of(page)
    assert "/operate/" not in page.text  # an analyst can open none of those


@pytest.mark.django_db(transaction=True)
def test_every_figure_equals_a_count_from_the_export_or_the_tables(town, figures):
    found = figures()
    bundle.write(file := io.BytesIO(), now=timezone.now())
    homes, history, answers, mailings = (
        pd.read_csv(io.BytesIO(ZipFile(file).read(f"{name}.csv")))
        for name in ["households", "answer_history", "answers", "mailings"]
    )
    invited = {*Invitation.objects.values_list("meter"), *Occupancy.objects.values_list("meter")}
    said_yes = homes[column(found["funnel"], "step")[1:]].eq("yes")
    assert column(found["funnel"], "homes") == [len(invited), *said_yes.sum()]
    assert found["imported"] == (homes.joined == "no").sum() == 3
    given = history.query("source == 'portal' and state == 'answered'")
    assert found["funnel"][3]["homes"] == (given.groupby("household").key.nunique() >= 10).sum()
    assert by_day(found["days"], "answers") == given.given_at.str[:10].value_counts().to_dict()
    for kind, days in mailings.groupby("kind").day:
        assert list(by_day(found["days"], kind)) == list(days)
    assert len(mailings) == 2
    with_answer = answers.set_index("household").notna().any(axis="columns")
    admitted = homes.query("admitted == 'yes'").household
    assert found["growth"]["with_answer"] == with_answer[admitted].sum() == 8

    def on(**counts):
        return {str(ago(int(name[1:])).date()): count for name, count in counts.items()}

    assert by_day(found["days"], "joins") == on(_19=2, _18=2, _3=1, _0=1)
    assert by_day(found["days"], "questions") == on(_3=3, _2=1)


def test_the_number_of_queries_does_not_grow_with_the_homes(town, client, operator):
    neighbours([10] * 5)
    representativeness.refresh()
    refit(["screened"])
    small = queries_for(client, "/progress/")
    store_days({f"x{number}": 10 for number in range(25)})
    occupancies.invite_unclaimed()
    for number in range(25):
        pose(join(number, f"x{number}", answers=1, came_back=True), f"Thing {number}?", number)
    representativeness.refresh()
    assert queries_for(client, "/progress/") == small


def test_a_step_gets_advice_once_five_homes_stop_before_it(open_study, figures):
    store_days({f"m{number}": 10 for number in range(5)})
    occupancies.invite_unclaimed()
    for number in range(4):
        join(1, f"m{number}")
    assert figures()["advice"] == []
    join(1, "m4")
    reason = "5 homes have linked their meters, but answered fewer than ten."
    assert column(figures()["advice"], "reason") == [reason]


def test_what_was_never_recorded_is_no_zero(open_study, client, analyst, figures):
    join(30, saw_audit=None, came_back=None)
    join(30, saw_audit=True, came_back=None)
    assert (
        "Saw an audit At least 1 Unknown for 1 home that joined before this was recorded. "
        "Came back Not recorded Unknown for 2 homes"
    ) in text_of(client.get("/progress/"))
    assert column(figures()["funnel"], "unknown") == [0, 0, 0, 0, 1, 2]


def test_taking_letters_records_the_day_once(open_study, client, operator, command):
    client.get("/operate/letters/letters.csv")
    assert not LetterDay.objects.exists()
    store_days({"a": 10, "b": 10})
    for take in [
        lambda: command("invite"),
        lambda: client.get("/operate/letters/letters.csv"),
        lambda: client.get("/operate/letters/print/?first=a&last=b"),
    ]:
        LetterDay.objects.all().delete()
        take(), take()
        assert LetterDay.objects.get().day == timezone.now().date()
    LetterDay.objects.all().delete()
    client.get("/operate/letters/print/?first=a&last=a")
    assert not LetterDay.objects.exists()


def test_it_is_the_first_page_once_the_study_is_open(client, operator, command):
    assert client.get("/").url == "/operate/checklist/"
    text = text_of(client.get("/progress/"))
    assert "No home has joined yet" in text
    assert "Open the study Nobody can join a draft. Import the utility's readings" in text
    command("study", "open")
    assert client.get("/").url == "/progress/"
    client.force_login(UserFactory(is_moderator=True, is_analyst=True))
    assert client.get("/").url == "/progress/"


def test_a_closed_study_gets_no_advice_and_its_days_end(town, figures):
    close_study(now=ago(1))
    found = figures()
    assert (found["advice"], found["days"][-1]["day"]) == ([], str(ago(1).date()))


def test_status_counts_imported_homes_apart(town, client, operator):
    text = text_of(client.get("/operate/status/"))
    assert "Homes that have joined 6 Imported, without a login 3" in text


def test_the_measured_gains_are_those_of_the_benchmarks():
    published = (Path(__file__).parents[3] / "docs/benchmarks.md").read_text()
    r2 = growth.R2_WITH_STARTERS
    assert f"| Homes | {' | '.join(map(str, r2))} |" in published
    assert (
        f"| R² with the prior | {' | '.join(f'{each:.3f}' for each in r2.values())} |" in published
    )
    for homes, each in growth.R2_WITHOUT_STARTERS.items():
        assert f"\n| {homes} | {each:.3f} |" in published
