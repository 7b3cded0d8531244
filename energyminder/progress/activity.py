"""Joins, answers and questions by day, the mailings, and how long questions wait."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from statistics import median

from django.db.models import Count, Min, Q, QuerySet
from django.db.models.functions import TruncDate
from django.utils.timezone import localdate, make_aware

from common.period import Period
from energyminder.models import Disclosure, LetterDay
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
    given = AnswerEvent.objects.filter(
        household__in=participants(),
        given_at__gte=make_aware(datetime.combine(period.start, time.min)),
        source=Source.PORTAL,
        state=State.ANSWERED,
        is_undo=False,
        merge=None,
    )
    answers = dict(given.values_list(TruncDate("given_at")).annotate(Count("pk")))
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


def _posed() -> QuerySet[Question]:
    """Return the questions that households posed here. An imported one was added unreviewed."""
    added = Decision.objects.filter(action=Decision.Action.ADDED)
    return Question.objects.filter(origin=Origin.CROWD).exclude(pk__in=added.values("question"))
