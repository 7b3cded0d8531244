"""Each home's group, arm and quiz."""

from collections.abc import Iterator, Mapping

from django.db.models import Count, Q

from modeling.methods.groups.results import letter
from modeling.models import Membership
from trials import quizzes, understanding
from trials.models import Assignment, Delivery, Departure
from trials.queries import started_trials

Rows = Iterator[list[object]]


def groups(pseudonyms: Mapping[int, str]) -> Rows:
    yield ["grouping", "household", "group"]
    members = Membership.objects.values_list("grouping", "household", "group")
    yield from map(
        list,
        sorted(
            (grouping, pseudonyms[home], letter(group))
            for grouping, home, group in members
            if home in pseudonyms
        ),
    )


def assignments(pseudonyms: Mapping[int, str]) -> Rows:
    yield ["trial", "household", "arm", "group", "weeks_delivered", "weeks_done", "left_on"]
    left = {
        (each.trial_id, each.household_id): each.left_at.date() for each in Departure.objects.all()
    }
    weeks = Delivery.objects.filter(rollout=None).values_list("arm__trial", "household")
    counted = weeks.annotate(got=Count("pk"), done=Count("pk", filter=Q(done_at__isnull=False)))
    counts = {(trial, home): (got, done) for trial, home, got, done in counted}
    rows = Assignment.objects.values_list("trial", "household", "arm__name", "group")
    for trial, name, home, arm, group in sorted(
        (t, pseudonyms[h], h, a, g) for t, h, a, g in rows if h in pseudonyms
    ):
        yield [
            trial,
            name,
            arm,
            letter(group),
            *counts.get((trial, home), (0, 0)),
            left.get((trial, home)),
        ]


def quiz_scores(pseudonyms: Mapping[int, str]) -> Rows:
    yield ["trial", "household", *understanding.MEASURES, "seconds"]
    for trial in started_trials().order_by("pk"):
        named = {pseudonyms[quiz.assignment.household_id]: quiz for quiz in quizzes.finished(trial)}
        for name, quiz in sorted(named.items()):
            scores = {measure: round(score, 3) for measure, score in quizzes.scores(quiz).items()}
            seconds = quiz.finished_at and round(
                (quiz.finished_at - quiz.opened_at).total_seconds()
            )
            yield [trial.pk, name, *map(scores.get, understanding.MEASURES), seconds]
