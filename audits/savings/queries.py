"""Reading households' changes, and what has been prepared about them."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from zoneinfo import ZoneInfo

from django.db.models import Count, Max, QuerySet
from django.utils import timezone

from audits.models import DatedChange, SavingsRun, SavingsSummary, TipMark
from audits.savings.changes import Change, Episode, basis_of, episodes_of
from audits.summary.queries import (
    converter,
    occupancies_by_household,
    occupancies_in_words,
    revision,
)
from households.models import Household
from households.queries import current_study
from meters.models import Occupancy
from modeling.methods.savings.results import Evaluation


@dataclass(frozen=True)
class History:
    """A household's episodes, and the `basis` that results about them must have."""

    episodes: list[Episode]
    basis: str


@dataclass(frozen=True)
class Outcome:
    """An episode, with its evaluation once that has been prepared."""

    changes: list[Change]
    evaluation: Evaluation | None


def outcomes_of(household: Household) -> list[Outcome]:
    """Return the household's episodes, newest first."""
    history = histories(Household.objects.filter(pk=household.pk)).get(household.pk)
    if history is None:
        return []
    stored = SavingsSummary.objects.filter(pk=household.pk, basis=history.basis).first()
    found = converter.structure(stored.evaluations, list[Evaluation]) if stored else []
    by_day = {each.period.start: each for each in found}
    return [Outcome(each.changes, by_day.get(each.day)) for each in reversed(history.episodes)]


def histories(households: QuerySet[Household]) -> dict[int, History]:
    """Return the history of each of these households that has a change."""
    changes, occupancies = _changes(households), occupancies_by_household(households)
    found = {}
    for household, theirs in changes.items():
        episodes = episodes_of(theirs, moves_in(occupancies[household]))
        basis = basis_of(episodes, occupancies_in_words(occupancies[household]))
        found[household] = History(episodes, basis)
    return found


def moves_in(occupancies: list[Occupancy]) -> list[date]:
    return [each.end for each in occupancies if each.end]


def own_changes(household: Household) -> QuerySet[DatedChange]:
    """Return those in its own words."""
    return DatedChange.objects.filter(household=household, mark=None)


def tips_done() -> QuerySet[TipMark]:
    return TipMark.objects.filter(state=TipMark.State.DONE).select_related("tip", "correction")


def day_done(mark: TipMark, zone: ZoneInfo) -> date:
    """Return the day on which a tip was marked, unless the household has given another."""
    correction = getattr(mark, "correction", None)
    return correction.day if correction else timezone.localdate(mark.marked_at, zone)


def newest_run() -> SavingsRun | None:
    return SavingsRun.objects.defer("group").order_by("pk").last()


def changes_revision() -> str:
    """Return a text that changes with anyone's changes, and is empty while there are none."""
    dated = DatedChange.objects.aggregate(count=Count("pk"), newest=Max("changed_at"))
    marked = tips_done().aggregate(count=Count("pk"), newest=Max("marked_at"))
    return str([*dated.values(), *marked.values()]) if dated["count"] or marked["count"] else ""


def is_outdated() -> bool:
    run, changes = newest_run(), changes_revision()
    if run is None or not changes:
        return bool(run or changes)
    return run.changes_revision != changes or run.revision != revision()


def _changes(households: QuerySet[Household]) -> dict[int, list[Change]]:
    found = defaultdict(list)
    for each in DatedChange.objects.filter(household__in=households, mark=None).order_by("pk"):
        found[each.household_id].append(Change(each.day, each.text, id=each.pk))
    zone = current_study().zone
    for mark in tips_done().filter(household__in=households).order_by("pk"):
        tip = mark.tip.worded
        found[mark.household_id].append(
            Change(day_done(mark, zone), tip.title, tip_id=mark.tip_id, language=tip.language)
        )
    return found
