"""What the study takes from the provider's claims, and for how long it believes them."""

from datetime import timedelta
from typing import Any

from django.conf import settings

from meters.formats.options import MAX_ID_LENGTH

BELIEVED_FOR = timedelta(hours=1)  # a customer can move, and still come in by password
CLOCK_ERROR = 60  # seconds, between the provider's clock and ours
LONGEST_SUBJECT = 191  # allauth's column
MOST_METERS = 50


def issuer() -> str:
    """Return the provider's address. Customers are stored under it, as another reuses their ids."""
    return settings.OIDC["ISSUER"].rstrip("/")


def meter_ids(claim: object) -> list[str | int]:
    """Return the ids in a claim of one value or a list. A fraction may have lost digits."""
    values: list[Any] = claim if isinstance(claim, list) else [claim]
    ids = [each.strip() if isinstance(each, str) else each for each in values]
    usable = [
        each
        for each in ids
        if type(each) in (str, int) and 0 < len(str(each)) <= MAX_ID_LENGTH
        if str(each).isprintable()
    ]
    return list(dict.fromkeys(usable))[:MOST_METERS]
