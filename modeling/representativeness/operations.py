"""Comparing households with all meters. It reads every meter, so it belongs in a job."""

from collections.abc import Collection, Mapping
from functools import partial

import numpy as np
from django.db import transaction

from common.arrays import Flags
from common.period import Period
from common.set_history import SetHistory
from households.admission.queries import admitted
from households.queries import frozen_study, participants
from modeling.fits.publishing import meter_names, with_history
from modeling.methods import representativeness
from modeling.methods.representativeness import Representativeness
from modeling.models import Publication, SampleCheck
from modeling.representativeness import queries
from modeling.representativeness.selection import ROWS, RowSelector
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
        residents = queries.residents_in(period)
        taking_part = set(participants().values_list("pk", flat=True))
    homes = [residents.get(meter, name) for meter, name in names.items()]
    takes_part = _flags(homes, taking_part)
    samples = {group.value: _flags(homes, set(households)) for group, households in groups.items()}

    def prepare(history: SetHistory, comparison: SetHistory) -> Representativeness:
        selector = history.among(names.values())
        rows = RowSelector(
            history,
            selector.places,
            ROWS,
            comparison=comparison,
            homes=homes,
            takes_part=takes_part,
            last_day=period.last_day,
        )
        shown = representativeness.hide_outsiders(kwh, takes_part, selector, days=len(period))
        return representativeness.compare(shown, samples, rows, days=len(period))

    figures = with_history(
        Publication.Kind.SAMPLES,
        lambda history: with_history(Publication.Kind.COMPARISON, partial(prepare, history)),
    )
    return Table(period.start, period.end, figures)


def _flags(homes: list[int | str], households: set[int]) -> Flags:
    return np.array([home in households for home in homes], bool)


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
