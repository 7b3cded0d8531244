"""A home's own latest 30 days, beside the participants on the same dates."""

import math
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from datetime import date

from audits import queries
from audits.models import Comparison, PeerFigures
from households.models import Household
from households.queries import participants
from meters import readings
from meters.usage import DailyUsage, Period

HISTORY_DAYS = 400
ABOUT_AVERAGE_PERCENT = 3


@dataclass(frozen=True)
class Standing:
    window: Period
    kwh: int
    from_bills: bool
    is_current: bool  # its window is the one that the study has reached
    peers: PeerFigures | None

    @property
    def percent_from_average(self) -> int:
        average = self.peers.average if self.peers else 0
        return round(100 * (self.kwh / average - 1)) if average else 0

    @property
    def percent_gap(self) -> int:
        return abs(self.percent_from_average)

    @property
    def is_about_average(self) -> bool:
        return self.percent_gap < ABOUT_AVERAGE_PERCENT

    @property
    def is_efficient(self) -> bool:
        peers = self.peers
        return peers is not None and self.kwh <= peers.efficient and not self.is_about_average

    @property
    def tenths_using_more(self) -> int:
        """Whole tenths of the homes."""
        tenths = self.peers.tenths if self.peers else []
        return len(tenths) - bisect_right(tenths, self.kwh)

    @property
    def band(self) -> int:
        return bisect_left(self.peers.band_limits if self.peers else [], self.kwh)


def own_usage(household: Household) -> DailyUsage | None:
    """A little over a year, up to the home's newest reading."""
    home = participants().filter(pk=household.pk)
    newest = readings.newest_days(home).get(household.pk)
    return readings.daily_usage(home, Period.window_to(newest, HISTORY_DAYS)) if newest else None


def standing_of(
    usage: DailyUsage, comparison: Comparison | None, study_day: date | None
) -> Standing | None:
    """The study's window if the home has it, or else the home's own latest."""
    own_days = [day for day, has in zip(usage.period.days, usage.has_day[0], strict=True) if has]
    for last_day in filter(None, [study_day, *reversed(own_days)]):
        if not math.isnan(kwh := usage.outcome(last_day)[0]):
            window = Period.window_to(last_day)
            return Standing(
                window,
                round(kwh),
                from_bills=bool(usage.is_billed(window)[0]),
                is_current=study_day is None or last_day >= study_day,
                peers=queries.window_figures(comparison, last_day),
            )
    return None
