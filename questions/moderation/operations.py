"""A moderator's decisions. Each one is logged."""

from collections.abc import Callable, Iterable
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from households.models import User
from questions.asking.operations import new_key
from questions.models import Kind, Question, Rule, Status
from questions.moderation import merging, translating, wording
from questions.moderation.decisions import Action, AlreadyDecided, decide, lock, log
from questions.queries import flagged_questions, is_frozen, yes_no_questions
from questions.starters.queries import is_starter

EDITABLE = [
    *["text", "kind", "unit", "minimum", "maximum", "options"],
    *["category", "why", "restates_usage", "link"],
]
NO_GUESSES: dict[str, Any] = {"may_be_guessed": False, "homes_if_yes": "", "homes_if_no": ""}


class MeaningChanged(ValidationError):
    def __init__(self) -> None:
        super().__init__(
            _(
                "This question has answers or is part of a merge, so its meaning is frozen. "
                "You can mend a typo, but a new meaning is a new question."
            )
        )


class StarterIsFixed(ValidationError):
    def __init__(self) -> None:
        super().__init__(
            _(
                "This is a starter question. What the national survey knows about it holds only "
                "for its kind of answer, unit and options. To ask something else, add a question."
            )
        )


@transaction.atomic
def add(draft: Question, *, by: User | None, now: datetime) -> Question:
    """Open a question without a review: the staff's own, or one from an imported survey."""
    draft.key = draft.key or new_key(draft.origin)
    draft.status, draft.created_at = Status.APPROVED, min(draft.created_at, now)
    draft.opened_at = now
    draft.save()
    log(draft, Action.ADDED, by, now)
    return draft


def backdate(question: Question, asked_at: datetime) -> None:
    """Move a question's creation back to when an imported survey first asked it."""
    Question.objects.filter(pk=question.pk, created_at__gt=asked_at).update(created_at=asked_at)


@transaction.atomic
def edit(edited: Question, *, by: User | None, now: datetime) -> None:
    """Save a question's edits. A new meaning is a new version, and is refused once it is frozen.

    A starter keeps its meaning. Once that is frozen, its new wording goes through `reword`.
    After more than a mended typo, the translations are held until a moderator confirms them.
    """
    stored = lock(edited)
    is_mended = wording.same_meaning(stored, edited)
    if is_starter(stored):
        _check_starter(stored, edited)
        if not is_mended and is_frozen(stored):
            raise MeaningChanged
        if not is_mended:
            held = translating.held_for(stored, edited.options)
            decide(stored, Action.EDITED, by, now, **_edits(edited), **held)
            return
    elif not is_mended:
        redefine(edited, by=by, now=now)
        return
    _save_edits(stored, edited, by, now)


@transaction.atomic
def reword(edited: Question, *, by: User, now: datetime) -> None:
    """Save a starter's edits, on the moderator's word that its new wording means the same."""
    if not is_starter(stored := lock(edited)):
        raise ValidationError(_("Only a starter question can be reworded and keep its answers."))
    _check_starter(stored, edited)
    _save_edits(stored, edited, by, now)


@transaction.atomic
def redefine(edited: Question, *, by: User | None, now: datetime, **also: Any) -> None:
    """Give a question that is not frozen a new meaning. A starter then stops being one."""
    if is_frozen(stored := lock(edited)):
        raise MeaningChanged
    stored.version += 1
    held = translating.held_for(stored, edited.options)
    decide(stored, Action.EDITED, by, now, **_edits(edited), **NO_GUESSES, **held | also)


def _check_starter(stored: Question, edited: Question) -> None:
    if any(getattr(stored, name) != getattr(edited, name) for name in ("kind", "unit", "options")):
        raise StarterIsFixed


def _edits(edited: Question) -> dict[str, Any]:
    return {name: getattr(edited, name) for name in EDITABLE}


def _save_edits(stored: Question, edited: Question, by: User | None, now: datetime) -> None:
    if _edits(stored) != _edits(edited):
        outdated = translating.without_outdated(stored, why=edited.why)
        decide(stored, Action.EDITED, by, now, **_edits(edited), **outdated)


@transaction.atomic
def widen(question: Question, kind: str, options: list[str], *, now: datetime) -> None:
    """Let a question take the further answers that a survey has brought.

    Stored answers keep their meaning: options are only appended, and no and yes stay 0 and 1.
    """
    stored = lock(question)
    if (kind, options) == (stored.kind, stored.options):
        return
    appends = kind == stored.kind and options[: len(stored.options)] == stored.options
    outgrows = stored.kind == Kind.YES_NO and (kind == Kind.NUMBER or options[:2] == ["No", "Yes"])
    if stored.status == Status.MERGED or not (
        appends or (outgrows and not stored.absorbed.exists())
    ):
        raise MeaningChanged
    held = translating.held_for(stored, options)
    decide(stored, Action.EDITED, None, now, kind=kind, options=options, **NO_GUESSES, **held)


@transaction.atomic
def spell_out(question: Question, text: str, *, now: datetime) -> None:
    """Give its wording to a question of which a survey had only brought the code."""
    stored = lock(question)
    held = translating.held_for(stored, stored.options)
    decide(stored, Action.EDITED, None, now, text=text, **held)


@transaction.atomic
def approve_as_it_stands(question: Question, *, by: User, now: datetime) -> None:
    stored = lock(question, Status.PENDING)
    stored.opened_at = now
    decide(stored, Action.APPROVED, by, now, status=Status.APPROVED)


@transaction.atomic
def approve(edited: Question, *, by: User, now: datetime) -> None:
    """Save a waiting question's edits, and open it."""
    lock(edited, Status.PENDING)
    edit(edited, by=by, now=now)
    approve_as_it_stands(edited, by=by, now=now)


def check_reason(rule: str, note: str) -> None:
    """Refuse a rejection for "another reason" that has no note to say which."""
    if rule == Rule.OTHER and not note:
        raise ValidationError({"note": _("Please tell the author why.")})


@transaction.atomic
def reject(question: Question, rule: str, note: str, *, by: User, now: datetime) -> None:
    check_reason(rule, note)
    reason: dict[str, Any] = {"rejected_for": rule, "rejection_note": note}
    stored = lock(question, Status.PENDING)
    decide(stored, Action.REJECTED, by, now, status=Status.REJECTED, **reason)


@transaction.atomic
def retire(question: Question, *, by: User | None, now: datetime) -> None:
    """Stop asking and modelling a question. Its answers are kept."""
    decide(lock(question, Status.APPROVED), Action.RETIRED, by, now, status=Status.RETIRED)


@transaction.atomic
def reopen(question: Question, *, by: User | None, now: datetime) -> None:
    """Take back a rejection, a retirement or a merge."""
    stored = lock(question, Status.REJECTED, Status.RETIRED, Status.MERGED)
    if stored.status == Status.MERGED:
        merging.undo(stored, by=by, now=now)
        return
    status = Status.PENDING if stored.status == Status.REJECTED else Status.APPROVED
    decide(stored, Action.REOPENED, by, now, status=status, rejected_for="", rejection_note="")


@transaction.atomic
def keep(question: Question, *, by: User, now: datetime) -> None:
    """Go on asking a question, in spite of its reports or of how closely it tracks usage."""
    stored = lock(question, Status.APPROVED)
    if not flagged_questions().filter(pk=stored.pk).exists():
        raise AlreadyDecided(stored)
    stored.may_track_usage |= stored.tracks_usage_since is not None
    decide(stored, Action.KEPT, by, now)


@transaction.atomic
def pin(question: Question, *, pinned: bool, by: User, now: datetime) -> None:
    """Pin a question, so that every household is asked it first, or unpin it."""
    stored = lock(question, Status.APPROVED)
    if stored.is_pinned != pinned:
        stored.is_pinned = pinned
        decide(stored, Action.PINNED if pinned else Action.UNPINNED, by, now)


@transaction.atomic
def allow_guesses(
    question: Question, homes_if_yes: str = "", homes_if_no: str = "", *, by: User, now: datetime
) -> None:
    """Let households see guesses about a question.

    Each of the two phrases completes “looks like homes that …”.
    """
    stored = lock(question, Status.APPROVED)
    if not yes_no_questions().filter(pk=stored.pk).exists():
        raise ValidationError(_("Only a yes/no question that models may use can be guessed."))
    phrases = {
        "homes_if_yes": translating.phrase(homes_if_yes, stored.language),
        "homes_if_no": translating.phrase(homes_if_no, stored.language),
    }
    wanted: dict[str, Any] = {"may_be_guessed": True, **phrases}
    if any(getattr(stored, name) != value for name, value in wanted.items()):
        outdated = translating.without_outdated(stored, **phrases)
        decide(stored, Action.GUESSES_ON, by, now, **wanted, **outdated)


@transaction.atomic
def stop_guesses(question: Question, *, by: User, now: datetime) -> None:
    if (stored := lock(question)).may_be_guessed:
        decide(stored, Action.GUESSES_OFF, by, now, may_be_guessed=False)


@transaction.atomic
def replace(edited: Question, *, by: User, now: datetime) -> Question:
    """Retire the question with its answers, and ask the new meaning afresh."""
    if is_starter(stored := lock(edited)):
        raise StarterIsFixed
    retire(edited, by=by, now=now)
    draft = Question(**_edits(edited), **translating.held_for(stored, edited.options))
    draft.language, draft.origin, draft.author = stored.language, edited.origin, edited.author
    return add(draft, by=by, now=now)


def decide_each(
    questions: Iterable[Question], decision: Callable[[Question], None]
) -> list[ValidationError]:
    """Make one decision on many questions, and return the refusals.

    A question that is refused, say because someone else was quicker, holds up no other.
    """
    refusals = []
    for question in questions:
        try:
            decision(question)
        except ValidationError as refusal:
            refusals.append(refusal)
    return refusals
