"""Writing answers, from the portal or an imported survey.

Each change updates the current answer and appends to the history.
"""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.db import connection, transaction
from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _

from common.db import insert_rows, note_growth
from common.progress import Progress
from households.languages.queries import language_of
from households.models import Household
from questions import values
from questions.models import Answer, AnswerEvent, Question, Source, State, Status
from questions.queries import answerable_by, answers_of
from questions.routing import operations as routing

BATCH = 10_000
COLUMNS = ["household_id", "question_id", "value", "state", "source", "given_at"]
# For imports. bulk_create takes ten times as long, and SQLite lets nobody else write meanwhile.
UPSERT_ANSWER = f"""
    INSERT INTO {Answer._meta.db_table} AS stored ({", ".join(COLUMNS)})
    VALUES (%s, %s, %s, %s, %s, %s)
    ON CONFLICT (household_id, question_id) DO UPDATE SET value = excluded.value,
        state = excluded.state, given_at = excluded.given_at
    WHERE stored.source = excluded.source
"""


@transaction.atomic
def answer(
    household: Household,
    question: Question,
    given: str | float,
    *,
    now: datetime,
    fingerprint: str = "",
) -> AnswerEvent:
    """Store an answer, or refuse it if it is invalid or the question has changed.

    `question` is as the household saw it. `given` is what it typed, or the value to store.
    `fingerprint` names the wording that it read, by default the one in its language.
    """
    stored = answerable_by(household).filter(pk=question.pk, version=question.version).first()
    language = fingerprint.partition(":")[0] or language_of(household.user)
    if stored is None or fingerprint not in ("", stored.fingerprint(language)):
        raise ValidationError(_("This question has just been changed. Please read it again."))
    shown = question.only_in(language)
    value = values.read(shown, given) if isinstance(given, str) else values.check(shown, given)
    if stored.status == Status.MERGED:
        value = values.check(stored.in_force, stored.merge.carry(value))
        language = stored.in_force.language  # like a merge's copies, it is to no translation
    return _record(household, stored.in_force, State.ANSWERED, value, now, language)


def mark_not_applicable(household: Household, question: Question, *, now: datetime) -> AnswerEvent:
    return _record(household, question.in_force, State.NOT_APPLICABLE, None, now)


@transaction.atomic
def take_back(household: Household, question: Question, *, now: datetime) -> AnswerEvent:
    """Turn an answer into a skip. If a merge has copied it, the original and the copy both go."""
    if question.status == Status.MERGED:
        there = AnswerEvent.objects.filter(household=household, question=question.in_force)
        if (latest := there.order_by("pk").last()) and latest.merge_id == question.merge.pk:
            return take_back(household, question.in_force, now=now)
    return _take_back_with_duplicates(household, question, now)


def _take_back_with_duplicates(
    household: Household, question: Question, now: datetime
) -> AnswerEvent:
    given = answers_of(household).filter(question__merge__into=question)
    for each in given.exclude(state=State.SKIPPED).select_related("question"):
        _take_back_with_duplicates(household, each.question, now)
    return _record(household, question, State.SKIPPED, None, now)


@transaction.atomic
def skip(household: Household, question: Question, *, now: datetime) -> AnswerEvent | None:
    """Record a skip, or return None if the household has already responded.

    Skipping, say in a tab left open, must never erase an answer.
    """
    question = question.in_force
    current = Answer.objects.filter(household=household, question=question)
    if current.exclude(state=State.SKIPPED).exists():
        return None
    return _record(household, question, State.SKIPPED, None, now)


@transaction.atomic
def undo(event: AnswerEvent, *, now: datetime) -> None:
    """Restore what stood before this event, unless another event has come after it."""
    cell = {"household_id": event.household_id, "question_id": event.question_id}
    latest, *earlier = AnswerEvent.objects.filter(**cell).order_by("-pk")[:2]
    if latest != event or event.is_undo or event.source != Source.PORTAL:
        return
    restored = {"state": State.UNANSWERED, "value": None, "given_at": now}
    if earlier:
        restored |= {name: getattr(earlier[0], name) for name in ("state", "value", "source")}
    AnswerEvent.objects.create(**cell, **restored, translation=event.translation, is_undo=True)
    if restored["state"] == State.UNANSWERED:
        Answer.objects.filter(**cell).delete()
    else:
        Answer.objects.filter(**cell).update(**restored, translation=earlier[0].translation)


@transaction.atomic(savepoint=False)
def _record(
    household: Household,
    question: Question,
    state: State,
    value: float | None,
    now: datetime,
    language: str = "",
) -> AnswerEvent:
    language = language or language_of(household.user)
    translation = language if language in question.translations else ""
    cell: dict[str, Any] = {"household": household, "question": question}
    said = {"state": state, "value": value, "source": Source.PORTAL, "translation": translation}
    routing.note_response(household, question, state, now=now)
    # A double tap is one answer, and takes one undo.
    repeated = Answer.objects.filter(**cell, **said).exists()
    if repeated and (event := AnswerEvent.objects.filter(**cell, **said).order_by("pk").last()):
        return event
    Answer.objects.bulk_create(
        [Answer(**cell, **said, given_at=now)],
        update_conflicts=True,
        unique_fields=list(cell),
        update_fields=[*said, "given_at"],
    )
    return AnswerEvent.objects.create(**cell, **said, given_at=now)


@transaction.atomic
def import_answers(
    cells: Mapping[tuple[int, int], float], *, now: datetime, progress: Progress
) -> int:
    """Add and correct values by household and question, and return how many changed.

    What a household has said in the portal stands, so that a re-import never reverts it.
    """
    changed = dict(cells)
    stored = Answer.objects.values_list("household", "question", "value", "source")
    for household, question, value, source in stored.iterator(chunk_size=BATCH):
        if source == Source.PORTAL or changed.get((household, question)) == value:
            changed.pop((household, question), None)

    given_at = connection.ops.adapt_datetimefield_value(now)
    same_for_all = (State.ANSWERED.value, Source.IMPORT.value, given_at)
    rows = [(*cell, value, *same_for_all) for cell, value in changed.items()]
    with connection.cursor() as cursor:
        for start in range(0, len(rows), BATCH):
            progress(start / len(rows))
            batch = rows[start : start + BATCH]
            events = [(*row, False) for row in batch]
            insert_rows(AnswerEvent._meta.db_table, [*COLUMNS, "is_undo"], events)
            cursor.executemany(UPSERT_ANSWER, batch)
    note_growth(Household, Answer, AnswerEvent)
    return len(rows)


@transaction.atomic
def move_translated(language: str, *, away_from: Question, to: Question, now: datetime) -> None:
    """Hand what homes said to one translation, with its history, to another question."""
    events = AnswerEvent.objects.filter(question=away_from, translation=language)
    for rows in (Answer.objects.filter(question=away_from, translation=language), events):
        rows.update(question=to, translation="")
    # A home that read two wordings can be left with a history that ends in no current answer.
    current = Answer.objects.filter(household=OuterRef("household"), question=OuterRef("question"))
    moved = AnswerEvent.objects.filter(question=to).values("household")
    loose = AnswerEvent.objects.filter(question__in=[away_from, to], household__in=moved)
    AnswerEvent.objects.bulk_create(
        AnswerEvent(household_id=household, question_id=pk, state=State.UNANSWERED, given_at=now)
        for household, pk in set(
            loose.exclude(Exists(current)).values_list("household", "question")
        )
    )


@transaction.atomic
def move_imported(*, away_from: Household, to: Household) -> None:
    """Hand a survey's answers to another household, whose own answers stand."""
    imported = Answer.objects.filter(household=away_from, source=Source.IMPORT)
    own = Answer.objects.filter(household=to)
    own.filter(state=State.SKIPPED, question__in=imported.values("question")).delete()
    imported.filter(question__in=own.values("question")).delete()
    imported.update(household=to)
    AnswerEvent.objects.filter(household=away_from, source=Source.IMPORT).update(household=to)
