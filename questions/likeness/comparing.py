"""Comparing stored questions with each other, and with one that is being typed."""

from datetime import datetime

import numpy as np
from django.db import transaction
from django.db.models import F, Q, QuerySet

from questions import queries
from questions.likeness import closeness
from questions.likeness.closeness import Worded
from questions.likeness.encoder import Encoder
from questions.models import Likeness, Meaning, Question

MIN_LETTERS = 8
MAX_KEPT = 20  # of one question's lookalikes
BATCH = 250  # a job's share, so that a large import holds up no refit


def similar_to(text: str, encoder: Encoder | None) -> list[Question]:
    """Among open questions only: another household's waiting one is not ours to show."""
    if len(text.strip()) < MIN_LETTERS:
        return []
    stored = _worded(queries.open_questions(), encoder)
    typed = Worded(text, encoder.encode([text])[0] if encoder else None)
    alike = closeness.closeness([typed], list(stored.values()))[0]
    best = closeness.closest(alike, most=closeness.SUGGESTIONS, at_least=closeness.WORTH_SUGGESTING)
    ids = list(stored)
    found = Question.objects.in_bulk([ids[place] for place in best])
    return [found[ids[place]] for place in best]


def uncompared(encoder: Encoder | None) -> QuerySet[Question]:
    """A model that is still loading makes no stored comparison stale."""
    current = Meaning.objects.filter(text=F("question__text"))
    if encoder:
        current = current.filter(encoder=encoder.source)
    return Question.objects.exclude(pk__in=current.values("question"))


def compare_new(encoder: Encoder | None, *, now: datetime) -> None:
    """Find what the next batch of new or reworded questions resemble."""
    texts = dict(uncompared(encoder).order_by("-pk").values_list("pk", "text")[:BATCH])
    vectors = list(encoder.encode(list(texts.values()))) if encoder else [None] * len(texts)
    new = dict(zip(texts, map(Worded, texts.values(), vectors), strict=True))
    everything = _worded(Question.objects.all(), encoder) | new
    ids = list(everything)
    pairs: dict[tuple[int, int], float] = {}
    alike = closeness.closeness(list(new.values()), list(everything.values()))
    for pk, row in zip(new, alike, strict=True):
        row[ids.index(pk)] = 0
        for place in closeness.closest(row, most=MAX_KEPT, at_least=closeness.WORTH_COMPARING):
            pairs[pk, ids[place]] = pairs[ids[place], pk] = float(row[place])
    _store(new, pairs, encoder.source if encoder else "", now)


@transaction.atomic
def _store(
    compared: dict[int, Worded], pairs: dict[tuple[int, int], float], source: str, now: datetime
) -> None:
    basis = Likeness.Basis.WORDING
    Likeness.objects.filter(Q(question__in=compared) | Q(other__in=compared), basis=basis).delete()
    Likeness.objects.bulk_create(
        Likeness(question_id=one, other_id=other, basis=basis, closeness=alike)
        for (one, other), alike in pairs.items()
    )
    Meaning.objects.filter(question__in=compared).delete()
    Meaning.objects.bulk_create(
        Meaning(
            question_id=pk,
            text=text,
            encoder=source,
            vector=b"" if vector is None else vector.tobytes(),
            compared_at=now,
        )
        for pk, (text, vector) in compared.items()
    )


def _worded(questions: QuerySet[Question], encoder: Encoder | None) -> dict[int, Worded]:
    """With a vector, if this model has made one of the present text."""
    rows = questions.order_by("pk").values_list(
        "pk", "text", "meaning__text", "meaning__encoder", "meaning__vector"
    )
    return {
        pk: Worded(text, np.frombuffer(vector, np.float32))
        if encoder and (encoded, source) == (text, encoder.source)
        else Worded(text)
        for pk, text, encoded, source, vector in rows
    }
