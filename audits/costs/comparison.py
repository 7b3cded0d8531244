"""A household's last year on each offered tariff, and with its large loads at other hours."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction

import numpy as np
from django.utils import timezone
from django.utils.functional import cached_property

from audits.comparison.standing import own_usage
from audits.costs.queries import Prices, prices_of
from audits.costs.statement import Statement
from audits.costs.usage import usage_of
from audits.summary.queries import summary_of
from common.period import YEAR_DAYS, Period
from households.models import Household
from households.queries import current_study
from meters.usage.household import readings_of
from modeling.methods.baseline.results import EndUse
from tariffs import wording
from tariffs.models import Tariff
from tariffs.money import Money
from tariffs.pricing.cost import cost_of, rounded
from tariffs.pricing.schedule import Schedule
from tariffs.pricing.usage import Usage
from tariffs.pricing.what_if import Hours, Load
from tariffs.queries import offered

FEWEST_FINE_DAYS = 7
DAYS_OF_A_FULL_YEAR = 350  # with readings
EVENING = (17, 22)
WORTH_MOVING = 0.02  # of the home's use
WORTH_SWITCHING = Decimal("0.01")  # of its cost


@dataclass(frozen=True)
class Offer:
    """What the period would have cost on one tariff. Sums are None if the readings cannot tell."""

    tariff: Tariff
    is_yours: bool
    then: Money | None = None  # at the prices of the time
    now: Money | None = None  # at today's
    change: Money | None = None  # at today's prices, from the household's own tariff

    @property
    def is_estimate(self) -> bool:
        return any(each and each.is_estimate for each in (self.then, self.now))

    @property
    def prices_changed(self) -> bool:
        return bool(self.then and self.now and self.then.amount != self.now.amount)


@dataclass(frozen=True)
class Shift:
    """What moving a load would change on one tariff, at today's prices."""

    tariff: Tariff
    is_yours: bool
    hours: Hours | None = None  # None if the price is the same at all hours
    change: Money | None = None  # a saving at the best hours or, failing any, the worst hours' cost

    @property
    def times(self) -> str:
        return _times(self.hours) if self.hours else ""

    @property
    def saves(self) -> bool:
        return self.change is not None and self.change.amount < 0


@dataclass(frozen=True)
class Movable:
    """A large load, and what moving it would change."""

    is_block: bool  # it comes back at the same hours; otherwise it is the evening's use
    hours: Hours
    kwh: int
    percent: int
    shifts: list[Shift]

    @property
    def times(self) -> str:
        return _times(self.hours)


@dataclass(frozen=True)
class TariffComparison:
    household: Household
    prices: Prices | None
    usage: Usage
    is_fine: bool  # it has readings by the hour or finer

    @property
    def period(self) -> Period:
        return self.usage.period

    @property
    def days(self) -> int:
        return int(np.count_nonzero(self.usage.coverage))

    @property
    def is_a_year(self) -> bool:
        return self.days >= DAYS_OF_A_FULL_YEAR

    @property
    def kwh(self) -> float:
        return float(self.usage.kwh.sum())

    @cached_property
    def statement(self) -> Statement | None:
        """Return what the period cost on the tariffs that the household was on."""
        if self.prices is None:
            return None
        cost = cost_of(self.usage, self.prices.timeline.schedule)
        return Statement(self.period, cost, self.prices)

    @cached_property
    def yours(self) -> Tariff | None:
        return self.prices.timeline.tariff_on(self._today) if self.prices else None

    @cached_property
    def offers(self) -> list[Offer]:
        """Return the household's tariff and the offered ones, from the cheapest today."""
        return [
            replace(each, then=self._cost(self._schedules[each.tariff]))
            for each in self._offers_today
        ]

    @cached_property
    def _offers_today(self) -> list[Offer]:
        now = {each: self._cost(then.as_of(self._today)) for each, then in self._schedules.items()}
        yours = now[self.yours] if self.yours else None
        offers = [
            Offer(
                tariff,
                tariff == self.yours,
                now=cost,
                change=cost - yours if cost and yours else None,
            )
            for tariff, cost in now.items()
        ]
        return sorted(offers, key=lambda each: each.now.amount if each.now else Decimal("inf"))

    @property
    def prices_changed(self) -> bool:
        return any(each.prices_changed for each in self.offers)

    @property
    def is_compared(self) -> bool:
        """Say whether some other tariff can be set against the household's own."""
        return any(each.change and not each.is_yours for each in self.offers)

    @property
    def better(self) -> Offer | None:
        """Return the cheapest offer at today's prices, if it saves enough to be worth a word."""
        best = next(iter(self._offers_today), None)
        if not (best and best.change and best.now):
            return None
        least = max(WORTH_SWITCHING * abs(best.now.amount), Decimal(1))
        return best if -best.change.amount > least else None

    @cached_property
    def movables(self) -> list[Movable]:
        """Return the home's regular block and its evening, if some tariff cares when they run."""
        todays = {tariff: each.as_of(self._today) for tariff, each in self._schedules.items()}
        if not (self.is_fine and any(each.changes(self.period) for each in todays.values())):
            return []
        return [
            Movable(
                is_block,
                load.hours,
                round(load.kwh.sum()),
                round(100 * load.kwh.sum() / self.kwh),
                [
                    self._shift(load, tariff, schedule)
                    for tariff, schedule in todays.items()
                    if tariff == self.yours or schedule.changes(self.period)
                ],
            )
            for is_block, load in self._loads()
            if load.kwh.sum() > WORTH_MOVING * self.kwh
        ]

    def _loads(self) -> list[tuple[bool, Load]]:
        evening = (False, Load.of(self.usage, EVENING))
        summary = summary_of(self.household)
        year = summary.year if summary else None
        if not (year and year.block_hours and (kwh := year.kwh_of(EndUse.BLOCK))):
            return [evening]
        block = Load.of(self.usage, year.block_hours, at_most=kwh / year.kwh * self.kwh)
        is_the_evening = np.minimum(block.kwh, evening[1].kwh).sum() > evening[1].kwh.sum() / 2
        return [(True, block)] if is_the_evening else [(True, block), evening]

    def _shift(self, load: Load, tariff: Tariff, schedule: Schedule) -> Shift:
        if not schedule.changes(self.period):
            return Shift(tariff, tariff == self.yours)
        best, worst = load.cheapest_and_dearest(schedule)
        move = best if best.change <= -1 else worst
        return Shift(
            tariff, tariff == self.yours, move.hours, self._money(move.change, is_estimate=True)
        )

    @cached_property
    def _schedules(self) -> dict[Tariff, Schedule]:
        yours = [self.yours] if self.yours else []
        others = [each for each in offered() if each not in yours]
        return {tariff: tariff.schedule for tariff in [*yours, *others]}

    @cached_property
    def _today(self) -> date:
        return timezone.localdate(timezone=self.usage.zone)

    def _cost(self, schedule: Schedule) -> Money | None:
        if schedule.changes(self.period) and not self.is_fine:
            return None
        cost = cost_of(self.usage, schedule)
        return self._money(cost.exact, is_estimate=bool(cost.doubts))

    def _money(self, amount: Fraction, *, is_estimate: bool) -> Money:
        return Money(rounded(amount), current_study().currency, is_estimate)


def comparison_of(household: Household) -> TariffComparison | None:
    """Return the comparison over its newest year at its present home, or None without readings.

    Where only a part of that year has fine readings, it is over that part.
    """
    if (year := _last_year(household)) is None:
        return None
    fine = [day for day, curve in readings_of(household).curves(year).items() if curve.step]
    if is_fine := len(fine) >= FEWEST_FINE_DAYS:
        year = Period(min(fine), max(fine) + timedelta(1))
    usage = usage_of(household, year, by_the_clock=True)
    return TariffComparison(household, prices_of(household), usage, is_fine)


def _last_year(household: Household) -> Period | None:
    if (usage := own_usage(household)) is None:
        return None
    readings = readings_of(household)
    whole = np.flatnonzero(
        np.isclose(usage.coverage[0, -2:], 1)
    )  # the newest day may be unfinished
    last_day = usage.period.days[-2:][whole[-1]] if len(whole) else usage.period.last_day
    year = Period.window_to(last_day, YEAR_DAYS)
    moved_in = max((each.start or date.min for each in readings.occupancies), default=date.min)
    if len(readings.occupancies) > 1 and moved_in < year.end:
        return readings.span(year.cut_to(Period(moved_in, date.max))) or readings.span(year)
    return readings.span(year)


def _times(hours: Hours) -> str:
    return wording.hours_of(round(60 * hours[0]), round(60 * hours[1]))
