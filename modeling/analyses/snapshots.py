"""Storing the data that an analysis sees, and reading it back."""

import hashlib
import io
from collections.abc import Mapping
from datetime import datetime

import numpy as np
import pandas as pd
from django.forms import model_to_dict
from django.utils.timezone import localdate
from django.utils.translation import gettext as _

from common.period import Period
from households.admission.queries import admitted
from households.models import Household
from households.queries import all_take_part, current_study, frozen_study
from meters.usage import queries as usage_queries
from meters.usage.net_metering import NetMetering
from modeling.fits.queries import options_of, survey_of
from modeling.methods.survey import Survey
from modeling.models import Analysis, Snapshot
from questions import queries
from questions.answering import queries as answering_queries
from questions.models import Question

DESCRIBED = ["key", "text", "kind", "unit", "options", "origin", "category", "language"]


def take(period: Period, answers: str, *, now: datetime) -> Snapshot:
    """Store the admitted households' usage in a period, with their first or latest answers."""
    with frozen_study():
        zone = current_study().zone
        asked = list(queries.modelled_questions().order_by("pk"))
        first = answers == Analysis.Answers.FIRST
        values = answering_queries.first_answers() if first else queries.all_answer_values()
        totals = _totals(period)
        is_net_metered = NetMetering.of(admitted()).during(period, list(totals.index))
        consumed = totals[~is_net_metered]
        survey = survey_of(consumed, period, len(period), asked, values)

    matrix = survey.answers.to_numpy()
    arrays = io.BytesIO()
    vouched = np.asarray(survey.vouched)
    np.savez_compressed(arrays, answers=matrix, usage=survey.usage, vouched=vouched)
    digest = hashlib.sha256(repr([(each.key, each.origin) for each in asked]).encode())
    digest.update(np.ascontiguousarray(np.column_stack([matrix, survey.usage, vouched])).data)
    return Snapshot.objects.create(
        digest=digest.hexdigest(),
        households=survey.answers.index.tolist(),
        participants=len(totals),
        implausible=int(consumed.count()) - len(survey),
        net_metered=int(is_net_metered.sum()),
        questions=[
            model_to_dict(each, DESCRIBED) | {"created_at": str(localdate(each.created_at, zone))}
            for each in asked
        ],
        arrays=arrays.getvalue(),
        taken_at=now,
    )


def obstacle(snapshot: Snapshot) -> str:
    """Return why a snapshot may no longer be analysed, or "" if it may."""
    if snapshot.arrays and all_take_part(snapshot.households):
        return ""
    return _("A home in this snapshot has left the study. Start a new analysis.")


def empty_snapshots_of_erased_households() -> None:
    """Empty the snapshots that hold an erased household.

    Their analyses keep their results, which are aggregates, but lose the row for each home.
    """
    held = dict(Snapshot.objects.exclude(households=[]).values_list("pk", "households"))
    known = set(Household.objects.values_list("pk", flat=True)) if held else set()
    outdated = [pk for pk, households in held.items() if not known.issuperset(households)]
    if outdated:
        Snapshot.objects.filter(pk__in=outdated).update(households=[], arrays=b"")
    pictures = Analysis.objects.filter(snapshot__arrays=b"").exclude(gap_pattern=b"")
    if pictures.exists():
        pictures.update(gap_pattern=b"")


def questions_in(snapshot: Snapshot) -> dict[str, Question]:
    """Return the snapshot's questions by key, unsaved and worded as they were then."""
    return {
        fields["key"]: Question(
            **fields | {"created_at": datetime.fromisoformat(fields["created_at"])}
        )
        for fields in snapshot.questions
    }


def add_translations(questions: Mapping[str, Question]) -> None:
    """Give a snapshot's questions the translations that they now have, unless they have changed."""
    for current in Question.objects.exclude(translations={}):
        then = questions.get(current.key)
        if then and (then.text, then.options) == (current.text, current.options):
            then.language, then.translations = current.language, current.translations


def survey_in(snapshot: Snapshot) -> Survey:
    questions = questions_in(snapshot)
    with np.load(io.BytesIO(snapshot.arrays)) as arrays:
        return Survey(
            pd.DataFrame(arrays["answers"], columns=list(questions)),
            arrays["usage"],
            options_of(questions.values()),
            arrays["vouched"],
        )


def _totals(period: Period) -> "pd.Series[float]":
    """Return each admitted household's kWh in the period, or NaN where too little is known."""
    totals: dict[int, float] = {}
    for batch in usage_queries.in_batches(list(admitted().values_list("pk", flat=True)), period):
        usage = usage_queries.daily_usage(batch, period)
        totals |= zip(usage.households, usage.total(period), strict=True)
    return pd.Series(totals, dtype=float)
