"""Form fields for what a bill prints: prices, times of day and dates."""

import re
from datetime import time
from decimal import Decimal
from typing import Any

from django import forms
from django.utils.formats import get_format, number_format
from django.utils.translation import gettext_lazy as _

from tariffs.editing.operations import MAX_BLOCK_KWH, MAX_PRICE, PRICE_PLACES
from tariffs.pricing.terms import MINUTES

CURRENCY = r"(?:[$€£¥₹]|chf|fr\.?|eur|euros?|usd|gbp|kr\.?)"
CENTS = r"(?:p|pence|c|¢|c€|cts?\.?|cents?|centimes?|c[eé]nt(?:\.|imos?)|rp\.?|rappen)"
TYPED_PRICE = re.compile(
    rf"{CURRENCY}?(?P<digits>-?\d*[.,]?\d+)(?:(?P<cents>{CENTS})|{CURRENCY})?(?:/kwh)?",
    re.IGNORECASE,
)
NO_CENTS = re.compile(r"(?<=\d)[.,:][-\N{EN DASH}\N{EM DASH}\N{MINUS SIGN}]{1,2}(?![\d.,])")
THOUSANDS_OR_NOT = re.compile(r"[1-9]\d{0,2}(?P<mark>[.,])\d{3}")
IN_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[.,'’\s]\d{3})+")


class PriceField(forms.DecimalField):
    """A price, with a point or a comma, perhaps in cents ("24.5p") or without any ("12.-")."""

    default_error_messages = {
        "invalid": _("Please type a number, such as 0.245."),
        "min_value": _("A price cannot be below zero."),
        "comma": _("Please type it without the comma, or with a point in its place."),
        "point": _("Please type it without the point, or with a comma in its place."),
    }

    def __init__(self, **options: Any) -> None:
        super().__init__(
            min_value=0,
            max_value=MAX_PRICE,
            decimal_places=PRICE_PLACES,
            widget=forms.TextInput({"inputmode": "decimal", "autocomplete": "off"}),
            **options,
        )

    def prepare_value(self, value: Any) -> Any:
        return number_format(f"{value:f}") if isinstance(value, Decimal) else value

    def to_python(self, value: Any) -> Any:
        if not (typed := "".join(str("" if value is None else value).split())):
            return None
        if not (found := TYPED_PRICE.fullmatch(NO_CENTS.sub(".0", typed))):
            raise forms.ValidationError(self.error_messages["invalid"], "invalid")
        either = THOUSANDS_OR_NOT.fullmatch(found["digits"])
        if either and either["mark"] != get_format("DECIMAL_SEPARATOR"):
            code = "comma" if either["mark"] == "," else "point"
            raise forms.ValidationError(self.error_messages[code], code)
        return Decimal(found["digits"].replace(",", ".")).scaleb(-2 if found["cents"] else 0)


class BlockLimitField(forms.IntegerField):
    """A whole number of kWh. A browser's field for numbers would send 1.000 as one."""

    widget = forms.TextInput({"inputmode": "numeric", "autocomplete": "off"})

    def __init__(self) -> None:
        label = _("Above this many kWh a month")
        super().__init__(label=label, required=False, min_value=1, max_value=MAX_BLOCK_KWH)

    def to_python(self, value: Any) -> Any:
        is_grouped = IN_THOUSANDS.fullmatch(str(value).strip())
        return super().to_python(re.sub(r"\D", "", value) if is_grouped else value)


class MinuteField(forms.TimeField):
    """A time of day, as minutes since midnight."""

    widget = forms.TimeInput({"type": "time"}, format="%H:%M")

    def prepare_value(self, value: Any) -> Any:
        return time(*divmod(value, 60)) if isinstance(value, int) else value

    def clean(self, value: Any) -> int | None:
        shown = super().clean("00:00" if value == "24:00" else value)
        return None if shown is None else 60 * shown.hour + shown.minute


class UntilField(MinuteField):
    """The end of some hours. A bill's "06:59" includes that minute, and so means 07:00."""

    def clean(self, value: Any) -> int | None:
        minute = super().clean(value)
        return (minute + 1) % MINUTES if minute and minute % 30 == 29 else minute


class StartField(forms.DateField):
    widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")
