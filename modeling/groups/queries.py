from typing import Any

from django.db.models import Count, QuerySet

from modeling.models import Grouping
from questions.models import Kind, Question
from questions.queries import modelled_questions

ABOUT_PEOPLE = r"how many (people|persons) (usually )?live|household (size|members)"


def finished_groupings() -> QuerySet[Grouping]:
    return Grouping.objects.filter(results__isnull=False).order_by("-pk")


def current_grouping() -> Grouping | None:
    """The newest search, if it found groups."""
    newest = finished_groupings().first()
    return newest if newest and newest.found.groups else None


def number_questions() -> QuerySet[Question]:
    return modelled_questions().filter(kind=Kind.NUMBER).order_by("text")


def people_question() -> Question | None:
    """The one chosen last time, or else the most answered that seems to ask for a home's size."""
    if (newest := Grouping.objects.last()) and newest.people_id:
        return number_questions().filter(pk=newest.people_id).first()
    likely = number_questions().filter(text__iregex=ABOUT_PEOPLE).alias(answers=Count("answer"))
    return likely.order_by("-answers", "pk").first()


def summary(grouping: Grouping) -> dict[str, Any]:
    """For the command, the API and the export. It has no single home's place on a map."""
    results = {name: value for name, value in (grouping.results or {}).items() if name != "map"}
    return {
        "id": grouping.pk,
        "seed": grouping.seed,
        "people": grouping.people and grouping.people.key,
        "last_day": grouping.last_day and grouping.last_day.isoformat(),
        **results,
    }
