"""What a comparison was made from, and so which of its figures still hold.

New readings touch only the days from their first on. Anything else, such as a withdrawal, move,
ruling, erasure or undo, may touch every period, and then no figure is kept.
"""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from importlib.metadata import version
from typing import Self

from django.db.models import Max, Min, Q

from audits.comparison.similar_homes import Split
from audits.models import Comparison
from households.admission.queries import admitted
from households.queries import current_study
from meters.models import Bill, Erasure, Import
from meters.queries import ruled_periods
from meters.usage.net_metering import NetMetering
from meters.usage.occupancy_periods import OccupancyPeriod, occupancy_periods_of
from meters.usage.plausibility import RuledPeriod
from modeling.fits.queries import digest


@dataclass(frozen=True)
class Basis:
    """All but the readings that decides a figure. It is read before them, so it is never newer."""

    imports: list[tuple[int, datetime]]  # the published ones, and since when
    occupancies: list[OccupancyPeriod]
    ruled: list[RuledPeriod]
    net_metering: NetMetering
    last_erasure: int | None

    @classmethod
    def read(cls) -> Self:
        published = Import.objects.filter(_counts(), published_at__isnull=False).order_by("pk")
        return cls(
            list(published.values_list("pk", "published_at")),  # type: ignore[arg-type]
            occupancy_periods_of(admitted()),
            ruled_periods(),
            NetMetering.of(admitted()),
            Erasure.objects.aggregate(pk=Max("pk"))["pk"],
        )

    def digest_for(self, comparison: Comparison, homes: set[int], split: Split) -> str:
        """Return a digest that later readings leave alone, and that any other change does not."""
        # Each night of export makes a home's net metering last a day longer.
        end = (comparison.last_day or date.min) + timedelta(1)
        net_metered = [
            (household, period.start, min(period.end, end))
            for household, periods in self.net_metering.periods.items()
            for period in periods
            if period.start < end
        ]
        parts = [
            [version("energyminder"), current_study().zone, self.last_erasure],
            [each for each in self.imports if each[1] <= comparison.created_at],
            [sorted(homes), sorted(self.occupancies), sorted(net_metered)],
            sorted(map(repr, self.ruled)),
            split.as_text(),
        ]
        return digest(map(str, parts))


def first_day_read_since(moment: datetime) -> date:
    """Return the first day whose usage the imports since that moment may have changed."""
    # One that came and went again may have been read in between.
    since = Import.objects.filter(_counts(), Q(published_at__gt=moment) | Q(undone_at__gt=moment))
    starts = since.values_list("report__start", flat=True)
    first = min((date.fromisoformat(start[:10]) for start in starts if start), default=date.max)
    # A bill's other days get what its metered days leave of it.
    billed = Bill.objects.filter(last_day__gte=first).aggregate(day=Min("first_day"))
    return min(first, billed["day"] or first)


def _counts() -> Q:
    return Q(owner=None) | Q(owner__in=admitted())
