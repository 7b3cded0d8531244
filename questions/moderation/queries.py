"""The moderators' lists, and what is known about each question in them."""

from dataclasses import dataclass

from django.db.models import Count, Max, Prefetch, QuerySet
from django.utils.translation import gettext_lazy as _

from questions.models import Decision, Likeness, Meaning, Question, Report, Status
from questions.moderation.concerns import Concern, concerns_about
from questions.moderation.merging import MERGEABLE, needs_comparing, obstacle
from questions.queries import (
    answer_count,
    flagged_questions,
    lacking_a_wording,
    open_reports,
    text_matches,
)
from questions.similarity.scores import LIKELY_DUPLICATE

FLAGGED, UNWORDED = "flagged", "unworded"
LISTS = {
    Status.PENDING.value: Status.PENDING.label,
    FLAGGED: _("Needs a look"),
    UNWORDED: _("Lacks a wording"),
    **{each.value: each.label for each in Status},
}
TO_DO = (Status.PENDING, FLAGGED, UNWORDED)
MAX_DUPLICATES = 3


@dataclass(frozen=True)
class Duplicate:
    """Another question that resembles the one in the queue."""

    question: Question
    is_likely: bool  # or merely the most alike
    obstacle: str  # to merging
    needs_comparing: bool  # first, and that may remove the obstacle

    @property
    def can_merge(self) -> bool:
        return not self.obstacle


@dataclass(frozen=True)
class QueueItem:
    """A question with all that a moderator should know about it."""

    question: Question
    concerns: list[Concern]
    duplicates: list[Duplicate]
    reports: list[Report]

    @property
    def is_plain(self) -> bool:
        """Say whether nothing about it calls for a closer look."""
        is_duplicate = any(each.is_likely for each in self.duplicates)
        return not (self.concerns or self.reports or is_duplicate)


def questions_in_list(status: str, search: str = "") -> QuerySet[Question]:
    """Return one of the `LISTS`: oldest first if it awaits decisions, or else newest first."""
    special = {FLAGGED: flagged_questions(), UNWORDED: lacking_a_wording()}
    matching = special.get(status, Question.objects.filter(status=status))
    order = "pk" if status in TO_DO else "-pk"
    return with_queue_details(matching.filter(text_matches("icontains", search)).order_by(order))


def with_queue_details(questions: QuerySet[Question]) -> QuerySet[Question]:
    """Prefetch all that `queue_item` reads, in a fixed number of queries."""
    worded_alike = (
        Likeness.objects.filter(basis=Likeness.Basis.WORDING)
        .exclude(other__status=Status.MERGED)
        .select_related("other")
        .order_by("-closeness", "other")
    )
    return (
        questions.annotate(answered=answer_count())
        .select_related("merge__into")
        .prefetch_related(
            Prefetch("alike", worded_alike),
            Prefetch("reports", open_reports().order_by("pk")),
        )
    )


def queue_item(question: Question) -> QueueItem:
    """Gather the concerns, duplicates and reports of a question from `with_queue_details`."""
    pairs = list(question.alike.all()) if question.status in MERGEABLE else []
    alike = [
        Duplicate(
            pair.other,
            pair.closeness >= LIKELY_DUPLICATE,
            obstacle(question, pair.other),
            needs_comparing(question, pair.other),
        )
        for pair in pairs[:MAX_DUPLICATES]
    ]
    # A free paraphrase scores no higher than a related question, so a reviewer gets the best match.
    best = alike[:1] if question.status == Status.PENDING else []
    duplicates = [each for each in alike if each.is_likely] or best
    reports = list(question.reports.all())
    return QueueItem(question, concerns_about(question), duplicates, reports)


def counts() -> dict[str, int]:
    """Return the length of each of the `LISTS` but `UNWORDED`, which only the queue shows."""
    by_status = dict(Question.objects.values_list("status").annotate(Count("pk")))
    return dict.fromkeys(Status.values, 0) | by_status | {FLAGGED: flagged_questions().count()}


def page_revision() -> str:
    """Return a text that changes when a list does, and reveals nothing about any question."""
    newest = [rows.objects.aggregate(pk=Max("pk"))["pk"] for rows in (Question, Decision, Report)]
    compared = Meaning.objects.aggregate(at=Max("compared_at"))["at"]
    flagged = flagged_questions().count()
    return ".".join(map(str, [*newest, flagged, compared and compared.timestamp()]))
