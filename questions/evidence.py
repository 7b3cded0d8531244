"""What a refit writes down onto the questions. None of it counts as a change to them."""

from collections.abc import Collection, Iterable, Mapping

from django.db import transaction
from django.db.models.functions import Now

from questions.models import Likeness, Question

BATCH = 100


def record_routing(
    weights: Mapping[str, float],
    twins: Iterable[tuple[str, str, float]],
    *,
    show_no_link: Collection[str],
    track_usage: Collection[str],
) -> None:
    """In short steps, since SQLite lets no household answer during one."""
    stored = Question.objects.only("key", "priority").in_bulk(field_name="key")
    moved = [
        Question(pk=stored[key].pk, priority=weight)
        for key, weight in weights.items()
        if stored[key].priority != weight
    ]
    for start in range(0, len(moved), BATCH):
        Question.objects.bulk_update(moved[start : start + BATCH], ["priority"])
    _mark("shows_no_link", show_no_link)
    tracking = Question.objects.exclude(tracks_usage_since=None)
    tracking.exclude(key__in=track_usage).update(tracks_usage_since=None)
    Question.objects.filter(key__in=track_usage, tracks_usage_since=None).update(
        tracks_usage_since=Now()
    )

    basis = Likeness.Basis.ANSWERS
    pairs = [
        Likeness(question=stored[one], other=stored[other], basis=basis, closeness=closeness)
        for first, second, closeness in twins
        for one, other in [(first, second), (second, first)]
    ]
    with transaction.atomic():
        Likeness.objects.filter(basis=basis).delete()
        Likeness.objects.bulk_create(pairs, BATCH, ignore_conflicts=True)


@transaction.atomic
def record_findings(keys: Collection[str]) -> None:
    Question.objects.filter(key__in=keys, matters=False).update(has_news_for_author=True)
    _mark("matters", keys)


def _mark(flag: str, keys: Collection[str]) -> None:
    Question.objects.filter(**{flag: True}).exclude(key__in=keys).update(**{flag: False})
    Question.objects.filter(**{flag: False}, key__in=keys).update(**{flag: True})
