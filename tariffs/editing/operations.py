"""The rules for any tariff's prices."""

from datetime import date
from decimal import Decimal

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils.formats import number_format
from django.utils.translation import gettext as _

from common.formatting import written
from households.queries import current_study
from tariffs import wording
from tariffs.models import PriceList, Tariff
from tariffs.pricing.checks import BadTerms, check
from tariffs.pricing.terms import Terms
from tariffs.queries import timeline_of

MAX_RATES, MAX_BLOCKS, MAX_PRICE_LISTS, MAX_NAME = 16, 4, 240, 40
MAX_PRICE, PRICE_PLACES, MAX_BLOCK_KWH = 10**7, 6, 10**6
FIRST_YEAR, YEARS_AHEAD = 1990, 5

UNUSUAL = "unusual"  # the code of a refusal that can be overruled
# Bills in these currencies give prices in hundredths, which people then type as they stand.
WITH_CENTS = {"$", "€", "£", "CHF", "Fr.", "EUR", "USD", "GBP", "AUD", "CAD", "NZD", "A$", "C$"}
USUAL_PRICE = Decimal("0.25")
MOST_TIMES_USUAL, MOST_KWH_IN_A_DAYS_CHARGE = 8, 30


@transaction.atomic
def save_prices(prices: PriceList, *, today: date) -> None:
    """Store a new or a corrected price list."""
    try:
        check(prices.terms)
    except BadTerms as error:
        raise ValidationError(wording.refusal(error, prices.terms), error.fault) from None
    refuse_far_day(prices.start, today=today)
    starts = list(_locked(prices.tariff).exclude(pk=prices.pk).values_list("start", flat=True))
    if prices.start is None and starts and (not prices.pk or None in starts):
        raise ValidationError(_("Give the day from which these prices apply."))
    if prices.start and prices.start in starts:
        said = _("Other prices already begin on %(day)s. Correct those, or give another day.")
        raise ValidationError(said % {"day": written(prices.start, "j F Y")})
    if len(starts) >= MAX_PRICE_LISTS:
        said = _("A tariff holds %(count)d changes of price. Remove an old one first.")
        raise ValidationError(said % {"count": MAX_PRICE_LISTS})
    prices.save()


@transaction.atomic
def remove_prices(prices: PriceList) -> None:
    """Remove a price list, after which the one before it lasts longer."""
    if not _locked(prices.tariff).exclude(pk=prices.pk).exists():
        raise ValidationError(_("A tariff needs prices. Correct these, or remove the tariff."))
    prices.delete()


def refuse_far_day(day: date | None, *, today: date) -> None:
    if day and not FIRST_YEAR <= day.year <= today.year + YEARS_AHEAD:
        said = _("Please check the year. It must be from %(first)d to %(last)d.")
        raise ValidationError(said % {"first": FIRST_YEAR, "last": today.year + YEARS_AHEAD})


def refuse_unusual(terms: Terms, *, today: date) -> None:
    """Refuse a price that looks as if it had been typed in cents or pence."""
    currency = current_study().currency
    usual = USUAL_PRICE if currency in WITH_CENTS else 0
    if default := timeline_of(None):
        usual = max(usual, *(rate.price for rate in default.schedule.on(today).terms.rates))
    days = terms.standing_per.days_around(today)
    for_kwh = [terms.export_price, *(each.price for rate in terms.rates for each in rate.steps)]
    limits = [(price, usual * MOST_TIMES_USUAL) for price in for_kwh]
    for price, limit in [
        *limits,
        (terms.standing_charge, usual * MOST_KWH_IN_A_DAYS_CHARGE * days),
    ]:
        if price > limit > 0:
            said = _("%(price)s is very high. If the bill says cents or pence, type %(meant)s.")
            meant = number_format(f"{price.scaleb(-2):f}")
            words = {"price": wording.price(price, currency), "meant": meant}
            raise ValidationError(said % words, UNUSUAL)


def _locked(tariff: Tariff) -> QuerySet[PriceList]:
    """Return the tariff's price lists, which nobody else changes until the transaction ends."""
    if not Tariff.objects.select_for_update().filter(pk=tariff.pk):
        raise ValidationError(_("This tariff has just been removed."))
    return PriceList.objects.filter(tariff=tariff)
