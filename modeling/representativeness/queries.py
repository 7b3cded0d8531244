"""Reading every meter's usage in a period, whose it is, and the stored comparison."""

from statistics import median_low

import numpy as np
from django.db.models import Exists, OuterRef, QuerySet

from common.arrays import Floats
from common.period import Period
from households.admission.queries import admitted
from households.models import Household
from meters import queries as meter_queries
from meters.models import Occupancy
from meters.usage import coverage
from meters.usage.daily import OUTCOME_DAYS
from meters.usage.net_metering import NetMetering
from meters.usage.occupancy_periods import OccupancyPeriod
from meters.usage.queries import HOUSEHOLD_DAYS_IN_A_BATCH, usage_in_occupancies
from meters.usage.storage import PublishedReadings
from modeling.fits.queries import digest, usage_revision
from modeling.models import SampleCheck
from modeling.representativeness.table import Table
from questions.models import Answer, State


def newest_table() -> Table | None:
    return Table.from_json(
        SampleCheck.objects.order_by("pk").values_list("table", flat=True).last()
    )


def answered() -> QuerySet[Household]:
    """Return the admitted households that have an answer, given here or imported."""
    given = Answer.objects.filter(household=OuterRef("pk"), state=State.ANSWERED)
    return admitted().filter(Exists(given))


def revision() -> str:
    """Return a digest that changes with the readings, and with who takes part or has answered."""
    return digest([usage_revision(), str(list(answered().order_by("pk").values_list("pk")))])


def is_outdated() -> bool:
    if (stored := SampleCheck.objects.order_by("pk").last()) is None:
        return meter_queries.published_imports().filter(owner=None).exists()
    return stored.revision != revision()


def newest_window() -> Period | None:
    """Return the newest four weeks that half of the utility's meters have reached."""
    newest = coverage.newest_at_meters()
    days = [
        newest[pk] for pk in meter_queries.meters().values_list("pk", flat=True) if pk in newest
    ]
    return Period.window_to(median_low(days)) if days else None


def usage_of(meters: list[int], period: Period) -> Floats:
    """Return each meter's kWh in 30 days, or NaN if it does not count.

    The rules are those of every figure about homes, so that both sides are measured alike.
    """
    readings, size = PublishedReadings.of(), max(1, HOUSEHOLD_DAYS_IN_A_BATCH // len(period))
    whole = [OccupancyPeriod(meter, meter) for meter in meters]
    kwh_a_day = np.full(len(meters), np.nan)
    for start in range(0, len(meters), size):
        batch = slice(start, start + size)
        usage = usage_in_occupancies(meters[batch], whole[batch], readings, period)
        kwh_a_day[batch] = usage.total(period) / len(period)
    withdrawn = _occupancies_in(period).filter(household__consented_at=None)
    kwh_a_day[np.isin(meters, list(withdrawn.values_list("meter", flat=True)))] = np.nan
    kwh_a_day[NetMetering.in_occupancies(whole, readings).during(period, meters)] = np.nan
    counts = meter_queries.rulings_on(meters).admit(kwh_a_day)
    return np.where(counts, kwh_a_day * OUTCOME_DAYS, np.nan)


def residents_in(period: Period) -> dict[int, int]:
    """Return, by meter, the household that lived there for most of the period."""
    stays = _occupancies_in(period).values_list("household", "meter", "start", "end")
    return {
        meter: household
        for household, meter, start, end in stays
        if 2 * len(period.cut_to(Period(start or period.start, end or period.end))) > len(period)
    }


def _occupancies_in(period: Period) -> QuerySet[Occupancy]:
    return Occupancy.objects.exclude(start__gte=period.end).exclude(end__lte=period.start)
