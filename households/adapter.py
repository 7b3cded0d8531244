from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.contrib import messages
from django.http import HttpRequest

from households import queries

# The page that follows says these well enough.
UNSAID = {"account/messages/logged_in.txt", "account/messages/email_confirmation_sent.txt"}


class AccountAdapter(DefaultAccountAdapter):
    def format_email_subject(self, subject: str) -> str:
        return f"{queries.current_study().name}: {subject}"

    def add_message(
        self, request: HttpRequest, level: int, message_template: str = "", *args: Any, **kw: Any
    ) -> None:
        if level >= messages.WARNING or message_template not in UNSAID:
            super().add_message(request, level, message_template, *args, **kw)
