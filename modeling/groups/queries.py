"""Reading the stored searches for groups."""

from typing import Any

from django.db.models import Count, Q, QuerySet

from modeling.models import Grouping
from questions.models import Kind, Question
from questions.queries import modelled_questions

ABOUT_PEOPLE = (
    r"how many (people|persons) (usually )?live|household (size|members)"
    r"|combien de personnes (vivent|habitent)|taille du (foyer|ménage)"
    r"|wie ?viele (personen|menschen) (leben|wohnen)|haushaltsgr(ö|oe)(ß|ss)e"
    r"|cu[aá]ntas personas viven|(tamaño|miembros) del hogar"
)


def finished_groupings() -> QuerySet[Grouping]:
    return Grouping.objects.filter(results__isnull=False).order_by("-pk")


def current_grouping() -> Grouping | None:
    """Return the newest finished search, or None unless it found groups."""
    newest = finished_groupings().first()
    return newest if newest and newest.found.groups else None


def number_questions() -> QuerySet[Question]:
    return modelled_questions().filter(kind=Kind.NUMBER).order_by("text")


def people_question() -> Question | None:
    """Return the question for a household's size.

    It is the one chosen last time, or else the most answered that seems to ask for that.
    """
    if (newest := Grouping.objects.last()) and newest.people_id:
        return number_questions().filter(pk=newest.people_id).first()
    likely = number_questions().filter(Q(key="starter_people") | Q(text__iregex=ABOUT_PEOPLE))
    answered = likely.alias(answers=Count("answer__value")).filter(answers__gt=0)
    return answered.order_by("-answers", "pk").first()


def summary(grouping: Grouping) -> dict[str, Any]:
    """Return a search's results for the command, API and export, without the map of homes."""
    results = {name: value for name, value in (grouping.results or {}).items() if name != "map"}
    return {
        "id": grouping.pk,
        "seed": grouping.seed,
        "people": grouping.people and grouping.people.key,
        "last_day": grouping.last_day and grouping.last_day.isoformat(),
        **results,
    }
