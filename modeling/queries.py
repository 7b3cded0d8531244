import hashlib
from collections.abc import Iterable
from datetime import date

import numpy as np
import pandas as pd

import households.queries
import meters.queries
import questions.queries
from households.models import Study
from meters import readings
from meters.usage import Period
from modeling.methods.survey import Survey
from modeling.models import Fit


def newest_fit(method: str) -> Fit | None:
    return Fit.objects.filter(method=method).order_by("pk").last()


def usage_revision() -> str:
    return _digest([households.queries.revision(), meters.queries.revision()])


def revision() -> str:
    """Changes whenever anything that a fit depends on does."""
    return _digest([usage_revision(), questions.queries.revision()])


def stale_methods() -> list[str]:
    """The study's own method comes first, because households are waiting for it."""
    shown, current = households.queries.current_study().audit_method, revision()
    fresh = set(Fit.objects.filter(revision=current).values_list("method", flat=True))
    stale = [method for method in Study.AuditMethod.values if method not in fresh]
    return sorted(stale, key=lambda method: method != shown)


def load_survey() -> tuple[Survey, date | None]:
    """Every participant with enough readings, and the last day of the outcome's window."""
    participants = households.queries.participants()
    last_day = readings.newest_common_day(participants)
    if last_day is None:
        return Survey(pd.DataFrame(), np.empty(0)), None
    usage = readings.daily_usage(participants, Period.window_to(last_day))
    outcome = pd.Series(usage.outcome(last_day), usage.households).dropna()

    asked = list(questions.queries.modelled_questions().order_by("pk"))
    cells = np.fromiter(questions.queries.all_values(), dtype=(float, 3))
    rows = outcome.index.get_indexer(pd.Index(cells[:, 0]))
    columns = pd.Index([question.pk for question in asked]).get_indexer(pd.Index(cells[:, 1]))
    wanted = (rows >= 0) & (columns >= 0)
    matrix = np.full((len(outcome), len(asked)), np.nan)
    matrix[rows[wanted], columns[wanted]] = cells[wanted, 2]
    return Survey(
        pd.DataFrame(matrix, outcome.index, [question.key for question in asked]),
        np.asarray(outcome, dtype=np.float64),
        {question.key: len(question.options) for question in asked},
    ), last_day


def _digest(parts: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()
