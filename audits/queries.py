from datetime import date

from django.db.models import Max

from audits.models import Comparison, PeerFigures, Span
from households.queries import current_study
from meters.usage import Period
from modeling.models import Fit


def newest_comparison() -> Comparison | None:
    return Comparison.objects.order_by("pk").last()


def figures(comparison: Comparison | None, span: Span, period: Period) -> dict[date, PeerFigures]:
    """By the last day of their span."""
    if comparison is None:
        return {}
    rows = comparison.figures.filter(span=span, last_day__gte=period.start, last_day__lt=period.end)
    return {row.last_day: row for row in rows}


def window_figures(comparison: Comparison | None, last_day: date) -> PeerFigures | None:
    return figures(comparison, Span.WINDOW, Period.window_to(last_day, days=1)).get(last_day)


def edition() -> str:
    """Changes when an open comparison or audit goes out of date. It says nothing about any home."""
    fits = Fit.objects.filter(method=current_study().audit_method)
    newest = [rows.aggregate(pk=Max("pk"))["pk"] for rows in (fits, Comparison.objects.all())]
    return "{}.{}".format(*newest)
