"""Loading the simulated town through the same operations as a real study."""

from datetime import datetime, timedelta

import numpy as np
import pandas as pd
from django.db import transaction

from audits.comparison import operations as comparison
from audits.comparison import similar_homes
from audits.summary import operations as summaries
from common.period import Period
from common.tables.sources import Source
from energyminder.demo import crowd, experiments, load, savings, tariffs, town, trials
from energyminder.demo.views import ROLES, account_of
from energyminder.joining import operations as joining
from households.consent.operations import give_consent
from households.models import Household, Study, User
from households.queries import current_consent_text, current_study
from jobs.operations import enqueue
from meters.formats.readings import Readings
from meters.imports.operations import store_readings
from meters.occupancies.operations import invite_unclaimed
from modeling import neural
from modeling.analyses import operations as analyses
from modeling.analyses.forms import DEFAULT_PERIOD_DAYS
from modeling.fits.operations import refit
from modeling.forecasts.network import operations as forecast_network
from modeling.models import Analysis
from modeling.patterns.tasks import refit_patterns
from modeling.surveys import files as survey_files
from modeling.surveys.operations import store_answers
from questions import values
from questions.answering import careless
from questions.answering import operations as answering
from questions.asking import operations as asking
from questions.models import Question, Rule
from questions.moderation import operations as moderation
from questions.routing import operations as routing
from trials.results.tasks import score
from weather import operations as weather

SEED = 2013
HOMES = 320
NEVER_SURVEYED = 20
DAYS = 215
EARLIER_DAYS = 200  # so that there is a last year to compare with
WEATHER_DAYS, FORECAST_DAYS = 3 * 365, 7
WEEKS_OPEN = 12
TREES = 100
LEFT_FOR_THE_VISITOR = [
    "starter_people",
    "seed_hot_tub",
    "starter_home",
    "floor_area",
    "seed_laundry",
]
# Electric heating and a car for its breakdown, and effects in both directions for its audit.
SHOWCASE = {"starter_heating": 0, "radiators": 0, "starter_car": 1, "seed_electric_water": 0}
ALIKE_BY = ["starter_heating", "starter_home"]
VISITORS_QUESTIONS = ["fridges", "houseplants"]


@transaction.atomic
def build(*, now: datetime) -> None:
    """Fill an empty database with the town, its questions, answers, trials and fits."""
    rng = np.random.default_rng(SEED)
    _describe_study(now)
    homes = town.build_homes(HOMES, rng)
    period = Period.window_to(now.date() - timedelta(1), DAYS)
    known = Period.window_to(now.date() + timedelta(FORECAST_DAYS), WEATHER_DAYS)
    outside = load.simulate_weather(known, rng)
    weather.store(outside, name="simulated weather", now=now)
    usage = load.simulate_usage(homes, period, outside, rng)
    earlier = Period.window_to(period.start - timedelta(1), EARLIER_DAYS)
    totals = load.by_day(load.simulate_usage(homes.iloc[:-NEVER_SURVEYED], earlier, outside, rng))

    users = {role: account_of(role) for role in ROLES}
    _open_questions(users["moderator"], now)
    crowd.prepare_advice(users["moderator"], now)
    keys = list(Question.objects.order_by("pk").values_list("key", flat=True))
    kwh = usage.groupby("meter", observed=True).kwh.sum().reindex(homes.index)
    answers = crowd.answers_with_gaps(homes, kwh, keys, rng).iloc[:-NEVER_SURVEYED]
    visitor = _showcase_home(answers)
    totals = savings.before_the_change(totals, visitor)
    store_readings([Readings.of("simulated town, daily totals", totals)])
    answers.loc[visitor, LEFT_FOR_THE_VISITOR] = np.nan
    delivered = load.with_faults(usage, list(homes.index[-NEVER_SURVEYED:]), gappy=visitor)
    delivered = load.with_something_left_on(delivered, visitor)
    trial_start = now.date() - timedelta(weeks=trials.WEEKS + 1)
    is_earlier = delivered.start < trials.midnight(trial_start).timestamp()
    store_readings([Readings.of("simulated town", delivered[is_earlier])])
    outlook = town.draw_outlooks(homes.index, rng)
    outlook[visitor] = "curious"  # so that rolling out the challenge reaches an account
    for statement in town.outlook_questions():
        moderation.add(statement, by=users["moderator"], now=now)
    store_answers(answers.join(town.outlook_answers(outlook, rng)), now=now)

    household = give_consent(users["household"], current_consent_text(), now=now)
    code = invite_unclaimed().get(meter__identifier=visitor).code
    joining.start_occupancy(household, code, address="", now=now)

    trials.find_groups(users["analyst"])
    trial = trials.start_first(users["analyst"], trial_start)
    later = trials.with_savings(delivered[~is_earlier], trial, outlook)
    store_readings([Readings.of("simulated town, later", later)])
    trials.take_part(trial, rng)
    score(trial, now=now)
    savings.date_the_change(household, period.start)
    savings.list_the_challenged(trial, users["analyst"])
    trials.start_second(users["analyst"], household, now)
    experiments.run(users["analyst"], now, SEED)

    _fill_queue(household, users["moderator"], now)
    _rush_through(give_consent(account_of("hasty"), current_consent_text(), now=now), rng, now)
    similar_homes.pick([Question.objects.get(key=key) for key in ALIKE_BY])
    comparison.refresh()
    summaries.refresh(now=now)
    refit(Study.AuditMethod.values)
    # Left to the worker, so that the demo opens at once.
    enqueue(refit_patterns)
    recent = Period.window_to(now.date() - timedelta(1), DEFAULT_PERIOD_DAYS)
    analyses.start(Analysis(start=recent.start, end=recent.end, trees=TREES), by=users["analyst"])
    if neural.is_installed():
        forecast_network.start()


def _describe_study(now: datetime) -> None:
    study = current_study()
    study.name = "Simulated Town"
    study.outside_factors = (
        "Long evenings and holidays raise everyone's use, whatever their answers. "
        "The weather here is simulated, like everything else."
    )
    study.opened_at = now - timedelta(weeks=WEEKS_OPEN)
    study.save()
    tariffs.offer(now.date())


def _open_questions(moderator: User, now: datetime) -> None:
    """Add the town's questions, most in the days after the invitation, as in a real study."""
    invited = now - timedelta(weeks=WEEKS_OPEN)
    for seed in Question.objects.all():
        moderation.backdate(seed, invited)
    _, drafts = survey_files.read_questions(Source.at(crowd.QUESTIONS_FILE))
    for place, draft in enumerate(drafts.values(), start=1):
        draft.created_at = invited + (now - invited) * (place / (len(drafts) + 1)) ** 3
        moderation.add(draft, by=moderator, now=now)


def _showcase_home(answers: pd.DataFrame) -> str:
    """Pick a home with much for its pages to show, and questions left to answer."""
    wishes_met = answers[list(SHOWCASE)].eq(pd.Series(SHOWCASE)).sum(axis="columns")
    best = answers[wishes_met == wishes_met.max()]
    return str((best.count(axis="columns") - 0.4 * answers.shape[1]).abs().idxmin())


def _fill_queue(visitor: Household, moderator: User, now: datetime) -> None:
    others = Household.objects.exclude(pk=visitor.pk).order_by("pk")
    for author, draft in zip([visitor, *others], crowd.waiting_questions(), strict=False):
        asking.pose(author, draft, now=now)
    Question.objects.filter(key__in=VISITORS_QUESTIONS).update(author=visitor)
    nosy = Question.objects.get(key="left_handed")
    asking.report(others[0], nosy, Rule.INTRUSIVE, "What has this to do with power?", now=now)
    prying = asking.pose(visitor, Question(text="What do you earn?", kind="number"), now=now)
    note = "Perhaps ask about something in the home instead."
    moderation.reject(prying, Rule.INTRUSIVE, note, by=moderator, now=now)


def _rush_through(household: Household, rng: np.random.Generator, now: datetime) -> None:
    """Tap the first button on every question, so that the analyst finds a careless household."""
    while question := routing.next_question(household, now=now, rng=rng).question:
        first = next(iter(values.buttons(question)), question.minimum or 0)
        answering.answer(household, question, first, now=now)
    careless.check_next_batch()
