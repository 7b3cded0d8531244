"""What the person who brings a file can say about it, and the checks on a zone and an id."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo, available_timezones

from common.tables.errors import BadValue
from common.tables.limits import UTILITY, Limits

if TYPE_CHECKING:
    from meters.formats.layouts.mapping import ColumnMapping

MAX_ID_LENGTH = 100
UNNAMED = "unnamed"
MANGLED_ID = re.compile(r"\d([.,]\d+)?E\+\d+")


@dataclass(frozen=True)
class Options:
    """How to read one file."""

    study_zone: ZoneInfo
    zone: ZoneInfo | None = None  # of stamps without an offset
    meter: str = ""  # for a file that names none
    needs_meter: bool = True
    day_first: bool | None = None  # for a file whose dates do not show it
    decimal: str = ""  # the mark, for a file whose numbers do not show it
    sent_out: bool = False  # the whole file is of export, though it says use
    files_are_meters: bool = False  # those in one zip, whatever ids they name
    mapping: "ColumnMapping | None" = None  # instead of recognising the format
    saved: Mapping[str, "ColumnMapping"] = field(default_factory=dict)  # recognised as well
    limits: Limits = UTILITY
    until: datetime | None = None  # later readings are skipped
    # For meters' ids and a span of epoch seconds: rows of id, start, end and kWh stored around it.
    stored: Callable[[list[str], int, int], list[tuple[str, float, float, float]]] | None = None
    progress: Callable[[float], object] = lambda share: None

    def zone_for(self, formats_own: str, *, is_chosen: bool = False) -> ZoneInfo:
        """Return the zone of the file's stamps: the person's, the format's, or the study's.

        A utility's format that never changes its clocks cannot be in a zone that does.
        """
        if not formats_own:
            return self.zone or self.study_zone
        own = ZoneInfo(formats_own)
        is_fixed = not (is_chosen or changes_clocks(own))
        return own if self.zone is None or (is_fixed and changes_clocks(self.zone)) else self.zone


def changes_clocks(zone: ZoneInfo) -> bool:
    winter, summer = (datetime(2020, month, 1, tzinfo=zone) for month in (1, 7))
    return winter.utcoffset() != summer.utcoffset()


def zone_called(name: str) -> ZoneInfo | None:
    """Return the zone of this name in any letter case, or None."""
    with suppress(LookupError, ValueError, OSError):
        return ZoneInfo(name)
    known = (each for each in available_timezones() if each.casefold() == name.casefold())
    return next(map(ZoneInfo, known), None)


def check_meter_id(meter: str) -> bool:
    """Raise BadValue unless this can be a meter's id. Return True, for `Table.convert`."""
    if not meter:
        raise BadValue("empty")
    if len(meter) > MAX_ID_LENGTH:
        raise BadValue("too_long", most=MAX_ID_LENGTH)
    if re.search(r"[\x00-\x1f\x7f]", meter):
        raise BadValue("control_character")
    if MANGLED_ID.fullmatch(meter):
        raise BadValue("rounded_id")
    return True
