"""The form that starts a comparison."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from modeling.models import ModelComparison
from modeling.networks import queries


class ComparisonForm(forms.ModelForm[ModelComparison]):
    class Meta:
        model = ModelComparison
        fields = ["keys", "ensemble_size", "epochs", "seed"]
        help_texts = {
            "ensemble_size": _("The paper has 5. Each takes as long as the first."),
            "seed": _("Another seed splits the homes differently."),
        }

    def __init__(self, data: Any) -> None:
        choices = [(each.key, each.worded.text) for each in queries.comparable()]
        best = [key for key, _text in choices[: queries.QUESTIONS_BY_DEFAULT]]
        super().__init__(data, initial={"keys": best})
        self.fields["keys"] = forms.MultipleChoiceField(
            label=_("Questions"),
            choices=choices,
            widget=forms.CheckboxSelectMultiple,
            help_text=_("Each takes some minutes. Those that the forest tells best come first."),
        )
