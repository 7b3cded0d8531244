from datetime import date

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


def not_in_the_future(day: date) -> None:
    if day > timezone.localdate():
        raise forms.ValidationError(_("That day has not come yet."))


class PastDateField(forms.DateField):
    widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")
    default_validators = [not_in_the_future]


class LinkMeterForm(forms.Form):
    code = forms.CharField(
        label=_("Code from your letter"),
        max_length=200,
        help_text=_("Nine letters and digits, like K7M-2XP-4RT. It is not your meter number."),
        widget=forms.TextInput(
            {"autocomplete": "off", "autocapitalize": "characters", "spellcheck": "false"}
        ),
    )
    moved_in = PastDateField(
        label=_("Moved in during the last two years? Tell us when"),
        required=False,
        help_text=_("We will leave out what was used before. Otherwise, leave this empty."),
    )


class EndOccupancyForm(forms.Form):
    on = PastDateField(
        label=_("First day without this household"),
        help_text=_("It keeps the days before. The next household sees this day onward."),
    )
