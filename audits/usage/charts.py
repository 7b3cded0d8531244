"""The usage page's charts."""

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from audits.comparison.similar_homes import SimilarHomes
from audits.comparison.standing import Standing
from audits.models import PeerFigures
from audits.usage.history import Against, History, Zoom
from common.charts import Chart, Series
from common.formatting import written


def beside_others(standing: Standing, peers: PeerFigures, similar: SimilarHomes | None) -> Chart:
    """Chart a household's 30 days beside the efficient, average and similar homes."""
    bars = {_("Efficient homes"): peers.efficient, _("Average home"): peers.average}
    bars |= {_("Homes like yours"): similar.average} if similar else {}
    bars[_("Your home")] = standing.kwh
    kwh = Series(_("kWh in 30 days"), "bars", list(bars.values()))
    return Chart("beside", _("Home"), list(bars), [kwh], mine=len(bars) - 1, horizontal=True)


def line_up(standing: Standing, peers: PeerFigures) -> Chart | None:
    """Chart the bands of homes from the lowest use up, or return None if there are none."""
    if not peers.band_averages:
        return None
    labels = [str(place + 1) for place in range(len(peers.band_averages))]
    labels[standing.band] = _("Your group")
    kwh = Series(_("The group's average, kWh"), "bars", peers.band_averages)
    return Chart("line-up", _("Group"), labels, [kwh], mine=standing.band)


def of_history(history: History, against: Against) -> Chart | None:
    """Chart a period's bars with the lines that they are compared with, if it has bars."""
    bars = history.bars
    series = [Series(_("Your home"), "bars", [bar.kwh for bar in bars])]
    if history.export_kwh:
        series.append(Series(_("Sent to the grid"), "other bars", [bar.export_kwh for bar in bars]))
    series += [
        line for line in _lines(history)[against] if any(each is not None for each in line.values)
    ]
    heading, pattern = {
        Zoom.YEAR: (_("Month"), "M"),
        Zoom.MONTH: (_("Day"), "j M"),
        Zoom.WEEK: (_("Day"), "D j"),
        Zoom.DAY: (pgettext("a time of day", "From"), "H:i"),
    }[history.zoom]
    labels = [written(bar.start.replace(tzinfo=None), pattern) for bar in bars]
    gaps = [place for place, bar in enumerate(bars) if bar.is_gap]
    return Chart("history", heading, labels, series, gaps=gaps) if bars else None


def comparisons(history: History) -> dict[Against, str]:
    """Return the comparisons that have something to draw, with their names."""
    return {
        against: line.label
        for against, (line, *_others) in _lines(history).items()
        if any(value is not None for value in line.values)
    }


def _lines(history: History) -> dict[Against, list[Series]]:
    bars = history.bars
    before = {
        Zoom.MONTH: _("The month before"),
        Zoom.WEEK: _("The week before"),
        Zoom.DAY: _("The day before"),
    }.get(history.zoom)
    comparable = [] if history.is_net_metered else bars
    return {
        Against.OTHERS: [
            Series(_("Average home"), "average", [bar.average for bar in comparable]),
            Series(_("Efficient homes"), "efficient", [bar.efficient for bar in comparable]),
        ],
        Against.PREVIOUS: [
            Series(before or "", "average", [bar.previous for bar in bars if before])
        ],
        Against.LAST_YEAR: [
            Series(_("A year earlier"), "average", [bar.last_year for bar in bars])
        ],
    }
