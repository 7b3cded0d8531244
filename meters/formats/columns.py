"""A description with the names that one file gives its columns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from meters.formats.errors import BadFile, quote
from meters.formats.layout import Layout, Name, distinct_names, find, loose, matches
from meters.formats.sheet import Heading, Sheet, split


@dataclass(frozen=True)
class Columns:
    """Empty where a file has no such column."""

    heading: Heading  # as it is written
    names: tuple[str, ...]  # distinct
    facts: dict[str, str]  # stated above the header, and true of every row
    used: list[str]
    sent_out: list[str]
    kind: list[str]
    unit: str
    meter: str
    start: str
    end: str
    date: str
    end_date: str
    duration: str
    measured: str
    quality: str

    @property
    def values(self) -> list[str]:
        return self.used + self.sent_out

    def widened(self, spare: int) -> "Columns":
        return replace(self, names=distinct_names([*self.names, *[""] * spare]))


def fits(layout: Layout, heading: Heading) -> bool:
    names = distinct_names(heading.names) if layout.is_chosen else heading.names
    return all(find(name, names) for name in layout.required)


def find_columns(layout: Layout, sheet: Sheet, heading: Heading) -> Columns:
    names = distinct_names(heading.names)
    above = [split(line, heading.separator) for line in sheet.top[: max(heading.row - 1, 0)]]
    missing = [name for name in layout.above if not find(name, names)]
    facts = {name: fact for name in missing for fact in list(_stated(name, above))[:1]}
    if not layout.is_chosen:
        _refuse_twins(layout, sheet.name, heading)

    def one(name: Name) -> str:
        return find(name, [*names, *facts]) or ""

    def each(given: Sequence[Name]) -> list[str]:
        return list(dict.fromkeys(filter(None, map(one, given))))

    return Columns(
        heading,
        names,
        facts,
        each(layout.used),
        each(layout.sent_out),
        each(layout.kind),
        *map(one, [layout.unit_column, layout.meter, layout.start, layout.end, layout.date]),
        *map(one, [layout.end_date, layout.duration, layout.measured, layout.quality]),
    )


def _stated(name: str, lines: list[tuple[str, ...]]) -> Iterator[str]:
    """Beside its name, or below it where a line holds many names."""
    for line, following in pairwise([*lines, ()]):
        for place, cell in enumerate(line):
            if matches(name, cell):
                yield from line[1:] if len(line) == 2 and place == 0 else following[place:][:1]


def _refuse_twins(layout: Layout, file: str, heading: Heading) -> None:
    spellings = [loose(name) for name in heading.names]
    for name in filter(None, (find(name, heading.names) for name in layout.columns)):
        if (count := spellings.count(loose(name))) > 1:
            raise BadFile(file, f"has {count} columns called {quote(name)}.", heading.row)
