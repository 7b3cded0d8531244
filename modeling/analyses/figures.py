"""The report's figures, each as a drawing for print and as the table behind it."""

import io
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

import numpy as np
from django.utils.translation import gettext as _
from PIL import Image

from common import drawing
from common.arrays import Flags
from common.charts import Chart
from common.tables.writing import Rows, to_csv
from modeling.analyses import charts
from modeling.analyses.report import RankComparison, Report, Row

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FORMATS = ["svg", "png", "csv"]
FILE_NAME = re.compile(
    r"figure-(?P<name>gaps|answers|participation|asked|correlations|cutoffs|errors|ranks"
    rf"|dependence-\d+)\.(?P<format>{'|'.join(FORMATS)})"
)
LINE_HEIGHT, MARGINS = 0.26, 0.6  # inches, in a figure with a line for each question
MOST_CELLS_DRAWN = 500_000


class Figure(Protocol):
    @property
    def height(self) -> float:
        """Return its height in inches."""

    def draw(self, axes: "Axes") -> None: ...

    def rows(self) -> Rows:
        """Return its data, with a header."""


@dataclass(frozen=True)
class Plot:
    """A figure that is a chart."""

    chart: Chart
    title: str = ""  # only where the axes do not say what it is about
    questions: Sequence[Row] = ()  # each place's, if it has one

    @property
    def height(self) -> float:
        if self.chart.horizontal:
            return MARGINS + LINE_HEIGHT * len(self.chart.labels)
        return drawing.HEIGHT

    def draw(self, axes: "Axes") -> None:
        drawing.draw_chart(axes, self.chart)
        axes.set_title(drawing.wrapped(self.title, 80, lines=3))

    def rows(self) -> Rows:
        if not self.questions:
            return self.chart.table
        keys = ["key", *(row.question.key for row in self.questions)]
        return [[key, *cells] for key, cells in zip(keys, self.chart.table, strict=True)]


@dataclass(frozen=True)
class Gaps:
    """Who answered what. It has a row for each home, so it is never published."""

    picture: bytes
    questions: Sequence[Row]
    height = 4.5

    def draw(self, axes: "Axes") -> None:
        """Draw a stroke for each run of answers in a column. A city's rows are thinned evenly."""
        answered = self._answered()
        homes, questions = answered.shape
        step = math.ceil(answered.size / MOST_CELLS_DRAWN)
        column, edge = np.diff(answered[::step].T, prepend=False, append=False).nonzero()
        x, y = (
            np.column_stack([ends.reshape(-1, 2), np.full(len(ends) // 2, np.nan)]).ravel()
            for ends in (column + 1, edge * step)
        )
        points = 0.85 * 72 * drawing.WIDTH / questions
        axes.plot(x, y, color=drawing.MAIN, linewidth=points, solid_capstyle="butt", snap=False)
        axes.set(xlim=(0.5, questions + 0.5), ylim=(homes, 0))
        axes.set(xlabel=_("Question, in the order asked"), ylabel=_("Homes"))
        axes.locator_params(integer=True)

    def rows(self) -> Iterator[Sequence[object]]:
        yield [row.question.key for row in self.questions]
        for home in self._answered():
            yield home.astype(int).tolist()

    def _answered(self) -> Flags:
        return np.asarray(Image.open(io.BytesIO(self.picture)), dtype=bool)


@dataclass(frozen=True)
class Ranks:
    """Two rankings side by side, with a line between each question's two places."""

    ranks: RankComparison

    @property
    def height(self) -> float:
        return MARGINS + LINE_HEIGHT * len(self.ranks.by_importance)

    def draw(self, axes: "Axes") -> None:
        left, right = -0.1, 0.1
        for places in self.ranks.links:
            axes.plot([left, right], places, "o-", color=drawing.MAIN, markersize=3)
        columns = [
            (-1.0, _("By correlation"), self.ranks.by_correlation, "importance_rank"),
            (right + 0.03, _("By importance"), self.ranks.by_importance, "correlation_rank"),
        ]
        for x, heading, rows, other_rank in columns:
            axes.text(x, 0, heading, weight="bold", va="center")
            for place, row in enumerate(rows, start=1):
                weight = "bold" if row.result.effect else "normal"
                words = drawing.wrapped(row.question.text, 42)
                words += f" ({getattr(row.result, other_rank) or '–'})"
                for shift, text in [(0, str(place)), (0.06, words)]:
                    axes.text(x + shift, place, text, size=6.5, weight=weight, va="center")
        axes.set(xlim=(-1, 1), ylim=(len(self.ranks.by_importance) + 0.5, -0.5))
        axes.set_axis_off()

    def rows(self) -> Iterator[Sequence[object]]:
        yield ["key", "text", "correlation_rank", "importance_rank"]
        shown = self.ranks.by_correlation + self.ranks.by_importance
        for key, row in {row.question.key: row for row in shown}.items():
            yield [key, row.question.text, row.result.correlation_rank, row.result.importance_rank]


def figures_of(report: Report) -> dict[str, Figure]:
    """Return the figures that this report has, by name."""
    answered, correlated = report.answered, [row for row, *_bar in report.correlated]
    figures: dict[str, Figure] = {name: Plot(chart) for name, chart in report.charts.items()}
    figures["answers"] = Plot(charts.answers([row.answers for row in answered]), questions=answered)
    figures["ranks"] = Ranks(report.rank_comparison)
    if report.has_gap_pattern:
        figures["gaps"] = Gaps(bytes(report.analysis.gap_pattern), answered)
    if correlated:
        strengths = [(row.correlated_words, row.result.correlation) for row in correlated]
        figures["correlations"] = Plot(charts.correlations(strengths), questions=correlated)
    for place, row in enumerate(report.supported, start=1):
        if chart := row.dependence:
            figures[f"dependence-{place}"] = Plot(
                chart, row.question.text, [row] * len(chart.labels)
            )
    return figures


def all_files(report: Report) -> Iterator[tuple[str, bytes]]:
    """Yield the name and content of each figure in each format."""
    for name, figure in figures_of(report).items():
        for ending, content in _contents(figure, FORMATS).items():
            yield f"figure-{name}.{ending}", content


def file_called(report: Report, name: str) -> bytes | None:
    """Return one of `all_files`, or None if there is none of this name."""
    wanted = FILE_NAME.fullmatch(name)
    if wanted and (figure := figures_of(report).get(wanted["name"])):
        return _contents(figure, [wanted["format"]])[wanted["format"]]
    return None


def _contents(figure: Figure, formats: Sequence[str]) -> dict[str, bytes]:
    drawn = [each for each in formats if each != "csv"]
    contents = drawing.pictures(figure.draw, drawn, height=figure.height) if drawn else {}
    return contents | ({"csv": to_csv(figure.rows())} if "csv" in formats else {})
