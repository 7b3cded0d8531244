"""The form fields that settle how a file is read."""

from django import forms
from django.utils.translation import gettext_lazy as _

from common.tables.sources import ENCODINGS


def encoding_field() -> forms.ChoiceField:
    choices = [("", _("Detect it")), *((name, name) for name in ENCODINGS)]
    return forms.ChoiceField(label=_("Encoding"), choices=choices, required=False)


def date_order_field() -> forms.ChoiceField:
    choices = [
        ("", _("Work it out from the other dates")),
        ("day-first", _("Has the day first")),
        ("month-first", _("Has the month first")),
    ]
    return forms.ChoiceField(label=_("A date such as 01/02/2025"), choices=choices, required=False)
