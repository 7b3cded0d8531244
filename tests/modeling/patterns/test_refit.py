import json
from datetime import timedelta
from zipfile import ZipFile

import numpy as np
import pytest
from django.core.management import CommandError
from django.utils import timezone

from audits.day.queries import NoInsightReason, day_of, show_day
from households.models import Household
from jobs.models import Job
from jobs.operations import cancel
from jobs.tasks import watch
from modeling.models import Guess, Pattern, PatternRun, StoredForests
from modeling.patterns import operations as patterns
from modeling.patterns import queries, training_data
from questions.answering import operations as answering
from questions.models import Question
from questions.moderation import operations as moderation
from tests.support import planted_days
from tests.support.factories import (
    LAST_DAY,
    NOW,
    HouseholdFactory,
    QuestionFactory,
    UserFactory,
    house,
    store_days,
)
from tests.support.pages import text_of

pytestmark = pytest.mark.usefixtures("no_seeds")
HOUR = timedelta(hours=1)


def test_from_the_command_to_every_page(command, client, api, household, tmp_path):
    planted_days.load()
    planted_days.move_in(household)
    factory, withdrawn = HouseholdFactory(), HouseholdFactory(consented_at=None)
    planted_days.move_in(factory, planted_days.COOKS_DAY * 200, "factory")
    vacant = planted_days.move_in(
        HouseholdFactory(), planted_days.COOKS_DAY / 20, "vacant"
    ).household
    planted_days.move_in(withdrawn, meter="withdrawn")
    cooks, staff = Question.objects.get(key="cooks"), UserFactory(is_operator=True)
    for question in Question.objects.all():
        moderation.allow_guesses(question, "cook with electricity", by=staff, now=NOW)

    found = json.loads(command("fit_patterns", "--json"))

    assert [(each["question"], each["households"], each["shown"]) for each in found] == [
        ("cooks", 48, True),
        ("cat", 48, False),
    ]
    assert found[0]["auc"] == 1
    assert set(Guess.objects.values_list("pattern__question", flat=True)) == {cooks.pk}
    assert not Guess.objects.filter(household=withdrawn).exists()
    assert (day_of(factory).lack, day_of(vacant).lack) == (
        NoInsightReason.IMPLAUSIBLE,
        NoInsightReason.UNSURE,
    )
    assert "and 19:00 looks like homes that cook with electricity" in text_of(client.get("/day/"))

    patterns.record_reaction(day_of(household).insights[0].guess, is_right=False, now=NOW)
    client.force_login(staff)
    assert "tell the answer to 1 of 2 questions tried" in text_of(client.get("/patterns/"))
    page = client.get(f"/patterns/{cooks.pk}/?explainer=lime")
    assert "1.00 1.00 to 1.00 Accuracy 100%" in text_of(page)
    assert "reacted to their guess: 1. How many called it right shows from 15" in text_of(page)
    assert (page.context["tabled"].explainer, page.text.count("data-shade")) == ("lime", 7 * 24)
    assert api(staff).get("/api/v1/patterns/").json()[0]["auc"] == 1
    command("export", "--out", tmp_path / "study.zip")
    assert json.loads(ZipFile(tmp_path / "study.zip").read("results/patterns.json")) == found


def test_no_guess_is_stored_about_a_question_that_is_not_allowed(command, small_forests):
    planted_days.load(homes=32)
    Question.objects.filter(key="cat").update(restates_usage=True)
    assert command("fit_patterns") == (
        "cooks: AUC 1.00 on 32 homes, beats chance; a moderator can allow it on the Guesses page\n"
    )
    assert not Guess.objects.exists()
    assert not StoredForests.objects.exists()


def test_a_question_needs_fifteen_homes_with_curves_on_each_side(command):
    planted_days.load(homes=29)
    store_days({"totals": 10})
    cooks = Question.objects.get(key="cooks")
    answering.answer(house(HouseholdFactory(), "totals").household, cooks, "1", now=NOW)
    planted_days.pattern_for(cooks)

    assert command("fit_patterns").endswith("Homes with such readings: 29.\n")
    assert not Pattern.objects.exists()


def self_registered(kwh, **period):
    home = HouseholdFactory(admitted_at=None)
    planted_days.store_curves({"own": kwh}, owner=home, **period)
    return home


def test_homes_that_are_not_admitted_get_guesses_and_teach_nothing(command, small_forests):
    planted_days.load(homes=30)
    Question.objects.filter(key="cat").update(restates_usage=True)
    cooks = Question.objects.get(key="cooks")
    moderation.allow_guesses(cooks, by=UserFactory(), now=NOW)
    liars = [self_registered(planted_days.COOKS_DAY) for _ in range(3)]
    for home in liars:
        answering.answer(home, cooks, "0", now=NOW)
    for _ in range(35):  # enough to make every real meter look too large
        self_registered(planted_days.COOKS_DAY / 100)

    (found,) = json.loads(command("fit_patterns", "--json"))

    assert (found["households"], found["auc"], PatternRun.objects.get().homes) == (30, 1, 30)
    (insight,) = day_of(liars[0]).insights
    assert insight.says_yes
    patterns.record_reaction(insight.guess, is_right=False, now=NOW)
    assert queries.patterns()[0].said_wrong == 0


def test_homes_that_are_not_admitted_neither_fill_a_side_nor_move_the_weeks(command):
    planted_days.load(homes=29)
    answering.answer(
        self_registered(planted_days.COOKS_DAY), Question.objects.get(key="cooks"), "1", now=NOW
    )
    assert command("fit_patterns", "--json") == "[]\n"
    Household.objects.filter(occupancies__isnull=False).exclude(survey_id="h0").delete()
    for _ in range(3):
        self_registered(planted_days.COOKS_DAY, last_day=LAST_DAY + timedelta(90))
    assert training_data.window()[1] == LAST_DAY


def test_an_empty_study_succeeds_and_a_bad_seed_is_named(command):
    assert command("fit_patterns", "--json") == "[]\n"
    with pytest.raises(CommandError, match="--seed must be from 0"):
        command("fit_patterns", "--seed", "-1")


def test_homes_with_too_few_weeks_are_no_error(command, household):
    QuestionFactory()
    planted_days.move_in(household, days=3)
    assert command("fit_patterns").endswith("Homes with such readings: 0.\n")


def test_the_weeks_end_where_most_homes_with_curves_do(db):
    for number, days_later in enumerate([-400, 0, 0, 1, 300]):
        last_day = LAST_DAY + timedelta(days_later)
        planted_days.move_in(HouseholdFactory(), meter=f"m{number}", last_day=last_day)
    homes = list(Household.objects.order_by("pk").values_list("pk", flat=True))
    store_days({f"d{n}": 5 for n in range(9)}, last_day=LAST_DAY + timedelta(90))
    for number in range(9):
        house(HouseholdFactory(), f"d{number}")
    assert training_data.window() == (homes, LAST_DAY)


def test_neither_a_reaction_nor_an_answer_after_seeing_the_guess_teaches(db):
    question = QuestionFactory(may_be_guessed=True)
    homes = before, after, reacting = HouseholdFactory.create_batch(3)
    answering.answer(before, question, "1", now=NOW - HOUR)
    for home in homes:
        planted_days.move_in(home, meter=str(home.pk))
        planted_days.guess(home, question)
        show_day(home, now=NOW)
    for home, given in [(after, "1"), (before, "0"), (before, "1")]:
        answering.answer(home, question, given, now=NOW + HOUR)
    revision = queries.revision()
    patterns.record_reaction(Guess.objects.get(household=reacting), is_right=True, now=NOW + HOUR)

    answers = training_data.unprompted_answers([home.pk for home in homes], [question])
    np.testing.assert_equal(answers[question.key].to_numpy(), [1, np.nan, np.nan])
    assert queries.revision() == revision


def test_the_schedule_queues_one_long_job_and_respects_a_cancellation(db):
    watch("refit_patterns")
    watch("refit_patterns")
    cancel(Job.objects.get(kind="refit_patterns", lane="long"), now=timezone.now())
    watch("refit_patterns")
    assert Job.objects.get().status == "cancelled"
