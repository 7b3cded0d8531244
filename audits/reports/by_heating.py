"""Similar homes for a meter without answers: those whose readings show heating, or show none."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isnan
from typing import Self

import numpy as np

from audits.comparison.operations import homes_behind
from audits.comparison.similar_homes import SimilarHomes
from audits.comparison.standing import Difference
from common import privacy_gate
from common.period import Period
from common.set_history import SetHistory
from households.admission.queries import admitted
from meters.usage.queries import daily_usage
from modeling.baselines.queries import Batch
from modeling.fits.publishing import with_history
from modeling.models import Publication


@dataclass(frozen=True)
class ByHeating:
    """A month's count and average of the homes with heating, and of those without."""

    figures: dict[bool, tuple[int, float]]  # as far as they passed the privacy gate

    @classmethod
    def of(cls, participants: Sequence[Batch], month: Period) -> Self:
        """Divide the homes that the month's published average holds."""
        usage = daily_usage(admitted(), month)
        kwh = usage.total(month)
        homes = homes_behind(month, usage.households) & ~np.isnan(kwh)
        slopes = {
            household: slope
            for batch in participants
            for household, slope in zip(batch.households, batch.response.heating.kwh, strict=True)
        }
        slope = np.array([slopes.get(household, np.nan) for household in usage.households])
        heats, in_doubt = slope > 0, np.isnan(slope)
        # Too few to be a set of their own, these would keep the others from being shown.
        is_few = not privacy_gate.is_crowd((homes & in_doubt).sum())
        parts = {True: heats, False: ~heats & (is_few | ~in_doubt)}
        names = {f"heating {has} {month.last_day}": has for has in parts}

        def divide(history: SetHistory) -> dict[bool, tuple[int, float]]:
            shown = privacy_gate.pass_gate_in_parts(
                {name: parts[has] for name, has in names.items()},
                f"rest {month.last_day}",
                kwh,
                homes,
                history.among(usage.households),
                days=len(month),
            )
            return {
                names[name]: (privacy_gate.blurred_count(int(part.sum())), round(kwh[part].mean()))
                for name, part in shown.items()
                if (part != homes).any()  # or it is only the average again
            }

        return cls(with_history(Publication.Kind.REPORTS, divide))

    def similar_to(self, kwh: float, heating_slope: float) -> SimilarHomes | None:
        heats = heating_slope > 0
        if isnan(heating_slope) or heats not in self.figures:
            return None
        homes, average = self.figures[heats]
        return SimilarHomes([], homes, average, Difference.of(kwh, average), shows_heating=heats)
