"""A finished analysis as files: the report, its tables, and a bundle that is safe to publish.

Only the report holds a time, so equal runs give equal tables. All are in English, with each
question's original wording, whoever asks for them.
"""

import hashlib
import io
import json
import re
from base64 import b64encode
from collections.abc import Callable, Iterator
from dataclasses import astuple
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import cattrs
from django.conf import settings
from django.contrib.staticfiles import finders
from django.http import FileResponse, Http404
from django.template.loader import render_to_string
from django.utils import timezone, translation

from common.tables.writing import to_csv
from households.queries import current_study
from modeling.analyses import figures, labels
from modeling.analyses.numbering import Numbering
from modeling.analyses.report import Report
from modeling.analyses.summary import headline, paragraphs
from modeling.methods.expost.findings import FALSE_ALARM_RATE
from modeling.models import Analysis

STYLES = ["css/base.css", "css/components.css", "css/report.css"]
SCRIPTS = ["vendor/chartjs/chart.umd.min.js", "js/charts.js"]
FONT = "vendor/inter/inter-latin-wght-normal.woff2"

FLAGS = {True: "TRUE", False: "FALSE"}  # pandas, R and spreadsheets all take these as truth values
QUESTION_COLUMNS = [
    *["key", "text", "kind", "origin", "answers", "importance", "importance_rank", "within_cutoff"],
    *["correlation", "correlated_option", "correlation_rank", "p", "q", "supported"],
    *["direction", "kwh", "kwh_low", "kwh_high", "comparison"],
]

AGGREGATES = "aggregates.zip"
FIGURES_FOLDER = "figures"


def context_of(report: Report) -> dict[str, Any]:
    """Return the report's template context, for the page as well as the file."""
    findings = report.analysis.findings
    return {
        "report": report,
        "analysis": report.analysis,
        "findings": findings,
        "published": findings.published,
        "charts": report.charts,
        "numbering": Numbering(),
        "headline": headline(report),
        "summary": paragraphs(report),
    }


def render_document(report: Report) -> str:
    """Return the report as one HTML file, with its styles, font and scripts inside."""
    font = f"data:font/woff2;base64,{b64encode(_static(FONT)).decode()}"
    styles = "\n".join(_static(name).decode() for name in STYLES).replace(f"../{FONT}", font)
    script = "\n".join(_static(name).decode() for name in SCRIPTS)
    script = re.sub(r"//# sourceMappingURL=.*", "", script)
    study = current_study()
    context = context_of(report) | {
        "study": study,
        "styles": styles,
        "script": script,
        "script_hash": b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    }
    with timezone.override(study.zone):
        return render_to_string("modeling/analyses/document.html", context)


def _static(name: str) -> bytes:
    return Path(str(finders.find(name))).read_bytes()


def summary(report: Report) -> dict[str, object]:
    """Return the content of `summary.json`."""
    analysis = report.analysis
    findings, published = analysis.findings, analysis.findings.published
    return {
        "signal": findings.signal,
        "signal_p": findings.signal_p,
        "false_alarm_rate": FALSE_ALARM_RATE,
        "supported": [question.key for question in findings.supported],
        "false_discovery_rate": findings.false_discovery_rate,
        "crowd_added": findings.crowd_added,
        "mse": published.mse,
        "null_mse": published.null_mse,
        "ks_d": published.ks_d,
        "ks_p": published.ks_p,
        "published_signal": published.passes,
        "cutoff": published.cutoff,
        "experts": cattrs.unstructure(published.experts),
        "skill": cattrs.unstructure(findings.skills),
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
        question, result = row.question, row.result
        yield [
            *[question.key, question.text, question.kind, question.origin, row.answers],
            *[result.importance, result.importance_rank, FLAGS[place < kept]],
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
        for level in row.result.effect.groups if row.result.effect else []:
            answer = labels.answer_level(row.question, level)
            yield [row.question.key, answer, level.homes, level.shap_kwh, level.shap_sd]


FILES: dict[str, Callable[[Report], bytes]] = {
    "report.html": lambda report: render_document(report).encode(),
    "summary.json": lambda report: json.dumps(summary(report), indent=2).encode() + b"\n",
    "questions.csv": lambda report: to_csv(_questions(report)),
    "cutoffs.csv": lambda report: to_csv(_cutoffs(report)),
    "skill.csv": lambda report: to_csv(_skill(report)),
    "dependence.csv": lambda report: to_csv(_dependence(report)),
}
NAMES = [*FILES, AGGREGATES]


def write_folder(folder: Path, report: Report, *, with_figures: bool) -> None:
    """Write every file into a folder, in place of an earlier run's."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in FILES.items():
        (folder / name).write_bytes(content(report))
    # That run may have had figures that this one lacks.
    for path in (folder / FIGURES_FOLDER).glob("figure-*"):
        if figures.FILE_NAME.fullmatch(path.name):
            path.unlink()
    if with_figures:
        (folder / FIGURES_FOLDER).mkdir(exist_ok=True)
        for name, figure in figures.all_files(report):
            (folder / FIGURES_FOLDER / name).write_bytes(figure)


def write_aggregates(
    archive: ZipFile, analysis: Analysis, folder: str = "", *, with_figures: bool = False
) -> None:
    """Add the public version of every file to an archive."""
    report = Report(analysis, public=True)
    about = {"analysis": analysis, "with_figures": with_figures}
    readme = render_to_string("modeling/analyses/aggregates.txt", about)
    archive.writestr(f"{folder}README.txt", readme)
    for name, content in FILES.items():
        archive.writestr(folder + name, content(report))
    for name, figure in figures.all_files(report) if with_figures else []:
        archive.writestr(f"{folder}{FIGURES_FOLDER}/{name}", figure)


def aggregates(analysis: Analysis) -> bytes:
    """Return a zip of the files that are safe to publish."""
    file = io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        write_aggregates(archive, analysis, with_figures=True)
    return file.getvalue()


def download_response(analysis: Analysis, name: str) -> FileResponse:
    """Return one file as a download, or raise 404 if the analysis has no such file."""
    with translation.override(settings.LANGUAGE_CODE):
        content = _content(analysis, name) if analysis.status == Analysis.Status.DONE else None
    if content is None:
        raise Http404
    return FileResponse(io.BytesIO(content), as_attachment=True, filename=name)


def _content(analysis: Analysis, name: str) -> bytes | None:
    if name == AGGREGATES:
        return aggregates(analysis)
    report = Report(analysis)
    return FILES[name](report) if name in FILES else figures.file_called(report, name)
