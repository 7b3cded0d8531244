"""Which of a study's questions are starters, and which starters it has yet to ask."""

from dataclasses import dataclass

from django.db import models
from django.utils.translation import gettext_lazy as _

from households.models import Study
from questions.models import Question, Status
from questions.queries import answer_count, ever_opened, modelled_questions
from questions.starters.catalogue import BY_KEY, KEYS, STARTERS, Starter
from questions.starters.wordings import translated_draft


class StarterState(models.TextChoices):
    ON = "on", _("Being asked")
    OFFERED = "offered", _("Not asked yet")
    DROPPED = "dropped", _("Dropped")
    MERGED = "merged", _("Merged into another")
    TAKEN = "taken", _("Not available")  # its key is that of another question


STATE_OF: dict[str, StarterState] = {
    Status.APPROVED: StarterState.ON,
    Status.RETIRED: StarterState.DROPPED,
    Status.MERGED: StarterState.MERGED,
}


@dataclass(frozen=True)
class Listed:
    """A starter's place in this study."""

    question: Question  # unsaved while it is only offered
    state: StarterState
    answered: int

    @property
    def is_available(self) -> bool:
        """Say whether it is on, or can be turned on."""
        return self.state not in (StarterState.MERGED, StarterState.TAKEN)


def starter_of(question: Question) -> Starter | None:
    """Return the starter whose key a question has, unless the question means something else.

    A starter stays at its first version, however it is reworded.
    """
    starter = BY_KEY.get(question.key)
    if starter is None or question.version > 1 or not starter.counts_in(question.unit):
        return None
    is_alike = (question.kind, set(question.options)) == (starter.kind, set(starter.options))
    return starter if is_alike else None


def is_starter(question: Question) -> bool:
    """Say whether a question has a starter's key, and still its meaning."""
    return starter_of(question) is not None


def open_starters() -> dict[str, Question]:
    """Return the starters that are open and that models may use, by key."""
    asked = modelled_questions().filter(key__in=KEYS)
    return {each.key: each for each in asked if is_starter(each)}


def starter_keys() -> set[str]:
    return set(open_starters())


def listing() -> list[Listed]:
    """Return all twelve, in the catalogue's order."""
    counted = Question.objects.filter(key__in=KEYS).annotate(answered=answer_count())
    stored = {each.key: Listed(each, _state(each), each.answered) for each in counted}
    return [
        stored.get(starter.key) or Listed(translated_draft(starter), StarterState.OFFERED, 0)
        for starter in STARTERS
    ]


def available_keys() -> list[str]:
    """Return the keys of the starters that are on, or can be turned on."""
    return [each.question.key for each in listing() if each.is_available]


def of_its_kind(question: Question) -> list[Question]:
    """Return the starters, on or off, that take the same kind of answer as another question."""
    available = [] if is_starter(question) else [e.question for e in listing() if e.is_available]
    return [each for each in available if each.kind == question.kind]


def known_questions() -> dict[str, Question]:
    """Return the questions that a file of answers may have, with offered starters unsaved."""
    offered = {starter.key: starter.draft() for starter in STARTERS}
    return offered | ever_opened().in_bulk(field_name="key")


def is_on_offer(study: Study) -> bool:
    """Say whether the study lacks a starter, and its operator has yet to decide about them."""
    if study.starters_chosen_at or study.closed_at:
        return False
    return Question.objects.filter(key__in=KEYS).count() < len(KEYS)


def _state(question: Question) -> StarterState:
    state = STATE_OF.get(question.status)
    return state if state and is_starter(question) else StarterState.TAKEN
