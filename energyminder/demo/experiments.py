"""The simulated town's experiments on feedback: one that has ended, and one for the visitor."""

import math
from datetime import datetime, timedelta
from random import Random

from audits.experiments import drawing, operations
from audits.models import ChoiceTask, Experiment, MemoryTask, Respondent
from households.models import Household, User

PEOPLE = 200
# Planted: the line is liked best, and the SHAP-style view is neither liked nor remembered.
APPEAL = {"line": 1.4, "bars": 0.6, "text": -0.3, "polar": -0.4, "shap": -1.3, "curtailment": 0.4}
APPEAL_OF_NEITHER = -0.8
RECALL = {"line": 0.8, "bars": 0.76, "text": 0.72, "polar": 0.64, "shap": 0.56}


def run(analyst: User, now: datetime, seed: int) -> None:
    """Simulate the first experiment, which the worker then scores, and start the second."""
    began = now - timedelta(weeks=5)
    first = operations.start(by=analyst, now=began)
    homes = Household.objects.filter(user=None).order_by("pk")[:PEOPLE]
    take_part(first, list(homes), Random(seed))
    operations.end(first, now=began + timedelta(weeks=2))
    operations.start(by=analyst, now=now)


def take_part(experiment: Experiment, homes: list[Household], rng: Random) -> None:
    """Have these households do every task."""
    times = dict.fromkeys(["started_at", "finished_at"], experiment.started_at)
    respondents = Respondent.objects.bulk_create(
        Respondent(experiment=experiment, household=home, **times) for home in homes
    )
    MemoryTask.objects.bulk_create(
        _remembered(task, experiment.started_at, rng)
        for respondent in respondents
        for task in drawing.memory_tasks(respondent, rng)
    )
    ChoiceTask.objects.bulk_create(
        _chosen(task, rng)
        for respondent in respondents
        for task in drawing.choice_tasks(respondent, rng)
    )


def _remembered(task: MemoryTask, shown_at: datetime, rng: Random) -> MemoryTask:
    recall = RECALL[task.view]
    task.shown_at = shown_at
    task.hidden_at = task.shown_at + timedelta(seconds=rng.lognormvariate(3.2, 0.6))
    task.answered_at = task.hidden_at + timedelta(seconds=rng.lognormvariate(3.1, 0.5))
    task.answers = [
        each["is_true"] if rng.random() < recall else rng.choice([True, False, None])
        for each in task.statements
    ]
    task.effort = 1 + sum(rng.random() < 0.45 for _ in range(6))
    task.understanding = 1 + sum(rng.random() < recall for _ in range(5))
    return task


def _chosen(task: ChoiceTask, rng: Random) -> ChoiceTask:
    appeals = [APPEAL[each["view"]] + APPEAL.get(each["tip"], 0) for each in task.options]
    weights = [math.exp(appeal) for appeal in [*appeals, APPEAL_OF_NEITHER]]
    [task.chosen] = rng.choices(ChoiceTask.Chosen.values, weights)
    return task
