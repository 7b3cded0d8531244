"""Starting and ending an experiment, taking part in it, and acting on its result."""

from datetime import datetime
from random import Random

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from audits.experiments import drawing, queries
from audits.models import ChoiceTask, Experiment, MemoryTask, Respondent
from households.models import Household, Study, User
from households.queries import locked_study
from households.study.operations import refuse_if_closed


@transaction.atomic
def start(*, by: User | None, now: datetime) -> Experiment:
    """Start an experiment, to which every household is then invited."""
    refuse_if_closed(locked_study())
    if queries.running().exists():
        raise ValidationError(_("An experiment is running already."))
    return Experiment.objects.create(started_by=by, started_at=now)


def end(experiment: Experiment, *, now: datetime) -> None:
    """End an experiment for good. Whoever is halfway through does not count."""
    queries.running().filter(pk=experiment.pk).update(ended_at=now)


def end_all(*, now: datetime) -> None:
    queries.running().update(ended_at=now)


def adopt_winner(experiment: Experiment) -> None:
    """Make the view that people clearly preferred the one with which Your day opens."""
    if (view := queries.winner(experiment)) is None:
        raise ValidationError(_("This experiment has no clear and final winner."))
    Study.objects.update(day_view=view)


def restore_default_view() -> None:
    Study.objects.update(day_view="")


@transaction.atomic
def accept(experiment: Experiment, household: Household, *, rng: Random, now: datetime) -> None:
    """Draw a household's tasks, unless it has accepted or declined before."""
    respondent, is_new = experiment.respondents.get_or_create(
        household=household, defaults={"started_at": now}
    )
    if is_new:
        MemoryTask.objects.bulk_create(drawing.memory_tasks(respondent, rng))
        ChoiceTask.objects.bulk_create(drawing.choice_tasks(respondent, rng))


@transaction.atomic
def decline(experiment: Experiment, household: Household, *, now: datetime) -> None:
    """End a household's invitation. What it has answered so far is never used."""
    respondent, _is_new = experiment.respondents.get_or_create(household=household)
    _while_open(respondent, declined_at=now)


def show(task: MemoryTask, *, now: datetime) -> None:
    """Start a task's reading time. A reload does not start it again."""
    MemoryTask.objects.filter(pk=task.pk, shown_at=None).update(shown_at=now)


def hide(task: MemoryTask, *, now: datetime) -> None:
    """Take a task's view away for good, once it has been shown."""
    shown = MemoryTask.objects.filter(pk=task.pk, hidden_at=None).exclude(shown_at=None)
    shown.update(hidden_at=now)


def answer(
    task: MemoryTask, answers: list[bool | None], effort: int, understanding: int, *, now: datetime
) -> None:
    """Store a hidden task's answers and ratings. Only the first submission counts."""
    asked = MemoryTask.objects.filter(pk=task.pk, answered_at=None).exclude(hidden_at=None)
    asked.update(answers=answers, effort=effort, understanding=understanding, answered_at=now)


@transaction.atomic
def choose(task: ChoiceTask, chosen: str, *, now: datetime) -> None:
    """Store a choice, unless it is made already. The last one finishes the respondent's part."""
    ChoiceTask.objects.filter(pk=task.pk, chosen="").update(chosen=chosen)
    if queries.next_task(task.respondent) is None:
        _while_open(task.respondent, finished_at=now)


def _while_open(respondent: Respondent, **changes: datetime) -> None:
    Respondent.objects.filter(pk=respondent.pk, declined_at=None, finished_at=None).update(
        **changes
    )
