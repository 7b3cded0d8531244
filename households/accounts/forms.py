"""The forms for signing up, changing an address, giving roles and making tokens."""

from typing import Any

from allauth.account import forms as allauth_forms
from allauth.account import views as allauth_views
from allauth.account.models import EmailAddress
from django import forms
from django.conf import settings
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from common.formatting import active_language
from households.accounts import operations
from households.consent import operations as consent
from households.consent.forms import ConsentForm
from households.languages import operations as languages
from households.mail import subscriptions
from households.models import Role, Subscription, User
from households.queries import current_study

PENDING_CODE = "pending_code"  # in the session, until there is a household to keep it


class JoiningForm(ConsentForm):
    """What everyone is asked on signing up. It goes before one of allauth's forms."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if settings.SENDS_MAIL:
            label = _("Email me when my audit is ready, and about new questions at most weekly")
            self.fields["news"] = forms.BooleanField(label=label, required=False)
            label = _("Email me weekly tips or challenges, if my home is drawn for them")
            self.fields["trials"] = forms.BooleanField(label=label, required=False)

    def custom_signup(self, request: HttpRequest, user: User) -> None:
        consent.remember_code(self.record(user), request.session.pop(PENDING_CODE, ""))
        if len(current_study().languages) > 1:  # its confirmation may open in another browser
            languages.remember(user, active_language())
        for topic in (Subscription.Topic.NEWS, Subscription.Topic.TRIALS):
            if self.cleaned_data.get(topic):
                subscriptions.choose(user, topic, wanted=True)


class SignupForm(JoiningForm, allauth_forms.SignupForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = _("At least 8 characters, and not easy to guess.")

    def try_save(self, request: HttpRequest) -> tuple[User | None, HttpResponse | None]:
        try:
            return super().try_save(request)
        except IntegrityError:
            if not operations.has_account(self.cleaned_data["email"]):
                raise
            # Another request has just taken the address. Asked again, the page sees that.
            return None, allauth_views.signup(request)


class NewAddressForm(allauth_forms.AddEmailForm):
    def save(self, request: HttpRequest) -> EmailAddress:
        """Keep the row of a request that has just asked for the same, since its link is sent."""
        email = self.cleaned_data["email"]
        self.user.unconfirmed_new_addresses().exclude(email=email).delete()
        return EmailAddress.objects.add_email(request, self.user, email, confirm=True)


class AccessForm(forms.Form):
    roles = forms.MultipleChoiceField(
        label=_("Roles"), choices=Role.choices, widget=forms.CheckboxSelectMultiple, required=False
    )
    active = forms.BooleanField(label=_("Can sign in"), required=False)


class StaffForm(forms.Form):
    email = forms.EmailField(label=_("Email address"), max_length=254)
    roles = forms.MultipleChoiceField(
        label=_("Roles"),
        choices=Role.choices,
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": _("Choose at least one role.")},
    )

    def clean_email(self) -> str:
        if operations.has_account(email := self.cleaned_data["email"]):
            raise forms.ValidationError(operations.ADDRESS_TAKEN)
        return email


class TokenForm(forms.Form):
    name = forms.CharField(
        label=_("Name"), max_length=80, help_text=_("What it is for, such as “My notebook”.")
    )
    feed_only = forms.BooleanField(
        label=_("Only for sending meter readings and weather"),
        required=False,
        help_text=_("For a nightly feed. Such a token can read nothing of the study."),
    )

    def __init__(self, *args: Any, user: User) -> None:
        super().__init__(*args)
        if not user.is_operator:
            del self.fields["feed_only"]
