import re
from datetime import date, timedelta
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.timesince import timesince
from django.utils.translation import gettext_lazy as _

from meters.formats.checks import MAX_KWH
from meters.formats.limits import HOUSEHOLD
from meters.formats.numbers import EITHER_WAY, KWH, by_itself

RECENTLY = timedelta(days=45)


def not_in_the_future(day: date) -> None:
    if day > timezone.localdate():
        raise forms.ValidationError(_("That day has not come yet."))


def not_long_ago(day: date) -> None:
    if day.year < timezone.localdate().year - HOUSEHOLD.years:
        raise forms.ValidationError(_("That is too long ago. Please check the year."))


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


class TypedDayField(PastDateField):
    default_validators = [not_in_the_future, not_long_ago]


class TypedKwhField(forms.CharField):
    """Meters and bills group their digits in many ways."""

    widget = forms.TextInput({"inputmode": "decimal", "autocomplete": "off"})

    def to_python(self, value: Any) -> Any:
        if not (typed := KWH.sub("", super().to_python(value) or "")):
            return None
        if "." in typed and EITHER_WAY.fullmatch(typed):  # our own pages write 1,234
            cause = _(
                "Is that %(whole)s or about %(part)s? Please type it without a point or comma."
            )
            whole, part = re.sub(r"\D", "", typed), typed[:-4]
            raise forms.ValidationError(cause % {"whole": whole, "part": part})
        if not 0 <= (kwh := by_itself(typed)) <= MAX_KWH:
            raise forms.ValidationError(_("Please type a number, such as 12345."))
        return kwh


class ReadingForm(forms.Form):
    day = TypedDayField(label=_("Day"))
    kwh = TypedKwhField(
        label=_("Number on the meter"),
        help_text=_("If it shows a day and a night rate, add the two."),
    )
    is_new_meter = forms.BooleanField(label=_("This is the first from a new meter"), required=False)


class BillForm(forms.Form):
    first_day = TypedDayField(label=_("First day"))
    day = TypedDayField(label=_("Last day"))
    kwh = TypedKwhField(label=_("kWh used"), help_text=_("The electricity, not the amount to pay."))


class LetterForm(forms.Form):
    text = forms.CharField(
        label=_("Text of the letter"),
        max_length=1500,
        widget=forms.Textarea({"rows": 11}),
        help_text=_("The logo, the QR code, the code and the contact are added."),
    )


class BatchForm(forms.Form):
    first = forms.CharField(strip=False)
    last = forms.CharField(strip=False)


class MoveOutForm(forms.Form):
    last_day = PastDateField(
        label=_("Your last day in that home"),
        help_text=_(
            "Up to this day the readings are yours, and whoever comes next never sees them."
        ),
    )
    sure = forms.BooleanField(
        label=_("Yes, that is when I left"), required=False, widget=forms.HiddenInput
    )

    def clean(self) -> None:
        """A slip in the year would give the home's own readings to the next one."""
        day = self.cleaned_data.get("last_day")
        if day and timezone.localdate() - day > RECENTLY and not self.cleaned_data.get("sure"):
            self.fields["sure"].widget = forms.CheckboxInput()
            cause = _(
                "That was %(time)s ago. The readings since then would go to the next people there."
            )
            self.add_error("last_day", cause % {"time": timesince(day)})
