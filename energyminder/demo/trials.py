"""The simulated town's trials: a finished one with planted savings, and one under way."""

from datetime import UTC, date, datetime, time, timedelta

import cattrs
import numpy as np
import pandas as pd

from households.models import Household, User
from households.models.translatable import shipped
from households.queries import current_study
from jobs.tasks import run_job
from modeling.groups import operations as groups
from modeling.groups import queries as group_queries
from modeling.models import Grouping
from trials.design import operations as design
from trials.design import tasks as design_tasks
from trials.messages.operations import deliver
from trials.models import Arm, Delivery, Page, Quiz, Trial
from trials.quiz import operations as quiz

WEEKS = 8
CHALLENGES = shipped(
    "Keep every shower under five minutes this week.\n\n"
    "Dry all of this week's washing in the air.\n\n"
    "Switch off everything on standby before bed, for seven nights."
)
MESSAGE = shipped("Small habits show on the bill. Your audit says which matter most in your home.")
# By the arm's name and the home's outlook. Everything else changes nothing.
SAVINGS = {("Weekly challenge", "curious"): 0.2, ("Money reminder", "thrifty"): 0.12}


def find_groups(analyst: User) -> None:
    run_job(groups.start(Grouping(people=group_queries.people_question()), by=analyst).job_id)


def start_first(analyst: User, start: date) -> Trial:
    """Start the trial that has ended by now."""
    arms = [
        Arm(name="Weekly challenge", kind="challenge", channel="portal", text=CHALLENGES),
        Arm(name="Money reminder", kind="message", channel="email", text=MESSAGE),
        Arm(name="Plain audit", kind="page", page=Page.PLAIN_AUDIT),
    ]
    draft = Trial(name="What moves whom", start=start, weeks=WEEKS, created_by=analyst)
    return _started(draft, arms)


def start_second(analyst: User, visitor: Household, now: datetime) -> None:
    """Start the trial that is under way, with the visitor in the arm that has most to see.

    That is a challenge, the usual pages and the quiz.
    """
    arms = [
        Arm(name="Weekly challenge", kind="challenge", channel="portal", text=CHALLENGES),
        Arm(name="Day as a clock", kind="page", page=Page.DAY_POLAR),
    ]
    draft = Trial(
        name="A second look", start=now.date() - timedelta(2), weeks=4, created_by=analyst
    )
    _started(draft, arms).assignments.filter(household=visitor).update(arm=arms[0])
    deliver(now=now)


def with_savings(usage: pd.DataFrame, trial: Trial, outlook: "pd.Series[str]") -> pd.DataFrame:
    """Return the usage, lowered by the planted savings until the trial ends."""
    arms = dict(trial.assignments.values_list("household__survey_id", "arm__name"))
    saving = {
        meter: SAVINGS.get((arms.get(str(meter), ""), its), 0) for meter, its in outlook.items()
    }
    is_in_trial = usage.start < midnight(trial.period.end).timestamp()
    share = usage.meter.map(saving).astype(float) * is_in_trial
    return usage.assign(kwh=(usage.kwh * (1 - share)).round(3))


def take_part(trial: Trial, rng: np.random.Generator) -> None:
    """Simulate the deliveries and quizzes. Homes with the plain audit understand it less well."""
    items = [
        quiz.Item(topic, "A simulated question.", ["True", "False"], 0)
        for topic in 2 * [*quiz.QuizTopic]
    ]
    began, deliveries, taken = midnight(trial.start), [], []
    for assignment in trial.assignments.select_related("arm").order_by("pk"):
        arm, keenness = assignment.arm, rng.beta(0.5, 1.2)
        for week in range(trial.weeks) if arm.channel else []:
            sent = began + timedelta(weeks=week)
            did_it = arm.kind == Arm.Kind.CHALLENGE and rng.random() < keenness
            deliveries.append(
                Delivery(
                    household_id=assignment.household_id,
                    arm=arm,
                    week=week,
                    delivered_at=sent,
                    done_at=sent if did_it else None,
                )
            )
        if rng.random() < 0.5 and assignment.household.user_id is None:
            grasp = 0.66 if arm.page else 0.84
            chosen = [0 if rng.random() < grasp else [1, None][rng.integers(2)] for _ in items]
            understanding, usefulness = rng.binomial(quiz.HIGHEST_RATING, grasp, 2).tolist()
            taken.append(
                Quiz(
                    assignment=assignment,
                    items=cattrs.unstructure(items),
                    chosen=chosen,
                    understanding=understanding,
                    usefulness=usefulness,
                    opened_at=began,
                    finished_at=began + timedelta(seconds=int(rng.integers(60, 240))),
                )
            )
    Delivery.objects.bulk_create(deliveries)
    Quiz.objects.bulk_create(taken)


def midnight(day: date) -> datetime:
    return datetime.combine(day, time(), UTC)


def _started(trial: Trial, arms: list[Arm]) -> Trial:
    """Start a trial without the usual checks, since it began in the past and sends no real mail."""
    trial.audience, trial.seed, trial.started_at = Trial.Audience.EVERYONE, 1, midnight(trial.start)
    for arm in arms:
        if arm.text:
            arm.copy_shipped_translations(current_study().languages)
    design.save_draft(trial, arms)
    design_tasks.prepare(trial, now=midnight(trial.start))
    return trial
