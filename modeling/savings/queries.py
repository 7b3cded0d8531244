"""Reading the analysts' lists, and what a list of changes refers to."""

from collections.abc import Iterator
from datetime import date

from django.db.models import QuerySet

from common.tables.errors import BadFile
from households.models import Household
from meters.usage import coverage
from meters.usage.occupancy_periods import occupancy_periods_of
from modeling.models import ListedMeter, SavingsList
from modeling.savings.changes_file import Changes


def savings_lists() -> QuerySet[SavingsList]:
    return SavingsList.objects.select_related("job", "started_by").order_by("-pk")


def end_of_readings(changes: Changes, end: date) -> date:
    """Return `end`, or that of the study's readings if it is sooner: the future is no gap.

    Raises BadFile if no change lies before `end`.
    """
    meter = min(changes.days, key=changes.days.__getitem__)
    if (first := changes.days[meter]) >= end:
        raise BadFile(changes.file, "changes_after_end", changes.rows[meter], day=str(first))
    span = coverage.study_span()
    return min(end, span.end if span else first)


def listed_rows(household: Household) -> Iterator[list[object]]:
    """Yield, for its download, the changes that analysts have listed for a household's meters."""
    yield ["meter", "day", "list", "kwh"]
    for each in occupancy_periods_of(Household.objects.filter(pk=household.pk)):
        rows = ListedMeter.objects.filter(meter=each.meter, day__gte=each.start, day__lt=each.end)
        columns = "meter__identifier", "day", "savings_list__name", "kwh"
        yield from map(list, rows.order_by("pk").values_list(*columns))
