from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from audits import groups
from audits.zooms import Against, Zoom
from questions.models import Question


class HistoryForm(forms.Form):
    """From a query string, so whatever is not understood is left to its default."""

    zoom = forms.TypedChoiceField(choices=Zoom, coerce=Zoom, required=False, empty_value=None)
    day = forms.DateField(required=False, input_formats=["%Y-%m-%d"])
    against = forms.TypedChoiceField(choices=Against, coerce=Against, required=False)

    def wish(self, name: str) -> Any:
        self.is_valid()
        return self.cleaned_data.get(name) or None


class GroupingForm(forms.Form):
    def __init__(self, data: QueryDict | None) -> None:
        labels = {"first": _("First divide by"), "second": _("Then by"), "third": _("And then by")}
        super().__init__(data, initial=dict(zip(labels, groups.picked_questions(), strict=False)))
        for name, label in labels.items():
            self.fields[name] = forms.ModelChoiceField(
                groups.suitable_questions().order_by("text"),
                label=label,
                required=False,
                empty_label=_("Nothing"),
            )

    @property
    def questions(self) -> list[Question]:
        return list(dict.fromkeys(filter(None, self.cleaned_data.values())))
