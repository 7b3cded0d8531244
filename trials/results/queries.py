"""A trial and its results by name, for the API and the export."""

from datetime import date
from typing import Any

import cattrs

from modeling.methods.groups.results import letter
from modeling.methods.trials.results import Effect, Saving, TrialReport
from trials import queries as trial_queries
from trials.models import Rollout, Run, Trial
from trials.quiz import queries as quiz_queries


def summary(trial: Trial, today: date) -> dict[str, Any]:
    """Return a trial's design, results, rollouts and quiz scores as plain data."""
    arms, uptake = list(trial.arms.all()), trial_queries.uptake(trial)
    names = [arm.name for arm in arms]
    return {
        "id": trial.pk,
        "name": trial.name,
        "status": trial.status_on(today).value,
        **_dates(trial),
        "seed": trial.seed,
        "audience": trial.audience,
        "grouping": trial.grouping_id,
        "outlook": trial.preview,
        "arms": [
            {name: getattr(arm, name) for name in ("name", "kind", "channel", "text", "page")}
            | {"language": arm.language, "translations": arm.translations}
            | uptake[arm.position]
            for arm in arms
        ],
        "results": trial.report and _results(trial.report, names),
        "rollouts": [_rollout(each, today) for each in trial_queries.rollouts(trial)],
        "quiz": {
            measure: dict(zip(names, cattrs.unstructure(scores), strict=True))
            for measure, scores in quiz_queries.scores_by_measure(trial).items()
        },
    }


def _results(report: TrialReport, names: list[str]) -> dict[str, Any]:
    def by_name(effects: dict[int, Effect]) -> dict[str, Any]:
        return {names[arm]: effect.as_dict() for arm, effect in effects.items()}

    def named(row: Any) -> dict[str, Any]:
        return cattrs.unstructure(row) | {"group": _group(row.group), "arm": names[row.arm]}

    def described(savings: list[Saving]) -> list[dict[str, Any]]:
        return [named(each) | {"effect": each.effect.as_dict()} for each in savings]

    return {
        "days": report.days,
        "is_final": report.is_final,
        "assigned": dict(zip(names, report.assigned, strict=True)),
        "measured": dict(zip(names, report.measured, strict=True)),
        "overall": by_name(report.overall),
        "by_week": [by_name(week) for week in report.by_week],
        "by_group": {letter(group): by_name(effects) for group, effects in report.by_group.items()},
        "by_channel": {channel: effect.as_dict() for channel, effect in report.by_channel.items()},
        "success_rates": [named(row) for row in report.successes],
        "comparisons": report.comparisons,
        "savings": described(report.savings),
        "recommendations": described(report.recommendations),
        "typical_recommendations": described(report.typical_recommendations),
    }


def _rollout(rollout: Rollout, today: date) -> dict[str, Any]:
    return {
        "id": rollout.pk,
        "arm": rollout.arm.name,
        "group": _group(rollout.group),
        "status": rollout.status_on(today).value,
        **_dates(rollout),
        "enters_trials": rollout.enters_trials,
    } | trial_queries.receipts(rollout.arm, rollout)


def _group(group: int | None) -> str | None:
    return None if group is None else letter(group)


def _dates(run: Run) -> dict[str, str | None]:
    return {
        "start": run.start.isoformat(),
        "end": run.period.end.isoformat(),
        "stopped_at": run.stopped_at.isoformat() if run.stopped_at else None,
    }
