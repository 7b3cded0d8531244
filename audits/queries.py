from datetime import date, datetime
from functools import lru_cache

from audits.models import Comparison, GroupFigures, PeerFigures, Span
from households.memory import once_a_request
from meters.usage import Period
from modeling.queries import shown_fit


@once_a_request
def newest_comparison() -> Comparison | None:
    return Comparison.objects.order_by("pk").last()


def figures(comparison: Comparison | None, span: Span, period: Period) -> dict[date, PeerFigures]:
    """By the last day of their span."""
    every = _figures(comparison.pk, comparison.created_at) if comparison else {}
    return {day: every[span, day] for day in period.days if (span, day) in every}


def window_figures(comparison: Comparison | None, last_day: date) -> PeerFigures | None:
    return figures(comparison, Span.WINDOW, Period.window_to(last_day, days=1)).get(last_day)


def group_figures(comparison: Comparison, last_day: date) -> list[GroupFigures]:
    return _groups(comparison.pk, comparison.created_at, last_day)


def edition() -> str:
    """Changes when an open comparison or audit goes out of date. It says nothing about any home."""
    return ".".join(str(each and each.pk) for each in (shown_fit(), newest_comparison()))


# A comparison never changes, so a process reads it once. Its time tells it from a restored one's.


@lru_cache(maxsize=2)
def _figures(comparison: int, created_at: datetime) -> dict[tuple[str, date], PeerFigures]:
    rows = PeerFigures.objects.filter(comparison=comparison)
    return {(row.span, row.last_day): row for row in rows}


@lru_cache(maxsize=100)
def _groups(comparison: int, created_at: datetime, last_day: date) -> list[GroupFigures]:
    return list(GroupFigures.objects.filter(comparison=comparison, last_day=last_day))
