from datetime import date, datetime

from django.db.models import Count, QuerySet

from households import mail
from households.models import Household, Subscription
from households.queries import current_study, participants
from meters.extent import residents
from trials.models import Arm, Assignment, Delivery, Departure, Rollout, Trial


def today_at(now: datetime) -> date:
    return now.astimezone(current_study().zone).date()


def trials() -> QuerySet[Trial]:
    return Trial.objects.prefetch_related("arms").order_by("-pk")


def started_trials() -> QuerySet[Trial]:
    return trials().exclude(assigned_at=None)


def with_accounts() -> QuerySet[Household]:
    return residents(participants()).filter(user__is_active=True)


def mailable() -> QuerySet[Household]:
    return with_accounts().filter(
        user__in=mail.subscribed(Subscription.Topic.TRIALS).values("user")
    )


def audience(name: str) -> QuerySet[Household]:
    if name == Trial.Audience.EVERYONE:
        return residents(participants())
    return mailable() if name == Trial.Audience.MAILABLE else with_accounts()


def reachable(arm: Arm) -> QuerySet[Household]:
    return mailable() if arm.channel == Arm.Channel.EMAIL else with_accounts()


def assignments(trial: Trial) -> QuerySet[Assignment]:
    return trial.assignments.filter(household__in=participants()).order_by("household")


def recipients(arm: Arm, rollout: Rollout | None) -> QuerySet[Household]:
    """Those who are to get an arm, can be reached, and have not left."""
    left = Departure.objects.filter(trial=arm.trial_id).values("household")
    homes = reachable(arm).exclude(pk__in=left)
    if rollout is None:
        return homes.filter(assignment__arm=arm)
    if rollout.group is None:
        return homes
    return homes.filter(membership__grouping=arm.trial.grouping_id, membership__group=rollout.group)


def rollouts(trial: Trial | None = None) -> QuerySet[Rollout]:
    every = Rollout.objects.select_related("arm__trial").order_by("pk")
    return every.filter(arm__trial=trial) if trial else every


def uptake(trial: Trial) -> dict[int, dict[str, int]]:
    """By the arm's position: how many homes got a text, did a challenge, and left."""
    got = Delivery.objects.filter(arm__trial=trial, rollout=None, household__in=participants())
    left = assignments(trial).filter(household__departure__trial=trial)
    counts = {
        name: dict(rows.order_by().values_list("arm").annotate(Count("household", distinct=True)))
        for name, rows in {
            "reached": got,
            "did_it": got.exclude(done_at=None),
            "left": left,
        }.items()
    }
    return {
        arm.position: {name: homes.get(arm.pk, 0) for name, homes in counts.items()}
        for arm in trial.arms.all()
    }
