"""How the summary's cards write dates and amounts."""

import math

from django.utils.translation import pgettext

from common.formatting import grouped, written
from common.period import Period


def dates(period: Period) -> str:
    """Name a whole month by itself, and any other period by its first and last day."""
    first, last = period.start, period.last_day
    if period == Period.month_of(first):
        return written(first, "F Y")
    if first == last:
        return written(last, "j F Y")
    dash = "–" if Period.month_of(first) == Period.month_of(last) else " – "
    return dash.join(_ends(period))


def during(period: Period) -> str:
    """Name a period with its preposition, which in most languages depends on its kind."""
    if period == Period.month_of(period.start):
        # Translators: this and the next two follow "than", "as" or a verb. It is "in March 2026".
        return pgettext("period", "in %(month)s") % {"month": dates(period)}
    if len(period) == 1:
        return pgettext("period", "on %(day)s") % {"day": dates(period)}
    first, last = _ends(period)
    # Translators: "in 3–14 March 2026", where first is only "3" if the month is the same.
    return pgettext("period", "in %(first)s–%(last)s") % {"first": first, "last": last}


def _ends(period: Period) -> tuple[str, str]:
    """Write the first and last day, without saying their month or year twice."""
    first, last = period.start, period.last_day
    pattern = "j F Y" if first.year != last.year else "j F" if first.month != last.month else "j"
    return written(first, pattern), written(last, "j F Y")


def whole(kwh: float) -> int:
    """Round a measured total as the history does, by way of its hundredths."""
    return round(round(kwh, 2))


def number(kwh: float) -> str:
    return grouped(round(kwh))


def roughly(kwh: float) -> str:
    """Write an estimate with no more than two digits that matter."""
    return number(float(f"{kwh:.2g}"))


def in_a_range(kwh: float, low: float, high: float) -> tuple[str, str, str]:
    """Write an estimate and its range, as coarsely as still keeps the three apart."""
    step = min(kwh / 10, kwh - low, high - kwh)
    digits = -math.floor(math.log10(max(step, 1)))
    return number(round(kwh, digits)), number(round(low, digits)), number(round(high, digits))
