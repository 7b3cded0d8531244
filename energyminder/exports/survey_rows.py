"""The questions and answers of an export, in the forms that `import_survey` reads."""

import math
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime
from operator import itemgetter
from typing import Any

import pandas as pd
from django.db.models import Max, Min, Q, QuerySet
from django.utils.timezone import localdate

from households.queries import current_study
from modeling.queries import Cells, answer_matrix
from questions import conduct
from questions.models import AnswerEvent, Decision, Kind, Question, Showing, Status

Action = Decision.Action
QUESTION_COLUMNS = [
    *["key", "text", "kind", "category", "unit", "options", "min", "max", "origin", "why"],
    *["restates_usage", "status", "asked_on", "opened_on", "retired_on", "merged_into"],
]
HISTORY_COLUMNS = [
    *["household", "key", "state", "answer", "source", "is_undo", "given_at"],
    "copied_from",
]
HOMES_IN_A_QUERY = 200


def questions(asked: Sequence[Question], given: Sequence[pd.DataFrame]) -> Iterator[list[object]]:
    """`given` holds the answers that the ranges must admit, or they could not be imported."""
    zone = current_study().zone
    decided = Decision.objects.values_list("question").annotate(
        opened=Min("decided_at", filter=Q(action__in=[Action.ADDED, Action.APPROVED])),
        retired=Max("decided_at", filter=Q(action=Action.RETIRED)),
    )
    dates = {pk: (opened, retired) for pk, opened, retired in decided}
    lowest = pd.DataFrame([answers.min() for answers in given]).min()
    highest = pd.DataFrame([answers.max() for answers in given]).max()
    yield [*QUESTION_COLUMNS]
    for each in asked:
        opened, retired = dates.get(each.pk, (None, None))
        moments = [each.created_at, opened or each.created_at, retired]
        days: list[date | None] = [moment and localdate(moment, zone) for moment in moments]
        yield [
            *[each.key, each.text, each.kind, each.category, each.unit, "|".join(each.options)],
            None if each.minimum is None else _plain(min(each.minimum, lowest[each.key])),
            None if each.maximum is None else _plain(max(each.maximum, highest[each.key])),
            *[each.origin, each.why, _yes_no(each.restates_usage), each.status],
            *days[:2],
            days[2] if each.status == Status.RETIRED else None,
            each.in_force.key if each.status == Status.MERGED else None,
        ]


def matrix(pseudonyms: Mapping[int, str], asked: Sequence[Question], values: Cells) -> pd.DataFrame:
    return answer_matrix(pd.Index(list(pseudonyms)), asked, values).rename(index=pseudonyms)


def answers(asked: Sequence[Question], given: pd.DataFrame) -> Iterator[list[object]]:
    yield ["household", *given.columns]
    for name, values in zip(given.index, given.to_numpy(), strict=True):
        yield [name, *map(_written, asked, values.tolist())]


def history(pseudonyms: Mapping[int, str], asked: Sequence[Question]) -> Iterator[list[object]]:
    yield [*HISTORY_COLUMNS]
    by_id = {question.pk: question for question in asked}
    fields = [
        "question",
        "state",
        "value",
        "source",
        "is_undo",
        "given_at",
        "merge__duplicate__key",
    ]
    for home, event in _by_pseudonym(pseudonyms, AnswerEvent.objects.all(), fields):
        question = by_id[event.question]
        yield [
            *[home, question.key, event.state, _written(question, event.value), event.source],
            *[_yes_no(event.is_undo), _utc(event.given_at), event.merge__duplicate__key],
        ]


def showings(pseudonyms: Mapping[int, str], asked: Sequence[Question]) -> Iterator[list[object]]:
    yield ["household", "key", "basis", "probability", "shown_at", "state", "seconds"]
    keys = {question.pk: question.key for question in asked}
    fields = ["question", "basis", "probability", "shown_at", "state", "responded_at"]
    for home, shown in _by_pseudonym(pseudonyms, Showing.objects.all(), fields):
        took = shown.responded_at and round(
            (shown.responded_at - shown.shown_at).total_seconds(), 1
        )
        yield [
            *[home, keys[shown.question], shown.basis, shown.probability],
            *[_utc(shown.shown_at), shown.state, took],
        ]


def careless(pseudonyms: Mapping[int, str]) -> Iterator[list[object]]:
    fields = ["answers", "too_fast", "same_button"]
    yield ["household", *fields]
    for home, signs in _by_pseudonym(pseudonyms, conduct.flagged(), fields):
        yield [home, signs.answers, signs.too_fast, signs.same_button]


def _by_pseudonym(
    pseudonyms: Mapping[int, str], rows: QuerySet[Any], fields: Sequence[str]
) -> Iterator[tuple[str, Any]]:
    """The order of writing would follow the rows of an imported survey."""
    homes = list(pseudonyms)
    for start in range(0, len(homes), HOMES_IN_A_QUERY):
        batch = rows.filter(household__in=homes[start : start + HOMES_IN_A_QUERY]).order_by("pk")
        found = batch.values_list("household", *fields, named=True)
        yield from sorted(((pseudonyms[row[0]], row) for row in found), key=itemgetter(0))


def _utc(moment: datetime) -> str:
    return f"{moment:%Y-%m-%dT%H:%M:%SZ}"


def _written(question: Question, value: float | None) -> object:
    if value is None or math.isnan(value):
        return None
    if question.kind == Kind.CHOICE:
        return question.options[int(value)]
    return _yes_no(bool(value)) if question.kind == Kind.YES_NO else _plain(value)


def _plain(number: float) -> float:
    return int(number) if number == int(number) else float(number)


def _yes_no(flag: bool) -> str:
    return "yes" if flag else "no"
