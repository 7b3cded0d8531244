"""A household's changes, and which of them its meter can only judge together."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from common.period import Period
from modeling.savings.readings import stay_around

REPORTING_DAYS = timedelta(days=365)
# A change needs a baseline of its own, which this soon after another would be too short.
TOLD_APART_AFTER = timedelta(days=91)


@dataclass(frozen=True)
class Change:
    """Something that a household did: in its own words, or a tip that it marked as done."""

    day: date
    text: str
    id: int | None = None  # of its `DatedChange`, if it is in the household's words
    tip_id: int | None = None
    language: str = ""  # of a tip's title


@dataclass(frozen=True)
class Episode:
    """Changes that came close together. `usable` holds their baseline and reporting period."""

    changes: list[Change]
    usable: Period

    @property
    def day(self) -> date:
        return self.changes[0].day


def episodes_of(changes: Iterable[Change], moves: Sequence[date]) -> list[Episode]:
    """Return the episodes from the oldest. Each ends with a move, the next one, or a year.

    A later one's baseline begins at the change before it, or it would take credit for that too.
    """
    groups: list[list[Change]] = []
    for change in sorted(changes, key=lambda each: each.day):
        if groups and _belongs_to(groups[-1], change.day, moves):
            groups[-1].append(change)
        else:
            groups.append([change])
    edges = [[Change(date.min, "")], *groups, [Change(date.max, "")]]
    return [
        Episode(group, _usable(group[0].day, Period(before[-1].day, after[0].day), moves))
        for before, group, after in zip(edges, groups, edges[2:], strict=False)
    ]


def basis_of(episodes: Iterable[Episode], occupancies: str) -> str:
    """Return a text that changes whenever results made from these would be about something else."""
    periods = (f"{each.usable.start}/{each.day}/{each.usable.end}" for each in episodes)
    return " ".join([occupancies, *periods])


def _belongs_to(group: list[Change], day: date, moves: Sequence[date]) -> bool:
    first = group[0].day
    last_chance = min(first + REPORTING_DAYS, stay_around(first, moves).end)
    return day < min(group[-1].day + TOLD_APART_AFTER, last_chance)


def _usable(day: date, between_changes: Period, moves: Sequence[date]) -> Period:
    a_year_on = Period(date.min, day + REPORTING_DAYS)
    return stay_around(day, moves).cut_to(between_changes).cut_to(a_year_on)
