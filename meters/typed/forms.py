"""The forms for a typed meter reading and a typed bill."""

import re
from datetime import date
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.formats import get_format
from django.utils.translation import gettext_lazy as _

from common.tables.cells import EITHER_WAY, KWH, clean, read_lone_number
from common.tables.limits import HOUSEHOLD
from meters.formats.intake.checks import MAX_KWH
from meters.occupancies.forms import PastDateField, not_in_the_future


def not_long_ago(day: date) -> None:
    if day.year < timezone.localdate().year - HOUSEHOLD.years:
        raise forms.ValidationError(_("That is too long ago. Please check the year."))


class TypedDayField(PastDateField):
    default_validators = [not_in_the_future, not_long_ago]


class TypedKwhField(forms.CharField):
    """A number of kWh, with its digits grouped in any of the ways of meters and bills."""

    widget = forms.TextInput({"inputmode": "decimal", "autocomplete": "off"})

    def to_python(self, value: Any) -> Any:
        if not (typed := KWH.sub("", clean(super().to_python(value) or ""))):
            return None
        if EITHER_WAY.fullmatch(typed):
            typed = typed.replace(get_format("THOUSAND_SEPARATOR"), "")  # as our own pages write it
        if EITHER_WAY.fullmatch(typed):
            cause = _(
                "Is that %(whole)s or about %(part)s? Please type it without a point or comma."
            )
            whole, part = re.sub(r"\D", "", typed), typed[:-4]
            raise forms.ValidationError(cause % {"whole": whole, "part": part})
        if not 0 <= (kwh := read_lone_number(typed)) <= MAX_KWH:
            raise forms.ValidationError(_("Please type a number, such as 12345."))
        return kwh


class EntryForm(forms.Form):
    """A form whose hidden checkbox appears when an unusual amount must be confirmed."""

    is_confirmed = forms.BooleanField(
        label=_("I have checked, and it is right"), required=False, widget=forms.HiddenInput
    )

    def ask_to_confirm(self) -> None:
        field = self.fields.pop("is_confirmed")
        field.widget = forms.CheckboxInput()
        self.fields["is_confirmed"] = field  # below the others


class ReadingForm(EntryForm):
    day = TypedDayField(label=_("Day"))
    kwh = TypedKwhField(
        label=_("Number on the meter"),
        help_text=_("If it shows a day and a night rate, add the two."),
    )
    is_new_meter = forms.BooleanField(label=_("This is the first from a new meter"), required=False)


class BillForm(EntryForm):
    first_day = TypedDayField(label=_("First day"))
    day = TypedDayField(label=_("Last day"))
    kwh = TypedKwhField(label=_("kWh used"), help_text=_("The electricity, not the amount to pay."))
