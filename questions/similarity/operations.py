"""Comparing stored questions with each other, and with one that is being typed."""

from collections.abc import Sequence
from datetime import datetime

import numpy as np
from django.conf import settings
from django.db import transaction
from django.db.models import F, OuterRef, Q, QuerySet, Subquery

from common.formatting import active_language
from questions.models import Likeness, Meaning, Question
from questions.queries import open_questions
from questions.similarity import scores
from questions.similarity.catalogue import ENGLISH
from questions.similarity.encoder import Encoder, Vectors
from questions.similarity.loading import Loader
from questions.similarity.scores import QuestionText, Wordings

MIN_LETTERS = 8
MAX_KEPT = 20  # of one question's lookalikes
BATCH = 100  # a job's share, so that a large import holds up no refit
COMPARED = ("text", "language", "translations")  # what a `Meaning` copies from its question

loader = Loader(settings.TEXT_MODEL)


def encoder() -> Encoder | None:
    """Return this process's language model, or None if it is off or not loaded yet."""
    return loader.ready()


def similar_to(text: str, encoder: Encoder | None) -> list[Question]:
    """Return the few open questions that most resemble a text in the reader's language.

    Waiting questions are left out: another household's is not ours to show.
    """
    if len(text.strip()) < MIN_LETTERS:
        return []
    stored = _stored_wordings(open_questions(), encoder)
    typed = _encode(Meaning(text=text, language=active_language()), encoder)
    alike = _scores([_wordings(typed, encoder)], list(stored.values()), encoder)[0]
    best = scores.most_similar(alike, most=scores.SUGGESTIONS, at_least=scores.WORTH_SUGGESTING)
    ids = list(stored)
    found = Question.objects.in_bulk([ids[place] for place in best])
    return [found[ids[place]] for place in best]


def uncompared(encoder: Encoder | None) -> QuerySet[Question]:
    """Return the questions that were not yet compared with their present wordings and this model.

    While the model is still loading, no stored comparison counts as stale for lack of it.
    """
    return Question.objects.exclude(pk__in=_current(encoder).values("question"))


def compare_new(encoder: Encoder | None, *, now: datetime) -> None:
    """Find what the next batch of new, reworded or newly translated questions resemble."""
    batch = uncompared(encoder).order_by("-pk").values(*COMPARED, question_id=F("pk"))[:BATCH]
    meanings = [_encode(Meaning(**row, compared_at=now), encoder) for row in batch]
    new = {each.question_id: _wordings(each, encoder) for each in meanings}
    everything = _stored_wordings(Question.objects.all(), encoder) | new
    ids = list(everything)
    pairs: dict[tuple[int, int], float] = {}
    alike = _scores(list(new.values()), list(everything.values()), encoder)
    for pk, row in zip(new, alike, strict=True):
        row[ids.index(pk)] = 0
        for place in scores.most_similar(row, most=MAX_KEPT, at_least=scores.WORTH_COMPARING):
            pairs[pk, ids[place]] = pairs[ids[place], pk] = float(row[place])
    _store(meanings, pairs)


@transaction.atomic
def _store(meanings: list[Meaning], pairs: dict[tuple[int, int], float]) -> None:
    basis, compared = Likeness.Basis.WORDING, [each.question_id for each in meanings]
    Likeness.objects.filter(Q(question__in=compared) | Q(other__in=compared), basis=basis).delete()
    Likeness.objects.bulk_create(
        Likeness(question_id=one, other_id=other, basis=basis, closeness=alike)
        for (one, other), alike in pairs.items()
    )
    Meaning.objects.filter(question__in=compared).delete()
    Meaning.objects.bulk_create(meanings)


def _current(encoder: Encoder | None) -> QuerySet[Meaning]:
    unchanged = Meaning.objects.filter(**{name: F(f"question__{name}") for name in COMPARED})
    return unchanged.filter(encoder=encoder.source) if encoder else unchanged


def _scores(
    these: Sequence[Wordings], those: Sequence[Wordings], encoder: Encoder | None
) -> Vectors:
    return scores.closest_wordings(these, those, encoder.model if encoder else ENGLISH)


def _stored_wordings(questions: QuerySet[Question], encoder: Encoder | None) -> dict[int, Wordings]:
    """Return each question's wordings, with vectors if this model has encoded them as they are."""
    vector = _current(encoder).filter(question=OuterRef("pk")).values("vector")
    rows = questions.order_by("pk").values(*COMPARED, question_id=F("pk"), vector=Subquery(vector))
    return {row["question_id"]: _wordings(Meaning(**row), encoder) for row in rows}


def _encode(meaning: Meaning, encoder: Encoder | None) -> Meaning:
    """Give a meaning the vectors of those of its texts that the model can read."""
    if encoder:
        meaning.encoder = encoder.source
        meaning.vector = encoder.encode(list(_readable(meaning, encoder).values())).tobytes()
    return meaning


def _wordings(meaning: Meaning, encoder: Encoder | None) -> Wordings:
    vectors = {}
    if encoder and meaning.vector:
        languages = _readable(meaning, encoder)
        rows = np.frombuffer(meaning.vector, np.float32).reshape(len(languages), -1)
        vectors = dict(zip(languages, rows, strict=True))
    return [QuestionText(text, vectors.get(language)) for language, text in meaning.texts.items()]


def _readable(meaning: Meaning, encoder: Encoder) -> dict[str, str]:
    return {code: text for code, text in meaning.texts.items() if encoder.model.reads(code)}
