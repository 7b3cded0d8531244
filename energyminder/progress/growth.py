"""What more homes would bring: the product's own thresholds, then what its benchmarks measured."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from common import privacy_gate
from energyminder.progress.funnel import is_linked
from households.admission.queries import admitted
from households.models import Study
from meters.queries import meters
from modeling.fits.queries import shown_fit
from modeling.methods.expost import cohort
from modeling.representativeness.queries import answered
from questions.starters.keys import has_starters
from questions.starters.queries import open_starters

# The default audit's R² by the number of homes. A test holds them to docs/benchmarks.md.
R2_WITH_STARTERS = {15: 0.363, 30: 0.388, 60: 0.394, 120: 0.402, 250: 0.412, 627: 0.424}
R2_WITHOUT_STARTERS = {120: 0.040, 250: 0.179, 627: 0.286}


@dataclass(frozen=True)
class Gain:
    """Something that the study would have with so many homes."""

    homes: int
    missing: int
    text: str


@dataclass(frozen=True)
class Growth:
    with_meter: int  # admitted homes, imported ones included
    with_answer: int  # of those
    gains: list[Gain]
    meters: int  # the utility's


def growth() -> Growth:
    """Return the gains that lie ahead, the nearest first."""
    with_meter = admitted().filter(is_linked()).count()
    with_answer = answered().filter(is_linked()).count()
    comparing = _("Homes can see their use beside others'. This needs no answers.")
    steps = [
        (privacy_gate.MIN_HOMES, with_meter, comparing),
        (cohort.MIN_HOMES, with_answer, _("Analysts can run an analysis.")),
    ]
    if fit := shown_fit():
        testing = _("The audit can find out which of this study's own questions go with usage.")
        steps.append((fit.homes_needed, with_answer, testing))
    if fit is None or fit.method == Study.AuditMethod.SCREENED:
        steps += [(homes, with_answer, text) for homes, text in _measured(with_answer)]
    gains = [Gain(homes, homes - have, text) for homes, have, text in steps if have < homes]
    gains.sort(key=lambda gain: gain.homes)
    return Growth(with_meter, with_answer, gains, meters().count())


def _measured(homes: int) -> list[tuple[int, str]]:
    """Return the largest size that was measured, against the one that is nearest to this study."""
    r2 = R2_WITH_STARTERS if has_starters(open_starters()) else R2_WITHOUT_STARTERS
    *smaller, largest = sorted(r2)
    nearest = min(smaller, key=lambda size: abs(size - homes))
    words = _(
        "In our tests on US homes that each answered many questions, an audit with this many "
        "explained %(more)s%% of the differences in use, against %(less)s%% with %(homes)s homes."
    )
    shares = {"more": round(100 * r2[largest]), "less": round(100 * r2[nearest])}
    return [(largest, words % (shares | {"homes": nearest}))]
