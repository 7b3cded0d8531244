"""Editing a text in each of the study's languages."""

from copy import deepcopy
from typing import Any

from django import forms
from django.utils.translation import gettext as _

from households.languages.queries import name_of
from households.models import Translatable, Wording
from households.queries import current_study


class TranslationFields:
    """Adds to a form, after each field of a wording, a copy for each other language of the study.

    A copy is named like `title_fr`. Make this last in the form's `__init__`.
    """

    def __init__(self, form: forms.BaseForm, row: Translatable) -> None:
        self.form, self.row = form, row
        self.names = [name for name in row.TRANSLATED if name in form.fields]
        self.languages = [each for each in current_study().languages if each != row.language]
        fields = {}
        for name, field in form.fields.items():
            fields[name] = field
            if name in self.names and self.languages:
                fields |= {f"{name}_{each}": self._copy(name, each) for each in self.languages}
                _mark(field, row.language)
        form.fields = fields

    def _copy(self, name: str, language: str) -> forms.Field:
        field = deepcopy(self.form.fields[name])
        field.required, field.help_text = False, ""
        field.initial = self.row.translations.get(language, {}).get(name)
        _mark(field, language)
        return field

    def clean(self) -> dict[str, Wording]:
        """Return the row's translations as the form changes them. Call it in the form's `clean`.

        A language may be left out, but not in part.
        """
        translations = dict(self.row.translations)
        for language in self.languages:
            given = {name: self.form.cleaned_data.get(f"{name}_{language}") for name in self.names}
            if any(given.values()):
                self._require_the_rest(language, given)
            wording: dict[str, Any] = translations.pop(language, {}) | given
            if any(wording.values()):
                translations[language] = wording
        return translations

    def _require_the_rest(self, language: str, given: Wording) -> None:
        for name, value in given.items():
            copy = f"{name}_{language}"
            if self.form.cleaned_data.get(name) and not value and copy not in self.form.errors:
                self.form.add_error(copy, _("Fill this in too, or leave this language out."))


def _mark(field: forms.Field, language: str) -> None:
    field.label = f"{field.label} ({name_of(language)})"
    field.widget.attrs["lang"] = language
