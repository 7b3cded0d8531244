"""A trial and its results by name, for the API and the export."""

from dataclasses import asdict
from datetime import date
from typing import Any

from modeling.methods.groups.results import letter
from modeling.methods.trials.results import Effect, Report
from trials import queries, understanding
from trials.models import Trial


def summary(trial: Trial, today: date) -> dict[str, Any]:
    arms, uptake = list(trial.arms.all()), queries.uptake(trial)
    names = [arm.name for arm in arms]
    return {
        "id": trial.pk,
        "name": trial.name,
        "status": trial.status_on(today).value,
        "start": trial.start.isoformat(),
        "end": trial.period.end.isoformat(),
        "seed": trial.seed,
        "audience": trial.audience,
        "grouping": trial.grouping_id,
        "outlook": trial.preview,
        "arms": [
            {name: getattr(arm, name) for name in ("name", "kind", "channel", "text", "page")}
            | uptake[arm.position]
            for arm in arms
        ],
        "results": trial.report and _results(trial.report, names),
        "quiz": {
            measure: {name: asdict(score) for name, score in zip(names, scores, strict=True)}
            for measure, scores in understanding.by_measure(trial).items()
        },
    }


def _results(report: Report, names: list[str]) -> dict[str, Any]:
    def by_name(effects: dict[int, Effect]) -> dict[str, Any]:
        return {names[arm]: asdict(effect) for arm, effect in effects.items()}

    def named(row: Any) -> dict[str, Any]:
        return asdict(row) | {
            "group": None if row.group is None else letter(row.group),
            "arm": names[row.arm],
        }

    return {
        "days": report.days,
        "is_final": report.is_final,
        "assigned": dict(zip(names, report.assigned, strict=True)),
        "measured": dict(zip(names, report.measured, strict=True)),
        "overall": by_name(report.overall),
        "by_week": [by_name(week) for week in report.by_week],
        "by_group": {letter(group): by_name(effects) for group, effects in report.by_group.items()},
        "by_channel": {channel: asdict(effect) for channel, effect in report.by_channel.items()},
        "success_rates": [named(row) for row in report.successes],
        "comparisons": report.comparisons,
        "recommendations": [named(row) for row in report.recommendations],
    }
