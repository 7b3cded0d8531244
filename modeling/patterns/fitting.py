"""Refitting the forests from the households' readings and answers, and storing their patterns."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date
from typing import TYPE_CHECKING, NamedTuple

import cattrs
import pandas as pd
from django.db import transaction
from django.utils import timezone

from common.progress import Progress, equal_parts, part_of
from households.models import Household
from households.queries import locked_study
from modeling.fits.queries import usage_revision
from modeling.methods.patterns.results import PatternFit
from modeling.models import Pattern, PatternRun, ServingNetwork, StoredForests
from modeling.patterns import guesses, queries, staleness, stored_forests
from modeling.patterns.training_data import Curves, newest_curves
from questions.models import Question
from questions.queries import yes_no_questions

if TYPE_CHECKING:
    from modeling.methods.patterns.fitting import Attempt


@dataclass(frozen=True)
class Refit:
    """A refit, with what a comparison of models would otherwise read and grow again."""

    run: PatternRun
    curves: Curves | None
    attempts: "dict[str, Attempt]" = field(default_factory=dict)  # by key, if they were kept


class _Found(NamedTuple):
    question: Question
    fit: PatternFit
    forests: StoredForests | None


def refit(
    *,
    only: Collection[str] | None = None,
    seed: int = 0,
    keep_forests: bool = False,
    progress: Progress = lambda share: None,
) -> Refit:
    """Fit and store a pattern for each yes/no question with enough answers, and drop the rest.

    `only` names those to fit again. The others' patterns stay, unless the weeks have moved on.
    """
    # Read first: what arrives during the fit then leaves it stale, and brings another.
    previous, run = PatternRun.objects.last(), _start()
    to_go = staleness.answers_to_go(previous) if previous else {}
    asked = list(yes_no_questions().order_by("pk"))
    run.guessable = [question.key for question in asked if question.may_be_guessed]
    done = Refit(run, curves := newest_curves(part_of(progress, 0, 0.1)))
    answers = curves.answers_to(asked) if curves else pd.DataFrame()
    tried = [question for question in asked if question.key in answers]

    standing: set[str] = set()
    if previous and curves and only is not None:
        decided = set(run.guessable).symmetric_difference(previous.guessable)
        standing = _keys_of_patterns_to(curves.last_day) - decided - set(only)
    if curves and (due := [question for question in tried if question.key not in standing]):
        guesses.drop_outdated(curves)
        report = part_of(progress, 0.1, 1)
        found = _fit(curves, answers, due, seed, report, done.attempts if keep_forests else None)
        # Households wait for the marked questions, so those are stored first.
        marked = sum(question.may_be_guessed for question in due)
        _store(curves, [next(found) for _ in range(marked)], run.usage_revision)
        _store(curves, list(found), run.usage_revision)

    run.homes = len(curves.training.homes) if curves else 0
    run.answers_to_go = {
        key: to_go.get(key, 0) if key in standing else staleness.enough_answers(homes)
        for key, homes in zip(answers.columns, answers.count().tolist(), strict=True)
    }
    _finish(run, tried, continues=previous if standing else None)
    return done


def _keys_of_patterns_to(last_day: date) -> set[str]:
    """Return all patterns' keys, or none if one is of other weeks. A page reads one period."""
    days = dict(Pattern.objects.values_list("question__key", "last_day"))
    return set(days) if set(days.values()) == {last_day} else set()


def _start() -> PatternRun:
    now = timezone.now()
    return PatternRun(
        started_at=now,
        all_fitted_at=now,
        revision=queries.revision(),
        usage_revision=usage_revision(),
        sizes=staleness.sizes(),
        last_answer=staleness.last_answer(),
    )


@transaction.atomic
def _finish(run: PatternRun, tried: list[Question], *, continues: PatternRun | None) -> None:
    if continues:
        run.revision, run.usage_revision = continues.revision, continues.usage_revision
        run.sizes, run.all_fitted_at = continues.sizes, continues.all_fitted_at
    Pattern.objects.exclude(question__in=tried).delete()
    PatternRun.objects.all().delete()
    run.finished_at = timezone.now()
    run.save()


def _fit(
    curves: Curves,
    answers: pd.DataFrame,
    due: list[Question],
    seed: int,
    progress: Progress,
    attempts: "dict[str, Attempt] | None",
) -> Iterator[_Found]:
    """Fit these questions, the marked ones first, and add each to any `attempts`."""
    # shap and scikit-learn cost seconds and 250 MB, which a page should not pay.
    from modeling.methods.patterns.fitting import Learner
    from modeling.methods.patterns.guessing import Guesser

    names = stored_forests.lasting_names(Household.objects.all())
    learner = Learner(curves.scored, len(answers.columns), seed)
    in_turn = sorted(due, key=lambda question: not question.may_be_guessed)
    for question, report in zip(in_turn, equal_parts(progress, len(due)), strict=True):
        report(0)
        attempt = learner.attempt(answers[question.key].to_numpy(float))
        if attempts is not None:
            attempts[question.key] = attempt
        fit, forests = learner.explain(attempt, report, with_guesses=question.may_be_guessed), None
        if attempt.forests and fit.qualities and question.may_be_guessed:
            forests = StoredForests(
                homes=[names.get(curves.households[place]) for place in attempt.forests.answered],
                arrays=Guesser.of(attempt.forests, fit.qualities[0].explainer, seed).pack(),
                largest_day=curves.largest_day,
            )
        yield _Found(question, fit, forests)


@transaction.atomic
def _store(curves: Curves, found: Iterable[_Found], of_usage: str) -> None:
    locked_study()  # a network may be storing its guesses
    for question, (skill, qualities, predictions), forests in found:
        if not question.may_be_guessed:  # its guesses go, and are made anew if it is allowed again
            ServingNetwork.objects.filter(question=question).update(trained_at=None)
        kept = list(guesses.by_network().filter(pattern__question=question))
        Pattern.objects.filter(question=question).delete()
        beats_chance = skill.beats_chance or bool(kept)
        pattern = Pattern.objects.create(
            question=question,
            last_day=curves.last_day,
            beats_chance=beats_chance,
            has_guesses=question.may_be_guessed and beats_chance,
            scores=cattrs.unstructure(skill),
            explainers=cattrs.unstructure(qualities),
            usage_revision=of_usage,
        )
        if pattern.has_guesses:
            guesses.store(pattern, [*guesses.rows(curves, predictions), *kept])
        if forests:
            forests.pattern = pattern
            forests.save()
    stored_forests.discard_unusable()  # a home may have left during the fit
