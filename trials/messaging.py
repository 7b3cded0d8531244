"""Each week's texts. A week that was missed, with the server down, is not made up for."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import NamedTuple

from django.conf import settings
from django.db.models import QuerySet

from households import mail
from households.lifecycle import is_closed
from households.models import Household, Subscription
from trials import queries
from trials.models import Arm, Delivery, Rollout

FROM_MIDNIGHT = timedelta(hours=8)  # nobody wants a challenge in the night
LETTERS = 100  # a job's share, so that a city's letters hold up no refit


class Round(NamedTuple):
    arm: Arm
    rollout: Rollout | None
    week: int

    @property
    def deliveries(self) -> QuerySet[Delivery]:
        return Delivery.objects.filter(**self._asdict())

    @property
    def waiting(self) -> QuerySet[Household]:
        homes = queries.recipients(self.arm, self.rollout).order_by("pk")
        if self.rollout and self.week == 0:  # it may follow straight on from one that was stopped
            lately = self.arm.deliveries.filter(
                delivered_at__date__gt=self.rollout.start - timedelta(7)
            )
            homes = homes.exclude(pk__in=lately.values("household"))
        return homes.exclude(pk__in=self.deliveries.values("household"))


def is_due(*, now: datetime) -> bool:
    return any(each.waiting.exists() for each in _rounds(queries.today_at(now - FROM_MIDNIGHT)))


def deliver(*, now: datetime) -> None:
    """The portal comes first, so that a mail server that is down holds up only mail."""
    rounds = _rounds(queries.today_at(now - FROM_MIDNIGHT))
    for each in sorted(rounds, key=lambda each: each.arm.channel == Arm.Channel.EMAIL):
        if each.arm.channel == Arm.Channel.EMAIL:
            for household in each.waiting[:LETTERS]:
                _send(each, household, now)
        else:
            rows = [
                Delivery(**each._asdict(), household=home, delivered_at=now)
                for home in each.waiting
            ]
            Delivery.objects.bulk_create(rows, 1000, ignore_conflicts=True)


def _rounds(today: date) -> Iterator[Round]:
    channels = Arm.Channel.values if settings.SENDS_MAIL else [Arm.Channel.PORTAL.value]
    arms = Arm.objects.filter(channel__in=channels, trial__assigned_at__isnull=False)
    for arm in arms.select_related("trial"):
        if (week := arm.trial.week_on(today)) is not None:
            yield Round(arm, None, week)
    for rollout in queries.rollouts().filter(arm__channel__in=channels):
        if (week := rollout.week_on(today)) is not None:
            yield Round(rollout.arm, rollout, week)


def _send(current: Round, household: Household, now: datetime) -> None:
    still_waiting = current.waiting.filter(pk=household.pk).values("user")
    subscription = mail.subscribed(Subscription.Topic.TRIALS).filter(user__in=still_waiting).first()
    if subscription is None or is_closed():  # since the letters before its own went out
        return
    delivery, is_new = Delivery.objects.get_or_create(
        **current._asdict(), household=household, defaults={"delivered_at": now}
    )
    if is_new:
        try:
            mail.send(subscription, "trials/email/week", {"delivery": delivery}, now=now)
        except OSError:
            delivery.delete()
            raise
