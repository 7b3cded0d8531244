"""The names that we give to rates. They are stored in English, and translated when shown."""

import re

from django.utils.translation import gettext, pgettext

NUMBERED = re.compile(r"Price (\d+)")
DAY, NIGHT = "Day", "Night"


def numbered(number: int) -> str:
    return f"Price {number}"


def shown(name: str) -> str:
    """Return a stored name for the reader. One that somebody typed stays as it is."""
    if found := NUMBERED.fullmatch(name):
        return gettext("Price %(number)d") % {"number": int(found[1])}
    ours = {
        DAY: pgettext("price of a tariff", "Day"),
        NIGHT: pgettext("price of a tariff", "Night"),
    }
    return ours.get(name, name)


def stored(typed: str) -> str:
    """Undo `shown`, for a name that a form showed and got back."""
    ours = [DAY, NIGHT, *(numbered(int(digits)) for digits in re.findall(r"\d+", typed))]
    return next((name for name in ours if shown(name) == typed), typed)
