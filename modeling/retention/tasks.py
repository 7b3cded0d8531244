"""Deleting the records of runs that hold no result. One with a result is the analyst's to keep."""

from datetime import datetime, timedelta

from django.db.models import Q

from jobs.registry import periodic
from modeling.models import Analysis, Grouping, ModelComparison, Snapshot

KEPT_FOR = timedelta(days=30)


@periodic(every=3600)
def forget_empty_runs(now: datetime) -> None:
    """Delete the runs that failed, were cancelled or were refused, and what only they used."""
    is_old = Q(job__finished_at__lt=now - KEPT_FOR)
    Analysis.objects.filter(is_old, supported=None).delete()
    Grouping.objects.filter(is_old, results__isnull=True).delete()
    # A comparison loses each of its questions to the next one that has it.
    ModelComparison.objects.filter(is_old, questions=None, servingnetwork=None).delete()
    Snapshot.objects.filter(analysis=None, taken_at__lt=now - KEPT_FOR).only("pk").delete()
