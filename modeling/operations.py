from collections.abc import Sequence

from django.db import transaction

from households import privacy
from jobs.registry import Progress
from meters.usage import WINDOW_DAYS
from modeling import queries
from modeling.models import Fit


def refit(methods: Sequence[str], progress: Progress = lambda share: None) -> list[Fit]:
    """Fit each method on one reading of the data, replacing its earlier fit."""
    # statsmodels and scikit-learn cost seconds and 200 MB, which a web process should not pay.
    from modeling.methods.audit import METHODS, fit_audit

    # Read first: what arrives during the fit then leaves it stale, and brings another.
    revision = queries.revision()
    survey, last_day = queries.load_survey()
    fits: list[Fit] = []
    for method in methods:
        progress((len(fits) + 1) / (len(methods) + 1))
        audit = fit_audit(survey, method)
        with transaction.atomic():
            fit = Fit.objects.create(
                method=method,
                revision=revision,
                last_day=last_day,
                households=len(survey),
                homes_needed=METHODS[method].min_homes,
                verdict=audit.verdict,
                cv_r2=audit.cv_r2,
                passes_gate=privacy.admits_all(audit.outcome, days=WINDOW_DAYS),
                numbers=audit.model.to_json(),
            )
            Fit.objects.filter(method=method, pk__lt=fit.pk).delete()
        fits.append(fit)
    return fits
