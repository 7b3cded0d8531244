"""A finished analysis' files over HTTP, for the page and the API."""

import io

from django.http import FileResponse, Http404

from modeling.analyses import bundle
from modeling.analyses.files import FILES
from modeling.analyses.report import Report
from modeling.models import Analysis

AGGREGATES = "aggregates.zip"
NAMES = [*FILES, AGGREGATES]


def response(analysis: Analysis, name: str) -> FileResponse:
    if analysis.status != Analysis.Status.DONE or name not in NAMES:
        raise Http404
    content = bundle.aggregates(analysis) if name == AGGREGATES else FILES[name](Report(analysis))
    return FileResponse(io.BytesIO(content), as_attachment=True, filename=name)
