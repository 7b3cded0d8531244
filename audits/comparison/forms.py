"""The operator's choice of the questions that make homes similar."""

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from audits.comparison.similar_homes import picked_questions, suitable_questions
from questions.models import Question


class QuestionField(forms.ModelChoiceField[Question]):
    def label_from_instance(self, question: Question) -> str:
        return str(question.worded.text)


class SimilarHomesForm(forms.Form):
    def __init__(self, data: QueryDict | None) -> None:
        labels = {"first": _("First divide by"), "second": _("Then by"), "third": _("And then by")}
        super().__init__(data, initial=dict(zip(labels, picked_questions(), strict=False)))
        for name, label in labels.items():
            self.fields[name] = QuestionField(
                suitable_questions().order_by("text"),
                label=label,
                required=False,
                empty_label=_("Nothing"),
            )

    @property
    def questions(self) -> list[Question]:
        return list(dict.fromkeys(filter(None, self.cleaned_data.values())))
