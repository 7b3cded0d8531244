"""Keeping text from running as a formula when a CSV is opened in a spreadsheet."""

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def guard(text: str) -> str:
    return "'" + text if text.lstrip("'").startswith(FORMULA_STARTS) else text


def unguard(text: str) -> str:
    return text.removeprefix("'") if text.lstrip("'").startswith(FORMULA_STARTS) else text
