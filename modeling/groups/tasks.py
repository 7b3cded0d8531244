"""Doing a search for groups, in a worker or a command."""

from datetime import date
from typing import Any

import cattrs
import numpy as np
import pandas as pd
from django.db import transaction
from django.utils.translation import gettext_lazy as _
from numpy.typing import NDArray

import meters.queries
from common.arrays import Floats
from common.period import YEAR_DAYS, Period
from common.progress import Progress, part_of
from households.admission.queries import admitted
from jobs.models import Lane
from jobs.registry import job
from meters.usage import coverage
from meters.usage import queries as usage_queries
from meters.usage.net_metering import NetMetering
from modeling.baselines.queries import read_batches
from modeling.fits.queries import answer_matrix, options_of
from modeling.methods.baseline.days import mean
from modeling.methods.groups.results import UNGROUPED
from modeling.methods.groups.seasons import Climate, PastYear
from modeling.models import Grouping, Membership
from questions.queries import all_answer_values, modelled_questions
from weather.queries import daily_weather

WEEKS = 13


@job(_("Look for behaviour groups"), Lane.ANALYSES)
def find_groups(progress: Progress, pk: int) -> None:
    """Search the admitted households for groups, and store the results and the members."""
    # scikit-learn costs a second and 100 MB, which a page should not pay.
    from modeling.methods.groups.grouping import find_groups as search

    grouping = Grouping.objects.get(pk=pk)
    households = list(admitted().order_by("pk").values_list("pk", flat=True))
    asked = list(modelled_questions().order_by("pk"))
    grouping.last_day = coverage.newest_common_day(admitted())
    weekly_kwh = past_year = None
    if grouping.last_day:
        weekly_kwh = _weekly_kwh(households, grouping.last_day)
        past_year = _past_year(households, grouping.last_day, weekly_kwh)
    found, membership = search(
        answer_matrix(pd.Index(households), asked, all_answer_values()),
        weekly_kwh,
        past_year=past_year,
        options=options_of(asked),
        people=grouping.people.key if grouping.people and grouping.people in asked else None,
        seed=grouping.seed,
        progress=part_of(progress, 0.2, 1),
    )
    grouping.results = cattrs.unstructure(found)
    with transaction.atomic():
        still_here = set(admitted().values_list("pk", flat=True))
        grouping.members.all().delete()  # of an attempt that was interrupted at its very end
        Membership.objects.bulk_create(
            Membership(grouping=grouping, household_id=household, group=group)
            for household, group in zip(households, membership.tolist(), strict=True)
            if group != UNGROUPED and household in still_here
        )
        grouping.save()


def _weekly_kwh(households: list[int], last_day: date) -> Floats:
    """Return households × weeks, with NaN for a gap or an implausible or net-metered meter."""
    period = Period.window_to(last_day, 7 * WEEKS)
    weeks = [Period.window_to(day, 7) for day in period.days[6::7]]
    kwh = pd.DataFrame(np.nan, households, range(WEEKS))
    for batch in usage_queries.in_batches(households, period):
        usage = usage_queries.daily_usage(batch, period)
        kwh.loc[usage.households] = np.column_stack([usage.total(week) for week in weeks])
    counts = meters.queries.rulings(households, period).admit(
        kwh.mean(axis="columns").to_numpy() / 7
    )
    counts &= ~NetMetering.of(admitted()).during(period, households)
    return np.where(counts[:, None], kwh, np.nan)


def _past_year(households: list[int], last_day: date, weekly_kwh: Floats) -> PastYear:
    """Return the year's days of the households with weeks, and what the weather did to them."""
    year, weather = Period.window_to(last_day, YEAR_DAYS), daily_weather()
    climate, places = Climate.of(weather, year), pd.Index(households)
    counts = np.any(~np.isnan(weekly_kwh), axis=1)
    figures: NDArray[Any] = np.full((3, len(households), len(year)), np.nan, np.float32)
    for batch in read_batches(admitted(), weather, before=year.end, days=len(year)):
        rows, days = places.get_indexer(pd.Index(batch.households)), batch.days.on(year)
        found = np.array([days.kwh, *climate.effects(days, batch.response)])
        is_wanted = (rows >= 0) & counts[rows]  # one may have been admitted this very moment
        figures[:, rows[is_wanted]] = found[:, is_wanted]
    # A meter that was faulty earlier in the year is judged by its newest weeks.
    was_faulty = ~meters.queries.rulings(households, year).admit(mean(figures[0]))
    figures[:2, was_faulty, : -7 * WEEKS] = np.nan
    return PastYear(year, figures[0], figures[1:])
