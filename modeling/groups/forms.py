"""The form that starts a search for groups."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from modeling.groups import queries
from modeling.models import Grouping
from questions.models import Question


class QuestionField(forms.ModelChoiceField[Question]):
    def label_from_instance(self, question: Question) -> str:
        return question.worded.text


class GroupSearchForm(forms.ModelForm[Grouping]):
    class Meta:
        model = Grouping
        fields = ["people", "seed"]
        help_texts = {"seed": _("Another number repeats the search with other random draws.")}

    def __init__(self, data: Any) -> None:
        super().__init__(data, initial={"people": queries.people_question()})
        self.fields["people"] = QuestionField(
            queries.number_questions(),
            required=False,
            label=_("Which question gives the size of a household?"),
            help_text=_("It gives usage per person, and plays no part in finding the groups."),
            empty_label=_("None: use each home's whole usage"),
        )
