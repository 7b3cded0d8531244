"""Mail that people can stop with one click, without signing in."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any

from django.conf import settings
from django.core import signing
from django.core.exceptions import ValidationError
from django.core.mail import EmailMessage, EmailMultiAlternatives, send_mail
from django.db.models import QuerySet
from django.template import TemplateDoesNotExist
from django.template.loader import get_template, render_to_string
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _

from common.formatting import active_language
from households.languages.queries import language_of
from households.models import Study, Subscription, User
from households.queries import absolute_url, current_study

SALT = "unsubscribe"
ON_BY_DEFAULT = (Subscription.Topic.QUEUE, Subscription.Topic.PAPER)


def choose(user: User, topic: str, *, wanted: bool) -> None:
    """Turn a user's mail on a topic on or off."""
    Subscription.objects.update_or_create(user=user, topic=topic, defaults={"is_on": wanted})


def wants(user: User, topic: str) -> bool:
    """Say whether the user gets this mail. No email to households is on by default."""
    chosen = user.subscriptions.filter(topic=topic).first()
    return chosen.is_on if chosen else topic in ON_BY_DEFAULT


def subscribed(topic: str) -> QuerySet[Subscription]:
    """Return the subscriptions to a topic that are on, of accounts that can sign in."""
    chosen = Subscription.objects.filter(topic=topic, is_on=True, user__is_active=True)
    return chosen.select_related("user").order_by("pk")


def subscribed_by_default(topic: str, users: QuerySet[User]) -> QuerySet[Subscription]:
    """Return these users' subscriptions, after subscribing those who have not chosen."""
    for user in users.exclude(subscriptions__topic=topic):
        Subscription.objects.get_or_create(user=user, topic=topic, defaults={"is_on": True})
    return subscribed(topic).filter(user__in=users)


def subscription_in(token: str) -> Subscription | None:
    """Return the subscription that an unsubscribe link names, or None if it is not valid."""
    try:
        name = signing.Signer(salt=SALT).unsign(token)
    except signing.BadSignature:
        return None
    if name.isdecimal():  # as in letters that an earlier version sent
        return Subscription.objects.filter(pk=name).first()
    theirs = Subscription.objects.filter(user=int(name.partition(".")[0]))
    return next((each for each in theirs if _name_of(each) == name), None)


def _name_of(subscription: Subscription) -> str:
    """Name it with its user's time of joining: a restore can give the user's id to another."""
    user = subscription.user
    return f"{user.pk}.{int(user.joined_at.timestamp())}.{subscription.topic}"


def send_test(to: User, *, now: datetime) -> None:
    """Send a test email, and note that mail works. Refuse with the cause if it does not."""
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


def compose(subscription: Subscription, template: str, context: Mapping[str, Any]) -> EmailMessage:
    """Render an email in its recipient's language, with an unsubscribe link.

    The template's first line is the subject. It also goes as HTML, if there is such a template of
    the same name.
    """
    with translation.override(language_of(subscription.user)):
        return _compose(subscription, template, context)


def _compose(subscription: Subscription, template: str, context: Mapping[str, Any]) -> EmailMessage:
    token = signing.Signer(salt=SALT).sign(_name_of(subscription))
    stop, study = absolute_url(reverse("unsubscribe", args=[token])), current_study()
    shared = {"study": study, "site": absolute_url(""), "unsubscribe": stop}
    subject, body = (
        render_to_string(f"{template}.txt", {**context, **shared}).strip().split("\n", 1)
    )
    message = EmailMultiAlternatives(
        " ".join(f"{study.name}: {subject}".split()),
        body.strip() + "\n",
        to=[subscription.user.email],
        headers={
            "List-Unsubscribe": f"<{stop}>",
            "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
            "Auto-Submitted": "auto-generated",
            "Content-Language": active_language(),
        },
    )
    with suppress(TemplateDoesNotExist):
        html = get_template(f"{template}.html")
        message.attach_alternative(html.render({**context, **shared}), "text/html")
    return message
