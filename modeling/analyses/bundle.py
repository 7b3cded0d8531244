"""The bundle of aggregates, which is safe to publish."""

import io
from zipfile import ZIP_DEFLATED, ZipFile

from django.template.loader import render_to_string

from modeling.analyses.files import FILES
from modeling.analyses.report import Report
from modeling.models import Analysis


def write_aggregates(archive: ZipFile, analysis: Analysis, folder: str = "") -> None:
    report = Report(analysis, public=True)
    readme = render_to_string("analyses/aggregates.txt", {"analysis": analysis})
    archive.writestr(f"{folder}README.txt", readme)
    for name, content in FILES.items():
        archive.writestr(folder + name, content(report))


def aggregates(analysis: Analysis) -> bytes:
    file = io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        write_aggregates(archive, analysis)
    return file.getvalue()
