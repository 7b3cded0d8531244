"""A household's prices, and what some kWh are worth at them."""

from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from fractions import Fraction
from zoneinfo import ZoneInfo

import numpy as np
from django.utils import timezone
from django.utils.functional import cached_property

from audits.comparison.standing import own_usage
from audits.costs.usage import typical_day, usage_of
from common.arrays import Floats
from common.period import YEAR_DAYS, Period
from common.request_cache import once_a_request
from households.models import Household
from households.queries import current_study
from meters.usage.household import readings_of
from tariffs.money import Money
from tariffs.pricing.clock import HALF_HOURS
from tariffs.pricing.cost import Cost, cost_of, rounded
from tariffs.pricing.schedule import Schedule
from tariffs.pricing.usage import Usage
from tariffs.pricing.what_if import Hours, Margins, half_hours_in
from tariffs.queries import Timeline, timeline_of

LEAST_KWH_A_DAY = 1.0  # also for a home of which nothing is known, which is then in the first block


@dataclass(frozen=True)
class Prices:
    """The tariffs of a household, or the study's default for a meter that has no household."""

    timeline: Timeline
    currency: str
    zone: ZoneInfo
    today: date
    household: Household | None = None
    kwh_a_day: float = LEAST_KWH_A_DAY  # where no readings say, for telling which block applies
    _known: dict[object, Margins] = field(default_factory=dict, compare=False, repr=False)

    def worth(
        self, kwh: float, *, hours: Hours | None = None, during: Period | None = None
    ) -> Money:
        """Return what using this many kWh more or less is worth, as an estimate without a sign.

        `hours` are from and until by the clock, such as (22, 6), or (0, 24) for a steady load.
        Without them, the kWh fall as the home's use does. They fall in a year at today's prices,
        or `during` a period at the prices of that time. The standing charge plays no part.
        """
        shape = None if hours is None else half_hours_in(hours).astype(float)
        return self.worth_in_shape(kwh, shape, during=during)

    def worth_in_shape(
        self, kwh: float, shape: Floats | None, *, during: Period | None = None
    ) -> Money:
        """Do as `worth` does, for kWh that fall on each day's half hours by these weights."""
        if (key := (during, self.kwh_a_day)) not in self._known:
            self._known[key] = self._margins(during)
        amount = abs(kwh) * self._known[key].price(shape)
        return Money(Decimal(f"{amount:.6f}"), self.currency, is_estimate=True)

    def at_a_use_of(self, kwh_a_day: float) -> "Prices":
        """Return them for a meter that uses about this much, which decides its block."""
        if not any(each.terms.has_blocks for each in self.timeline.schedule.dated):
            return self
        # Rounded, so that a city's meters share a few hundred results.
        return replace(self, kwh_a_day=max(float(f"{kwh_a_day:.2g}"), LEAST_KWH_A_DAY))

    def money(self, amount: Fraction | Decimal, *, is_estimate: bool = False) -> Money:
        return Money(rounded(Fraction(amount)), self.currency, is_estimate)

    def _margins(self, during: Period | None) -> Margins:
        schedule = self.timeline.schedule if during else self.timeline.schedule.as_of(self.today)
        terms = {each.terms for each in schedule.during(during or Period.window_to(self.today, 1))}
        if len(terms) == 1 and (only := terms.pop()).has_one_price:  # which needs no readings
            return Margins.all_at(float(only.rates[0].price))
        period = during or self._year
        day = typical_day(self.household) if self.household and schedule.changes(period) else None
        day = np.ones(HALF_HOURS) if day is None else day
        usual = np.outer(self._daily_kwh(period), day / day.sum())
        return Margins.of(Usage.imagined(period, self.zone, usual), schedule)

    @cached_property
    def _year(self) -> Period:
        usage = own_usage(self.household) if self.household else None
        return Period.window_to(usage.period.last_day if usage else self.today, YEAR_DAYS)

    def _daily_kwh(self, period: Period) -> Floats:
        """Return the home's kWh on each day, with its average day for any that it lacks."""
        kwh = np.full(len(period), self.kwh_a_day)
        if self.household and (usage := readings_of(self.household).daily(period)).kwh.any():
            kwh = np.where(usage.has_day[0], usage.kwh[0], usage.kwh_a_day(period)[0])
        return np.maximum(kwh, LEAST_KWH_A_DAY)


@once_a_request
def prices_of(household: Household) -> Prices | None:
    """Return the household's prices, or None if it has no tariff."""
    return _prices(household)


def default_prices() -> Prices | None:
    """Return the prices of the study's default tariff, or None. Using them takes no query."""
    return _prices(None)


def cost_for(household: Household, period: Period, schedule: Schedule) -> Cost:
    """Return what the household's readings in the period cost on this schedule."""
    usage = usage_of(household, period, by_the_clock=bool(schedule.changes(period)))
    return cost_of(usage, schedule)


def _prices(household: Household | None) -> Prices | None:
    if (timeline := timeline_of(household)) is None:
        return None
    study = current_study()
    today = timezone.localdate(timezone=study.zone)
    return Prices(timeline, study.currency, study.zone, today, household)
