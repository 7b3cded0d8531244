"""The forms for joining as the utility's customer, and for linking the meter that it names."""

from typing import Any

from allauth.socialaccount.forms import SignupForm
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from households.accounts.forms import JoiningForm
from households.models import User
from meters.occupancies.forms import LinkMeterForm


class CustomerSignupForm(JoiningForm, SignupForm):
    def try_save(self, request: HttpRequest) -> tuple[User | None, HttpResponse | None]:
        try:
            return super().try_save(request)
        except IntegrityError:  # the customer, or the address, has just joined in another browser
            return None, redirect("account_login")

    @transaction.atomic
    def save(self, request: HttpRequest) -> User:
        return super().save(request)


class NamedMeterForm(LinkMeterForm):
    """Since when the household lives there. The utility's word stands in for the code."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        del self.fields["code"]
