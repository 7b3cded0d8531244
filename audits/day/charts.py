"""The five ways to show a guess that Wastensteiner et al. compared."""

from django.db import models
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext

from audits.day.insight import Insight
from audits.day.load_profile import LoadProfile
from common.charts import Chart, Look, Series
from modeling.methods.patterns.salience import clock
from modeling.methods.patterns.weeks import HOURS


class View(models.TextChoices):
    BARS = "bars", gettext_lazy("Bars")
    LINE = "line", gettext_lazy("Line")
    POLAR = "polar", gettext_lazy("Polar")
    SHAP = "shap", gettext_lazy("SHAP-style")
    TEXT = "text", gettext_lazy("Text only")


# People understood and preferred these. The others are for analysts, and for trials.
FOR_HOUSEHOLDS = [View.BARS, View.LINE]
LOOKS: dict[View, Look] = {View.BARS: "bars", View.LINE: "line", View.POLAR: "wedges"}


def usual_views(default: str) -> list[View]:
    """Return the views that a household can switch between, with the study's default first."""
    return list(dict.fromkeys([View(default or View.BARS), *FOR_HOUSEHOLDS]))


def of_insight(insight: Insight, view: View) -> Chart | None:
    """Chart a guess with its salient hours marked, or return None for the text view."""
    if view == View.SHAP:
        return _attributions(insight)
    return of_profile(insight.profile, view, insight.half_hours)


def of_profile(profile: LoadProfile, view: View, half_hours: list[int]) -> Chart | None:
    """Chart a load profile as finely as its readings allow, marking these half hours."""
    if view not in LOOKS:
        return None
    step = 2 if profile.first_halves is None else 1
    kwh = profile.half_hours.reshape(-1, step).sum(axis=1).round(3).tolist()
    unit = _("kWh in half an hour") if step == 1 else _("kWh in an hour")
    return Chart(
        f"day {view}",
        pgettext("a time of day", "From"),
        [clock(place) for place in range(0, 2 * HOURS, step)],
        [Series(unit, LOOKS[view], kwh)],
        unit=unit,
        marked=sorted({place // step for place in half_hours}),
        is_clock=True,
    )


def _attributions(insight: Insight) -> Chart:
    """Chart how much each hour speaks for the guess or against it."""
    sign = 1 if insight.says_yes else -1
    points = [round(100 * added * sign, 1) for added in insight.guess.hours]
    against = [each if each < 0 else None for each in points]
    return Chart(
        "day",
        pgettext("a time of day", "From"),
        [clock(2 * hour) for hour in range(HOURS)],
        [
            Series(_("Speaks for it"), "bars", [each if each >= 0 else None for each in points]),
            Series(_("Speaks against it"), "other bars", against),
        ],
        unit=_("Points of the score"),
        marked=sorted({place // 2 for place in insight.half_hours}),
        is_clock=True,
    )


def of_weekdays_and_weekends(profile: LoadProfile) -> Chart:
    days: list[tuple[str, Look, list[float] | None]] = [
        (_("Weekdays"), "line", profile.weekdays),
        (_("Weekends"), "efficient", profile.weekends),
    ]
    series = [Series(label, look, kwh) for label, look, kwh in days if kwh]
    return Chart(
        "typical",
        pgettext("a time of day", "From"),
        [f"{hour:02}:00" for hour in range(24)],
        series,
    )
