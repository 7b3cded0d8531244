"""The questions and answers of an export, in the forms that `import_survey` reads."""

import math
from collections.abc import Iterator, Mapping, Sequence
from datetime import date

import pandas as pd
from django.db.models import Max, Min, Q
from django.utils.timezone import localdate

from households.queries import current_study
from modeling.queries import Cells, answer_matrix
from questions.models import AnswerEvent, Decision, Kind, Question, Status

Action = Decision.Action
QUESTION_COLUMNS = [
    *["key", "text", "kind", "category", "unit", "options", "min", "max", "origin", "why"],
    *["restates_usage", "status", "asked_on", "opened_on", "retired_on"],
]
HISTORY_COLUMNS = ["household", "key", "state", "answer", "source", "is_undo", "given_at"]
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
        ]


def matrix(pseudonyms: Mapping[int, str], asked: Sequence[Question], values: Cells) -> pd.DataFrame:
    return answer_matrix(pd.Index(list(pseudonyms)), asked, values).rename(index=pseudonyms)


def answers(asked: Sequence[Question], given: pd.DataFrame) -> Iterator[list[object]]:
    yield ["household", *given.columns]
    for name, values in zip(given.index, given.to_numpy(), strict=True):
        yield [name, *map(_written, asked, values.tolist())]


def history(pseudonyms: Mapping[int, str], asked: Sequence[Question]) -> Iterator[list[object]]:
    """By pseudonym: the order of writing would follow the rows of an imported survey."""
    yield [*HISTORY_COLUMNS]
    by_id, homes = {question.pk: question for question in asked}, list(pseudonyms)
    for start in range(0, len(homes), HOMES_IN_A_QUERY):
        events = AnswerEvent.objects.filter(household__in=homes[start : start + HOMES_IN_A_QUERY])
        found = events.order_by("pk").values_list(
            "household", "question", "state", "value", "source", "is_undo", "given_at", named=True
        )
        for event in sorted(found, key=lambda event: pseudonyms[event.household]):
            question = by_id[event.question]
            yield [
                *[pseudonyms[event.household], question.key, event.state],
                *[_written(question, event.value), event.source, _yes_no(event.is_undo)],
                f"{event.given_at:%Y-%m-%dT%H:%M:%SZ}",
            ]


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
