"""Comparing households with all meters. It reads every meter, so it belongs in a job."""

from collections.abc import Collection, Mapping

import numpy as np
from django.db import transaction

from common.period import Period
from households.admission.queries import admitted
from households.queries import frozen_study
from modeling.fits.publishing import meter_names, with_history
from modeling.methods import representativeness
from modeling.models import Publication, SampleCheck
from modeling.representativeness import queries
from modeling.representativeness.table import Group, Table


def compare(groups: Mapping[Group, Collection[int]], period: Period) -> Table:
    """Set groups of households beside all of the utility's meters, behind the privacy gate.

    Each group is a part of the one before it. The meters behind each figure are remembered
    whatever the period, since two periods can be nearly the same.
    """
    with frozen_study():
        names = meter_names()
        meters = list(names)
        kwh = queries.usage_of(meters, period)
        samples = {
            group.value: np.isin(meters, queries.meters_of(households, period))
            for group, households in groups.items()
        }
    figures = with_history(
        Publication.Kind.SAMPLES,
        lambda history: representativeness.compare(
            kwh, samples, history.among(names.values()), days=len(period)
        ),
    )
    return Table(period.start, period.end, figures)


def refresh() -> None:
    """Compare those who take part and those who answered over the newest weeks, and store it."""
    check = SampleCheck(revision=queries.revision())
    if window := queries.newest_window():
        groups = {Group.TAKING_PART: admitted(), Group.ANSWERED: queries.answered()}
        pks = {group: list(homes.values_list("pk", flat=True)) for group, homes in groups.items()}
        check.table = compare(pks, window).to_json()
    with transaction.atomic():
        SampleCheck.objects.all().delete()
        check.save()
