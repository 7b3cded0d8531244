"""Putting prices, their times and their faults into words."""

from datetime import date
from decimal import Decimal
from typing import NamedTuple

from django.utils.dates import WEEKDAYS_ABBR
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext

from common.formatting import grouped, written
from tariffs import rate_names
from tariffs.money import in_currency
from tariffs.pricing.checks import BadTerms, Fault
from tariffs.pricing.terms import ALL_YEAR, EVERY_DAY, LEAP_YEAR, Block, Per, Rate, Terms, When

PER = {
    Per.DAY: gettext_lazy("a day"),
    Per.MONTH: gettext_lazy("a month"),
    Per.YEAR: gettext_lazy("a year"),
}


class Row(NamedTuple):
    """One price of a tariff."""

    label: str
    times: str
    price: str


def rows_of(terms: Terms, currency: str) -> list[Row]:
    rows = [
        Row(label_of(rate, block), _times_among(rate, terms), a_kwh(block.price, currency))
        for rate in terms.rates
        for block in rate.steps
    ]
    if terms.standing_charge:
        charge = standing(terms.standing_charge, terms.standing_per, currency)
        rows.append(Row(_("Standing charge"), "", charge))
    if terms.export_price:
        rows.append(Row(_("Sent to the grid"), "", a_kwh(terms.export_price, currency)))
    return rows


def in_one_line(terms: Terms, currency: str) -> str:
    rows = rows_of(terms, currency)
    return "; ".join(f"{label}{times and f' ({times})'}: {price}" for label, times, price in rows)


def label_of(rate: Rate, block: Block) -> str:
    """Name one block of a rate."""
    name = rate_names.shown(rate.name) or _("Electricity")
    if not rate.blocks:
        return name
    end = next((each.above_kwh for each in rate.blocks if each.above_kwh > block.above_kwh), 0)
    if not block.above_kwh:
        said = _("%(name)s, first %(end)s kWh a month")
    elif end:
        said = _("%(name)s, %(start)s to %(end)s kWh a month")
    else:
        said = _("%(name)s, above %(start)s kWh a month")
    return said % {"name": name, "start": grouped(block.above_kwh), "end": grouped(end)}


def price(amount: Decimal, currency: str) -> str:
    """Write a price with all its decimals. A fraction has at least two."""
    places = max(-int(amount.normalize().as_tuple().exponent), 0)
    return in_currency(round(amount, max(places, 2) if places else 0), currency)


def a_kwh(amount: Decimal, currency: str) -> str:
    return _("%(price)s a kWh") % {"price": price(amount, currency)}


def standing(amount: Decimal, per: Per, currency: str) -> str:
    return f"{price(amount, currency)} {PER[per]}"


def times_of(when: When) -> str:
    """Return such words as "Mon to Fri, 22:00 to 06:00, 1 Nov to 31 Mar"."""
    said = []
    if when.weekdays != EVERY_DAY:
        names = [str(WEEKDAYS_ABBR[day]) for day in when.weekdays]
        is_run = 2 < len(names) == when.weekdays[-1] - when.weekdays[0] + 1
        # Translators: Such as "Mon to Fri".
        run = pgettext("days of the week", "%(first)s to %(last)s")
        said.append(run % {"first": names[0], "last": names[-1]} if is_run else ", ".join(names))
    if not when.is_all_day:
        said.append(hours_of(*when.minutes))
    if when.season != ALL_YEAR:
        said.append(dates_of(*(date(LEAP_YEAR, *day) for day in when.season)))
    return ", ".join(said) or _("at all times")


def dates_of(first: date, last: date) -> str:
    days = {"first": written(first, "j M"), "last": written(last, "j M")}
    return _("%(first)s to %(last)s") % days


def hours_of(start: int, end: int) -> str:
    """Write a stretch of the clock, given in minutes since midnight."""
    first, last = (f"{minute // 60:02}:{minute % 60:02}" for minute in (start, end))
    # Translators: Such as "22:00 to 06:00".
    return pgettext("times of day", "%(first)s to %(last)s") % {"first": first, "last": last}


def refusal(error: BadTerms, terms: Terms) -> str:
    """Say what is wrong with the terms, and how to mend it."""
    names = [
        _("“%(name)s”") % {"name": rate_names.shown(terms.rates[place].name)}
        if terms.rates[place].name
        else _("price %(number)d") % {"number": place + 1}
        for place in error.rates
    ]
    times = times_of(error.when) if error.when else _("at all other times")
    if error.fault is Fault.GAP:
        said = _("These times have no price: %(times)s. Add one, or a price for all other times.")
        return said % {"times": times}
    if error.fault is Fault.OVERLAP:
        said = _("Both %(one)s and %(other)s apply: %(times)s. Give those times to one of them.")
        return said % {"one": names[0], "other": names[1], "times": times}
    return _("Each block must begin at more kWh than the one before it.")


def _times_among(rate: Rate, terms: Terms) -> str:
    if len(terms.rates) == 1:
        return ""
    return times_of(rate.when) if rate.when else _("at all other times")
