"""The report's charts."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import pandas as pd
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from common.charts import Chart, Series
from common.formatting import written
from modeling.analyses import labels
from modeling.methods.expost.cohort import bar_width
from modeling.methods.expost.findings import Band, Cutoff, Effect, Published
from questions.models import Question


def errors(published: Published) -> Chart:
    """Plot each forest's out-of-bag error, on real and on shuffled answers."""
    series = [
        Series(_("Real answers"), "dots", [round(mse, 3) for mse in published.mse]),
        Series(_("Shuffled answers"), "other dots", [round(mse, 3) for mse in published.null_mse]),
    ]
    forests = [str(number + 1) for number in range(len(published.mse))]
    return Chart("errors", _("Forest"), forests, series, _("Mean squared error"), names_axis=True)


def participation(bands: Sequence[Band]) -> Chart:
    """Plot how many answers the homes gave."""
    names = [_between(max(band.least, 1), above.least - 1) for band, above in pairwise(bands)]
    names.append(f"{max(bands[-1].least, 1)}+")
    homes = Series(_("Homes"), "bars", [band.homes for band in bands])
    return Chart("participation", _("Answers given"), names, [homes], _("Homes"), names_axis=True)


def answers(counts: Sequence[int | None]) -> Chart:
    """Plot how many homes answered each question."""
    places = [str(number + 1) for number in range(len(counts))]
    series = Series(_("Answers"), "bars", counts)
    return Chart("answers", _("Question, in the order asked"), places, [series], _("Answers"))


def correlations(strengths: Sequence[tuple[str, float | None]]) -> Chart:
    """Plot each question's correlation with usage."""
    series = Series(_("Pearson's r"), "bars", [r for _words, r in strengths])
    names = [words for words, _r in strengths]
    return Chart("correlations", _("Question"), names, [series], series.label, horizontal=True)


def questions_over_time(questions: Sequence[Question]) -> Chart:
    """Plot how many questions were asked by day, week or month, whichever suits the span."""
    asked = pd.Series(1, pd.DatetimeIndex([question.created_at for question in questions]))
    days = (asked.index.max() - asked.index.min()).days
    if days <= 45:
        step, heading, dates = "D", _("Day"), "j M Y"
    elif days <= 400:
        step, heading, dates = "W-MON", _("Week from"), "j M Y"
    else:
        step, heading, dates = "MS", _("Month"), "M Y"
    counts = asked.sort_index().resample(step, label="left", closed="left").sum()
    names = [written(day, dates) for day in counts.index]
    series = Series(_("Questions"), "bars", counts.tolist())
    return Chart("asked", heading, names, [series], _("Questions"))


def cutoffs(cells: Sequence[Cutoff]) -> Chart:
    """Plot a histogram of the cutoffs over all (δ, ν), on real and on shuffled answers."""
    true, null = [cell.k for cell in cells], [cell.null_k for cell in cells]
    largest = max(filter(None, true + null), default=0)
    width = bar_width(largest)
    starts = range(1, largest + 1, width)

    def histogram(found: list[int | None]) -> list[int]:
        bars = Counter(k and k - (k - 1) % width for k in found)
        return [bars[start] for start in [None, *starts]]

    return Chart(
        "cutoffs",
        _("Cutoff k"),
        [pgettext("cutoff", "None"), *(_between(start, start + width - 1) for start in starts)],
        [
            Series(_("Real answers"), "bars", histogram(true)),
            Series(_("Shuffled answers"), "other bars", histogram(null)),
        ],
        _("Settings of δ and ν"),
        names_axis=True,
    )


def dependence(question: Question, effect: Effect) -> Chart:
    """Plot a question's SHAP values by answer level."""
    spreads = [
        (round(each.shap_kwh - each.shap_sd, 1), round(each.shap_kwh + each.shap_sd, 1))
        for each in effect.groups
    ]
    return Chart(
        "dependence",
        question.worded.unit or pgettext("noun", "Answer"),
        [labels.answer_level(question, each) for each in effect.groups],
        [
            Series(_("Mean"), "dots", [round(each.shap_kwh, 1) for each in effect.groups]),
            Series(_("± 1 standard deviation"), "range", spreads),
        ],
        _("SHAP value, kWh"),
        names_axis=bool(question.worded.unit),
        all_labels=True,
    )


def _between(low: int, high: int) -> str:
    return str(low) if low == high else f"{low}–{high}"
