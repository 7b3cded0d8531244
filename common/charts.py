"""A chart as plain values, for Chart.js and for the table beside it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from django.utils.translation import gettext as _

Look = Literal[
    "bars",
    "other bars",
    "dots",
    "other dots",
    "range",
    "average",
    "efficient",
    "line",
    "wedges",
    "map",
]
Value = float | tuple[float, float] | None


@dataclass(frozen=True)
class Series:
    """One set of bars, dots or lines in a chart."""

    label: str
    look: Look
    values: Sequence[Value]  # a range has pairs of low and high, and a map of x and y


@dataclass(frozen=True)
class Chart:
    """A chart, which `templates/common/chart.html` draws."""

    name: str
    heading: str  # of the table's first column
    labels: list[str]
    series: list[Series]
    unit: str = "kWh"
    mine: int | None = None  # the bar that is this home's, where the others are not
    horizontal: bool = False
    names_axis: bool = False  # with the heading, where the labels do not speak for themselves
    all_labels: bool = False  # otherwise they are thinned out to fit
    gaps: Sequence[int] = ()  # the places where readings are missing, which are shaded
    marked: Sequence[int] = ()  # the places that the text beside it is about
    is_clock: bool = False  # the labels are the times of one day

    @property
    def spec(self) -> dict[str, Any]:
        """Return what the page's script needs, ready for JSON."""
        return vars(self) | {"series": [vars(each) for each in self.series]}

    @property
    def rows(self) -> list[tuple[str, tuple[Value, ...], bool, bool]]:
        """Return the table's rows: label, values, whether it is a gap, and whether marked."""
        cells = zip(*(series.values for series in self.series), strict=True)
        return [
            (label, values, place in self.gaps, place in self.marked)
            for place, (label, values) in enumerate(zip(self.labels, cells, strict=True))
        ]

    @property
    def table(self) -> list[list[object]]:
        """Return a header and the rows for a file. Each end of a range has a column."""
        columns: list[list[object]] = [[self.heading, *self.labels]]
        for series in self.series:
            if series.look == "range":
                pairs = [
                    each if isinstance(each, tuple) else (None, None) for each in series.values
                ]
                named = {"series": series.label}
                columns.append([_("%(series)s (low)") % named, *(low for low, _high in pairs)])
                columns.append([_("%(series)s (high)") % named, *(high for _low, high in pairs)])
            else:
                columns.append([series.label, *series.values])
        return [list(row) for row in zip(*columns, strict=True)]
