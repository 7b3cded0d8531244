"""Mail that people can stop with one click, without signing in."""

import logging
from collections.abc import Mapping
from datetime import datetime
from smtplib import SMTPDataError, SMTPRecipientsRefused, SMTPServerDisconnected
from typing import Any

from django.conf import settings
from django.core import signing
from django.core.exceptions import ValidationError
from django.core.mail import EmailMessage, get_connection, send_mail
from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext as _

from households.lifecycle import is_closed
from households.models import Study, Subscription, User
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
    if is_closed():  # since this round of letters began
        return
    message = _compose(subscription, template, context)
    same = Subscription.objects.filter(pk=subscription.pk)
    if not same.filter(is_on=True, sent_at=subscription.sent_at).update(sent_at=now):
        return
    try:
        with get_connection() as message.connection:
            _hand_over(message)
    except OSError:
        same.update(sent_at=subscription.sent_at)
        raise


def send_test(to: User, *, now: datetime) -> None:
    if not settings.SENDS_MAIL:
        raise ValidationError(_("No mail server is set. Set EMAIL_URL, and restart."))
    subject = _("%(name)s: your mail settings work") % {"name": current_study().name}
    body = _("This is a test. Links in the study's emails begin with %(site)s.")
    try:
        send_mail(subject, body % {"site": absolute_url("/")}, None, [to.email])
    except OSError as error:
        cause = _(
            "The email could not be sent. Check EMAIL_URL and EMAIL_FROM. The cause: %(error)s"
        )
        raise ValidationError(cause % {"error": f"{type(error).__name__}: {error}"}) from error
    Study.objects.update(mail_tested_at=now)


def _hand_over(message: EmailMessage) -> None:
    """One dead address must hold up nobody, and a server that fell silent may have taken it."""
    try:
        message.send()
    except (SMTPRecipientsRefused, SMTPDataError, SMTPServerDisconnected) as error:
        logger.warning("A letter was refused or cut off: %s", type(error).__name__)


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
