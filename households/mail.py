"""Mail that people can stop with one click, without signing in."""

import logging
from collections.abc import Mapping
from datetime import datetime
from smtplib import SMTPDataError, SMTPRecipientsRefused
from typing import Any

from django.core import signing
from django.core.mail import EmailMessage
from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.urls import reverse

from households.models import Subscription, User
from households.queries import absolute_url, current_study

logger = logging.getLogger(__name__)

SALT = "unsubscribe"


def choose(user: User, topic: str, *, wanted: bool) -> None:
    Subscription.objects.update_or_create(user=user, topic=topic, defaults={"is_on": wanted})


def wants(user: User, topic: str) -> bool:
    """Households opt in. Moderators hear of their queue unless they opt out."""
    chosen = user.subscriptions.filter(topic=topic).first()
    return chosen.is_on if chosen else topic == Subscription.Topic.QUEUE


def subscribed(topic: str) -> QuerySet[Subscription]:
    chosen = Subscription.objects.filter(topic=topic, is_on=True, user__is_active=True)
    return chosen.select_related("user").order_by("pk")


def subscribed_by_default(topic: str, users: QuerySet[User]) -> QuerySet[Subscription]:
    for user in users.exclude(subscriptions__topic=topic):
        Subscription.objects.get_or_create(user=user, topic=topic, defaults={"is_on": True})
    return subscribed(topic).filter(user__in=users)


def subscription_in(token: str) -> Subscription | None:
    try:
        return Subscription.objects.filter(pk=signing.Signer(salt=SALT).unsign(token)).first()
    except signing.BadSignature:
        return None


def send(
    subscription: Subscription, template: str, context: Mapping[str, Any], *, now: datetime
) -> None:
    """At most once: it counts as sent first, so a job that is killed and rerun repeats nothing."""
    message = _compose(subscription, template, context)
    same = Subscription.objects.filter(pk=subscription.pk)
    if not same.filter(is_on=True, sent_at=subscription.sent_at).update(sent_at=now):
        return
    try:
        message.send()
    except (SMTPRecipientsRefused, SMTPDataError) as error:
        # One dead address must not hold up everyone after it.
        logger.warning("Subscription %s was refused: %s", subscription.pk, type(error).__name__)
    except OSError:
        same.update(sent_at=subscription.sent_at)
        raise


def _compose(subscription: Subscription, template: str, context: Mapping[str, Any]) -> EmailMessage:
    """The template's first line is the subject."""
    token = signing.Signer(salt=SALT).sign(str(subscription.pk))
    stop, study = absolute_url(reverse("unsubscribe", args=[token])), current_study()
    shared = {"study": study, "site": absolute_url(""), "unsubscribe": stop}
    subject, body = (
        render_to_string(f"{template}.txt", {**context, **shared}).strip().split("\n", 1)
    )
    return EmailMessage(
        " ".join(f"{study.name}: {subject}".split()),
        body.strip() + "\n",
        to=[subscription.user.email],
        headers={
            "List-Unsubscribe": f"<{stop}>",
            "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
            "Auto-Submitted": "auto-generated",
        },
    )
