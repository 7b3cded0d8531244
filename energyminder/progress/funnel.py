"""How many homes reach each step, from the letter to a second visit, and where they stop."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from django.db import models
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.utils.timezone import localdate
from django.utils.translation import gettext_lazy as _

from audits.models import Milestones
from households.models import Household
from households.queries import participants
from meters import queries as meter_queries
from meters.models import Occupancy
from questions.models import Answer, Question, Source, State, Status

ENOUGH_ANSWERS = 10


class Step(models.TextChoices):
    INVITED = "invited", _("Invited")
    JOINED = "joined", _("Joined")
    LINKED = "linked", _("Linked a meter")
    ANSWERED_TEN = "answered_ten", _("Answered ten")
    SAW_AUDIT = "saw_audit", _("Saw an audit")
    CAME_BACK = "came_back", _("Came back")


AFTER_JOINING = [Step.LINKED, Step.ANSWERED_TEN, Step.SAW_AUDIT, Step.CAME_BACK]


class Journey(NamedTuple):
    """What one home with a login has done. None is unknown."""

    joined_on: date
    linked: bool
    answered_ten: bool
    saw_audit: bool | None
    came_back: bool | None

    def stop(self, today: date) -> Step | None:
        """Return the first step that it has not taken, unless that is unknown or too early."""
        step = next((step for step in AFTER_JOINING if not getattr(self, step)), None)
        is_too_early = step == Step.CAME_BACK and self.joined_on >= today
        return None if step is None or is_too_early or getattr(self, step) is None else step


@dataclass(frozen=True)
class Stage:
    """The homes at one step. They count here even if they skipped an earlier one."""

    step: Step
    homes: int
    stopped_before: int = 0  # those for which this is the first step not taken
    unknown: int = 0  # those that joined before it was recorded

    @property
    def is_unrecorded(self) -> bool:
        return self.unknown > 0 and self.homes == 0


def joined() -> QuerySet[Household]:
    """Return the participants that have a login."""
    return participants().exclude(user=None)


def imported() -> QuerySet[Household]:
    """Return the participants that came with a survey, and have never signed in."""
    return participants().filter(user=None)


def is_linked() -> Q:
    """Return the condition on households that they have had a meter, or added own readings."""
    stays = Occupancy.objects.filter(household=OuterRef("pk"))
    own_readings = meter_queries.published_imports().filter(owner=OuterRef("pk"))
    return Q(Exists(stays)) | Q(Exists(own_readings))


def journeys() -> dict[int, Journey]:
    """Return the journey of each household that has joined."""
    given = Answer.objects.filter(
        household=OuterRef("pk"), state=State.ANSWERED, source=Source.PORTAL
    )
    # An answer to a merged question has a copy under the one that stayed.
    once = given.exclude(question__in=Question.objects.filter(status=Status.MERGED))
    answers = Subquery(once.values("household").annotate(n=Count("pk")).values("n"))
    homes = joined().annotate(linked=is_linked(), answers=answers)
    noted = Milestones.objects.values_list("household", "saw_audit", "came_back")
    milestones = {pk: (saw_audit, came_back) for pk, saw_audit, came_back in noted}
    return {
        pk: Journey(
            localdate(at),
            linked,
            (count or 0) >= ENOUGH_ANSWERS,
            *milestones.get(pk, (False, False)),
        )
        for pk, at, linked, count in homes.values_list("pk", "consented_at", "linked", "answers")
    }


def stages(homes: list[Journey], *, today: date) -> dict[Step, Stage]:
    """Return the funnel. Using a code deletes it, so a linked meter counts as invited."""
    unused = meter_queries.invitations()
    used = Occupancy.objects.filter(household__user__isnull=False)
    used_up = used.exclude(meter__in=unused.values("meter")).values("meter").distinct()
    codes, stops = unused.count(), Counter(home.stop(today) for home in homes)
    found = [Stage(Step.INVITED, codes + used_up.count()), Stage(Step.JOINED, len(homes), codes)]
    for step in AFTER_JOINING:
        taken = Counter(getattr(home, step) for home in homes)
        found.append(Stage(step, taken[True], stops[step], unknown=taken[None]))
    return {stage.step: stage for stage in found}
