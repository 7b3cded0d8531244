"""What would help most now: what holds everything up, then what concerns the most homes."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext, ngettext_lazy

from common.formatting import grouped
from energyminder.progress.activity import Waits
from energyminder.progress.funnel import Stage, Step
from households.admission.queries import waiting
from households.models import Role, Study
from meters import queries as meter_queries
from questions.queries import lacking_a_wording

MOST_SHOWN = 3
TOO_LONG_HOURS = 48
FEWEST_AT_A_STOP = 5  # a few homes stop anywhere, which says nothing about the step


@dataclass(frozen=True)
class Advice:
    """Something to do, and the page on which someone with a role can do it."""

    action: str
    reason: str
    page: str  # the name of its URL
    role: Role = Role.OPERATOR


# By the step that homes have not taken: what to do, why, and where.
AT_A_STOP = {
    Step.JOINED: (
        gettext_lazy("Send the letters, or a reminder"),
        ngettext_lazy(
            "%(homes)s code has not been used.", "%(homes)s codes have not been used.", "homes"
        ),
        "letters",
        Role.OPERATOR,
    ),
    Step.LINKED: (
        gettext_lazy("Help homes to link their meter"),
        ngettext_lazy(
            "%(homes)s home has joined without one, and needs its code.",
            "%(homes)s homes have joined without one, and need their codes.",
            "homes",
        ),
        "meters",
        Role.OPERATOR,
    ),
    Step.ANSWERED_TEN: (
        gettext_lazy("Check that the questions are quick to answer"),
        ngettext_lazy(
            "%(homes)s home has linked its meter, but answered fewer than ten.",
            "%(homes)s homes have linked their meters, but answered fewer than ten.",
            "homes",
        ),
        "routing",
        Role.ANALYST,
    ),
    Step.SAW_AUDIT: (
        gettext_lazy("Check that the audit has something to say"),
        ngettext_lazy(
            "%(homes)s home has answered ten questions, but seen no audit.",
            "%(homes)s homes have answered ten questions, but seen no audit.",
            "homes",
        ),
        "fits",
        Role.ANALYST,
    ),
    Step.CAME_BACK: (
        gettext_lazy("Send a home report"),
        ngettext_lazy(
            "%(homes)s home saw its audit, and has not come back.",
            "%(homes)s homes saw their audits, and have not come back.",
            "homes",
        ),
        "mailings",
        Role.OPERATOR,
    ),
}


def advice(study: Study, funnel: dict[Step, Stage], waits: Waits) -> list[Advice]:
    if study.state == Study.State.CLOSED:
        return []
    by_homes = sorted(_for_homes(funnel), key=lambda pair: -pair[0])
    ranked = [*_urgent(study, funnel, waits), *(each for homes, each in by_homes if homes)]
    return ranked[:MOST_SHOWN]


def _urgent(study: Study, funnel: dict[Step, Stage], waits: Waits) -> Iterator[Advice]:
    if study.state == Study.State.DRAFT:
        yield Advice(_("Open the study"), _("Nobody can join a draft."), "checklist")
    if not (meter_queries.meters().exists() or funnel[Step.LINKED].homes):
        reason = _("Without them there is no meter to invite.")
        yield Advice(_("Import the utility's readings"), reason, "utility:files")
    if waits.oldest_hours and waits.oldest_hours >= TOO_LONG_HOURS:
        reason = _("The oldest has waited for two days or more.")
        yield Advice(_("Review the waiting questions"), reason, "queue", Role.MODERATOR)
    if lacking := lacking_a_wording().count():
        reason = ngettext(
            "%(lacking)s question is not asked in every language, because it lacks a wording.",
            "%(lacking)s questions are not asked in every language, because they lack a wording.",
            lacking,
        ) % {"lacking": grouped(lacking)}
        yield Advice(_("Add the missing wordings"), reason, "queue", Role.MODERATOR)


def _for_homes(funnel: dict[Step, Stage]) -> Iterator[tuple[int, Advice]]:
    """Yield each piece of advice with the number of homes that it concerns."""
    homes = meter_queries.uninvited().count()
    reason = ngettext("%(homes)s meter has no code.", "%(homes)s meters have no code.", homes)
    yield homes, Advice(_("Invite more homes"), reason % {"homes": grouped(homes)}, "letters")

    homes = waiting().count()
    reason = ngettext(
        "%(homes)s home signed up without a code, and counts in no figure.",
        "%(homes)s homes signed up without a code, and count in no figure.",
        homes,
    )
    yield homes, Advice(_("Admit waiting homes"), reason % {"homes": grouped(homes)}, "admission")

    for step, (action, words, page, role) in AT_A_STOP.items():
        if (homes := funnel[step].stopped_before) >= FEWEST_AT_A_STOP:
            yield homes, Advice(str(action), words % {"homes": homes}, page, role)
