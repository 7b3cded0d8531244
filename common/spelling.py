"""Comparing words however they were typed."""

import re
import unicodedata

ACCENTS = re.compile("[\u0300-\u036f]")
PLAIN_SIGNS = str.maketrans({"’": "'", "‐": "-", "œ": "oe", "Œ": "Oe", "ß": "ss"})


def without_accents(text: str) -> str:
    """Return a text with plain letters, spaces, hyphens and apostrophes. Its case stays."""
    return ACCENTS.sub("", unicodedata.normalize("NFKD", text)).translate(PLAIN_SIGNS)
