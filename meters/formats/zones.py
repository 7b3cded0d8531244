from contextlib import suppress
from zoneinfo import ZoneInfo, available_timezones


def zone_called(name: str) -> ZoneInfo | None:
    """In any letter case."""
    with suppress(LookupError, ValueError, OSError):
        return ZoneInfo(name)
    known = (each for each in available_timezones() if each.casefold() == name.casefold())
    return next(map(ZoneInfo, known), None)
