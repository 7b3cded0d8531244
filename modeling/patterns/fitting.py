"""Refitting the forests from the households' readings and answers, and storing their patterns."""

from collections.abc import Iterable

import cattrs
from django.db import transaction
from django.utils import timezone

from common.progress import Progress, part_of
from households.queries import locked_study
from modeling.fits.queries import usage_revision
from modeling.methods.patterns import results
from modeling.models import Pattern, PatternRun, ServingNetwork
from modeling.patterns import guesses, queries
from modeling.patterns.training_data import Curves, newest_curves
from questions.models import Question
from questions.queries import yes_no_questions


def refit(*, seed: int = 0, progress: Progress = lambda share: None) -> PatternRun:
    """Fit and store a pattern for each yes/no question with enough answers, and drop the rest."""
    # Read first: what arrives during the fit then leaves it stale, and brings another.
    started_at, revision, of_usage = timezone.now(), queries.revision(), usage_revision()
    asked = list(yes_no_questions().order_by("pk"))
    curves = newest_curves(part_of(progress, 0, 0.1))
    tried = _fit(curves, asked, seed, part_of(progress, 0.1, 1)) if curves else []
    with transaction.atomic():
        Pattern.objects.exclude(question__in=tried).delete()
        PatternRun.objects.all().delete()
        return PatternRun.objects.create(
            revision=revision,
            usage_revision=of_usage,
            guessable=[question.key for question in asked if question.may_be_guessed],
            homes=len(curves.training.homes) if curves else 0,
            started_at=started_at,
            finished_at=timezone.now(),
        )


def _fit(curves: Curves, asked: list[Question], seed: int, progress: Progress) -> list[Question]:
    """Fit and store the patterns, and return the questions that were tried."""
    answers = curves.answers_to(asked)
    if not (tried := [question for question in asked if question.key in answers]):
        return []
    # shap and scikit-learn cost seconds and 250 MB, which a page should not pay.
    from modeling.methods.patterns.fitting import fit_patterns

    guesses.drop_outdated(curves)
    # Households wait for the marked questions, so those are fitted and stored first.
    marked = [question for question in tried if question.may_be_guessed]
    others = [question for question in tried if not question.may_be_guessed]
    found = fit_patterns(
        curves.scored,
        answers[[question.key for question in marked + others]],
        guess=[question.key for question in marked],
        seed=seed,
        progress=progress,
    )
    for batch in (marked, others):
        _store(curves, [(question, next(found)) for question in batch])
    return tried


@transaction.atomic
def _store(curves: Curves, found: Iterable[tuple[Question, results.PatternFit]]) -> None:
    locked_study()  # a network may be storing its guesses
    for question, (skill, qualities, predictions) in found:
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
        )
        if pattern.has_guesses:
            guesses.store(pattern, [*guesses.rows(curves, predictions), *kept])
