"""Importing a file of weather, for the command, the page and the API alike."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import PurePath

from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from common.file_messages import day_in_digits, in_words
from common.formatting import grouped
from common.tables.errors import BadFile, quote
from common.tables.sources import Source
from energyminder.weather import reading
from energyminder.weather.queries import day_at
from households.queries import current_study
from meters.formats.layouts.days import DAY_FIRST
from weather import operations, queries

MOST_NAMED_COLUMNS = 5


@dataclass(frozen=True)
class Stored:
    """What a file gave."""

    days: int
    first_day: date
    last_day: date
    skipped: list[str]

    def __str__(self) -> str:
        stored = ngettext(
            "Stored the weather of %(days)s day, %(first_day)s.",
            "Stored the weather of %(days)s days, from %(first_day)s to %(last_day)s.",
            self.days,
        )
        first, last = map(day_in_digits, (self.first_day, self.last_day))
        figures = {"days": grouped(self.days), "first_day": first, "last_day": last}
        return " ".join([stored % figures, *self.skipped])


def import_file(source: Source, dates: str = "", *, now: datetime) -> Stored:
    """Store all of a file, or raise BadFile. `dates` is a key of `DAY_FIRST`, or empty."""
    known, zone = queries.daily_weather(), current_study().zone
    file = reading.read(source, known, zone, day_at(now), DAY_FIRST.get(dates))
    operations.store(file.days, name=PurePath(source.name).name, now=now)
    return Stored(len(file.days), file.period.start, file.period.last_day, list(_skipped(file)))


def import_upload(
    upload: "UploadedFile[bytes]", encoding: str, dates: str, *, now: datetime
) -> Stored:
    """Store a file that was sent, or refuse it in the sender's language."""
    source = Source.of(upload.name or "", upload.read(reading.MAX_BYTES + 1), encoding)
    try:
        return import_file(source, dates, now=now)
    except BadFile as error:
        raise ValidationError({"file": in_words(error.message)}) from error


def _skipped(file: reading.WeatherFile) -> Iterator[str]:
    if file.fillers:
        yield ngettext(
            "%(count)s filler such as -9999 counts as a gap.",
            "%(count)s fillers such as -9999 count as gaps.",
            file.fillers,
        ) % {"count": grouped(file.fillers)}
    if others := file.other_columns:
        names = [
            *map(quote, others[:MOST_NAMED_COLUMNS]),
            *["…"] * (len(others) > MOST_NAMED_COLUMNS),
        ]
        yield _("Only temp_c and radiation_wm2 are read, and not %(names)s.") % {
            "names": ", ".join(names)
        }
