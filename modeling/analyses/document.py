"""The report as one file, with its styles, font and scripts inside."""

import hashlib
import re
from base64 import b64encode
from pathlib import Path
from typing import Any

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string
from django.utils import timezone

from households.queries import current_study
from modeling.analyses import summary
from modeling.analyses.report import Report

STYLES = ["css/base.css", "css/components.css", "css/report.css"]
SCRIPTS = ["vendor/chartjs/chart.umd.min.js", "js/charts.js"]
FONT = "vendor/inter/inter-latin-wght-normal.woff2"


def context_of(report: Report) -> dict[str, Any]:
    """For the page as well as the file."""
    findings = report.analysis.findings
    return {
        "report": report,
        "analysis": report.analysis,
        "findings": findings,
        "published": findings.published,
        "figures": report.figures,
        "headline": summary.headline(report),
        "summary": summary.paragraphs(report),
    }


def render(report: Report) -> str:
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
        return render_to_string("analyses/document.html", context)


def _static(name: str) -> bytes:
    return Path(str(finders.find(name))).read_bytes()
