"""The analysts' lists of meters that changed something, with their totals."""

from datetime import date, timedelta

from cattrs.preconf.json import make_converter
from django.db import models
from django.utils.functional import cached_property

from households.models import User
from jobs.models import JobRecord
from meters.models import Meter
from modeling.savings.results import ListTotal

converter = make_converter()


class SavingsList(JobRecord):
    """One list. It is never deleted, since later totals must allow for it."""

    LONGEST_NAME = 100

    name = models.CharField(max_length=LONGEST_NAME)
    end = models.DateField()  # excluded
    listed = models.PositiveIntegerField()
    unknown = models.PositiveIntegerField(default=0)  # of those, the ids that no meter has
    started_by = models.ForeignKey(User, models.SET_NULL, null=True)
    results = models.JSONField(null=True)

    def __str__(self) -> str:
        return self.name

    @property
    def last_day(self) -> date:
        return self.end - timedelta(1)

    @cached_property
    def total(self) -> ListTotal | None:
        return converter.structure(self.results, ListTotal) if self.results else None

    def keep(self, total: ListTotal) -> None:
        self.results = converter.unstructure(total)
        self.save(update_fields=["results"])


class ListedMeter(models.Model):
    """A meter on a list. Once that is evaluated, only those in its total or too large are kept.

    An erased home leaves its cell's number and nothing else.
    """

    savings_list = models.ForeignKey(SavingsList, models.CASCADE, related_name="meters")
    meter = models.ForeignKey(Meter, models.CASCADE, null=True, related_name="+")
    day = models.DateField(null=True)
    kwh = models.FloatField(null=True)  # the larger of what it used and was expected to
    cell = models.PositiveIntegerField(null=True)  # see `modeling.savings.partition`
    is_too_large = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Meter {self.meter_id} on list {self.savings_list_id}"
