"""An episode in words and as a chart."""

from dataclasses import dataclass, replace

from django.utils.translation import gettext, pgettext
from django.utils.translation import gettext_lazy as _

from audits.costs.queries import Prices
from audits.savings.changes import Change
from audits.savings.queries import Outcome
from common.charts import Chart, Series
from common.formatting import grouped, written
from modeling.methods.savings.results import (
    DAYS_FOR_A_VERDICT,
    MIN_BASELINE_DAYS,
    Evaluation,
    Saving,
    Verdict,
)
from tariffs.money import Money

NOT_ENOUGH = _("Not enough data to tell")
TOO_EARLY = _("Too early to tell")
WITHOUT_FIGURES = {
    Verdict.TOO_EARLY: (
        TOO_EARLY,
        _("We need readings for %(needed)d days from this change, and have %(since)d."),
    ),
    Verdict.NO_READINGS_SINCE: (
        TOO_EARLY,
        _("We have no readings since this change. A bill counts only if it begins on or after it."),
    ),
    Verdict.MANY_GAPS: (NOT_ENOUGH, _("Most days since this change have no readings.")),
    Verdict.SHORT_BASELINE: (
        NOT_ENOUGH,
        _(
            "We need readings for %(least)d days in the two years before this change, and have "
            "%(before)d. Days before a move or an earlier change do not count."
        ),
    ),
    Verdict.OLD_BASELINE: (
        NOT_ENOUGH,
        _("We have no readings from the four months before this change."),
    ),
    Verdict.NO_USE_BEFORE: (NOT_ENOUGH, _("Your meter shows no use before this change.")),
}


@dataclass(frozen=True)
class Card:
    """What the page says about an episode. `saving` is rounded to what is known."""

    changes: list[Change]
    headline: str
    explanation: str
    evaluation: Evaluation | None = None
    saving: Saving | None = None
    worth: Money | None = None
    chart: Chart | None = None


def card_of(outcome: Outcome, prices: Prices | None) -> Card:
    changes, evaluation = outcome.changes, outcome.evaluation
    if evaluation is None:
        return Card(changes, gettext("We are working it out"), gettext("This takes a moment."))
    if evaluation.verdict in WITHOUT_FIGURES or evaluation.saving is None:
        headline, reason = WITHOUT_FIGURES[evaluation.verdict]
        counts = {"needed": DAYS_FOR_A_VERDICT, "least": MIN_BASELINE_DAYS}
        counts |= {"since": evaluation.reporting_days, "before": evaluation.baseline_days}
        return Card(changes, str(headline), reason % counts, evaluation)
    saving = _rounded(evaluation.saving)
    card = Card(changes, *_verdict(evaluation.verdict, saving), evaluation, saving)
    is_out_of_range = not saving.low <= saving.kwh <= saving.high
    worth = (
        prices.worth(saving.saved, during=evaluation.period) if prices and is_out_of_range else None
    )
    return replace(card, worth=worth, chart=_chart(evaluation))


def _rounded(saving: Saving) -> Saving:
    digits = -1 if saving.expected_kwh >= 1000 else 0
    return Saving(**{name: round(kwh, digits) for name, kwh in vars(saving).items()})


def _verdict(verdict: Verdict, saving: Saving) -> tuple[str, str]:
    figures = {
        "kwh": grouped(abs(saving.saved)),
        "low": grouped(abs(saving.least_saved)),
        "high": grouped(abs(saving.most_saved)),
    }
    if verdict == Verdict.SAVED:
        headline = gettext("You saved about %(kwh)s kWh")
        text = gettext("The saving is probably between %(low)s and %(high)s kWh. Well done.")
    elif verdict == Verdict.USED_MORE:
        headline = gettext("You used about %(kwh)s kWh more than expected")
        text = gettext(
            "It is probably between %(high)s and %(low)s kWh more. Something else may have "
            "changed too, or electricity now does a job that another fuel did."
        )
    elif saving.least_saved > 0:
        headline = gettext("It looks promising, but we cannot be sure")
        text = gettext("You used less than expected. Homes sometimes do so without any change.")
    else:
        headline = gettext("No clear saving")
        text = gettext(
            "Every home's use goes up and down, and a small saving can hide in that. "
            "It may still be real."
        )
    return headline % figures, text % figures


def _chart(evaluation: Evaluation) -> Chart:
    steps = evaluation.steps
    return Chart(
        "typical",
        pgettext("a day", "From"),
        [written(each.period.start, "j M") for each in steps],
        [
            Series(pgettext("electricity", "Used"), "bars", [each.kwh for each in steps]),
            Series(gettext("Without the change"), "average", [each.expected_kwh for each in steps]),
        ],
        unit=gettext("kWh a day"),
        gaps=[place for place, each in enumerate(steps) if each.kwh is None],
        marked=[n for n, each in enumerate(steps) if each.period.start >= evaluation.period.start],
    )
