"""Invitation letters to print, each with its code and a QR code of its join link."""

from dataclasses import dataclass
from typing import NamedTuple

import qrcode
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from meters.models import Invitation

LETTERS_IN_A_BATCH = 250  # a browser's print preview stalls on many more

DEFAULT_TEXT = _(
    "Dear resident,\n\n"
    "Why does one home use more electricity than another? We invite you to find out with your "
    "neighbours.\n\n"
    "See your home's use beside others, answer a few quick questions, and get an audit that "
    "explains your use. It takes about five minutes.\n\n"
    "Taking part is free, and your choice. Other households never see your readings or answers, "
    "and you can leave and delete your data at any time."
)


class Batch(NamedTuple):
    """Named by its meters, so that it stays the same when earlier codes get used."""

    first: str
    last: str
    letters: int


@dataclass(frozen=True)
class Letter:
    meter: str
    code: str
    link: str

    @property
    def qr(self) -> dict[str, object]:
        """The side and the path of an SVG."""
        # Searching for the best of the eight masks takes most of the time, and any of them scans.
        symbol = qrcode.QRCode(mask_pattern=0)
        symbol.add_data(self.link)
        rows = symbol.get_matrix()
        dark = (f"M{x} {y}h1v1h-1z" for y, row in enumerate(rows) for x, on in enumerate(row) if on)
        return {"side": len(rows), "path": "".join(dark)}


def batches(invitations: QuerySet[Invitation]) -> list[Batch]:
    meters = list(invitations.values_list("meter__identifier", flat=True))
    parts = [
        meters[low : low + LETTERS_IN_A_BATCH] for low in range(0, len(meters), LETTERS_IN_A_BATCH)
    ]
    return [Batch(part[0], part[-1], len(part)) for part in parts]
