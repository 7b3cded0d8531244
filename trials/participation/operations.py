"""What a household gets from trials and rollouts. It is never told which arm it is in."""

from datetime import date, datetime, timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet

from common.request_cache import once_a_request
from households.mail.sending import DeliveryStatus
from households.models import Household
from trials import queries
from trials.models import Arm, Assignment, Delivery, Departure, Page, Rollout, Trial

SHOWN_FOR = timedelta(days=7)


def assignments(household: Household) -> QuerySet[Assignment]:
    """Return a household's assignments in the trials that it has not left."""
    own = household.assignment_set.exclude(trial__departures__household=household)
    return own.select_related("trial", "arm").defer("trial__results").order_by("pk")


def trials_of(household: Household, *, now: datetime) -> list[Trial]:
    """Return the trials that could still bring a household something, also by a rollout."""
    today = queries.today_at(now)
    found = [each.trial for each in assignments(household) if not each.trial.is_over(today)]
    found += [each.arm.trial for each in _rollouts(household, today)]
    return list(dict.fromkeys(found))


def page_variant_for(household: Household, *, now: datetime) -> Page | None:
    """Return the variant that a household sees, or None for the usual pages.

    A trial comes before a rollout, also for its control.
    """
    if not _varies_pages():
        return None
    if assignment := in_page_trial(household, now=now):
        return Page(assignment.arm.page) if assignment.arm.page else None
    rollouts = _rollouts(household, queries.today_at(now))
    return next((Page(each.arm.page) for each in rollouts if each.arm.page), None)


@once_a_request
def in_page_trial(household: Household, *, now: datetime) -> Assignment | None:
    """Return a household's assignment in a running trial that varies a page, if any."""
    if not _varies_pages():
        return None
    varying = assignments(household).filter(trial__in=Arm.objects.exclude(page="").values("trial"))
    today = queries.today_at(now)
    return next((each for each in varying if each.trial.week_on(today) is not None), None)


def is_in_day_trial(household: Household, *, now: datetime) -> bool:
    """Say whether a household is in a running trial in which any arm has a view of Your day."""
    assignment = in_page_trial(household, now=now)
    return assignment is not None and assignment.trial.varies_day


def deliveries(household: Household) -> QuerySet[Delivery]:
    """Return the texts that a household was sent, newest first."""
    sent = Delivery.objects.filter(household=household).exclude(fate=DeliveryStatus.REFUSED)
    return sent.select_related("arm").order_by("-pk")


def portal_texts_this_week(household: Household, *, now: datetime) -> list[Delivery]:
    """Return the texts that the portal shows a household this week.

    What goes by email stays off it, or the channels could not be compared.
    """
    since = now - SHOWN_FOR
    if not Delivery.objects.filter(household=household, delivered_at__gt=since).exists():
        return []
    recent = deliveries(household).filter(arm__channel=Arm.Channel.PORTAL, delivered_at__gt=since)
    wanted = recent.exclude(arm__trial__departures__household=household)
    today = queries.today_at(now)
    return [
        each
        for each in wanted.select_related("arm__trial", "rollout").defer("arm__trial__results")
        if (each.rollout or each.arm.trial).week_on(today) == each.week
        and not (each.rollout and _is_spared(household, each.rollout, today))
    ]


def say_done(delivery: Delivery, *, done: bool, now: datetime) -> None:
    """Record that a household did a challenge, or take that back."""
    delivery.done_at = now if done else None
    delivery.save(update_fields=["done_at"])


def leave(household: Household, trial: Trial, *, now: datetime) -> None:
    """Stop a trial's texts and variants for a household. It still counts in its arm."""
    Departure.objects.get_or_create(household=household, trial=trial, defaults={"left_at": now})


def transfer_assignments(*, away_from: Household, to: Household) -> None:
    """Move an imported household's groups and arms to its new login, unless that has its own."""
    away_from.membership_set.exclude(grouping__members__household=to).update(household=to)
    away_from.assignment_set.exclude(trial__assignments__household=to).update(household=to)


@once_a_request
def _varies_pages() -> bool:
    """Say whether any trial varies a page. Most studies skip three larger queries by this."""
    return Arm.objects.filter(page__gt="").exists()


def _rollouts(household: Household, today: date) -> list[Rollout]:
    """Return the rollouts that reach a household today."""
    in_group = household.membership_set.filter(
        grouping=OuterRef("arm__trial__grouping"), group=OuterRef("group")
    )
    theirs = queries.rollouts().filter(Q(group=None) | Exists(in_group), stopped_at=None)
    wanted = theirs.exclude(arm__trial__departures__household=household)
    return [
        each
        for each in wanted.defer("arm__trial__results")
        if each.week_on(today) is not None and not _is_spared(household, each, today)
    ]


def _is_spared(household: Household, rollout: Rollout, today: date) -> bool:
    spared = queries.spared_trials(rollout, today)
    return household.assignment_set.filter(trial__in=spared).exists()
