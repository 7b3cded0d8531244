"""Whose data is in the stored forests, and discarding those that may no longer be used."""

from django.db.models import QuerySet

from households.admission.queries import admitted
from households.models import Household
from households.study.operations import is_closed
from modeling.models import StoredForests
from questions.queries import guessable_questions


def lasting_names(households: QuerySet[Household]) -> dict[int, str]:
    """Name each household so that a surveyed home is still known once it has got an account."""
    rows = households.values_list("pk", "survey_id")
    return {pk: f"survey {survey_id}" if survey_id else str(pk) for pk, survey_id in rows}


def discard_unusable() -> None:
    """Delete the forests that may guess no more, or that learned from a home that has left.

    No home can be taken out of a tree, so its question is then refitted.
    """
    if not (held := dict(StoredForests.objects.values_list("pk", "homes"))):
        return
    names = set(lasting_names(admitted()).values())
    allowed = StoredForests.objects.filter(pattern__question__in=guessable_questions())
    usable = set() if is_closed() else set(allowed.values_list("pk", flat=True))
    if gone := [pk for pk in held if pk not in usable or not names.issuperset(held[pk])]:
        StoredForests.objects.filter(pk__in=gone).delete()
