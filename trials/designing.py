"""What an analyst does with a trial. Its design is fixed from the moment that it starts."""

from collections.abc import Sequence
from datetime import datetime

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from households import privacy
from households.models import User
from modeling.groups.queries import current_grouping
from modeling.methods.trials.results import CONTROL
from trials import queries
from trials.models import Arm, Rollout, Trial


@transaction.atomic
def save_draft(trial: Trial, arms: Sequence[Arm]) -> None:
    """`arms` are those beside the control."""
    if trial.pk:
        trial.version = _lock_draft(trial).version + 1
        trial.arms.all().delete()
    trial.preview, trial.grouping = None, current_grouping()
    trial.save()
    control = Arm(name=_("Control"), kind=Arm.Kind.CONTROL)
    for position, arm in enumerate([control, *arms], start=CONTROL):
        arm.pk, arm.trial, arm.position = None, trial, position
        arm.save()


@transaction.atomic
def discard(trial: Trial) -> None:
    _lock_draft(trial).delete()


@transaction.atomic
def start(trial: Trial, *, version: int, now: datetime) -> None:
    """`version` is that of the draft which the analyst saw. A job then assigns the homes."""
    stored = _lock_draft(trial)
    if stored.version != version:
        raise ValidationError(_("Someone has changed this draft. Look at it again first."))
    if problem := obstacle(stored, now=now):
        raise ValidationError(problem)
    Trial.objects.filter(pk=trial.pk).update(started_at=now)


def obstacle(trial: Trial, *, now: datetime) -> str:
    """Why a draft cannot start; empty if it can."""
    arms, today = list(trial.arms.all()), queries.today_at(now)
    needed = privacy.MIN_HOMES * len(arms)
    if trial.start < today:
        return _("Its first day has passed. Choose today or a later one.")
    if not settings.SENDS_MAIL and any(arm.channel == Arm.Channel.EMAIL for arm in arms):
        return _(
            "An arm goes by email, but this site sends none. Ask the operator, or use the portal."
        )
    if (homes := queries.audience(trial.audience).count()) < needed:
        counts = {"arms": len(arms), "needed": needed, "homes": homes}
        return _("%(arms)s arms need %(needed)s homes, and %(homes)s would take part.") % counts
    if any(arm.page for arm in arms):
        rivals = Trial.objects.filter(arms__kind=Arm.Kind.PAGE, stopped_at=None).exclude(
            started_at=None
        )
        for rival in rivals:
            if rival.start < trial.period.end and trial.start < rival.period.end:
                return _("“%(name)s” varies a page in the same weeks.") % {"name": rival.name}
    return ""


def stop(run: Trial | Rollout, *, now: datetime) -> None:
    """A stopped trial is still scored on its whole period, or one could stop on a lucky day."""
    type(run).objects.filter(pk=run.pk, stopped_at=None).update(stopped_at=now)


@transaction.atomic
def roll_out(trial: Trial, group: int | None, position: int, *, by: User, now: datetime) -> Rollout:
    """For as many weeks as the trial ran."""
    stored, today = Trial.objects.select_for_update().get(pk=trial.pk), queries.today_at(now)
    recommended = stored.report.recommendations if stored.report else []
    if (group, position) not in [(each.group, each.arm) for each in recommended]:
        raise ValidationError(_("The evidence does not recommend that arm for these homes."))
    for other in queries.rollouts(stored):
        if not other.is_over(today) and (other.group == group or None in (other.group, group)):
            raise ValidationError(
                _("Some of these homes are in a rollout already. Stop that first.")
            )
    arm = stored.arms.get(position=position)
    if arm.channel == Arm.Channel.EMAIL and not settings.SENDS_MAIL:
        raise ValidationError(_("This arm goes by email, but this site sends none."))
    return Rollout.objects.create(
        arm=arm, group=group, start=today, weeks=stored.weeks, created_by=by
    )


def _lock_draft(trial: Trial) -> Trial:
    stored = Trial.objects.select_for_update().filter(pk=trial.pk, started_at=None).first()
    if stored is None:
        raise ValidationError(_("This trial is no longer a draft, so nothing was changed."))
    return stored
