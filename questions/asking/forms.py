"""Forms for posing and reporting a question."""

import re
from contextlib import suppress
from typing import Any

from django import forms
from django.utils.formats import get_format
from django.utils.translation import gettext_lazy as _

from common.formatting import active_language
from questions import values
from questions.models import Kind, Question, Rule
from questions.numbers import as_typed, read_number


class TypedNumberField(forms.Field):
    def prepare_value(self, value: Any) -> Any:
        return as_typed(value) or value

    def to_python(self, value: Any) -> float | None:
        return read_number(value) if value and value.strip() else None


class LinesField(forms.CharField):
    """A list of texts, typed one on each line or on one line with commas."""

    widget = forms.Textarea({"rows": 4})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        lines = super().clean(value).splitlines()
        comma = r"(?<!\d),|,(?!\d)" if get_format("DECIMAL_SEPARATOR") == "," else ","  # not in 1,5
        items = re.split(comma, lines[0]) if len(lines) == 1 else lines
        return [item.strip() for item in items if item.strip()]


class QuestionForm(forms.ModelForm[Question]):
    text = forms.CharField(
        label=_("Your question"), max_length=500, widget=forms.Textarea({"rows": 2})
    )
    kind = forms.ChoiceField(
        label=_("Kind of answer"), choices=Kind.choices, widget=forms.RadioSelect
    )
    minimum = TypedNumberField(label=_("Lowest answer"), required=False)
    maximum = TypedNumberField(label=_("Highest answer"), required=False)
    options = LinesField(label=_("Options"), help_text=_("One on each line."), required=False)

    class Meta:
        model = Question
        fields = ["text", "kind", "unit", "minimum", "maximum", "options"]

    def clean(self) -> dict[str, Any]:
        """Check the question as a whole, ignoring the fields that its kind hides."""
        if self.cleaned_data.get("kind") != Kind.NUMBER:
            for name in ("unit", "minimum", "maximum"):
                self.errors.pop(name, None)
        if not self.errors:
            draft = Question(**self.cleaned_data)
            values.clean_question(draft)
            return {name: getattr(draft, name) for name in self.fields}
        return self.cleaned_data

    def preview(self) -> Question:
        """Return an unsaved question from whichever fields are valid so far."""
        draft = Question(kind=Kind.YES_NO, language=active_language())
        for name, field in self.fields.items():
            with suppress(forms.ValidationError):
                setattr(draft, name, field.clean(self[name].data))
        return draft


class ReportForm(forms.Form):
    rule = forms.ChoiceField(
        label=_("What is wrong with it?"), choices=Rule.choices, widget=forms.RadioSelect
    )
    note = forms.CharField(label=_("Note to the moderators"), max_length=300, required=False)
