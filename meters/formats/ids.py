"""A meter's id, which is text."""

import re

MAX_ID_LENGTH = 100
UNNAMED = "unnamed"
MANGLED_ID = re.compile(r"\d([.,]\d+)?E\+\d+")


def check_meter_id(meter: str) -> bool:
    if not meter:
        raise ValueError("is empty.")
    if len(meter) > MAX_ID_LENGTH:
        raise ValueError(f"is longer than {MAX_ID_LENGTH} characters.")
    if re.search(r"[\x00-\x1f\x7f]", meter):
        raise ValueError("has a line break or another control character.")
    if MANGLED_ID.fullmatch(meter):
        raise ValueError("was rounded by a spreadsheet. Save the ids as text.")
    return True
