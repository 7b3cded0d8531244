"""An analysis as files. Only the report holds a time, so equal runs give equal tables."""

import json
from collections.abc import Callable, Iterator
from dataclasses import asdict, astuple

from meters.formats.spreadsheet import to_csv
from modeling.analyses import document, labels
from modeling.analyses.report import Report, Row
from modeling.methods.expost.findings import FALSE_ALARM_RATE, FALSE_DISCOVERY_RATE

FLAGS = {True: "TRUE", False: "FALSE"}  # pandas, R and spreadsheets all take these as truth values
QUESTION_COLUMNS = [
    *["key", "text", "kind", "origin", "answers", "importance", "importance_rank", "within_cutoff"],
    *["correlation", "correlated_option", "correlation_rank", "p", "q", "supported"],
    *["direction", "kwh", "kwh_low", "kwh_high", "comparison"],
]


def summary(report: Report) -> dict[str, object]:
    analysis = report.analysis
    findings, published = analysis.findings, analysis.findings.published
    return {
        "signal": findings.signal,
        "signal_p": findings.signal_p,
        "false_alarm_rate": FALSE_ALARM_RATE,
        "supported": [question.key for question in findings.supported],
        "false_discovery_rate": FALSE_DISCOVERY_RATE,
        "crowd_added": findings.crowd_added,
        "mse": published.mse,
        "null_mse": published.null_mse,
        "ks_d": published.ks_d,
        "ks_p": published.ks_p,
        "published_signal": published.passes,
        "cutoff": published.cutoff,
        "experts": asdict(published.experts),
        "skill": [asdict(skill) for skill in findings.skills],
        "households": findings.households,
        "questions_answered": len(report.ranked),
        "questions_tested": len(report.tested),
        "mean_kwh": findings.mean_kwh,
        "sd_kwh": findings.sd_kwh,
        "settings": {
            "start": analysis.start.isoformat(),
            "end": analysis.end.isoformat(),
            "answers": analysis.answers,
            "seed": analysis.seed,
            "trees": analysis.trees,
        },
        "snapshot": report.snapshot.digest,
        "versions": dict(sorted(analysis.versions.items())),
    }


def _questions(report: Report) -> Iterator[list[object]]:
    yield [*QUESTION_COLUMNS]
    kept = len(report.within_cutoff)
    for place, row in enumerate(report.rows):
        yield _question_cells(row, within_cutoff=place < kept)


def _question_cells(row: Row, within_cutoff: bool) -> list[object]:
    question, result = row.question, row.result
    return [
        *[question.key, question.text, question.kind, question.origin, row.answers],
        *[result.importance, result.importance_rank, FLAGS[within_cutoff]],
        *[result.correlation, row.correlated_option, result.correlation_rank],
        *[result.p, result.q, FLAGS[result.effect is not None]],
        ("more" if result.effect.is_more else "less") if result.effect else None,
        *(astuple(result.effect.kwh) if result.effect else [None] * 3),
        row.comparison,
    ]


def _cutoffs(report: Report) -> Iterator[list[object]]:
    yield ["delta", "nu", "k", "null_k"]
    for cell in report.analysis.findings.published.cutoffs:
        yield [*astuple(cell)]


def _skill(report: Report) -> Iterator[list[object]]:
    yield ["learner", "questions", "r2", "low", "high"]
    for skill in report.analysis.findings.skills:
        for name in ["experts", "crowd", "both", "crowd_gain"]:
            yield [skill.learner, name, *astuple(getattr(skill, name))]


def _dependence(report: Report) -> Iterator[list[object]]:
    yield ["key", "answer", "homes", "shap_kwh", "shap_sd"]
    for row in report.supported:
        for group in row.result.effect.groups if row.result.effect else []:
            answer = labels.group(row.question, group)
            yield [row.question.key, answer, group.homes, group.shap_kwh, group.shap_sd]


FILES: dict[str, Callable[[Report], bytes]] = {
    "report.html": lambda report: document.render(report).encode(),
    "summary.json": lambda report: json.dumps(summary(report), indent=2).encode() + b"\n",
    "questions.csv": lambda report: to_csv(_questions(report)),
    "cutoffs.csv": lambda report: to_csv(_cutoffs(report)),
    "skill.csv": lambda report: to_csv(_skill(report)),
    "dependence.csv": lambda report: to_csv(_dependence(report)),
}
