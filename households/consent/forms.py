"""The form for agreeing to take part."""

from types import SimpleNamespace
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from common.formatting import active_language
from households import queries
from households.consent import operations
from households.models import ConsentText, Household, User


class ConsentForm(forms.Form):
    # The wording on the page is the one recorded, even if the text or language changed meanwhile.
    version = forms.ModelChoiceField(ConsentText.objects.all(), widget=forms.HiddenInput)
    wording = forms.CharField(required=False, widget=forms.HiddenInput)  # its language
    consent = forms.BooleanField(
        label=_("I have read this and agree to take part"),
        error_messages={"required": _("We can only include you if you agree.")},
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.consent_text = queries.current_consent_text()

    @property
    def shown(self) -> SimpleNamespace:
        """Return the wording for the page, with its `version`.

        A form that comes back with an error keeps its wording, since its box may be ticked.
        """
        text, language = self.consent_text, active_language()
        if self.is_bound and not {"version", "wording"} & set(self.errors):
            text, language = self.cleaned_data["version"], self.cleaned_data["wording"]
        return SimpleNamespace(**vars(text.wording_for(language)), version=text.pk)

    def clean_wording(self) -> str:
        language, text = self.cleaned_data["wording"], self.cleaned_data.get("version")
        if text and language and language not in text.wordings:
            raise forms.ValidationError(_("This text has changed. Please read it again."))
        return language

    def record(self, user: User) -> Household:
        """Store the consent, and return the user's household."""
        text, language = self.cleaned_data["version"], self.cleaned_data["wording"]
        return operations.give_consent(user, text, language, now=timezone.now())
