"""The sums of money beside other pages' kWh. Each is None for a home without a tariff."""

from dataclasses import dataclass
from fractions import Fraction

from django.utils.functional import cached_property

from audits.audit.cards import Card
from audits.audit.explanation import Explanation
from audits.comparison.standing import Standing
from audits.costs.queries import Prices, cost_for, prices_of
from audits.day.insight import Insight
from audits.day.load_profile import LoadProfile
from audits.models import Alert
from households.models import Household
from meters.usage.daily import OUTCOME_DAYS
from meters.usage.household import readings_of
from modeling.methods.patterns.salience import half_hours_of
from tariffs.money import Money

STEADY = (0, 24)


@dataclass(frozen=True)
class UsageCosts:
    """The usage page's sums, worked out as it asks for them."""

    household: Household
    standing: Standing | None
    alert: Alert | None

    @cached_property
    def of_30_days(self) -> Money | None:
        """Return the cost of the standing's days, scaled up to 30 as its kWh are."""
        if not (self.standing and (prices := prices_of(self.household))):
            return None
        window = self.standing.window
        days = Fraction(readings_of(self.household).daily(window).coverage.sum())
        cost = cost_for(self.household, window, prices.timeline.schedule)
        return prices.money(cost.exact * OUTCOME_DAYS / days).estimate

    @cached_property
    def of_alert(self) -> Money | None:
        if not (self.alert and (prices := prices_of(self.household))):
            return None
        return prices.worth(self.alert.extra_kwh_30d, hours=STEADY)


def of_base_load(household: Household, profile: LoadProfile) -> Money | None:
    """Return what a year of the base load costs."""
    if not (prices := prices_of(household)):
        return None
    if not profile.is_net_metered:
        return prices.worth(profile.always_on_kwh_a_year, hours=STEADY)
    bought = profile.always_on_bought_by_hour.repeat(2)
    return prices.worth_in_shape(profile.always_on_kwh_bought_a_year, bought)


def of_cards(household: Household, audit: Explanation) -> dict[int, Money | None]:
    """Return what each card's kWh are worth, by its question."""
    return {each.question.pk: of_change(household, each, each.amount) for each in audit.cards}


def of_change(household: Household, card: Card, kwh: float) -> Money | None:
    """Return what some kWh of a card are worth, unless it only marks a kind of home."""
    prices = None if card.in_percent or card.marker else prices_of(household)
    return prices.worth(kwh) if prices else None


def of_guesses(household: Household, insights: list[Insight]) -> dict[int, Money | None]:
    return {each.question.pk: of_hours(prices_of(household), each) for each in insights}


def of_hours(prices: Prices | None, insight: Insight) -> Money | None:
    """Return what 30 days of a guess's busy hours are worth."""
    if not (prices and insight.priced):
        return None
    busy, shape = half_hours_of(insight.priced), 0 * insight.profile.half_hours
    shape[busy] = insight.profile.half_hours[busy]
    return prices.worth_in_shape(insight.priced_kwh_30d, shape)
