"""Starting the evaluation of a list of meters, and forgetting a meter."""

from datetime import date

from django.db import transaction

from households.models import User
from jobs.operations import enqueue_for
from meters.models import Meter
from meters.queries import meters_listed
from modeling.models import ListedMeter, SavingsList
from modeling.savings import queries
from modeling.savings.changes_file import Changes
from modeling.savings.tasks import evaluate_savings_list


@transaction.atomic
def start(name: str, changes: Changes, end: date | None, *, by: User) -> SavingsList:
    """Store a list and queue its job, or raise BadFile. Without an end, all readings count."""
    meters, listed = meters_listed(changes.file, changes.rows), len(changes.days)
    savings_list = SavingsList(
        name=name,
        end=queries.end_of_readings(changes, end or date.max),
        listed=listed,
        unknown=listed - len(meters),
        started_by=by,
    )
    # One at a time, since each total must allow for those before it.
    enqueue_for(evaluate_savings_list, savings_list, line="savings")
    ListedMeter.objects.bulk_create(
        ListedMeter(savings_list=savings_list, meter_id=pk, day=changes.days[meter])
        for meter, pk in meters.items()
    )
    return savings_list


def forget_listed(meter: Meter, end: date | None) -> None:
    """Take an erased home's changes off every list. The totals stay."""
    listed = ListedMeter.objects.filter(meter=meter)
    if listed.filter(day__lt=end or date.max).exists():  # a meter leaves its cell whole
        listed.filter(cell=None).delete()
        listed.update(meter=None, day=None, kwh=None)
