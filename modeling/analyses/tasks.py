"""Doing an analysis' work, in a worker or a command."""

import platform
from importlib.metadata import version

import cattrs
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from common.period import Period
from common.progress import Progress
from jobs.models import Lane
from jobs.registry import job
from meters.usage import coverage
from modeling.analyses import snapshots
from modeling.methods.expost import cohort, missingness
from modeling.methods.expost.findings import NotEnoughData
from modeling.models import Analysis, Snapshot
from modeling.representativeness import operations as representativeness
from modeling.representativeness.table import Group
from questions.models import Origin

LIBRARIES = ["energyminder", "numpy", "pandas", "scipy", "scikit-learn", "statsmodels", "shap"]


@job(gettext_lazy("Run an analysis"), Lane.ANALYSES)
def run_analysis(progress: Progress, pk: int) -> None:
    """Store an analysis' results, or its refusal. A repeat or retry has its snapshot already."""
    analysis = Analysis.objects.get(pk=pk)
    if analysis.snapshot is None:
        analysis.snapshot = snapshots.take(analysis.period, analysis.answers, now=timezone.now())
    elif obstacle := snapshots.obstacle(analysis.snapshot):
        analysis.refusal = obstacle
        analysis.save()
        return
    libraries = {name: version(name) for name in LIBRARIES}
    analysis.versions = {"python": platform.python_version(), **libraries}
    analysis.save()

    survey = snapshots.survey_in(analysis.snapshot)
    try:
        homes = cohort.admit(survey)
    except NotEnoughData as reason:
        analysis.refusal = " ".join([str(reason), *_where_readings_are(len(survey))])
        analysis.save()
        return

    _compare_with_all_meters(analysis.snapshot, list(homes.answers.index), analysis.period)

    # shap, statsmodels and scikit-learn cost seconds and 250 MB, which a page should not pay.
    from modeling.methods.expost.analysis import analyze

    questions = snapshots.questions_in(analysis.snapshot).values()
    findings = analyze(
        survey,
        experts={question.key for question in questions if question.origin == Origin.EXPERT},
        seed=analysis.seed,
        trees=analysis.trees,
        progress=progress,
    )
    analysis.results = cattrs.unstructure(findings)
    analysis.gap_pattern = missingness.draw(homes)
    analysis.households, analysis.supported = findings.households, len(findings.supported)
    analysis.save()


def _compare_with_all_meters(snapshot: Snapshot, rows: list[int], period: Period) -> None:
    """Store the table of the homes in these rows of a snapshot, unless an earlier run has."""
    if snapshot.sample is None:
        analysed = {Group.ANALYSED: [snapshot.households[row] for row in rows]}
        snapshot.sample = representativeness.compare(analysed, period).to_json()
        snapshot.save(update_fields=["sample"])


def _where_readings_are(homes: int) -> list[str]:
    if homes >= cohort.MIN_HOMES or not (span := coverage.study_span()):
        return []
    dates = {"first": span.start, "last": span.last_day}
    return [_("The study's readings run from %(first)s to %(last)s.") % dates]
