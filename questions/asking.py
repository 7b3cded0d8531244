"""A household poses a question."""

import secrets
from datetime import datetime, timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from households.models import Household
from questions.models import Origin, Question, Status

MAX_QUESTIONS_A_DAY = 30


def new_key(origin: str) -> str:
    return f"{origin}_{secrets.token_hex(5)}"


@transaction.atomic
def pose(household: Household, draft: Question, *, now: datetime) -> Question:
    today = household.questions.filter(created_at__gt=now - timedelta(days=1))
    if today.count() >= MAX_QUESTIONS_A_DAY:
        raise ValidationError(_("That is a lot of questions for one day. Please go on tomorrow."))
    # Other households' waiting questions are not compared: a refusal would reveal them.
    known = Q(status=Status.APPROVED) | Q(status=Status.PENDING, author=household)
    if Question.objects.filter(known, text__iexact=draft.text, kind=draft.kind).exists():
        raise ValidationError(_("We already have this question."))
    draft.key, draft.origin, draft.status = new_key(Origin.CROWD), Origin.CROWD, Status.PENDING
    draft.author, draft.created_at = household, now
    draft.save()
    return draft
