"""Joins, answers and questions by day, the mailings, and how long questions wait."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from statistics import median

from django.db.models import Case, Count, Expression, F, IntegerField, Min, Q, QuerySet, Value, When
from django.db.models.lookups import LessThan
from django.utils.timezone import localdate, make_aware

from common.period import Period
from energyminder.models import Disclosure, LetterDay
from households.models import Household
from households.queries import participants
from questions.models import AnswerEvent, Decision, Origin, Question, Source, State, Status

MOST_DAYS, FEWEST_DAYS = 91, 14
HOUR = timedelta(hours=1)
VERDICTS = [Decision.Action.APPROVED, Decision.Action.REJECTED, Decision.Action.MERGED]


@dataclass(frozen=True)
class Day:
    day: date
    joins: int
    answers: int
    questions: int
    letters: bool  # whether any were printed or downloaded
    reports: bool

    @property
    def has_mailing(self) -> bool:
        return self.letters or self.reports

    @property
    def is_quiet(self) -> bool:
        return not (self.joins or self.answers or self.questions or self.has_mailing)


@dataclass(frozen=True)
class Waits:
    """How long households' questions wait for a moderator's first verdict."""

    decided: int
    median_hours: float | None
    longest_hours: float | None
    waiting: int
    oldest_hours: float | None


def letter_days() -> set[date]:
    return set(LetterDay.objects.values_list("day", flat=True))


def report_days() -> set[date]:
    """Return the days on which home reports were taken for the post."""
    taken = Disclosure.objects.exclude(report_month=None)
    return set(map(localdate, taken.values_list("disclosed_at", flat=True)))


def days_until(last_day: date, joined_on: Iterable[date]) -> list[Day]:
    """Return the last quarter's days, without the quiet ones before anything happened."""
    period = Period.window_to(last_day, MOST_DAYS)
    answers = _answers_by_day(period)
    questions = Counter(map(localdate, _posed().values_list("created_at", flat=True)))
    joins, letters, reports = Counter(joined_on), letter_days(), report_days()
    days = [
        Day(day, joins[day], answers.get(day, 0), questions[day], day in letters, day in reports)
        for day in period.days
    ]
    first = next((place for place, day in enumerate(days) if not day.is_quiet), len(days))
    return days[min(first, len(days) - FEWEST_DAYS) :]


def waits(*, now: datetime) -> Waits:
    verdict = Min("decisions__decided_at", filter=Q(decisions__action__in=VERDICTS))
    posed = _posed().annotate(at=verdict).values_list("status", "created_at", "at")
    decided = [(at - since) / HOUR for _status, since, at in posed if at]
    waiting = [(now - since) / HOUR for status, since, _at in posed if status == Status.PENDING]
    return Waits(
        decided=len(decided),
        median_hours=median(decided) if decided else None,
        longest_hours=max(decided, default=None),
        waiting=len(waiting),
        oldest_hours=max(waiting, default=None),
    )


def _answers_by_day(period: Period) -> dict[date, int]:
    given = AnswerEvent.objects.filter(
        given_at__gte=_midnight(period.start),
        given_at__lt=_midnight(period.end),
        source=Source.PORTAL,
        state=State.ANSWERED,
        is_undo=False,
        merge=None,
    ).exclude(household__in=Household.objects.exclude(pk__in=participants()))
    counts = given.values_list(_ordinal_among(period.days)).annotate(Count("pk"))
    return {date.fromordinal(ordinal): count for ordinal, count in counts}


def _ordinal_among(days: list[date]) -> Expression:
    """Return the ordinal of an event's day, by halving. On SQLite, `TruncDate` calls Python."""
    if len(days) == 1:
        return Value(days[0].toordinal())
    earlier, later = days[: len(days) // 2], days[len(days) // 2 :]
    is_earlier = LessThan(F("given_at"), Value(_midnight(later[0])))
    return Case(
        When(is_earlier, then=_ordinal_among(earlier)),
        default=_ordinal_among(later),
        output_field=IntegerField(),
    )


def _midnight(day: date) -> datetime:
    return make_aware(datetime.combine(day, time.min))


def _posed() -> QuerySet[Question]:
    """Return the questions that households posed here. An imported one was added unreviewed."""
    added = Decision.objects.filter(action=Decision.Action.ADDED)
    return Question.objects.filter(origin=Origin.CROWD).exclude(pk__in=added.values("question"))
