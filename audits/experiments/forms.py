"""The questions that follow a view: three statements, and two ratings."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from audits.experiments.responses import statements_of
from audits.experiments.statements import TOPICS
from audits.models import MemoryTask
from audits.quiz.forms import DONT_KNOW, radios

ANSWERS = [("true", _("True")), ("false", _("False")), (DONT_KNOW, _("I don't know"))]
EFFORT = [
    # Translators: these seven answer "How much effort did this take?", in even steps.
    _("Very, very little"),
    _("Very little"),
    _("A little"),
    _("Neither little nor much"),
    _("Much"),
    _("Very much"),
    _("Very, very much"),
]
UNDERSTANDING = [
    # Translators: these six answer "How well did you understand the example?", in even steps.
    _("Not at all"),
    _("Badly"),
    _("Rather badly"),
    _("Rather well"),
    _("Well"),
    _("Very well"),
]
RATINGS = {
    "effort": (_("How much effort did this take?"), EFFORT),
    "understanding": (_("How well did you understand the example?"), UNDERSTANDING),
}


class MemoryForm(forms.Form):
    def __init__(self, data: Any, task: MemoryTask) -> None:
        super().__init__(data, label_suffix="")
        for topic, statement in zip(TOPICS, statements_of(task), strict=True):
            self.fields[topic] = radios(statement.text, ANSWERS)
        for name, (label, scale) in RATINGS.items():
            self.fields[name] = radios(label, list(enumerate(scale, start=1)))

    @property
    def answers(self) -> list[bool | None]:
        """Return whether each statement was judged true, or None for "I don't know"."""
        given = (self.cleaned_data[topic] for topic in TOPICS)
        return [None if each == DONT_KNOW else each == "true" for each in given]

    @property
    def ratings(self) -> dict[str, int]:
        return {name: int(self.cleaned_data[name]) for name in RATINGS}
