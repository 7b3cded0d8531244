import logging
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core import context
from allauth.mfa.adapter import DefaultMFAAdapter
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest
from django.utils.translation import gettext as _

from households import queries
from households.models import Study, User

logger = logging.getLogger(__name__)

# The page that follows says these well enough.
UNSAID = {"account/messages/logged_in.txt", "account/messages/email_confirmation_sent.txt"}


class AccountAdapter(DefaultAccountAdapter):
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return queries.current_study().state == Study.State.OPEN

    def is_reauthentication_required(self, **details: Any) -> bool:
        """The demo's accounts have no password to ask for."""
        return not settings.DEMO and super().is_reauthentication_required(**details)

    def format_email_subject(self, subject: str) -> str:
        return f"{queries.current_study().name}: {subject}"

    def send_mail(self, template_prefix: str, email: str, details: dict[str, Any]) -> None:
        try:
            super().send_mail(template_prefix, email, details | {"study": queries.current_study()})
        except OSError as error:
            logger.error("Mail could not be sent: %s", type(error).__name__)
            problem = _("We could not send the email just now. Please try again in a few minutes.")
            messages.error(context.request, problem)

    def set_password(self, user: User, password: str) -> None:
        """Whoever knew the old password may have made a token."""
        super().set_password(user, password)
        user.api_tokens.all().delete()

    def add_message(
        self, request: HttpRequest, level: int, message_template: str = "", *args: Any, **kw: Any
    ) -> None:
        if level >= messages.WARNING or message_template not in UNSAID:
            super().add_message(request, level, message_template, *args, **kw)


class SecondFactorAdapter(DefaultMFAAdapter):
    def get_totp_issuer(self) -> str:
        return queries.current_study().name
