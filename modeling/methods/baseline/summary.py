"""Each home's months and year, broken down and compared."""

from datetime import date, timedelta

import numpy as np
from dateutil.relativedelta import relativedelta

from common.period import YEAR_DAYS, Period
from meters.usage.daily import MIN_COVERAGE
from modeling.methods.baseline.breakdown import DailyParts
from modeling.methods.baseline.change import Changes
from modeling.methods.baseline.days import Days
from modeling.methods.baseline.results import Breakdown, Month, Summary

MONTHS = 13


def summarise(parts: DailyParts, changes: Changes) -> list[Summary]:
    """Return the summary of each home, up to its own newest day."""
    days = parts.days
    months: list[list[Month]] = [[] for _ in range(len(days))]
    month = Period.month_of(days.period.last_day)
    oldest = days.period.start + timedelta(int(days.ends.min())) - relativedelta(months=MONTHS)
    while month.end > max(oldest, days.period.start):
        for found, explained in zip(months, explain_month(parts, changes, month), strict=True):
            if explained and len(found) < MONTHS:
                found.insert(0, explained)
        month = Period.month_of(month.start - timedelta(1))
    return list(map(Summary, months, newest_years(parts)))


def explain_month(parts: DailyParts, changes: Changes, month: Period) -> list[Month | None]:
    """Return each home's calendar month, or None if it has no readings in it."""
    last_month = Period.month_of(month.start - timedelta(1))
    last_year = Period.month_of(month.start - relativedelta(years=1))
    compared = (changes.between(earlier, month) for earlier in (last_month, last_year))
    return [
        Month(breakdown, *both) if breakdown else None
        for breakdown, *both in zip(parts.breakdowns(month), *compared, strict=True)
    ]


def newest_years(parts: DailyParts) -> list[Breakdown | None]:
    """Return the breakdown of each home's newest 365 days."""
    days = parts.days
    is_in_year = np.arange(len(days.period)) >= days.ends[:, None] - YEAR_DAYS
    return parts.breakdowns(days.period, is_in_year)


def newest_whole_months(days: Days) -> list[date | None]:
    """Return the first day of each home's newest month that is over and has nearly all its days."""
    newest: list[date | None] = [None] * len(days)
    for month in Period(days.period.start.replace(day=1), days.period.end).whole_months:
        columns = days.period.columns(month)
        has_enough = days.is_known[:, columns].sum(axis=1) >= MIN_COVERAGE * len(month)
        for home in np.flatnonzero(has_enough & (days.ends >= columns.stop)):
            newest[home] = month.start
    return newest
