from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import partial

import cattrs
import numpy as np
from django.db import transaction

from common import privacy_gate
from common.period import WINDOW_DAYS
from common.progress import Progress
from common.set_history import SetHistory
from households.models import Study
from modeling.fits import queries
from modeling.fits.publishing import occupancy_names, released_answers, with_history
from modeling.methods.contrasts import contrasts
from modeling.methods.model import Basis
from modeling.methods.prior.season import Season
from modeling.methods.prior.table import Prior
from modeling.methods.survey import Survey
from modeling.models import Fit, Publication
from questions.models import Question
from questions.queries import languages_by_key, open_questions, response_counts
from questions.routing import operations as routing
from questions.starters.catalogue import KEYS


def refit(methods: Sequence[str], progress: Progress = lambda share: None) -> list[Fit]:
    """Route the questions and fit each method on one reading of the data."""
    # Read first: what arrives during the fit then leaves it stale, and brings another.
    revision, names = queries.revision(), occupancy_names()
    survey, last_day = queries.load_survey()
    season = queries.study_season(last_day)
    prior = queries.study_prior(season)
    _reroute(survey, prior)
    survey = with_history(
        Publication.Kind.AUDIT, partial(_released, survey.of_respondents()), names
    )
    fits: list[Fit] = []
    for method in methods:
        progress((len(fits) + 1) / (len(methods) + 1))
        fits.append(_fit(survey, method, revision, last_day, names, season, prior))
    return fits


def _reroute(survey: Survey, prior: Prior | None) -> None:
    # SciPy, statsmodels and scikit-learn cost seconds and 200 MB, which a page should not pay.
    from modeling.methods.routing import MIN_WEIGHT, route

    routed = route(survey, *response_counts(), prior, languages_by_key())
    unmodelled = open_questions().filter(restates_usage=True).values_list("key", flat=True)
    routing.record_routing(
        routed.weights | dict.fromkeys(unmodelled, MIN_WEIGHT),
        routed.twins,
        show_no_link=routed.show_no_link,
        track_usage=routed.track_usage,
    )


def _released(survey: Survey, history: SetHistory) -> Survey:
    """Return the survey without the homes and answers that a new fit would single out."""
    if not privacy_gate.is_crowd(survey.respondents):  # nothing is shown yet
        return survey
    everyone = np.ones(len(survey), bool)
    survey = survey.homes(np.flatnonzero(history.among(survey.names).select("homes", everyone)))
    asked = Question.objects.in_bulk(field_name="key")
    questions = [asked[key] for key in survey.answers]
    answers = released_answers(survey.answers, questions, history.among(survey.names))
    return replace(survey, answers=answers).in_canonical_order()


def _fit(
    survey: Survey,
    method: str,
    revision: str,
    last_day: date | None,
    names: dict[int, str],
    season: Season,
    prior: Prior | None,
) -> Fit:
    from modeling.methods.audit import METHODS, fit_on_all_homes, start_from_prior
    from modeling.methods.overlap import covered_questions

    is_default = method == Study.AuditMethod.SCREENED
    own = fit_on_all_homes(survey, method)
    audit = start_from_prior(own, prior) if prior and is_default else own
    covered = covered_questions(audit.survey, audit.model) if is_default else {}
    findings = with_history(
        Publication.Kind.FINDINGS, partial(contrasts, own.survey, own.model), names
    )
    averaged = survey.usage if audit is own else privacy_gate.capped(survey.usage)
    with transaction.atomic():
        fit = Fit.objects.create(
            method=method,
            revision=revision,
            last_day=last_day,
            households=len(survey),
            average=float(averaged.mean()) if len(survey) else None,
            homes_needed=METHODS[method].min_homes,
            verdict=audit.verdict,
            cv_r2=audit.cv_r2,
            passes_gate=privacy_gate.admits_all(audit.survey.usage, days=WINDOW_DAYS),
            overrules_prior=audit.overrules_prior,
            degree_days=cattrs.unstructure(season) if is_default else None,
            numbers=cattrs.unstructure(audit.model),
            comparisons=cattrs.unstructure(findings),
        )
        Fit.objects.filter(method=method, pk__lt=fit.pk).delete()
        if is_default:
            shown_here = {term.question for term in fit.model.terms if term.basis != Basis.SURVEY}
            new = shown_here.intersection(fit.named)
            routing.record_findings(
                {*new, *(each.question for each in findings)},
                new=new,
                covered={key: by for key, by in covered.items() if key not in KEYS and fit.named},
            )
    return fit
