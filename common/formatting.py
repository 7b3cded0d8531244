"""Writing dates and numbers. Django is slow at it, and most pages have the same ones."""

from datetime import date
from functools import lru_cache

from django.conf import settings
from django.utils.formats import date_format, number_format
from django.utils.translation import get_language, gettext, pgettext, pgettext_lazy

# Each way to write a date, under its English pattern. A translation reorders and punctuates it.
DATE_PATTERNS = {
    # Translators: a day that shares its month with the next date, as in "3–14 March".
    "j": pgettext_lazy("date pattern", "j"),
    "M": pgettext_lazy("date pattern", "M"),
    "M Y": pgettext_lazy("date pattern", "M Y"),
    "F Y": pgettext_lazy("date pattern", "F Y"),
    "j M": pgettext_lazy("date pattern", "j M"),
    "j F": pgettext_lazy("date pattern", "j F"),
    "j M Y": pgettext_lazy("date pattern", "j M Y"),
    "j F Y": pgettext_lazy("date pattern", "j F Y"),
    "D j": pgettext_lazy("date pattern", "D j"),
    "D j M Y": pgettext_lazy("date pattern", "D j M Y"),
    "l j F": pgettext_lazy("date pattern", "l j F"),
    "H:i": pgettext_lazy("date pattern", "H:i"),
    "j M, H:i": pgettext_lazy("date pattern", "j M, H:i"),
    "j M, H:i:s": pgettext_lazy("date pattern", "j M, H:i:s"),
    "j M Y, H:i": pgettext_lazy("date pattern", "j M Y, H:i"),
    "j M Y, H:i T": pgettext_lazy("date pattern", "j M Y, H:i T"),
    "j F Y, H:i T": pgettext_lazy("date pattern", "j F Y, H:i T"),
}


def active_language() -> str:
    """Return the language that is being written: the reader's, or English in a job or command."""
    return get_language() or settings.LANGUAGE_CODE


def written(day: date, pattern: str) -> str:
    """Return a date, or a time without a zone, by the reader's version of a pattern."""
    return _written(day, pattern, active_language())


@lru_cache(maxsize=2000)
def _written(day: date, pattern: str, language: str) -> str:
    return date_format(day, local_pattern(day, pattern))


def local_pattern(day: date, pattern: str) -> str:
    """Return the reader's version of a pattern, for this day."""
    local = str(DATE_PATTERNS[pattern])
    if day.day != 1:
        return local
    # Translators: this takes the place of j on the first of a month. French has j\e\r, for "1er".
    return local.replace("j", pgettext("date pattern for the first", "j"))


def grouped(number: float) -> str:
    """Return a number with thousands separators and at most one decimal."""
    return _grouped(f"{number:.1f}".removesuffix(".0"), active_language())


def percentage(number: int | str) -> str:
    """Add the percent sign to a whole number, or to one that is already written."""
    return gettext("%(percent)s%%") % {"percent": number}


@lru_cache(maxsize=5000)
def _grouped(digits: str, language: str) -> str:
    return number_format(digits, force_grouping=True)
