"""Recording the days on which invitation letters were taken for the post."""

from datetime import datetime
from typing import Any

from django.dispatch import receiver
from django.utils.timezone import localdate

from energyminder.models import LetterDay
from households.queries import current_study
from meters.invitations.signals import letters_taken


@receiver(letters_taken)
def note_letters(now: datetime, **details: Any) -> None:
    LetterDay.objects.get_or_create(day=localdate(now, current_study().zone))
