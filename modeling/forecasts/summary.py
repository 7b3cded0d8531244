"""A backtest's scores in words and charts."""

from dataclasses import dataclass

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from common.charts import Chart, Series
from common.formatting import written
from modeling.methods.forecast.results import Accuracy, Method, Score, Target, Verdict
from modeling.methods.forecast_network.results import Assessment

TARGETS = {
    Target.MONTH: _("The next 30 days"),
    Target.DAY: _("The next day"),
    Target.EXPORT_MONTH: _("Export in the next 30 days"),
    Target.EXPORT_DAY: _("Export on the next day"),
    Target.EXPORT_GIVEN_SUN: _("Export on a day whose sunshine is known"),
}
METHODS = {
    Method.SEASONAL: _("The model"),
    Method.FOUR_WEEKS: _("The last four weeks"),
    Method.LAST_WEEK: _("The last week"),
    Method.YESTERDAY: _("The last day"),
    Method.LAST_YEAR: _("The same days last year"),
}
NETWORK = _("The network")
VERDICTS = {
    Verdict.MODEL_BETTER: _("The model serves, because it beat every plain rule."),
    Verdict.TOO_CLOSE: _(
        "The model serves. It tied with a plain rule, or there are too few forecasts to tell."
    ),
    Verdict.RULE_BETTER: _("A plain rule serves, because its error was lower than the model's."),
}


@dataclass(frozen=True)
class Row:
    """One method's line in a table, in percent."""

    name: str
    error: float
    coverage: float
    serves: bool


@dataclass(frozen=True)
class Section:
    """What the page says about one target, with the network if it had the same homes and days."""

    score: Score
    network: Assessment | None = None

    @property
    def title(self) -> str:
        return str(TARGETS[self.score.target])

    @property
    def verdict(self) -> str:
        return str(VERDICTS[self.score.verdict])

    @property
    def has_last_year(self) -> bool:
        return any(each.method == Method.LAST_YEAR for each in self.score.rules)

    @property
    def stood_in(self) -> int:
        """Count the forecasts that the model made in the network's place."""
        return self.score.forecasts - self.network.own_forecasts if self.network else 0

    @property
    def rows(self) -> list[Row]:
        model, *rules = map(self._row, (self.score.model, *self.score.rules))
        if not self.network:
            return [model, *rules]
        figures = _percent(self.network.error), _percent(self.network.coverage)
        return [model, Row(str(NETWORK), *figures, serves=False), *rules]

    @property
    def chart(self) -> Chart:
        """Return the errors of the model and the best rule, start by start."""
        starts = self.score.starts
        model, rule = self._row(self.score.model), self._row(self.score.rules[0])
        series = [
            Series(model.name, "bars", [_percent(each.model) for each in starts]),
            Series(rule.name, "average", [_percent(each.rule) for each in starts]),
        ]
        labels = [written(each.start, "j M Y") for each in starts]
        return Chart("typical", gettext("First day"), labels, series, gettext("Error, %"))

    def _row(self, accuracy: Accuracy) -> Row:
        figures = _percent(accuracy.error), _percent(accuracy.coverage)
        return Row(str(METHODS[accuracy.method]), *figures, accuracy.method == self.score.serves)


def _percent(share: float) -> float:
    return round(100 * share, 1)
