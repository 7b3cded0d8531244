"""Experiments, who is invited to them, whose answers count, and what they found."""

from dataclasses import asdict
from typing import Any

from django.db.models import Count, Exists, Max, OuterRef, Q, QuerySet, Sum

from audits.day.charts import View
from audits.models import ChoiceTask, Experiment, MemoryTask, Respondent
from households.admission.queries import admitted
from households.models import Household
from households.queries import participants
from households.study.operations import is_closed


def experiments() -> QuerySet[Experiment]:
    return Experiment.objects.order_by("-pk")


def running() -> QuerySet[Experiment]:
    """Return the experiment that is running, if any. There is never more than one."""
    return Experiment.objects.filter(ended_at=None).defer("results")


def invitation(household: Household) -> Experiment | None:
    """Return the running experiment, unless the household has finished or declined it.

    Its `has_begun` says whether the household is halfway through.
    """
    own = Respondent.objects.filter(experiment=OuterRef("pk"), household=household)
    is_over = Exists(own.exclude(declined_at=None, finished_at=None))
    return running().exclude(is_over).annotate(has_begun=Exists(own)).first()


def newest_respondent(household: Household) -> Respondent | None:
    """Return a household's part in the newest experiment, if it has one."""
    return household.respondent_set.filter(experiment=experiments()[:1].values("pk")).first()


def next_task(respondent: Respondent) -> MemoryTask | ChoiceTask | None:
    """Return the first task that a respondent has not answered. The choices come last."""
    return (
        respondent.memory_tasks.filter(answered_at=None).order_by("position").first()
        or respondent.choice_tasks.filter(chosen="").order_by("position").first()
    )


def finished() -> QuerySet[Respondent]:
    """Return the respondents who did every task, and are still in the study."""
    return Respondent.objects.filter(household__in=participants()).exclude(finished_at=None)


def counted(experiment: Experiment) -> QuerySet[Respondent]:
    """Return those who may enter an experiment's results."""
    return finished().filter(experiment=experiment, household__in=admitted())


def revision(experiment: Experiment) -> str:
    """Return a text that changes whenever those who count do."""
    found = counted(experiment).aggregate(Count("pk"), Sum("pk"), Max("finished_at"))
    return " ".join(map(str, found.values()))


def is_outdated(experiment: Experiment) -> bool:
    return experiment.results_revision != revision(experiment)


def outdated() -> list[Experiment]:
    return list(filter(is_outdated, experiments().defer("results")))


def is_final(experiment: Experiment) -> bool:
    """Say whether it has ended, and its results wait for no job. A closed study's are frozen."""
    return experiment.ended_at is not None and (is_closed() or not is_outdated(experiment))


def turnout(experiment: Experiment) -> dict[str, int]:
    """Count the participants who have finished, are halfway through, or have declined."""
    return experiment.respondents.filter(household__in=participants()).aggregate(
        finished=Count("finished_at"),
        unfinished=Count("pk", filter=Q(finished_at=None, declined_at=None)),
        declined=Count("declined_at"),
    )


def leading_views(experiment: Experiment) -> list[View]:
    """Return the most chosen view, and those that are not clearly behind it."""
    conjoint = experiment.found.conjoint
    return [View(each) for each in conjoint.leaders("view")] if conjoint else []


def winner(experiment: Experiment) -> View | None:
    """Return the view that was clearly preferred to each other one, in the final results.

    A running experiment has none: whoever keeps looking will sooner or later see a chance lead.
    """
    leading = leading_views(experiment)
    return leading[0] if len(leading) == 1 and is_final(experiment) else None


def summary(experiment: Experiment) -> dict[str, Any]:
    """Return an experiment and its results, for the API and the export."""
    return {
        "id": experiment.pk,
        "started_at": experiment.started_at.isoformat(),
        "ended_at": experiment.ended_at and experiment.ended_at.isoformat(),
        "turnout": turnout(experiment),
        "winner": winner(experiment),
        **asdict(experiment.found),
    }
