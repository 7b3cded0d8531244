"""The moderator's wording of a guess."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from common.formatting import active_language
from households.languages.queries import name_of
from questions.models import Question


class GuessWordingForm(forms.ModelForm[Question]):
    class Meta:
        model = Question
        fields = ["homes_if_yes", "homes_if_no"]
        labels = {
            "homes_if_yes": _("For a yes: “… looks like homes that”"),
            "homes_if_no": _("For a no: “… looks like homes that”"),
        }
        help_texts = {
            "homes_if_yes": _("Such as “cook with electricity”. If empty, the question is quoted."),
            "homes_if_no": _("Such as “don't cook with electricity”."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        """The phrases are in the original's language. A translation's are edited with it."""
        super().__init__(*args, **kwargs)
        language = self.instance.language
        for field in self.fields.values() if language != active_language() else []:
            field.label = f"{field.label} ({name_of(language)})"
            field.widget.attrs["lang"] = language
