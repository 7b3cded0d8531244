"""The rows of an export's CSV files. Each function yields a header, then the rows.

The questions and answers are in the forms that `import_survey` reads.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime
from operator import itemgetter
from typing import Any

import numpy as np
import pandas as pd
from django.db.models import Count, Exists, F, Max, Min, OuterRef, Q, QuerySet
from django.utils.timezone import localdate

from audits.experiments import queries as experiment_queries
from audits.experiments import responses
from audits.models import Tip
from energyminder.exports import languages, marks
from energyminder.exports.codebook import COLUMNS
from energyminder.progress import activity, funnel
from households.admission.queries import admitted
from households.mail.sending import DeliveryStatus
from households.queries import current_study
from meters.formats.layouts.known import MEASURED
from meters.usage import coverage
from meters.usage import queries as usage_queries
from meters.usage.daily import DailyUsage
from meters.usage.days import midnights
from modeling.fits.queries import Cells, answer_matrix
from modeling.methods.groups.results import letter
from modeling.models import Membership, ShownGuess
from modeling.patterns.training_data import prompted_answers
from questions.answering.careless import flagged
from questions.models import AnswerEvent, Decision, Kind, Question, Showing, Source, Status
from questions.starters.queries import is_starter
from trials import queries as trial_queries
from trials.models import Assignment, Delivery, Departure
from trials.quiz import operations as quiz_operations
from trials.quiz import queries as quiz_queries
from weather import queries as weather_queries

Action = Decision.Action
HOUSEHOLDS_IN_A_QUERY = 200
LONGEST_BILL_DAYS = 366

Rows = Iterator[list[object]]
Pseudonyms = Mapping[int, str]  # by household


def households(pseudonyms: Pseudonyms) -> Rows:
    yield [*COLUMNS["households.csv"]]
    journeys = funnel.journeys()
    counted = set(admitted().values_list("pk", flat=True))
    read = languages.of_households()
    for household, name in pseudonyms.items():
        journey = journeys.get(household)
        steps = [journey and getattr(journey, step) for step in funnel.AFTER_JOINING]
        flags = [household in counted, journey is not None, *steps]
        said = (None if flag is None else _yes_no(flag) for flag in flags)
        yield [name, *said, read.get(household)]


def mailings() -> Rows:
    yield [*COLUMNS["mailings.csv"]]
    days = {"letters": activity.letter_days(), "reports": activity.report_days()}
    yield from sorted([day, kind] for kind in days for day in days[kind])


def memory_tasks(pseudonyms: Pseudonyms) -> Rows:
    tasks = responses.memory_rows(experiment_queries.finished())
    return _of_respondents("memory_tasks.csv", tasks, pseudonyms)


def choices(pseudonyms: Pseudonyms) -> Rows:
    """Yield the conjoint's choices, as `conjoint_report` reads them."""
    options = responses.choice_rows(experiment_queries.finished())
    return _of_respondents("choices.csv", options, pseudonyms)


def _of_respondents(file: str, table: pd.DataFrame, pseudonyms: Pseudonyms) -> Rows:
    yield [*COLUMNS[file]]
    if not table.empty:
        named = table.assign(respondent=table["household"].map(pseudonyms))
        in_order = named.sort_values(["experiment", "respondent"], kind="stable")
        yield from in_order[list(COLUMNS[file])].fillna("").to_numpy().tolist()


def weather() -> Rows:
    yield list(COLUMNS["weather.csv"])
    for day in weather_queries.listing():
        yield list((day | {"is_forecast": _yes_no(day["is_forecast"])}).values())


def questions(
    asked: Sequence[Question], given: Sequence[pd.DataFrame], translations: languages.Translations
) -> Rows:
    """Yield the questions, with ranges wide enough for the `given` answers to be imported."""
    zone = current_study().zone
    decided = Decision.objects.values_list("question").annotate(
        opened=Min("decided_at", filter=Q(action__in=[Action.ADDED, Action.APPROVED])),
        retired=Max("decided_at", filter=Q(action=Action.RETIRED)),
    )
    dates = {pk: (opened, retired) for pk, opened, retired in decided}
    lowest = pd.DataFrame([answers.min() for answers in given]).min()
    highest = pd.DataFrame([answers.max() for answers in given]).max()
    yield [*COLUMNS["questions.csv"], *translations.meanings]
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
            *[each.link, _yes_no(is_starter(each)), each.language],
            *translations.cells(each),
        ]


def matrix(pseudonyms: Pseudonyms, asked: Sequence[Question], values: Cells) -> pd.DataFrame:
    """Return the answers as a table of pseudonyms × questions."""
    return answer_matrix(pd.Index(list(pseudonyms)), asked, values).rename(index=pseudonyms)


def answers(asked: Sequence[Question], given: pd.DataFrame) -> Rows:
    yield ["household", *given.columns]
    for name, values in zip(given.index, given.to_numpy(), strict=True):
        yield [name, *map(_written, asked, values.tolist())]


def history(pseudonyms: Pseudonyms, asked: Sequence[Question]) -> Rows:
    yield [*COLUMNS["answer_history.csv"]]
    by_id = {question.pk: question for question in asked}
    guessed = ShownGuess.objects.filter(
        household=OuterRef("household"),
        question=OuterRef("question"),
        first_shown_at__lte=OuterRef("given_at"),
    )
    events = AnswerEvent.objects.annotate(
        copied_from=F("merge__duplicate__key"), after_guess=Exists(guessed)
    )
    fields = ["question", "state", "value", "source", "is_undo", "given_at", "copied_from"]
    for name, event in _by_pseudonym(pseudonyms, events, [*fields, "after_guess"]):
        question = by_id[event.question]
        yield [
            *[name, question.key, event.state, _written(question, event.value), event.source],
            *[_yes_no(event.is_undo), _utc(event.given_at), event.copied_from],
            _yes_no(event.after_guess and event.source == Source.PORTAL),
        ]


def prompted(pseudonyms: Pseudonyms, asked: Sequence[Question]) -> Rows:
    yield [*COLUMNS["prompted.csv"]]
    echoes = prompted_answers(asked)
    for name, answer in _by_pseudonym(pseudonyms, echoes, ["question__key", "shown_at"]):
        yield [name, answer.question__key, _utc(answer.shown_at)]


def tips(translations: languages.Translations) -> Rows:
    yield [*COLUMNS["tips.csv"], *translations.meanings]
    for tip in Tip.objects.order_by("pk"):
        yield [
            *[tip.pk, tip.title, tip.text, tip.kind, tip.acts_on.value, _yes_no(tip.is_active)],
            *[tip.language, *translations.cells(tip)],
        ]


def tip_marks(pseudonyms: Pseudonyms) -> Rows:
    yield [*COLUMNS["tip_marks.csv"]]
    for name, mark in _by_pseudonym(pseudonyms, marks.exportable(), ["tip", "state", "marked_at"]):
        yield [name, mark.tip, mark.state, _utc(mark.marked_at)]


def showings(pseudonyms: Pseudonyms, asked: Sequence[Question]) -> Rows:
    yield ["household", "key", "basis", "probability", "shown_at", "state", "seconds"]
    keys = {question.pk: question.key for question in asked}
    fields = ["question", "basis", "probability", "shown_at", "state", "responded_at"]
    for name, shown in _by_pseudonym(pseudonyms, Showing.objects.all(), fields):
        took = _seconds(shown.shown_at, shown.responded_at, digits=1)
        yield [
            *[name, keys[shown.question], shown.basis, shown.probability],
            *[_utc(shown.shown_at), shown.state, took],
        ]


def careless(pseudonyms: Pseudonyms) -> Rows:
    fields = ["answers", "too_fast", "same_button"]
    yield ["household", *fields]
    for name, signs in _by_pseudonym(pseudonyms, flagged(), fields):
        yield [name, signs.answers, signs.too_fast, signs.same_button]


def groups(pseudonyms: Pseudonyms) -> Rows:
    yield ["grouping", "household", "group"]
    members = Membership.objects.values_list("grouping", "household", "group")
    yield from sorted(
        [grouping, pseudonyms[household], letter(group)]
        for grouping, household, group in members
        if household in pseudonyms
    )


def assignments(pseudonyms: Pseudonyms) -> Rows:
    yield ["trial", "household", "arm", "group", "weeks_delivered", "weeks_done", "left_on"]
    left = {(d.trial_id, d.household_id): d.left_at.date() for d in Departure.objects.all()}
    counts = _weeks(Delivery.objects.filter(rollout=None), by="arm__trial")
    assigned = Assignment.objects.values_list("trial", "household", "arm__name", "group")
    rows: list[list[object]] = []
    for trial, household, arm, group in assigned:
        if name := pseudonyms.get(household):
            weeks = counts.get((trial, household), (0, 0))
            rows.append([trial, name, arm, letter(group), *weeks, left.get((trial, household))])
    yield from sorted(rows)


def rollouts(pseudonyms: Pseudonyms) -> Rows:
    yield ["rollout", "trial", "household", "arm", "weeks_delivered", "weeks_done"]
    for rollout in trial_queries.rollouts():
        counts = _weeks(rollout.deliveries.all(), by="rollout")
        named = {pseudonyms[pk]: weeks for (_, pk), weeks in counts.items() if pk in pseudonyms}
        for name, weeks in sorted(named.items()):
            yield [rollout.pk, rollout.arm.trial_id, name, rollout.arm.name, *weeks]


def _weeks(deliveries: QuerySet[Delivery], *, by: str) -> dict[tuple[int, int], tuple[int, int]]:
    """Return how many texts each household got, and how many challenges it did."""
    counted = deliveries.values_list(by, "household").annotate(
        got=Count("pk", filter=Q(fate=DeliveryStatus.DELIVERED)), done=Count("done_at")
    )
    return {(run, household): (got, done) for run, household, got, done in counted}


def quiz_scores(pseudonyms: Pseudonyms) -> Rows:
    yield ["trial", "household", *quiz_queries.MEASURES, "seconds"]
    for trial in trial_queries.started_trials().order_by("pk"):
        named = {
            pseudonyms[quiz.assignment.household_id]: quiz
            for quiz in quiz_operations.finished_quizzes(trial)
        }
        for name, quiz in sorted(named.items()):
            scores = {key: round(score, 3) for key, score in quiz_operations.scores(quiz).items()}
            seconds = _seconds(quiz.opened_at, quiz.finished_at)
            yield [trial.pk, name, *map(scores.get, quiz_queries.MEASURES), seconds]


def usage(pseudonyms: Pseudonyms) -> Rows:
    """Yield usage that is no finer than a day, and adds up just as the readings do.

    Dates are plain, so that a day stays that day in whatever zone it is imported.
    """
    yield ["meter", "start", "end", "kwh", MEASURED]
    if (span := coverage.study_span()) is None:
        return
    dates = [date.isoformat(day) for day in [*span.days, span.end]]
    day_seconds = np.diff(midnights(span.start, len(span), current_study().zone))
    signs = [1, -1] if coverage.has_any_export() else [1]
    for batch in usage_queries.in_batches(list(pseudonyms), span):
        flows = {sign: usage_queries.daily_usage(batch, span, sent_out=sign < 0) for sign in signs}
        names = [pseudonyms[household] for household in flows[1].households]
        for row in np.argsort(names).tolist():
            for sign, usage in flows.items():
                for start, end, kwh, measured in _periods(usage, row, day_seconds):
                    if kwh or sign > 0:
                        yield [names[row], dates[start], dates[end], sign * kwh, measured]


def _periods(
    usage: DailyUsage, row: int, day_seconds: np.ndarray
) -> Iterator[tuple[int, int, float, int | None]]:
    """Yield a period for each day, but one for a whole bill, whose days were never measured."""
    kwh, measured = usage.kwh[row], np.round(usage.coverage[row] * day_seconds).astype(int)
    is_whole = measured >= day_seconds
    billed, rate = usage.from_bills[row] & is_whole, kwh / day_seconds
    goes_on = billed[1:] & billed[:-1] & np.isclose(rate[1:], rate[:-1], rtol=1e-9, atol=0)
    edges = np.flatnonzero(np.r_[True, ~goes_on, True])
    for first, last in np.column_stack([edges[:-1], edges[1:]])[measured[edges[:-1]] > 0].tolist():
        if last - first == 1:
            yield first, last, float(kwh[first]), None if is_whole[first] else int(measured[first])
            continue
        for start in range(first, last, LONGEST_BILL_DAYS):
            end = min(last, start + LONGEST_BILL_DAYS)
            yield start, end, round(float(kwh[start:end].sum()), 9), None


def _by_pseudonym(
    pseudonyms: Pseudonyms, rows: QuerySet[Any], fields: Sequence[str]
) -> Iterator[tuple[str, Any]]:
    """Yield rows in the order of the pseudonyms. The stored order would follow a survey's rows."""
    pks = list(pseudonyms)
    for start in range(0, len(pks), HOUSEHOLDS_IN_A_QUERY):
        batch = rows.filter(household__in=pks[start : start + HOUSEHOLDS_IN_A_QUERY]).order_by("pk")
        found = batch.values_list("household", *fields, named=True)
        yield from sorted(((pseudonyms[row[0]], row) for row in found), key=itemgetter(0))


def _seconds(start: datetime, end: datetime | None, digits: int | None = None) -> float | None:
    return round((end - start).total_seconds(), digits) if end else None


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
