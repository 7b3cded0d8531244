"""The quiz as a form: its items, and two ratings of the page."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from trials.models import Quiz
from trials.quiz.operations import items_of

DONT_KNOW = "unknown"
SCALE = [
    _("Strongly disagree"),
    _("Disagree"),
    _("Slightly disagree"),
    _("Slightly agree"),
    _("Agree"),
    _("Strongly agree"),
]
RATINGS = {
    "understanding": _("I understand how you arrived at what you showed me."),
    "usefulness": _("It is useful for deciding what to do in my home."),
}


class QuizForm(forms.Form):
    def __init__(self, data: Any, quiz: Quiz) -> None:
        super().__init__(data, label_suffix="")
        self.items = items_of(quiz)
        # Answers to earlier questions, from another tab, must not be scored against these.
        opened = quiz.opened_at.isoformat()
        self.fields["opened"] = forms.ChoiceField(
            choices=[(opened, "")], initial=opened, widget=forms.HiddenInput
        )
        for place, item in enumerate(self.items):
            self.fields[f"item{place}"] = radios(
                item.text, [*enumerate(item.options), (DONT_KNOW, _("I don't know"))]
            )
        for name, label in RATINGS.items():
            self.fields[name] = radios(label, list(enumerate(SCALE)))

    @property
    def chosen(self) -> list[int | None]:
        """Return the position of each item's chosen option, or None for "I don't know"."""
        given = (self.cleaned_data[f"item{place}"] for place in range(len(self.items)))
        return [None if each == DONT_KNOW else int(each) for each in given]

    @property
    def ratings(self) -> dict[str, int]:
        return {name: int(self.cleaned_data[name]) for name in RATINGS}


def radios(label: Any, choices: Sequence[tuple[Any, Any]]) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=choices, widget=forms.RadioSelect)
