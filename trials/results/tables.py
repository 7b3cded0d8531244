"""A trial's results, laid out for its page."""

from dataclasses import dataclass
from datetime import date

from django.utils.formats import number_format
from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from common.charts import Chart, Series
from modeling.methods.groups.results import letter
from modeling.methods.trials.results import Effect, Saving, Success, TrialReport
from trials import queries
from trials.models import Arm, Rollout, Trial


def group_label(group: int | None) -> str:
    """Name a group on the page, or all homes for None."""
    return _("All homes") if group is None else _("Group %(letter)s") % {"letter": letter(group)}


@dataclass(frozen=True)
class Choice:
    """An arm that may be rolled out."""

    arm: Arm
    saving: Saving
    rollout: Rollout | None  # of this arm to these homes, if one is under way


@dataclass(frozen=True)
class Tables:
    """The headline, tables and charts of a trial's page."""

    trial: Trial
    report: TrialReport
    today: date

    @cached_property
    def arms(self) -> list[Arm]:
        return list(self.trial.arms.all())

    @property
    def treated(self) -> list[Arm]:
        return self.arms[1:]

    @property
    def headline(self) -> str:
        if not self.report.is_final:
            return _("It is too early to tell") if not self.report.overall else _("Results so far")
        if not self.report.has_totals:
            return _("The electricity saved has not been worked out")
        if (best := self.best) is None or (total := best.effect.total) is None:
            return _("No arm has been shown to save electricity")
        words = {
            "arm": str(self.arms[best.arm]),
            "percent": number_format(round(-total.percent, 1)),
            "kwh": number_format(-total.whole_kwh, force_grouping=True),
        }
        if best.group is None:
            return _("“%(arm)s” saved %(percent)s%%, or %(kwh)s kWh") % words
        return _("“%(arm)s” saved %(percent)s%%, or %(kwh)s kWh, in group %(group)s") % (
            words | {"group": letter(best.group)}
        )

    @property
    def best(self) -> Saving | None:
        """Return the recommendation for all homes, or else for the group that saved most kWh."""
        return min(
            self.report.recommendations,
            key=lambda each: (each.group is not None, each.effect.total and each.effect.total.kwh),
            default=None,
        )

    @property
    def overall(self) -> list[tuple[Arm, int, int, dict[str, int], Effect | None]]:
        """Return each arm with its assigned and measured homes, its uptake and its effect."""
        report, uptake = self.report, queries.uptake(self.trial)
        return [
            (arm, report.assigned[at], report.measured[at], uptake[at], report.overall.get(at))
            for at, arm in enumerate(self.arms)
        ]

    @property
    def advice(self) -> list[tuple[str, list[Choice]]]:
        """Return the arms that may be rolled out, for all homes and each group, the best first."""
        running = {
            (each.group, each.arm.position): each
            for each in queries.rollouts(self.trial)
            if not each.is_over(self.today)
        }
        choices: dict[int | None, list[Choice]] = {None: []}
        choices |= {group: [] for group in self.report.by_group}
        for each in self.report.savings:
            rollout = running.get((each.group, each.arm))
            choices[each.group].append(Choice(self.arms[each.arm], each, rollout))
        return [(group_label(group), theirs) for group, theirs in choices.items()]

    @property
    def typical_advice(self) -> list[tuple[str, Arm]]:
        """Return what an older report recommended, which had only the typical home's change."""
        return [
            (group_label(each.group), self.arms[each.arm])
            for each in self.report.typical_recommendations
        ]

    @property
    def by_group(self) -> list[tuple[str, list[Effect | None]]]:
        return [
            (group_label(group), [effects.get(arm.position) for arm in self.treated])
            for group, effects in self.report.by_group.items()
        ]

    @property
    def by_channel(self) -> list[tuple[str, Effect]]:
        return [
            (str(Arm.Channel(name).label), effect)
            for name, effect in self.report.by_channel.items()
        ]

    @property
    def by_week(self) -> list[tuple[Arm, Chart]]:
        return [
            (arm, _chart([week.get(arm.position) for week in self.report.by_week]))
            for arm in self.treated
            if any(arm.position in week for week in self.report.by_week)
        ]

    @property
    def has_blank_weeks(self) -> bool:
        weeks = self.report.by_week
        return any(arm not in week for arm in self.report.overall for week in weeks)

    @property
    def successes(self) -> list[tuple[str, Arm, Success]]:
        return [(group_label(row.group), self.arms[row.arm], row) for row in self.report.successes]


def _chart(effects: list[Effect | None]) -> Chart:
    weeks = [(each.total or each.typical) if each else None for each in effects]
    percents = [round(each.percent, 1) if each else None for each in weeks]
    intervals = [(round(each.low, 1), round(each.high, 1)) if each else None for each in weeks]
    series = [
        Series(_("Change, %"), "dots", percents),
        # xgettext:no-python-format
        Series(_("95% interval"), "range", intervals),
        Series(_("No change"), "average", [0] * len(weeks)),
    ]
    labels = [str(week + 1) for week in range(len(weeks))]
    return Chart(
        "typical", _("Week"), labels, series, _("Change against control, %"), names_axis=True
    )
