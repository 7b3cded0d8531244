"""The form in which the operator words the consent text."""

from copy import copy

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from households.languages.forms import TranslationFields
from households.languages.queries import name_of
from households.models import ConsentText, Wording
from households.queries import current_study


class ConsentTextForm(forms.Form):
    text = forms.CharField(
        label=_("Consent text"),
        max_length=5000,
        widget=forms.Textarea({"rows": 18}),
        help_text=_("One point on each line. A change applies to those who join from now on."),
    )
    # Quoted and not ticked: a tick would outlast the words when the text is rewritten.
    hours_clause = forms.CharField(
        label=_("Its words on hourly readings"),
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text=_(
            "Copy the words that let researchers have a home's readings hour by hour. "
            "If this is empty, no export holds the hours of those who agree to this text."
        ),
    )

    def __init__(self, data: QueryDict | None, *, current: ConsentText) -> None:
        self.before = _as_offered(current)
        super().__init__(data, initial=self.before.wordings[self.before.language])
        self.translation_fields = TranslationFields(self, self.before)
        self.wordings: dict[str, Wording] = {}  # as given, the original first

    def clean(self) -> None:
        translations = self.translation_fields.clean()
        if self.errors:
            return
        original = {name: self.cleaned_data[name] for name in ConsentText.TRANSLATED}
        for language, wording in ({self.before.language: original} | translations).items():
            self.wordings[language] = wording
            wording["hours_clause"] = clause = _in_one_line(wording["hours_clause"])
            field = "hours_clause" if wording is original else f"hours_clause_{language}"
            if clause not in _in_one_line(wording["text"]):
                problem = _(
                    "These words are not in the consent text. Copy them exactly, or empty this box."
                )
                self.add_error(field, problem)
            elif clause and not original["hours_clause"]:
                self.add_error(field, _("Name these words in every language, or in none."))
        if translations and self.before.language not in current_study().languages:
            del self.wordings[self.before.language]  # it was shown only to be translated

    def left_behind(self) -> list[str]:
        """Return the names of the languages whose text stays as it was, while another changes."""
        is_same = {
            language: old["text"].splitlines() == self.wordings[language]["text"].splitlines()
            for language, old in self.before.wordings.items()
            if language in self.wordings
        }
        same = [name_of(language) for language in is_same if is_same[language]]
        return [] if all(is_same.values()) else same


def _as_offered(text: ConsentText) -> ConsentText:
    """Return a copy with the wordings that the form shows, the main language's first.

    A wording that nobody sees while the others change must not pass into the next version.
    """
    text, offered = copy(text), current_study().languages
    text.make_original(next((each for each in offered if each in text.wordings), text.language))
    text.translations = {
        each: text.translations[each] for each in offered.keys() & text.translations
    }
    return text


def _in_one_line(text: str) -> str:
    return " ".join(text.split())
