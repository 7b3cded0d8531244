"""The weather set against the readings."""

from datetime import date, datetime, timedelta

from django.db.models import Max, Min
from django.db.models.fields.json import KT
from django.utils import timezone
from django.utils.translation import gettext as _

from common.file_messages import day_in_digits
from common.period import Period
from households.queries import current_study
from meters.queries import published_imports
from weather import queries
from weather.fetching.open_meteo import NoAnswer
from weather.fetching.operations import place_to_fetch

FORECAST_IS_STALE_AFTER = timedelta(days=2)
MOST_DAYS_BEHIND = 7


def readings_period() -> Period | None:
    """Return the days from anyone's first reading to the last whole day of the newest."""
    span = published_imports().aggregate(start=Min(KT("report__start")), end=Max(KT("report__end")))
    if not span["start"]:
        return None
    start, end = (day_at(datetime.fromisoformat(span[side])) for side in ("start", "end"))
    return Period(start, max(end, start + timedelta(1)))


def trouble(*, now: datetime) -> str:
    """Say why the weather needs an operator, or return an empty string."""
    if current_study().closed_at:
        return ""
    if place := place_to_fetch():
        if place.problem:
            return str(NoAnswer(place.problem, place.reason))
        if place.forecast_at and now - place.forecast_at > FORECAST_IS_STALE_AFTER:
            day = day_in_digits(day_at(place.forecast_at))
            return _("Nothing has been fetched since %(day)s.") % {"day": day}
    last_day, readings = queries.last_day(), readings_period()
    if last_day and readings and (readings.last_day - last_day).days > MOST_DAYS_BEHIND:
        days = {"weather": day_in_digits(last_day), "readings": day_in_digits(readings.last_day)}
        return _("The weather ends on %(weather)s, but the readings go on to %(readings)s.") % days
    return ""


def day_at(moment: datetime) -> date:
    return timezone.localdate(moment, current_study().zone)
