"""The forms for moving in and out."""

from datetime import date, timedelta
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.timesince import timesince
from django.utils.translation import gettext_lazy as _

from common.formatting import written

RECENTLY = timedelta(days=45)


def not_in_the_future(day: date) -> None:
    if day > timezone.localdate():
        raise forms.ValidationError(_("That day has not come yet."))


class PastDateField(forms.DateField):
    widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")
    default_validators = [not_in_the_future]


class LinkMeterForm(forms.Form):
    """A code, and since when the household lives there. `moved_in` is None for all records."""

    code = forms.CharField(
        label=_("Code from your letter"),
        max_length=200,
        help_text=_("Nine letters and digits, like K7M-2XP-4RT. It is not your meter number."),
        widget=forms.TextInput(
            {"autocomplete": "off", "autocapitalize": "characters", "spellcheck": "false"}
        ),
    )
    lived_here = forms.ChoiceField(
        choices=[("yes", _("Yes")), ("no", _("No, I moved in later"))],
        widget=forms.RadioSelect,
        error_messages={"required": _("Please choose one, so that you see only your own use.")},
    )
    moved_in = PastDateField(
        label=_("If not, when did you move in?"),
        required=False,
        help_text=_("We leave out what was used before. If you are unsure, give a later day."),
    )

    def __init__(self, *args: Any, records_begin: date, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.records_begin = records_begin
        self.ask_about(records_begin)
        if self.is_bound and self["moved_in"].data:  # a day answers it too
            self.fields["lived_here"].required = False

    def ask_about(self, first_day: date) -> None:
        """Ask whether the household lived there on this day, the first that could be its own."""
        self.first_day = first_day
        question = _("Did you already live in this home on %(day)s?")
        self.fields["lived_here"].label = question % {"day": written(first_day, "j F Y")}

    def clean(self) -> None:
        lived_here, moved_in = map(self.cleaned_data.get, ["lived_here", "moved_in"])
        if lived_here == "no" and not self["moved_in"].data:
            self.add_error("moved_in", _("Please tell us when you moved in."))
        elif lived_here == "no" and moved_in and moved_in <= self.records_begin:
            problem = _("You chose No, but this day is not later. Correct it, or choose Yes.")
            self.add_error("moved_in", problem)
        elif lived_here == "yes" and moved_in and moved_in > self.first_day:
            problem = _("You chose Yes, but this day is later. Empty this box, or choose No.")
            self.add_error("moved_in", problem)
        elif not moved_in and self.first_day > self.records_begin:
            # This Yes says nothing of earlier days, nor of a survey that was taken on them.
            self.cleaned_data["moved_in"] = self.first_day


class LeavingForm(forms.Form):
    """A day of leaving, to be confirmed if long ago: a wrong year gives away readings."""

    day_field: str
    sure = forms.BooleanField(
        label=_("Yes, that day is right"), required=False, widget=forms.HiddenInput
    )

    def clean(self) -> None:
        day = self.cleaned_data.get(self.day_field)
        if day and timezone.localdate() - day > RECENTLY and not self.cleaned_data.get("sure"):
            self.fields["sure"].widget = forms.CheckboxInput()
            cause = _(
                "That was %(time)s ago. The readings since then would go to the next people there."
            )
            self.add_error(self.day_field, cause % {"time": timesince(day)})


class EndOccupancyForm(LeavingForm):
    day_field, field_order = "on", ["on"]
    on = PastDateField(
        label=_("First day without this household"),
        help_text=_("It keeps the days before. The next household sees this day onward."),
    )


class MoveOutForm(LeavingForm):
    day_field, field_order = "last_day", ["last_day"]
    last_day = PastDateField(
        label=_("Your last day in that home"),
        help_text=_(
            "Up to this day the readings are yours, and whoever comes next never sees them."
        ),
    )
