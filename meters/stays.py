"""Whose readings are whose, and which of the stored ones may be seen at all.

The large tables are never joined. Just after an import, PostgreSQL still believes them empty,
and the plan that it then picks for a join takes minutes.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple, Self

from django.db.models import F, Q, QuerySet, Value
from django.db.models.functions import Coalesce

from households.models import Household
from meters.models import Import, Meter, Occupancy


class Stay(NamedTuple):
    """The days on which a meter counts for a home."""

    home: int
    meter: int
    start: date
    end: date
    is_own: bool = False


Stays = dict[int, list[Stay]]  # by meter


@dataclass(frozen=True)
class Published:
    ranks: dict[int, int]  # by primary key, from the oldest
    condition: Q  # on rows; households' imports are too many to list in a query

    @classmethod
    def of(cls, households: QuerySet[Household] | None = None) -> Self:
        """The utility's and these households', or everyone's."""
        imports = Import.objects.order_by("published_at")
        if households is not None:
            imports = imports.filter(Q(owner=None) | Q(owner__in=households))
        found = dict(imports.values_list("pk", "published_at"))
        ranks = {pk: rank for rank, pk in enumerate(found) if found[pk]}
        return cls(
            ranks, Q(source__lte=max(found, default=0)) & ~Q(source__in=found.keys() - ranks)
        )


def stays_of(households: QuerySet[Household]) -> list[Stay]:
    return [Stay(*row) for row in holdings(households)]


def by_meter(stays: Iterable[Stay]) -> Stays:
    found = defaultdict(list)
    for stay in stays:
        found[stay.meter].append(stay)
    return found


def holdings(households: QuerySet[Household], **more: Any) -> Iterable[tuple[Any, ...]]:
    """The fields of each `Stay`, then `more`, which may refer to `held`, `since` and `until`."""
    lived_at = Occupancy.objects.filter(household__in=households).annotate(
        home=F("household"),
        held=F("meter"),
        since=Coalesce("start", Value(date.min)),
        until=Coalesce("end", Value(date.max)),
        is_own=Value(False),
    )
    owned = Meter.objects.filter(owner__in=households).annotate(
        home=F("owner"),
        held=F("pk"),
        since=Value(date.min),
        until=Value(date.max),
        is_own=Value(True),
    )
    names = ["home", "held", "since", "until", "is_own", *more]
    first, second = (rows.annotate(**more).values_list(*names) for rows in (lived_at, owned))
    return first.union(second, all=True)
