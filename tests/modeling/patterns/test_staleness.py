from datetime import timedelta

import pytest

from households.queries import current_study
from modeling.models import Pattern, PatternRun
from modeling.patterns import fitting, staleness
from modeling.surveys.operations import store_answers
from questions.models import Question
from questions.moderation import operations as moderation
from tests.support import planted_days
from tests.support.factories import LAST_DAY, NOW, HouseholdFactory, QuestionFactory, UserFactory

pytestmark = pytest.mark.usefixtures("no_seeds")
HOUR = timedelta(hours=1)


@pytest.fixture
def noon(db, monkeypatch):
    """Thirty homes whose answers tell nothing, fitted at noon."""
    noon = NOW.astimezone(current_study().zone).replace(hour=12, minute=0)
    kwh, answers = planted_days.town(homes=30)
    planted_days.store_curves(dict(zip(answers.index, kwh, strict=True)))
    for key in ("cat", "dog"):
        QuestionFactory(key=key)
    store_answers(answers.assign(dog=answers.cat)[["cat", "dog"]], now=NOW)
    assert staleness.is_due(now=noon)
    fitting.refit()
    PatternRun.objects.update(started_at=noon, finished_at=noon, all_fitted_at=noon)
    return noon


def change_answers(key, homes):
    said = planted_days.town(homes=30)[1].cat.sort_values()  # 15 times no, then yes
    store_answers(1 - said.iloc[homes].to_frame(key), now=NOW)


def refitted(now):
    before = list(Pattern.objects.values_list("pk", flat=True))
    fitting.refit(only=staleness.outdated_questions(now=now))
    return sorted(Pattern.objects.exclude(pk__in=before).values_list("question__key", flat=True))


def test_a_sign_up_waits_for_the_night_and_a_tenth_more_homes_for_a_rest(noon):
    assert not staleness.is_due(now=noon + 48 * HOUR)
    planted_days.move_in(HouseholdFactory())
    assert [staleness.is_due(now=noon + hours * HOUR) for hours in (14, 15.5)] == [False, True]
    for meter in "abc":
        planted_days.move_in(HouseholdFactory(), meter=meter, days=1)
    assert [staleness.is_due(now=noon + hours * HOUR) for hours in (0, 1)] == [False, True]
    assert refitted(noon) == ["cat", "dog"]


def test_a_tenth_more_readings_bring_a_refit(noon):
    planted_days.store_curves({"h0": planted_days.COOKS_DAY})
    assert staleness.outdated_questions(now=noon) == set()
    planted_days.store_curves({"h1": 3 * planted_days.COOKS_DAY})
    assert staleness.outdated_questions(now=noon) is None


def test_only_a_question_with_enough_new_answers_is_refitted(noon):
    change_answers("cat", slice(30))
    change_answers("dog", slice(8, 22))
    assert refitted(noon) == ["cat"]
    assert staleness.outdated_questions(now=noon) == set()
    change_answers("dog", slice(1))
    assert staleness.outdated_questions(now=noon) == {"dog"}
    assert staleness.outdated_questions(now=noon + 16 * HOUR) is None


def test_a_moderators_decision_refits_its_question_at_once_or_all_if_the_weeks_have_moved(noon):
    cat, by = Question.objects.get(key="cat"), UserFactory()
    moderation.allow_guesses(cat, by=by, now=NOW)
    assert (staleness.is_due(now=noon), refitted(noon)) == (True, ["cat"])

    next_day = dict.fromkeys((f"h{home}" for home in range(30)), planted_days.COOKS_DAY)
    planted_days.store_curves(next_day, last_day=LAST_DAY + timedelta(1), days=1)
    moderation.stop_guesses(cat, by=by, now=NOW)
    assert (staleness.outdated_questions(now=noon), refitted(noon)) == ({"cat"}, ["cat", "dog"])
