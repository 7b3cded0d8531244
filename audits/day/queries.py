"""What there is to tell a household about its day, or why there is nothing."""

from dataclasses import dataclass, field
from datetime import datetime

import numpy as np
from django.db import models

from audits.day.insight import Insight
from audits.day.load_profile import LoadProfile, profile_ending_on, profile_of
from common.formatting import active_language
from households.models import Household
from meters.queries import rulings
from meters.usage.household import readings_of
from modeling.models import Guess, Pattern, ShownGuess
from modeling.patterns import operations as pattern_operations
from modeling.patterns.queries import has_untried_guessable, shown_patterns
from questions.models import Question
from questions.queries import modelled_values


class NoInsightReason(models.TextChoices):
    NO_READINGS = "no_readings"
    ONLY_TOTALS = "only_totals"  # bills, or totals for more than an hour
    TOO_FEW_WEEKS = "too_few_weeks"
    IMPLAUSIBLE = "implausible"
    NO_MODEL = "no_model"  # none is both allowed and better than chance
    OTHER_DATES = "other_dates"
    PREPARING = "preparing"
    UNSURE = "unsure"


@dataclass(frozen=True)
class Day:
    profile: LoadProfile | None = None
    insights: list[Insight] = field(default_factory=list)
    lack: NoInsightReason | None = None  # why there are no insights

    def insight_about(self, question_id: int) -> Insight | None:
        return next((each for each in self.insights if each.question.pk == question_id), None)


def show_day(household: Household, *, now: datetime) -> Day:
    """Return `day_of`, and record that the household has seen its guesses.

    What it answers to those questions from now on counts as prompted.
    """
    day = day_of(household)
    pattern_operations.record_shown(household, [insight.guess for insight in day.insights], now=now)
    return day


def day_of(household: Household) -> Day:
    """Return a household's load profile and insights, without recording that it saw them."""
    # A guess asks whether it is right, so it needs the reader's wording as a question does.
    readable = shown_patterns().filter(Question.worded_in(active_language(), "question__"))
    patterns = list(readable.defer("explainers").order_by("-has_guesses", "-last_day"))
    # Guesses are about the same weeks for all homes, which need not be this one's newest.
    judged = profile_ending_on(household, patterns[0].last_day) if patterns else None
    if (profile := profile_of(household) or judged) is None:
        if readings_of(household).newest_fine_day():
            return Day(lack=NoInsightReason.TOO_FEW_WEEKS)
        if readings_of(household).span():
            return Day(lack=NoInsightReason.ONLY_TOTALS)
        return Day(lack=NoInsightReason.NO_READINGS)
    if not rulings([household.pk], profile.period).admit(np.array([profile.total]))[0]:
        return Day(lack=NoInsightReason.IMPLAUSIBLE)
    if judged and judged.has_enough_weeks:
        return _with_guesses(household, profile, judged, patterns)
    if not profile.has_enough_weeks:
        return Day(profile, lack=NoInsightReason.TOO_FEW_WEEKS)
    if patterns:
        return Day(profile, lack=NoInsightReason.OTHER_DATES)
    if has_untried_guessable():
        return Day(profile, lack=NoInsightReason.PREPARING)
    return Day(profile, lack=NoInsightReason.NO_MODEL)


def _with_guesses(
    household: Household, profile: LoadProfile, judged: LoadProfile, patterns: list[Pattern]
) -> Day:
    stored = (
        Guess.objects.filter(household=household, pattern__in=patterns)
        .select_related("pattern__question")
        .defer("pattern__explainers")
        .order_by("-says_yes", "pattern__question")
    )
    # A guess from readings that were since undone or unlinked may be about someone else.
    days = {guess.network_last_day for guess in stored}
    weeks = {day: profile_ending_on(household, day) if day else judged for day in days}
    guesses = {
        guess: source
        for guess in stored
        if (source := weeks[guess.network_last_day]) and guess.is_about(source.as_a_model_reads_it)
    }
    answers = {key: bool(value) for key, value in modelled_values(household).items()}
    said = ShownGuess.objects.filter(household=household).exclude(is_right=None)
    # Whether it is so, by the home's word. That stands even if the guess has since turned.
    is_so = {each.question_id: each.said_yes == each.is_right for each in said}
    insights = [
        Insight(
            guess,
            profile if guess.is_about(profile.hours) else source,
            answered_yes=answers.get(question.key),
            is_right=is_so[question.pk] == guess.says_yes if question.pk in is_so else None,
        )
        for guess, source in guesses.items()
        for question in [guess.pattern.question]
        if guess.says_yes is not None
    ]
    if salient := [insight for insight in insights if insight.stretches]:
        return Day(profile, salient)
    if len(guesses) == len(patterns):
        return Day(profile, lack=NoInsightReason.UNSURE)
    return Day(profile, lack=NoInsightReason.PREPARING)
