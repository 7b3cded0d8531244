"""Turning starters on and off, and merging a study's own question into one."""

from collections.abc import Collection, Sequence
from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import transaction
from django.dispatch import Signal
from django.utils.translation import gettext as _

from households.models import User
from households.queries import locked_study
from households.study.operations import refuse_if_closed
from questions.models import Question, Status
from questions.moderation import merging
from questions.moderation import operations as moderation
from questions.queries import open_questions
from questions.starters.catalogue import BY_KEY, KEYS, SEED, STARTERS
from questions.starters.queries import available_keys, is_starter
from questions.starters.wordings import translated_draft

# Sent with a new starter as `question`. Its tips belong to an app that this one cannot import.
starter_added = Signal()


@transaction.atomic
def add_to_new_study() -> None:
    """Open every starter. As with the seeds, nobody decided that, so nothing is logged."""
    seeds = dict(Question.objects.values_list("key", "pk"))
    for starter in STARTERS:
        question = starter.draft()
        question.pk = seeds.get(starter.key)
        question.save()
        starter_added.send(Question, question=question)


@transaction.atomic
def turn_on(key: str, *, by: User | None, now: datetime) -> Question:
    """Return a starter's open question, which is created or reopened if need be."""
    locked_study()  # or two at once would both create it
    question = Question.objects.filter(key=key).first()
    if question is None:
        question = moderation.add(translated_draft(BY_KEY[key]), by=by, now=now)
        starter_added.send(Question, question=question)
    elif not is_starter(question):
        cause = _("This study has a question of its own under the key %(key)s: “%(text)s”")
        raise ValidationError(cause % {"key": key, "text": question.worded.text})
    elif question.status == Status.MERGED:
        cause = _("“%(text)s” was merged into another question. Undo that first.")
        raise ValidationError(cause % {"text": question.worded.text})
    elif question.status == Status.RETIRED:
        moderation.reopen(question, by=by, now=now)
        question.refresh_from_db()
    return question


@transaction.atomic
def choose(
    *, on: Collection[str] = (), drop: Collection[str] = (), by: User | None, now: datetime
) -> None:
    """Turn some starters on and retire others. Any choice, even an empty one, ends the offer."""
    refuse_if_closed(study := locked_study())
    if unknown := sorted({*on, *drop} - set(KEYS)):
        cause = _("“%(key)s” is no starter question. Those are: %(keys)s.")
        raise ValidationError(cause % {"key": unknown[0], "keys": ", ".join(KEYS)})
    for key in on:
        turn_on(key, by=by, now=now)
    for question in filter(is_starter, open_questions().filter(key__in=drop).order_by("pk")):
        moderation.retire(question, by=by, now=now)
    study.starters_chosen_at = now
    study.save(update_fields=["starters_chosen_at"])


def keep_only_seeds(*, by: User | None, now: datetime) -> None:
    """Drop every starter but the one that is among the paper's six seeds."""
    choose(on={SEED} & {*available_keys()}, drop={*KEYS} - {SEED}, by=by, now=now)


@transaction.atomic
def merge_into_starter(
    question: Question, key: str, meanings: Sequence[str] | None = None, *, by: User, now: datetime
) -> None:
    """Turn a starter on, and merge into it a question that asks the same."""
    merging.merge(question, turn_on(key, by=by, now=now), meanings, by=by, now=now)
