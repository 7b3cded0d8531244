"""The comparison's charts."""

from collections.abc import Sequence

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from audits.models import PeerFigures
from audits.overview import Point
from audits.standing import Standing
from households.charts import Chart, Series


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


def by_day(days: Sequence[Point]) -> Chart | None:
    return _history("days", _("Day"), "j M", days)


def by_month(months: Sequence[Point]) -> Chart | None:
    return _history("months", _("Month"), "M Y", months)


def _history(name: str, heading: str, dates: str, points: Sequence[Point]) -> Chart | None:
    series = [Series(_("Your home"), "bars", [point.kwh for point in points])]
    if any(point.average is not None for point in points):
        series += [
            Series(_("Average home"), "average", [point.average for point in points]),
            Series(_("Efficient homes"), "efficient", [point.efficient for point in points]),
        ]
    labels = [date_format(point.last_day, dates) for point in points]
    return Chart(name, heading, labels, series) if points else None
