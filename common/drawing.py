"""Drawing for print, with Matplotlib: a `Chart`, or anything else, as SVG or PNG."""

import io
import math
import re
import textwrap
import threading
import warnings
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from common.charts import Chart, Series

if TYPE_CHECKING:
    from matplotlib.axes import Axes

WIDTH, HEIGHT = 6.5, 3.4  # inches: a page's text width
DOTS_PER_INCH = 300
FEWEST_PLACES, MOST_LABELS, LETTERS_IN_A_LINE = 3, 14, 90
INK, MUTED, MAIN, OTHER = "#17231f", "#54625d", "#4f9f91", "#8f4a06"  # also distinct in grey
STYLE: dict[str, Any] = {
    "text.parse_math": False,  # or a question with two $ would be read as a formula
    "svg.fonttype": "none",  # text, not outlines
    "svg.hashsalt": "figure",  # equal figures give equal files
    "path.simplify": False,
    "font.size": 8,
    "font.sans-serif": ["DejaVu Sans", "Arial"],
    "axes.titlesize": 9,
    "axes.titlelocation": "left",
    "axes.axisbelow": True,
    "axes.edgecolor": MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "grid.color": "#dfe2dc",
    "legend.frameon": False,
}
NOT_IN_XML = re.compile(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]")

# Matplotlib's settings and fonts are shared by all threads.
_one_at_a_time = threading.Lock()
# A PNG shows a box for a letter that its font lacks. Nobody who reads the log can mend that.
warnings.filterwarnings("ignore", r"Glyph \d+ .* missing from font")


def pictures(
    draw: Callable[["Axes"], None], formats: Sequence[str], *, height: float
) -> dict[str, bytes]:
    """Return what `draw` puts on a pair of axes, in each format: "svg" or "png"."""
    # Matplotlib is slow to load, and most processes never draw.
    from matplotlib import style
    from matplotlib.figure import Figure

    files = {}
    with _one_at_a_time, style.context(["default", STYLE]):
        figure = Figure((WIDTH, height), dpi=DOTS_PER_INCH, layout="constrained")
        draw(figure.subplots())
        figure.draw_without_rendering()
        figure.set_layout_engine(None)  # it is laid out once, alike for every format
        for name in formats:
            figure.savefig(file := io.BytesIO(), format=name, metadata={"Date": None})
            files[name] = file.getvalue()
    return files


def wrapped(text: str, width: int, *, lines: int = 2) -> str:
    """Return anyone's text in a few short lines, without characters that would break an SVG."""
    plain = NOT_IN_XML.sub(" ", text)
    return textwrap.fill(plain, width, max_lines=lines, placeholder="…")


def draw_chart(axes: "Axes", chart: Chart) -> None:
    """Draw a chart of bars, dots and ranges."""
    if chart.horizontal:
        _draw_horizontal_bars(axes, chart)
        return
    places = np.arange(len(chart.labels))
    bars = [series for series in chart.series if series.look.endswith("bars")]
    for series in chart.series:
        if series in bars:
            width = 0.8 / len(bars)
            shift = width * (bars.index(series) + 0.5) - 0.4
            _draw_bars(axes, series, places + shift, width)
        else:
            _draw_marks(axes, series, places)
    _name_places(axes, chart)
    axes.set(xlabel=wrapped(chart.heading, LETTERS_IN_A_LINE), ylabel=chart.unit)
    axes.locator_params(axis="y", nbins=6, integer=bool(bars))
    axes.grid(axis="y")
    if len(chart.series) > 1:
        axes.figure.legend(loc="outside lower left", ncols=len(chart.series))


def _draw_bars(axes: "Axes", series: Series, places: np.ndarray, width: float) -> None:
    from matplotlib.collections import PolyCollection

    # One collection: hundreds of `axes.bar`'s separate patches would take seconds.
    left, right, tops = places - width / 2, places + width / 2, _numbers(series)
    boxes = [
        [(x0, 0), (x0, top), (x1, top), (x1, 0)]
        for x0, x1, top in zip(left, right, tops, strict=True)
        if top > 0
    ]
    colour = OTHER if series.look == "other bars" else MAIN
    bars = PolyCollection(boxes, facecolor=colour, label=series.label, snap=False)
    bars.sticky_edges.y.append(0)
    axes.add_collection(bars)
    axes.autoscale_view()


def _draw_marks(axes: "Axes", series: Series, places: np.ndarray) -> None:
    values = _numbers(series)
    if series.look == "range":
        axes.axhline(0, color=MUTED, linewidth=0.8)
        axes.vlines(places, values[:, 0], values[:, 1], color=MAIN, lw=6, label=series.label)
    else:
        marker, colour = {"dots": ("o", INK), "other dots": ("^", OTHER)}[series.look]
        axes.plot(places, values, marker, color=colour, markersize=5, zorder=3, label=series.label)


def _name_places(axes: "Axes", chart: Chart) -> None:
    """Label the places: level if the words fit, and otherwise slanted."""
    count = len(chart.labels)
    step = 1 if chart.all_labels else math.ceil(count / MOST_LABELS)
    shown = chart.labels[::step]
    room = max(LETTERS_IN_A_LINE // max(len(shown), FEWEST_PLACES), 1)
    if all(_fits(label, room) for label in shown):
        axes.set_xticks(range(0, count, step), [wrapped(label, room) for label in shown])
    else:
        slanted = [wrapped(label, 28) for label in shown]
        axes.set_xticks(range(0, count, step), slanted, rotation=40, ha="right")
    margin = max(0.6, (FEWEST_PLACES - count + 1) / 2)  # or a lone bar would fill the figure
    axes.set_xlim(-margin, count - 1 + margin)


def _fits(label: str, room: int) -> bool:
    lines = textwrap.wrap(label, room, break_long_words=False)
    return len(lines) <= 2 and all(len(line) <= room for line in lines)


def _draw_horizontal_bars(axes: "Axes", chart: Chart) -> None:
    (series,) = chart.series
    places, values = range(len(chart.labels)), _numbers(series)
    axes.barh(places, values, color=[OTHER if value > 0 else MAIN for value in values])
    axes.set_yticks(places, [wrapped(label, 64) for label in chart.labels], fontsize=7)
    axes.set(xlabel=chart.unit, ylim=(len(places) - 0.4, -0.6))
    axes.axvline(0, color=MUTED, linewidth=0.8)
    axes.grid(axis="x")


def _numbers(series: Series) -> np.ndarray:
    return np.array(series.values, dtype=float)
