"""The forms for wording and printing letters."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from households.languages.forms import TranslationFields
from households.models import Study
from households.queries import current_study
from meters.invitations.wording import default_text, letter_text


class LetterForm(forms.Form):
    letter_text = forms.CharField(
        label=_("Text of the letter"),
        required=False,
        max_length=1500,
        widget=forms.Textarea({"rows": 11}),
        help_text=_("The logo, the QR code, the code and the contact are added."),
    )

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.study = current_study()
        self.wordings = TranslationFields(self, self.study)
        self.languages = {f"letter_text_{each}": each for each in self.wordings.languages}
        self.languages["letter_text"] = self.study.language
        self.initial = {
            name: letter_text(self.study, each) for name, each in self.languages.items()
        }

    def clean(self) -> None:
        for name, language in self.languages.items():
            # The default is not stored, so that a corrected catalogue reaches the letter.
            if self.cleaned_data.get(name, "").splitlines() == default_text(language).splitlines():
                self.cleaned_data[name] = ""
        self.translations = self.wordings.clean()

    def save(self) -> None:
        text = self.cleaned_data["letter_text"]
        Study.objects.update(letter_text=text, translations=self.translations)


class BatchForm(forms.Form):
    """The first and last meter of a batch of letters, and its language if it is to have one."""

    first = forms.CharField(strip=False)
    last = forms.CharField(strip=False)
    language = forms.CharField(required=False)
