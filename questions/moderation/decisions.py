"""What every decision on a question shares: one moderator at a time, and an entry in the log."""

import re
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.timezone import localtime
from django.utils.translation import gettext as _

from common.formatting import written
from households.models import User
from questions.models import Decision, Question, Status

Action = Decision.Action
SETTLE_REPORTS = {Action.KEPT, Action.RETIRED, Action.MERGED}
UNLOGGED = {"status", "held_translations"}  # the action and `translations` say it


class AlreadyDecided(ValidationError):
    """The refusal of a decision because the question has moved on. It says who was quicker."""

    def __init__(self, stored: Question) -> None:
        last = stored.decisions.order_by("pk").last()
        details = {"text": stored.worded.text, "status": stored.get_status_display()}
        if last and last.moderator:
            details |= {
                "who": last.moderator.email,
                "when": written(localtime(last.decided_at).replace(tzinfo=None), "j M, H:i"),
                "action": last.get_action_display(),
            }
            message = _(
                "%(who)s has already decided on “%(text)s” (%(action)s, %(when)s), "
                "so nothing was changed."
            )
        else:
            message = _("Nothing was changed, because “%(text)s” is now: %(status)s.")
        super().__init__(message % details)


def lock(question: Question, *expected: Status) -> Question:
    """Lock and return the stored question. Raise `AlreadyDecided` if its status is unexpected."""
    stored = Question.objects.select_for_update(no_key=True).get(pk=question.pk)
    if expected and stored.status not in expected:
        raise AlreadyDecided(stored)
    return stored


def check_unchanged(question: Question, *, decisions_seen: str) -> None:
    """Raise `AlreadyDecided` if there has been a decision since the page was opened.

    `decisions_seen` is their number then, as its form posts it. Call this in the new decision's
    transaction.
    """
    stored = lock(question)
    if re.fullmatch("[0-9]{1,9}", decisions_seen) and stored.decisions.count() != int(
        decisions_seen
    ):
        raise AlreadyDecided(stored)


def decide(
    stored: Question,
    action: str,
    by: User | None,
    now: datetime,
    other: Question | None = None,
    **fields: Any,
) -> None:
    """Set `fields` on a locked question, and log the action with what it changed."""
    changes = {}
    for name, value in fields.items():
        if name not in UNLOGGED and getattr(stored, name) != value:
            changes[name] = _change(getattr(stored, name), value)
        setattr(stored, name, value)
    if "status" in fields:
        stored.has_news_for_author = stored.status != Status.PENDING
    stored.save()
    if action in SETTLE_REPORTS:
        stored.reports.update(is_settled=True)
    log(stored, action, by, now, changes=changes, other=other)


def _change(before: Any, after: Any) -> list[Any]:
    """Return a field's two values. Of translations, only those that differ are given."""
    if not isinstance(before, dict):
        return [before, after]
    return [
        {language: wording for language, wording in one.items() if wording != other.get(language)}
        for one, other in [(before, after), (after, before)]
    ]


def log(question: Question, action: str, by: User | None, now: datetime, **details: Any) -> None:
    """Add an entry to the moderation log. `by` is None for an import."""
    question.decisions.create(
        action=action, moderator=by, by_import=by is None, decided_at=now, **details
    )
