"""A moderator's decisions. Each one is logged."""

from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from households.models import User
from questions import queries, wording
from questions.asking import new_key
from questions.models import Decision, Question, Rule, Status

Action = Decision.Action
EDITABLE = [
    *["text", "kind", "unit", "minimum", "maximum", "options"],
    *["category", "why", "restates_usage"],
]


class MeaningChanged(ValidationError):
    def __init__(self) -> None:
        super().__init__(
            _(
                "People have answered this question, so its meaning is frozen. "
                "You can mend a typo, but a new meaning is a new question."
            )
        )


@transaction.atomic
def add(draft: Question, *, by: User | None, now: datetime) -> Question:
    """Open a question without a review: the staff's own, or one from an imported survey."""
    draft.key = draft.key or new_key(draft.origin)
    draft.status, draft.created_at = Status.APPROVED, min(draft.created_at, now)
    draft.save()
    Decision.objects.create(question=draft, moderator=by, action=Action.ADDED, decided_at=now)
    return draft


def backdate(question: Question, asked_at: datetime) -> None:
    """For a question that an imported survey asked before this study did."""
    Question.objects.filter(pk=question.pk, created_at__gt=asked_at).update(created_at=asked_at)


@transaction.atomic
def edit(edited: Question, *, by: User | None, now: datetime) -> None:
    stored = _lock(edited)
    changes = {name: getattr(edited, name) for name in EDITABLE}
    if not wording.same_meaning(stored, edited):
        if queries.is_answered(stored):
            raise MeaningChanged
        stored.version += 1
    if any(getattr(stored, name) != value for name, value in changes.items()):
        _decide(stored, Action.EDITED, by, now, **changes)


@transaction.atomic
def approve(edited: Question, *, by: User, now: datetime) -> None:
    _lock(edited, Status.PENDING)
    edit(edited, by=by, now=now)
    _decide(_lock(edited), Action.APPROVED, by, now, status=Status.APPROVED)


def check_reason(rule: str, note: str) -> None:
    if rule == Rule.OTHER and not note:
        raise ValidationError({"note": _("Please tell the author why.")})


@transaction.atomic
def reject(question: Question, rule: str, note: str, *, by: User, now: datetime) -> None:
    check_reason(rule, note)
    reason = {"rejected_for": rule, "rejection_note": note}
    stored = _lock(question, Status.PENDING)
    _decide(stored, Action.REJECTED, by, now, status=Status.REJECTED, **reason)


@transaction.atomic
def retire(question: Question, *, by: User | None, now: datetime) -> None:
    """Stop asking and modelling it. Its answers are kept."""
    _decide(_lock(question, Status.APPROVED), Action.RETIRED, by, now, status=Status.RETIRED)


@transaction.atomic
def reopen(question: Question, *, by: User, now: datetime) -> None:
    """Take back a rejection or a retirement."""
    stored = _lock(question, Status.REJECTED, Status.RETIRED)
    status = Status.PENDING if stored.status == Status.REJECTED else Status.APPROVED
    _decide(stored, Action.REOPENED, by, now, status=status, rejected_for="", rejection_note="")


@transaction.atomic
def replace(edited: Question, *, by: User, now: datetime) -> Question:
    """Retire the question with its answers, and ask the new meaning afresh."""
    retire(edited, by=by, now=now)
    fields = {name: getattr(edited, name) for name in EDITABLE}
    return add(Question(**fields, origin=edited.origin, author=edited.author), by=by, now=now)


def _lock(question: Question, *expected: Status) -> Question:
    stored = Question.objects.select_for_update().get(pk=question.pk)
    if expected and stored.status not in expected:
        raise ValidationError(
            _("Someone has already decided on this question. It is now: %(status)s.")
            % {"status": stored.get_status_display()}
        )
    return stored


def _decide(stored: Question, action: str, by: User | None, now: datetime, **fields: Any) -> None:
    changes = {}
    for name, value in fields.items():
        if name != "status" and getattr(stored, name) != value:
            changes[name] = [getattr(stored, name), value]
        setattr(stored, name, value)
    stored.save()
    Decision.objects.create(
        question=stored, moderator=by, action=action, changes=changes, decided_at=now
    )
