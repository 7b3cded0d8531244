"""Merging a duplicate into an open question, and undoing that. No answer is ever overwritten."""

from collections.abc import Collection, Container, Iterable, Sequence
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from households.models import User
from questions import values
from questions.models import Answer, AnswerEvent, Decision, Merge, Question, State, Status
from questions.moderation import translating
from questions.moderation.decisions import AlreadyDecided, decide, lock
from questions.moderation.differences import units_differ
from questions.queries import open_questions
from questions.starters.queries import is_starter, starter_of

if TYPE_CHECKING:  # every command imports this file, and few need pandas
    import pandas as pd

MERGEABLE = [Status.PENDING, Status.APPROVED, Status.RETIRED]
COPIED_FIELDS = ["state", "value", "source", "given_at", "translation"]
BATCH = 1000


def obstacle(duplicate: Question, into: Question) -> str:
    """Return why the duplicate cannot be merged into the other question, or "" if it can."""
    if problem := mismatch(duplicate, into):
        return problem
    if None in equal_options(duplicate, into):
        return _("The duplicate has an option that the other question lacks.")
    return ""


def mismatch(duplicate: Question, into: Question) -> str:
    """Return the obstacle that no pairing of their options could remove, or ""."""
    if duplicate.key == into.key:
        return _("A question cannot be merged into itself.")
    if is_starter(duplicate):
        return _(
            "This is a starter question, and the audit would lose what the national survey knows "
            "about it. Open the other question, and say that it is the same as this starter."
        )
    if into.status != Status.APPROVED:
        return _("It can only be merged into a question that is being asked.")
    if duplicate.kind != into.kind:
        return _("They take different kinds of answer.")
    if _units_fit(duplicate, into):
        return ""
    if is_starter(into):
        units = {"theirs": into.worded.unit, "own": duplicate.worded.unit}
        return _("The starter counts %(theirs)s, but this question is in “%(own)s”.") % units
    return _("They have different units.")


def _units_fit(duplicate: Question, into: Question) -> bool:
    """Say whether the units are the same, or may be and the moderator has to judge."""
    starter = starter_of(into)
    if starter and starter.counts_in(duplicate.wording_for(into.language).unit):
        return True
    shared = _shared_languages(duplicate, into)
    units = [(duplicate.wording_for(each).unit, into.wording_for(each).unit) for each in shared]
    if any(own.casefold() == theirs.casefold() for own, theirs in units):
        return True
    # Two people's words for a unit can be expected to match, but not a translator's.
    return duplicate.language != into.language and not units_differ(duplicate.unit, into.unit)


def _shared_languages(duplicate: Question, into: Question) -> list[str]:
    return [each for each in duplicate.wordings if each in into.wordings]


def needs_comparing(duplicate: Question, into: Question) -> bool:
    """Say whether a moderator has to match their units or options across two languages."""
    has_words = bool(duplicate.unit or duplicate.options)
    return has_words and duplicate.language != into.language and not mismatch(duplicate, into)


def equal_options(duplicate: Question, into: Question) -> list[int | None]:
    """Return the position of each of the duplicate's options among the other's, if it has one."""
    found: list[int | None] = [None] * len(duplicate.options)
    for language in _shared_languages(duplicate, into):
        theirs = into.wording_for(language).options
        places = {option.casefold(): place for place, option in enumerate(theirs)}
        for own, option in enumerate(duplicate.wording_for(language).options):
            if found[own] is None:
                found[own] = places.get(option.casefold())
    return found


def takes(into: Question, value: float | None) -> bool:
    """Say whether a duplicate's value is copied. What is known of a starter ends at its bounds."""
    return value is None or values.in_range(into, value) or not is_starter(into)


def possible_targets(duplicate: Question) -> list[Question]:
    """Return the open questions that this one could be merged into."""
    same_kind = open_questions().filter(kind=duplicate.kind).order_by("text")
    return [
        each
        for each in same_kind
        if needs_comparing(duplicate, each) or not obstacle(duplicate, each)
    ]


@transaction.atomic
def merge(
    duplicate: Question,
    into: Question,
    meanings: Sequence[str] | None = None,
    *,
    by: User,
    now: datetime,
) -> None:
    """Close the duplicate, and copy its answers to the question that stays.

    `meanings` names an option of that question for each of the duplicate's. By default it is the
    one with the same label.
    """
    # Always in the same order, so that two opposite merges cannot deadlock.
    locked = {each.pk: lock(each) for each in sorted([duplicate, into], key=lambda each: each.pk)}
    duplicate, into = locked[duplicate.pk], locked[into.pk]
    if duplicate.status not in MERGEABLE:
        raise AlreadyDecided(duplicate)
    if problem := (obstacle if meanings is None else mismatch)(duplicate, into):
        raise ValidationError(problem)
    positions = equal_options(duplicate, into)
    if meanings is not None:
        if len(meanings) != len(positions) or not set(meanings) <= set(into.options):
            raise ValidationError(
                _("Name one of the other question's options for each option of the duplicate.")
            )
        positions = [into.options.index(meaning) for meaning in meanings]
    record = Merge.objects.create(
        duplicate=duplicate, into=into, status_before=duplicate.status, positions=positions
    )
    _copy_answers(record)
    decide(duplicate, Decision.Action.MERGED, by, now, other=into, status=Status.MERGED)


@transaction.atomic
def undo(duplicate: Question, *, by: User | None, now: datetime) -> None:
    """Undo a merge by deleting its copies. Answers given to the other question since then stay.

    A wording that it took over goes too, and the answers to that are set apart.
    """
    record = Merge.objects.get(duplicate=duplicate)
    into = lock(record.into)
    if into.status == Status.MERGED:
        raise ValidationError(
            _("“%(text)s” has since been merged itself. Undo that first.")
            % {"text": into.worded.text}
        )
    translating.give_back(record, by=by, now=now)
    emptied = _remove_copies(record)
    record.delete()
    for other in into.absorbed.order_by("pk"):
        _copy_answers(other, only=emptied)
    decide(duplicate, Decision.Action.UNMERGED, by, now, other=into, status=record.status_before)


def copy_imported_answers() -> None:
    """Copy what an import has added to a duplicate, or corrected in it."""
    for record in Merge.objects.select_related("into").order_by("pk"):
        there = _latest(AnswerEvent.objects.filter(question=record.into).order_by("pk"))
        here = _latest(AnswerEvent.objects.filter(question=record.duplicate_id).order_by("pk"))
        changed = [each for pk, each in here.items() if _needs_copy(each, there.get(pk), record)]
        beyond = {each.household_id for each in changed if not takes(record.into, each.value)}
        if outdated := beyond & set(there):
            _remove_copies(record, only=outdated)
        _copy(changed, record)


def with_merged_columns(answers: "pd.DataFrame") -> "pd.DataFrame":
    """Return a table of unstored answers with each duplicate filling its target's gaps."""
    answers = answers.copy()
    for record in Merge.objects.select_related("duplicate", "into").order_by("pk"):
        if record.duplicate.key in answers:
            given = answers[record.duplicate.key]
            taken = given.where(given.map(partial(takes, record.into)).astype(bool))
            carried = taken.map(record.carry, na_action="ignore")
            answers[record.into.key] = answers.get(record.into.key, carried).fillna(carried)
    return answers


def _needs_copy(event: AnswerEvent, there: AnswerEvent | None, record: Merge) -> bool:
    """Say whether the other question lacks this answer, or has only an outdated copy of it."""
    return event.value is not None and (
        there is None or (there.merge_id == record.pk and there.value != record.carry(event.value))
    )


def _copy_answers(record: Merge, only: Container[int] | None = None) -> None:
    """Copy answers, with their history, where the other question is unanswered or skipped."""
    settled = Answer.objects.exclude(state=State.SKIPPED)
    households = settled.filter(question=record.duplicate_id).exclude(
        household__in=settled.filter(question=record.into_id).values("household")
    )
    events = AnswerEvent.objects.filter(
        question=record.duplicate_id, household__in=households.values("household")
    )
    wanted = [each for each in events.order_by("pk") if only is None or each.household_id in only]
    _copy(wanted, record)


def _copy(events: list[AnswerEvent], record: Merge) -> None:
    """Copy the histories in these events, but none that ends in a value that is not taken."""
    latest = _latest(events)
    events = [
        each
        for each in events
        if takes(record.into, each.value) and takes(record.into, latest[each.household_id].value)
    ]
    for event in events:
        event.pk, event.question_id, event.merge = None, record.into_id, record
        event.value = None if event.value is None else record.carry(event.value)
        event.translation = ""  # it was the duplicate's that was read
    AnswerEvent.objects.bulk_create(events, BATCH)
    _set_current(record.into, events)


def _remove_copies(record: Merge, only: Collection[int] | None = None) -> set[int]:
    """Delete a merge's copies, and return the households left with no response."""
    copies = record.copies.all() if only is None else record.copies.filter(household__in=only)
    copied = copies.values_list("household", flat=True)
    households = set(copied)
    own = AnswerEvent.objects.filter(question=record.into, household__in=copied)
    history = list(own.exclude(merge=record).order_by("pk"))
    Answer.objects.filter(question=record.into, household__in=copied).delete()
    copies.delete()
    return households - _set_current(record.into, history)


def _set_current(question: Question, history: Iterable[AnswerEvent]) -> set[int]:
    """Store each household's last event as its answer, and return those that now have one."""
    current = [
        Answer(household_id=pk, question=question, **{n: getattr(event, n) for n in COPIED_FIELDS})
        for pk, event in _latest(history).items()
        if event.state != State.UNANSWERED
    ]
    Answer.objects.bulk_create(
        current,
        BATCH,
        update_conflicts=True,
        unique_fields=["household", "question"],
        update_fields=COPIED_FIELDS,
    )
    return {answer.household_id for answer in current}


def _latest(history: Iterable[AnswerEvent]) -> dict[int, AnswerEvent]:
    return {event.household_id: event for event in history}
