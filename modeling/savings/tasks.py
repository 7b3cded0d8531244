"""The job that evaluates an analyst's list of meters."""

from django.utils.translation import gettext_lazy as _

from common.progress import Progress
from jobs.models import Lane
from jobs.registry import job
from modeling.models import SavingsList


@job(_("Work out what a list of meters saved"), Lane.ANALYSES)
def evaluate_savings_list(progress: Progress, pk: int) -> None:
    from modeling.savings import listed_meters, totals  # here, so that no web process loads SciPy

    savings_list = SavingsList.objects.get(pk=pk)
    if savings_list.results:  # an earlier attempt was interrupted at its very end
        return
    changes = {pk: day for pk, day in savings_list.meters.values_list("meter", "day") if day}
    found = listed_meters.evaluate_meters(changes, savings_list.end, progress)
    totals.publish(savings_list, found)
