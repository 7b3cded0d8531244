"""Answers from a survey taken elsewhere."""

from collections.abc import Mapping
from datetime import datetime

from django.db import connection, transaction

from households.bulk import insert_rows, note_growth
from households.models import Household
from jobs.registry import Progress
from questions.models import Answer, AnswerEvent, Source, State

BATCH = 10_000
COLUMNS = ["household_id", "question_id", "value", "state", "source", "given_at"]
# bulk_create takes ten times as long, and SQLite lets nobody else write meanwhile.
UPSERT_ANSWER = f"""
    INSERT INTO {Answer._meta.db_table} AS stored ({", ".join(COLUMNS)})
    VALUES (%s, %s, %s, %s, %s, %s)
    ON CONFLICT (household_id, question_id) DO UPDATE SET value = excluded.value,
        state = excluded.state, given_at = excluded.given_at
    WHERE stored.source = excluded.source
"""


@transaction.atomic
def import_answers(
    cells: Mapping[tuple[int, int], float], *, now: datetime, progress: Progress
) -> int:
    """Add and correct values, by household and question; count those that changed.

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
def move_imported(*, away_from: Household, to: Household) -> None:
    """Hand a survey's answers to another household, whose own answers stand."""
    imported = Answer.objects.filter(household=away_from, source=Source.IMPORT)
    own = Answer.objects.filter(household=to)
    own.filter(state=State.SKIPPED, question__in=imported.values("question")).delete()
    imported.filter(question__in=own.values("question")).delete()
    imported.update(household=to)
    AnswerEvent.objects.filter(household=away_from, source=Source.IMPORT).update(household=to)
