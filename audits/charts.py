"""The comparison's charts as plain values, for Chart.js and for the table beside each."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from datetime import date
from typing import Any, Literal

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from audits import queries
from audits.models import Comparison, PeerFigures, Span
from audits.standing import Standing
from meters.usage import DailyUsage, Period

MONTHS = 12


@dataclass(frozen=True)
class Series:
    label: str
    look: Literal["bars", "average", "efficient"]
    values: list[float | None]


@dataclass(frozen=True)
class Chart:
    name: str
    heading: str  # of the table's first column
    labels: list[str]
    series: list[Series]
    mine: int | None = None  # the bar that is this home's, where the others are not
    horizontal: bool = False
    from_bills: bool = False

    @property
    def spec(self) -> dict[str, Any]:
        return asdict(self)

    @property
    def rows(self) -> list[tuple[str, tuple[float | None, ...]]]:
        cells = zip(*(series.values for series in self.series), strict=True)
        return list(zip(self.labels, cells, strict=True))


def beside_others(standing: Standing, peers: PeerFigures) -> Chart:
    labels = [_("Efficient homes"), _("Average home"), _("Your home")]
    kwh = Series(_("kWh in 30 days"), "bars", [peers.efficient, peers.average, standing.kwh])
    return Chart("beside", _("Home"), labels, [kwh], mine=2, horizontal=True)


def line_up(standing: Standing, peers: PeerFigures) -> Chart | None:
    if not peers.band_averages:
        return None
    labels = [str(place + 1) for place in range(len(peers.band_averages))]
    labels[standing.band] = _("Your group")
    kwh = Series(_("The group's average, kWh"), "bars", peers.band_averages)
    return Chart("line-up", _("Group"), labels, [kwh], mine=standing.band)


def by_day(usage: DailyUsage, window: Period, comparison: Comparison | None) -> Chart | None:
    own = {day: usage.metered(day)[0] for day in window.days}
    if all(map(math.isnan, own.values())):
        return None
    series = _history(own, queries.figures(comparison, Span.DAY, window), digits=1)
    return Chart("days", _("Day"), [date_format(day, "j M") for day in own], series)


def by_month(usage: DailyUsage, comparison: Comparison | None) -> Chart | None:
    known = [month for month in usage.period.whole_months if not math.isnan(usage.total(month)[0])]
    if len(known) < 2:
        return None
    months = Period(known[0].start, known[-1].end).whole_months[-MONTHS:]
    own = {month.last_day: usage.total(month)[0] for month in months}
    return Chart(
        "months",
        _("Month"),
        [date_format(day, "M Y") for day in own],
        _history(own, queries.figures(comparison, Span.MONTH, usage.period), digits=0),
        from_bills=any(usage.is_billed(month)[0] for month in months),
    )


def _history(
    own: Mapping[date, float], peers: Mapping[date, PeerFigures], digits: int
) -> list[Series]:
    kwh = [None if math.isnan(value) else round(float(value), digits) for value in own.values()]
    series = [Series(_("Your home"), "bars", kwh)]
    others = [peers.get(day) for day in own]
    if any(others):
        series += [
            Series(_("Average home"), "average", [row.average if row else None for row in others]),
            Series(
                _("Efficient homes"),
                "efficient",
                [row.efficient if row else None for row in others],
            ),
        ]
    return series
