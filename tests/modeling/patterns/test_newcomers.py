import pytest
from django.utils import timezone

from audits.day.queries import day_of
from energyminder.privacy import operations as privacy
from households.consent import operations as consent
from households.models import Household, Study
from jobs.models import Job
from jobs.tasks import watch
from modeling.models import Guess, Pattern, StoredForests
from modeling.patterns import fitting, guesses, newcomers, queries, staleness, stored_forests
from questions.models import Question
from tests.support import planted_days
from tests.support.factories import LAST_DAY, NOW, HouseholdFactory

pytestmark = pytest.mark.usefixtures("no_seeds")


@pytest.fixture
def cooks(db, small_forests):
    planted_days.load(homes=32)
    Question.objects.filter(key="cooks").update(may_be_guessed=True)
    fitting.refit()
    return Question.objects.get(key="cooks")


def stored():
    return {
        each.household_id: (each.says_yes, each.score, each.hours, each.is_high)
        for each in Guess.objects.all()
    }


def catch_up():
    newcomers.guess(lambda share: None)


def test_a_new_home_gets_from_a_small_job_the_guess_that_a_refit_gives(household, cooks, work):
    assert not newcomers.waiting_patterns()
    planted_days.move_in(household)
    planted_days.move_in(HouseholdFactory(), planted_days.COOKS_DAY * 200, "factory")
    pattern, page = Pattern.objects.get(question=cooks), queries.page_revision()
    assert day_of(household).lack == "preparing"

    watch("guess_for_newcomers")
    work()

    assert list(Job.objects.values_list("lane", "status")) == [("fits", "done")]
    (insight,) = day_of(household).insights
    assert (insight.says_yes, 36 in insight.half_hours) == (True, True)
    assert (insight.guess.pattern, queries.page_revision() != page) == (pattern, True)
    assert not newcomers.waiting_patterns()
    without_refit = stored()
    fitting.refit()
    assert stored() == without_refit


def test_a_surveyed_home_that_gets_an_account_keeps_the_forests_and_its_guess(cooks, household):
    surveyed = Household.objects.get(survey_id="h1")
    expected = stored()[surveyed.pk]
    surveyed.occupancies.update(household=household, changed_at=timezone.now())
    consent.take_over_survey_id(household, surveyed)
    catch_up()
    assert stored()[household.pk] == expected


def test_corrected_readings_and_a_networks_leaving_bring_new_guesses(cooks):
    home, before = Household.objects.get(survey_id="h0"), stored()
    Guess.objects.update(network_last_day=LAST_DAY, score=0.5)
    guesses.return_to_forest(cooks)
    assert not staleness.is_due(now=timezone.now())
    catch_up()
    assert stored() == before

    planted_days.store_curves({"h0": planted_days.COOKS_DAY})
    catch_up()
    assert [pk for pk, guess in stored().items() if guess != before[pk]] == [home.pk]
    assert (before[home.pk][0], stored()[home.pk][0]) == (False, True)


def test_forests_go_with_a_home_that_taught_them_and_with_the_study(cooks, household):
    consent.end_consent(household, now=NOW)  # it taught nothing
    stored_forests.discard_unusable()
    assert len(StoredForests.objects.get().homes) == 32

    consent.end_consent(Household.objects.get(survey_id="h0"), now=NOW)
    catch_up()
    assert not StoredForests.objects.exists()
    assert staleness.is_due(now=NOW)
    fitting.refit(only=staleness.outdated_questions(now=NOW))
    assert set(StoredForests.objects.get().homes) == {f"survey h{n}" for n in range(1, 32)}

    kept = StoredForests.objects.get()
    Study.objects.update(closed_at=NOW)
    stored_forests.discard_unusable()
    assert not StoredForests.objects.exists()

    Study.objects.update(closed_at=None)
    kept.save()
    Household.objects.get(survey_id="h1").delete()
    privacy.discard_copies(now=NOW)
    assert not StoredForests.objects.exists()
