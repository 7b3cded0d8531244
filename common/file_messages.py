"""What we say about a file, in the reader's language and with local numbers, sizes and dates.

`common.tables` knows no Django, so its messages hold these as a command prints them.
"""

import re
from datetime import date
from typing import Any

from django.conf import settings
from django.utils import translation
from django.utils.formats import date_format, number_format
from django.utils.translation import gettext as _

from common.formatting import active_language
from common.tables import limits
from common.tables.messages import words

ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")


def in_words(message: Any) -> Any:
    """Return the sentence for a message, which may have come back from JSON."""
    return words(message, translation, _parameter)


def size_in_words(size: int) -> str:
    """Return a number of bytes as MB or GB."""
    return _size(limits.size_in_words(size))


def day_in_digits(day: date) -> str:
    """Return a date such as 31.01.2025. In English it is 2025-01-31, which no country misreads."""
    is_english = active_language() == settings.LANGUAGE_CODE
    return day.isoformat() if is_english else date_format(day, "SHORT_DATE_FORMAT")


def _parameter(name: str, value: Any, spec: str) -> str:
    match name, value:
        case "size", str():
            return _size(value)
        case "decimal", str():
            return number_format(value)
        case "when" | "day", str() if ISO_DAY.match(value):
            day, space, time = value.partition(" ")
            return day_in_digits(date.fromisoformat(day)) + space + time
    return number_format(value, force_grouping=True) if spec == "," else format(value, spec)


def _size(english: str) -> str:
    number, unit = english.split()
    return {"MB": _("%s MB"), "GB": _("%s GB")}[unit] % number_format(number)
