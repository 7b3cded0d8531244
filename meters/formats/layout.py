"""How a table format is described."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from meters.formats.channels import Channel

# A name, or a pattern for one. Both are compared with the `loose` spelling of a file's own.
Name = str | re.Pattern[str]
like = re.compile


@dataclass(frozen=True)
class Layout:
    """A file must have the columns for time and `used`. The others are taken if they are there."""

    name: str
    used: Sequence[Name] = ()  # added up; negative is sent out
    sent_out: Sequence[Name] = ()
    unit: str = ""  # by default, what `used` has in brackets, or else kWh
    unit_column: Name = ""
    cumulative: bool = False  # the values are a register's running total
    meter: Name = ""
    has_numeric_ids: bool = False  # which a spreadsheet may have written as 1,234.0

    # Give `start`, `end` or both. One column named for both holds "A to B".
    start: Name = ""
    end: Name = ""
    date: Name = ""  # for a start and end that are times of day
    end_date: Name = ""
    minutes: int | None = None  # of every period; by default, up to the neighbouring stamp
    duration: Name = ""
    measured: Name = ""  # seconds, where less than the period
    includes_last_day: bool | None = None  # an end that is a date means the end of that day
    day_a_row: bool = False  # a `date`, and a column for each time of day
    day_first: bool | None = None
    decimal: str = ""
    zone: str = ""

    # What a row's labels say that it is: a channel, or the name of something to skip.
    kind: Sequence[Name] = ()
    kinds: Mapping[Name, Channel | str] = field(default_factory=dict)
    adds_kinds: bool = False  # labels of the same channel are tariffs, which add up
    has_sections: bool = False  # each under a header of its own, whose first name is the label
    sent_out_file: re.Pattern[str] | None = None  # in the name of a file or sheet
    quality: Name = ""
    estimates: Sequence[Name] = ()  # the qualities that mean one

    also_has: Sequence[Name] = ()  # to recognise it by
    above: Sequence[str] = ()  # of the columns, those that may be stated above the header
    is_chosen: bool = False  # by a person who has seen the file

    @property
    def required(self) -> list[Name]:
        names = [self.start, self.end, self.date, self.end_date, *self.used, *self.also_has]
        return [name for name in names if name]

    @property
    def columns(self) -> list[Name]:
        others = [self.meter, self.unit_column, self.duration, self.measured, self.quality]
        return [*self.required, *self.sent_out, *self.kind, *filter(None, others)]


def find(name: Name, header: Sequence[str]) -> str | None:
    """A column can also be named by its place, as `#3`."""
    if isinstance(name, str):
        if not name or name in header:
            return name or None
        if (place := re.fullmatch(r"#([1-9]\d{0,4})", name)) and int(place[1]) <= len(header):
            return header[int(place[1]) - 1]
    return next((column for column in header if matches(name, column)), None)


def matches(name: Name, text: str) -> bool:
    if isinstance(name, str):
        return loose(name) == loose(text) if loose(name) else name == text
    return bool(name.fullmatch(loose(text)))


@lru_cache(50_000)
def loose(text: str) -> str:
    """Letters and digits in lower case, without accents. A+ and A- stay apart."""
    plain = unicodedata.normalize("NFKD", text[:200].casefold())
    return re.sub(r"(?![+-](?: |$))[\W_]", "", plain)


def distinct_names(header: Sequence[str]) -> tuple[str, ...]:
    """A column without a name of its own goes by its place."""
    seen, names = {""}, []
    for place, name in enumerate(header, start=1):
        names.append(f"#{place}" if name in seen or re.fullmatch(r"#\d+", name) else name)
        seen.add(name)
    return tuple(names)
