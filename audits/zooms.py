"""The years, months, weeks and days that a household can page through."""

from datetime import date, timedelta

from dateutil.relativedelta import relativedelta
from django.db import models
from django.utils.translation import gettext_lazy as _

from meters.usage import Period


class Zoom(models.TextChoices):
    YEAR = "year", _("Year")
    MONTH = "month", _("Month")
    WEEK = "week", _("Week")
    DAY = "day", _("Day")

    @property
    def length(self) -> relativedelta:
        return relativedelta(**{f"{self.value}s": 1})  # type: ignore[arg-type]

    @property
    def a_year(self) -> relativedelta:
        """Days and weeks are compared with the same weekdays."""
        return relativedelta(weeks=52) if self in (Zoom.WEEK, Zoom.DAY) else relativedelta(years=1)

    def around(self, day: date) -> Period:
        start = {
            Zoom.YEAR: day.replace(month=1, day=1),
            Zoom.MONTH: day.replace(day=1),
            Zoom.WEEK: day - timedelta(day.weekday()),
            Zoom.DAY: day,
        }[self]
        return Period(start, start + self.length)


class Against(models.TextChoices):
    OTHERS = "others"
    PREVIOUS = "previous"
    LAST_YEAR = "last_year"
