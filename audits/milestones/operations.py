"""Recording a milestone. The session remembers it, so that later requests cost no query."""

from datetime import datetime
from typing import Literal

from django.contrib.sessions.backends.base import SessionBase
from django.utils.timezone import localdate

from audits.models import Milestones
from households.models import Household
from households.study.operations import is_closed


def note_audit_seen(household: Household, session: SessionBase) -> None:
    _note("saw_audit", household, session)


def note_visit(household: Household, session: SessionBase, *, now: datetime) -> None:
    """Record that a household came back, unless it only joined today."""
    if localdate(household.consented_at) < localdate(now):
        _note("came_back", household, session)


def _note(
    milestone: Literal["saw_audit", "came_back"], household: Household, session: SessionBase
) -> None:
    if milestone not in session and not is_closed():
        Milestones.objects.update_or_create(household=household, defaults={milestone: True})
        session[milestone] = True
