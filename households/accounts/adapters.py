"""How this site departs from allauth's defaults."""

import logging
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.models import EmailAddress
from allauth.core import context, ratelimit
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.mfa.stages import AuthenticateStage
from django.conf import settings
from django.contrib import messages
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import translation
from django.utils.translation import gettext as _

from common.formatting import active_language
from households.languages.queries import language_of
from households.models import Study, User
from households.queries import current_study

logger = logging.getLogger(__name__)

# The page that follows says these well enough.
UNSAID = {"account/messages/logged_in.txt", "account/messages/email_confirmation_sent.txt"}


class AccountAdapter(DefaultAccountAdapter):
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return current_study().state == Study.State.OPEN

    def is_reauthentication_required(self, **details: Any) -> bool:
        """Never ask in the demo, whose accounts have no password."""
        return not settings.DEMO and super().is_reauthentication_required(**details)

    def format_email_subject(self, subject: str) -> str:
        return f"{current_study().name}: {subject}"

    def send_mail(self, template_prefix: str, email: str, details: dict[str, Any]) -> None:
        """Send an email. If the server does not take it, say so and offer to send it again."""
        request = context.request
        # Whoever asked for it may be someone else, or at another's browser.
        user = details.get("user") or User.objects.filter(email__iexact=email).first()
        try:
            with translation.override(language_of(user) if user else active_language()):
                super().send_mail(template_prefix, email, details | {"study": current_study()})
        except OSError as error:
            logger.error("Mail could not be sent: %s", type(error).__name__)
            if details.get("is_notice"):
                problem = _("The change is made, but we could not send the email that reports it.")
                messages.error(request, problem)
                return
            # allauth would skip the next try, believing that a link has just been sent.
            ratelimit.clear(request, action="confirm_email", key=email.lower())
            raise ImmediateHttpResponse(_not_sent(request, email)) from error

    def send_notification_mail(
        self,
        template_prefix: str,
        user: User,
        context: dict[str, Any] | None = None,
        email: str | None = None,
    ) -> None:
        """Send a notice of a change, marked so that its failure does not interrupt the page."""
        details = (context or {}) | {"is_notice": True, "user": user}
        super().send_notification_mail(template_prefix, user, details, email or user.email)

    def confirm_email(self, request: HttpRequest, email_address: EmailAddress) -> bool:
        """Claim the address first: another account can hold it unconfirmed, or be taking it now."""
        email_address.user.email = email_address.email
        try:
            email_address.user.save(update_fields=["email"])
        except IntegrityError:
            messages.error(request, _("Another account has this address, so yours is unchanged."))
            return False
        return super().confirm_email(request, email_address)

    def get_login_stages(self) -> list[str]:
        ours = {"allauth.mfa.stages.AuthenticateStage": "households.accounts.adapters.CodeStage"}
        return [ours.get(stage, stage) for stage in super().get_login_stages()]

    def add_message(
        self, request: HttpRequest, level: int, message_template: str = "", *args: Any, **kw: Any
    ) -> None:
        if level >= messages.WARNING or message_template not in UNSAID:
            super().add_message(request, level, message_template, *args, **kw)


def _not_sent(request: HttpRequest, email: str) -> HttpResponse:
    """Return what to show in place of allauth's "We have sent an email".

    It goes by the page, since the kind of email would tell whether the address has an account.
    """
    page = request.resolver_match and request.resolver_match.url_name
    if page == "account_email":  # which has its own button to send the link again
        problem = _("We could not send the email just now. Please try again in a few minutes.")
        messages.error(request, problem)
        return redirect("account_email")
    details = {"email": email, "is_reset": page == "account_reset_password"}
    return render(request, "account/email_not_sent.html", details)


class CodeStage(AuthenticateStage):
    """The step of signing in that asks for the second factor's code."""

    def is_resumable(self, request: HttpRequest) -> bool:
        """Say whether the second factor is still on. If not, the visitor signs in afresh."""
        return bool(self.login.user and self.login.user.has_second_factor)


class SecondFactorAdapter(DefaultMFAAdapter):
    def get_totp_issuer(self) -> str:
        return current_study().name
