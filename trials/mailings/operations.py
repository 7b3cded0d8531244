"""Drawing the meters that a mailing holds back, and starting their trial."""

import secrets
from collections.abc import Collection, Sequence
from datetime import date, datetime
from itertools import compress

import numpy as np
from django.db import transaction

from common.period import Period
from common.privacy_gate import MIN_HOMES
from households.models import User
from meters.models import Meter
from meters.usage import coverage
from modeling.methods.trials.outcomes import BASELINE_DAYS, MIN_SHARE_BEFORE
from modeling.methods.trials.results import CONTROL
from trials.models import Arm, MeterAssignment, Trial
from trials.models.design import CONTROL_NAME, MAILING_NAME, REPORT_NAME
from trials.results import usage

# With no more than the privacy gate asks for, one home's gap would blank a week's result.
SMALLEST_CONTROL = MIN_HOMES + 5


def draw_control(meters: Sequence[int], *, one_in: int, start: date) -> set[int]:
    """Return one of every so many meters, drawn at random among those of like usage.

    It draws more if the control would be too small to score, and none if even half would be.
    """
    # SciPy costs a second, which a page should not pay.
    from modeling.methods.trials.design import assign

    if len(meters) < 2 * MIN_HOMES:
        return set()
    one_in = max(2, min(one_in, len(meters) // SMALLEST_CONTROL))
    until = min(span.end, start) if (span := coverage.study_span()) else start
    before = usage.of_meters(meters, Period(until, until)).level(
        -BASELINE_DAYS, 0, MIN_SHARE_BEFORE
    )
    places = assign(before, np.zeros(len(meters), np.intp), one_in, [secrets.randbits(64)])
    return set(compress(meters, places == CONTROL))


@transaction.atomic
def start_trial(
    mailed: Collection[int],
    control: Collection[int],
    *,
    start: date,
    weeks: int,
    by: User | None,
    now: datetime,
) -> Trial:
    """Start the trial of a first mailing, whose meters have been drawn."""
    trial = Trial.objects.create(
        name=MAILING_NAME,
        audience=Trial.Audience.METERS,
        seed=0,  # the draw cannot be repeated, or it could be tried until it suits
        start=start,
        weeks=weeks,
        created_by=by,
        created_at=now,
        started_at=now,
        assigned_at=now,
    )
    held = trial.arms.create(position=CONTROL, name=CONTROL_NAME, kind=Arm.Kind.CONTROL)
    posted = trial.arms.create(position=CONTROL + 1, name=REPORT_NAME, kind=Arm.Kind.REPORT)
    MeterAssignment.objects.bulk_create(
        MeterAssignment(trial=trial, meter_id=meter, arm=arm)
        for arm, meters in [(held, control), (posted, mailed)]
        for meter in meters
    )
    return trial


def release_control(trial: Trial, *, now: datetime) -> None:
    """Stop holding back the control of a trial that has run to its end."""
    Trial.objects.filter(pk=trial.pk).update(stopped_at=now)


def forget_meter(meter: Meter, until: date | None) -> None:
    """Take a meter out of the trials that began before a household's erased days there ended."""
    drawn = MeterAssignment.objects.filter(meter=meter)
    (drawn.filter(trial__start__lt=until) if until else drawn).delete()
