"""Reading trials and rollouts, and the households that they reach."""

from collections.abc import Iterable
from datetime import date, datetime

from django.db.models import Count, Q, QuerySet

from households.mail import subscriptions
from households.mail.sending import DeliveryStatus
from households.models import Household, Subscription
from households.queries import current_study, participants
from meters.usage.coverage import residents
from trials.models import Arm, Assignment, Departure, Rollout, Run, Trial


def today_at(now: datetime) -> date:
    """Return the date in the study's time zone."""
    return now.astimezone(current_study().zone).date()


def trials() -> QuerySet[Trial]:
    return Trial.objects.prefetch_related("arms").order_by("-pk")


def started_trials() -> QuerySet[Trial]:
    """Return the trials whose arms have been drawn."""
    return trials().exclude(assigned_at=None)


def languages_lacking(arms: Iterable[Arm]) -> list[str]:
    """Return the names of the study's languages in which one of these arms has no wording."""
    worded = [arm.wordings for arm in arms if arm.text]
    languages = current_study().languages.items()
    return [name for code, name in languages if any(code not in each for each in worded)]


def with_accounts() -> QuerySet[Household]:
    """Return the participants that can sign in and have not moved out."""
    return residents(participants()).filter(user__is_active=True)


def mailable() -> QuerySet[Household]:
    """Return the households with an account that have agreed to the trials' emails."""
    subscribed = subscriptions.subscribed(Subscription.Topic.TRIALS)
    return with_accounts().filter(user__in=subscribed.values("user"))


def audience(name: str) -> QuerySet[Household]:
    """Return the households that a trial with this `Trial.Audience` would take."""
    if name == Trial.Audience.EVERYONE:
        return residents(participants())
    return mailable() if name == Trial.Audience.MAILABLE else with_accounts()


def reachable(arm: Arm) -> QuerySet[Household]:
    """Return the households that an arm's channel can reach."""
    return mailable() if arm.channel == Arm.Channel.EMAIL else with_accounts()


def assignments(trial: Trial) -> QuerySet[Assignment]:
    """Return a trial's assignments, without the households that have withdrawn."""
    return trial.assignments.filter(household__in=participants()).order_by("household")


def recipients(arm: Arm, rollout: Rollout | None, today: date) -> QuerySet[Household]:
    """Return the households that are to get an arm today, can be reached, and have not left."""
    if rollout is None:
        return _staying(arm).filter(assignment__arm=arm)
    spared = Assignment.objects.filter(trial__in=spared_trials(rollout, today))
    return households_for(rollout).exclude(pk__in=spared.values("household"))


def households_for(rollout: Rollout) -> QuerySet[Household]:
    """Return the households that a rollout is meant for, with those that it spares."""
    households, grouping = _staying(rollout.arm), rollout.arm.trial.grouping_id
    if rollout.group is None:
        return households
    return households.filter(membership__grouping=grouping, membership__group=rollout.group)


def _staying(arm: Arm) -> QuerySet[Household]:
    left = Departure.objects.filter(trial=arm.trial_id).values("household")
    return reachable(arm).exclude(pk__in=left)


def unstopped_trials() -> QuerySet[Trial]:
    return Trial.objects.filter(started_at__isnull=False, stopped_at=None).defer("results")


def spared_trials(rollout: Rollout, today: date) -> list[Trial]:
    """Return the running trials whose households get nothing from a rollout today."""
    running = (each for each in unstopped_trials() if each.week_on(today) is not None)
    return [each for each in running if rollout.spares(each)]


def conflicting_trials(rollout: Rollout) -> dict[Trial, int]:
    """Return the other trials of a rollout's weeks, with how many of its homes each has."""
    households = households_for(rollout)
    return {
        trial: count
        for trial in unstopped_trials().exclude(pk=rollout.arm.trial_id).order_by("pk")
        if trial.overlaps(rollout)
        and (count := trial.assignments.filter(household__in=households).count())
    }


def rollouts_during(run: Run) -> list[Rollout]:
    return [each for each in rollouts().filter(stopped_at=None) if each.overlaps(run)]


def rollouts(trial: Trial | None = None) -> QuerySet[Rollout]:
    every = Rollout.objects.select_related("arm__trial").order_by("pk")
    return every.filter(arm__trial=trial) if trial else every


def uptake(trial: Trial) -> dict[int, dict[str, int]]:
    """Return, by the arm's position, what became of its texts and how many households left."""
    left = assignments(trial).filter(household__departure__trial=trial)
    return {
        arm.position: receipts(arm, None) | {"left": left.filter(arm=arm).count()}
        for arm in trial.arms.all()
    }


def receipts(arm: Arm, rollout: Rollout | None) -> dict[str, int]:
    """Count the homes that got a text and that did a challenge, and the letters that went amiss."""
    sent = arm.deliveries.filter(rollout=rollout, household__in=participants())
    return sent.aggregate(
        reached=Count("household", filter=Q(fate=DeliveryStatus.DELIVERED), distinct=True),
        did_it=Count("household", filter=Q(done_at__isnull=False), distinct=True),
        refused=Count("pk", filter=Q(fate=DeliveryStatus.REFUSED)),
        unconfirmed=Count("pk", filter=Q(fate=DeliveryStatus.UNCONFIRMED)),
    )
