"""The job that evaluates an analyst's list of meters."""

from collections.abc import Collection
from functools import partial

from django.utils.translation import gettext_lazy as _

from common.progress import Progress, part_of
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

    def evaluate(counted: Collection[int], stage: Progress) -> listed_meters.ListEvaluation:
        may_compare = partial(totals.comparators, listed=changes, counted=counted)
        return listed_meters.evaluate_meters(changes, savings_list.end, stage, may_compare)

    found = evaluate(changes, part_of(progress, 0, 0.5))
    if (counted := totals.would_count(savings_list, found)) and counted != changes.keys():
        found = evaluate(counted, part_of(progress, 0.5, 1))
    totals.publish(savings_list, found)
