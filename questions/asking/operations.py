"""Posing and reporting questions, and keeping track of what their authors wrote and know."""

import secrets
from collections.abc import Iterable
from datetime import datetime, timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from households.languages.queries import language_of
from households.models import Household
from questions.answering import operations as answering
from questions.models import Decision, Origin, Question, Report, Status
from questions.queries import ever_opened, text_matches

MAX_QUESTIONS_A_DAY = 30
MAX_REPORTS_A_DAY = 30


def new_key(origin: str) -> str:
    """Return a random key for a question of this origin."""
    return f"{origin}_{secrets.token_hex(5)}"


@transaction.atomic
def pose(household: Household, draft: Question, *, now: datetime) -> Question:
    """Save a household's question for review, unless it is a repeat or over the daily limit."""
    Household.objects.select_for_update().get(pk=household.pk)  # or a burst would pass the limit
    today = household.questions.filter(created_at__gt=now - timedelta(days=1))
    if today.count() >= MAX_QUESTIONS_A_DAY:
        raise ValidationError(_("That is a lot of questions for one day. Please go on tomorrow."))
    # Other households' waiting questions are not compared: a refusal would reveal them.
    known = Q(status=Status.APPROVED) | Q(status=Status.PENDING, author=household)
    if Question.objects.filter(known, text_matches("iexact", draft.text), kind=draft.kind).exists():
        raise ValidationError(_("We already have this question."))
    draft.key, draft.origin, draft.status = new_key(Origin.CROWD), Origin.CROWD, Status.PENDING
    draft.author, draft.created_at, draft.language = household, now, language_of(household.user)
    draft.save()
    return draft


@transaction.atomic
def report(
    household: Household, question: Question, rule: str, note: str, *, now: datetime
) -> None:
    """Report a question, and skip it for this household.

    Other households are still asked it until a moderator decides.
    """
    reports = Report.objects.filter(household=household)
    if reports.filter(created_at__gt=now - timedelta(days=1)).count() >= MAX_REPORTS_A_DAY:
        raise ValidationError(_("That is a lot of reports for one day. Please go on tomorrow."))
    details = {"rule": rule, "note": note, "created_at": now}
    _report, is_new = Report.objects.get_or_create(details, household=household, question=question)
    if not is_new:
        raise ValidationError(_("You have reported this question already."))
    answering.skip(household, question, now=now)


def original_wording(question: Question) -> dict[str, object]:
    """Return what its author wrote, for each field that has been edited since."""
    edits = question.decisions.filter(action=Decision.Action.EDITED).order_by("-pk")
    written = {name: before for edit in edits for name, (before, _after) in edit.changes.items()}
    written.pop("translations", None)  # those are the moderators' words
    return written


def detach_from_author(posed: QuerySet[Question]) -> None:
    """Detach these questions from their author, and delete those that were never public."""
    public = ever_opened()
    # Its first wording may have been edited because it gave its author away.
    Decision.objects.filter(question__in=posed).update(changes={})
    posed.exclude(pk__in=public).delete()
    posed.update(author=None, has_news_for_author=False, rejection_note="")


def mark_read(questions: Iterable[Question]) -> None:
    """Record that the author has seen what became of these questions."""
    if unread := [question.pk for question in questions if question.has_news_for_author]:
        Question.objects.filter(pk__in=unread).update(has_news_for_author=False)
