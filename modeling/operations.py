from collections.abc import Sequence
from datetime import date

import cattrs
from django.db import transaction

from households import privacy
from households.models import Study
from jobs.registry import Progress
from meters.usage import WINDOW_DAYS
from modeling import queries
from modeling.methods.contrasts import contrasts
from modeling.methods.survey import Survey
from modeling.models import Fit
from questions import evidence
from questions.queries import open_questions, response_counts


def refit(methods: Sequence[str], progress: Progress = lambda share: None) -> list[Fit]:
    """Route the questions and fit each method on one reading of the data."""
    # Read first: what arrives during the fit then leaves it stale, and brings another.
    revision = queries.revision()
    survey, last_day = queries.load_survey()
    _reroute(survey)
    fits: list[Fit] = []
    for method in methods:
        progress((len(fits) + 1) / (len(methods) + 1))
        fits.append(_fit(survey, method, revision, last_day))
    return fits


def _reroute(survey: Survey) -> None:
    # SciPy, statsmodels and scikit-learn cost seconds and 200 MB, which a page should not pay.
    from modeling.methods.routing import FAINTEST, route

    routing = route(survey, *response_counts())
    unmodelled = open_questions().filter(restates_usage=True).values_list("key", flat=True)
    evidence.record_routing(
        routing.weights | dict.fromkeys(unmodelled, FAINTEST),
        routing.twins,
        show_no_link=routing.show_no_link,
        track_usage=routing.track_usage,
    )


def _fit(survey: Survey, method: str, revision: str, last_day: date | None) -> Fit:
    from modeling.methods.audit import METHODS, fit_audit

    audit = fit_audit(survey, method)
    findings = contrasts(audit.survey, audit.model)
    with transaction.atomic():
        fit = Fit.objects.create(
            method=method,
            revision=revision,
            last_day=last_day,
            households=len(survey),
            homes_needed=METHODS[method].min_homes,
            verdict=audit.verdict,
            cv_r2=audit.cv_r2,
            passes_gate=privacy.admits_all(audit.survey.usage, days=WINDOW_DAYS),
            numbers=audit.model.to_json(),
            comparisons=cattrs.unstructure(findings),
        )
        Fit.objects.filter(method=method, pk__lt=fit.pk).delete()
        if method == Study.AuditMethod.SCREENED:
            evidence.record_findings({*fit.named, *(each.question for each in findings)})
    return fit
