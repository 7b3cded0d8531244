"""The form that orders a mailing."""

from datetime import date
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from common.formatting import written
from energyminder.models import Mailing
from households.queries import current_study
from modeling.analyses.forms import day_field
from trials.models import Trial


class MailingForm(forms.ModelForm[Mailing]):
    month = forms.TypedChoiceField(label=_("Month"), coerce=date.fromisoformat)
    language = forms.ChoiceField(
        label=_("Language"),
        required=False,
        help_text=_("A home that takes part gets its report in its own language."),
    )
    posted_on = day_field(_("Day of posting"))
    meters = forms.CharField(
        label=_("Only these meters"),
        required=False,
        max_length=1_000_000,
        widget=forms.Textarea({"rows": 3}),
        help_text=_("One id on a line. Leave it empty for all meters."),
    )

    class Meta:
        model = Mailing
        fields = ["month", "language", "hold_back", "posted_on", "weeks", "meters"]
        help_texts = {
            "hold_back": _(
                "They get no report, now or in later months, so that the Trials page can tell "
                "what the reports save. It takes 30 meters or more."
            ),
            "weeks": _("From the day of posting. The result is final after that."),
        }

    def __init__(self, *args: Any, months: list[date], trial: Trial | None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["meters"] = ""
        self._offer("month", [(str(each), written(each, "F Y")) for each in months])
        if len(languages := current_study().languages) > 1:
            self._offer("language", list(languages.items()))
        else:
            del self.fields["language"]
        if trial:  # its design is fixed
            same = (Mailing.HoldBack.FIFTH.value, _("The same meters as before"))
            self._offer("hold_back", [same, Mailing.HoldBack.choices[-1]])
            del self.fields["weeks"], self.fields["posted_on"]

    def clean_meters(self) -> list[str]:
        return sorted({line.strip() for line in self.cleaned_data["meters"].splitlines()} - {""})

    def _offer(self, name: str, choices: list[tuple[Any, Any]]) -> None:
        field = self.fields[name]
        assert isinstance(field, forms.ChoiceField)
        field.choices = choices
