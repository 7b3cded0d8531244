"""Everything that the page and the API say, in the same few queries for any number of homes."""

from dataclasses import dataclass
from datetime import datetime

from django.utils.timezone import localdate
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from common.formatting import grouped
from energyminder.progress import activity, funnel
from energyminder.progress.advice import Advice, advice
from energyminder.progress.funnel import Stage, Step
from energyminder.progress.growth import Growth, growth
from households.queries import current_study
from modeling.representativeness.queries import newest_table
from modeling.representativeness.table import Table


@dataclass(frozen=True)
class Overview:
    """How the study is going."""

    headline: str
    funnel: list[Stage]
    imported: int  # participants without a login, who are in no stage after the first
    days: list[activity.Day]
    waits: activity.Waits
    representativeness: Table | None
    advice: list[Advice]
    growth: Growth


def overview(*, now: datetime) -> Overview:
    study = current_study()
    last_day = localdate(study.closed_at or now)
    homes = list(funnel.journeys().values())
    stages, waits = funnel.stages(homes, today=last_day), activity.waits(now=now)
    return Overview(
        headline=_headline(stages[Step.JOINED].homes, stages[Step.INVITED].homes),
        funnel=list(stages.values()),
        imported=funnel.imported().count(),
        days=activity.days_until(last_day, (home.joined_on for home in homes)),
        waits=waits,
        representativeness=newest_table(),
        advice=advice(study, stages, waits),
        growth=growth(),
    )


def _headline(joined: int, invited: int) -> str:
    if not joined:
        is_purged = current_study().purged_at
        return _("The homes' data has been erased") if is_purged else _("No home has joined yet")
    words = ngettext("%(joined)s home has joined", "%(joined)s homes have joined", joined)
    if invited >= joined:  # homes can also join without an invitation
        words = ngettext(
            "%(joined)s home has joined, of %(invited)s invited",
            "%(joined)s homes have joined, of %(invited)s invited",
            joined,
        )
    return words % {"joined": grouped(joined), "invited": grouped(invited)}
