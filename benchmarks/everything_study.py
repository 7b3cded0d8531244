"""Fills the study that the environment names: `python -m benchmarks.everything_study HOMES DAYS`.

Each home has a US home's answers and yearly use, and a London home's days, moved by whole weeks
to end last night. The half hours of the last four weeks are simulated. The tests' small study
lies underneath, without its readings, so that every page has something to be about.
"""

import json
import sys
from datetime import date, timedelta
from pathlib import Path

import django
import numpy as np
import pandas as pd
from django.core.management import call_command
from django.utils import timezone

from benchmarks.city_study import a_days_readings
from benchmarks.common import shared, write_crowd_study

SEED = 24
FINE_DAYS = 28
LONDON_YEARS = pd.date_range(end="2014-02-23", periods=2 * 364)
JOBS_BEHIND_PAGES = [
    *["refit_audit", "refresh_comparison", "refresh_summaries", "refresh_savings"],
    *["check_meters", "check_sample", "compare_questions"],
]
STAFF = ("moderator", "analyst", "operator")


def london_day(day: date) -> pd.Timestamp:
    """Return the day in London's two years that stands in for this one."""
    return LONDON_YEARS[(day - LONDON_YEARS[0].date()).days % len(LONDON_YEARS)]


class Town:
    """The homes of `usage.csv`, with readings for any day."""

    def __init__(self) -> None:
        yearly = pd.read_csv("usage.csv", dtype={"meter": str}, index_col="meter").kwh
        london = pd.read_csv(shared("data/london/daily_long.csv.gz"), parse_dates=["day"])
        days = london.pivot_table("kwh", "meter", "day").reindex(columns=LONDON_YEARS)
        days = days[days.mean(axis=1) > 0]
        shapes = days.div(days.mean(axis=1), axis=0)
        drawn = shapes.sample(len(yearly), replace=True, random_state=SEED).set_axis(yearly.index)
        self.kwh = drawn.mul(yearly / 366, axis=0).round(3)

    def readings(self, day: date, *, fine: bool) -> pd.DataFrame:
        kwh = self.kwh[london_day(day)].dropna()
        midnight = int(pd.Timestamp(day, tz="UTC").timestamp())
        if fine:
            return a_days_readings(kwh, midnight)
        return kwh.rename("kwh").reset_index().assign(start=midnight, end=midnight + 86_400)


def store_night(town: Town, day: date) -> None:
    from meters.formats.readings import Readings
    from meters.imports.operations import store_readings

    store_readings([Readings.of(f"night of {day}", town.readings(day, fine=True))])


def store_past(town: Town, days: list[date]) -> None:
    from meters.formats.readings import Readings
    from meters.imports.operations import store_readings
    from weather import operations as weather

    for week in np.array_split(days[:-FINE_DAYS], (len(days) - FINE_DAYS) // 7):
        rows = pd.concat([town.readings(day, fine=False) for day in week], ignore_index=True)
        store_readings([Readings.of(f"week of {week[0]}", rows)])
    for day in days[-FINE_DAYS:]:
        store_night(town, day)
    heathrow = pd.read_csv(shared("data/london/weather.csv"), index_col=0, parse_dates=True)
    outside = heathrow.loc[list(map(london_day, days)), ["temp_c"]].set_axis(days).dropna()
    weather.store(outside, name="Heathrow", now=timezone.now())


def offer_tariffs(today: date) -> None:
    from energyminder.demo.tariffs import OTHERS
    from tariffs.models import PriceList
    from tariffs.offering.operations import add
    from tariffs.pricing.terms import Terms

    for name, rates in OTHERS.items():
        add(name, PriceList.of(Terms(rates)), today=today)


def catch_up() -> None:
    from jobs.registry import kinds

    for name in JOBS_BEHIND_PAGES:
        kinds()[name].run(lambda share: None)


def build(homes: int, days: int) -> None:
    django.setup()
    from audits.comparison import similar_homes
    from households.models import Household, User
    from jobs.models import Job
    from meters.imports.operations import undo
    from meters.queries import published_imports
    from questions.models import Answer, Showing
    from tests.support import everything

    now = timezone.now()
    write_crowd_study(Path(), "--homes", str(homes), "--region", "all", "--seed", str(SEED))
    call_command("migrate", verbosity=0)
    small = everything.build()
    Job.objects.filter(status="queued").update(status="cancelled")
    for each in published_imports():
        undo(each, now=now)

    # Last night is left for the benchmark to import.
    store_past(town := Town(), [now.date() - timedelta(ago) for ago in range(days + 1, 1, -1)])
    call_command("import_survey", "questions.csv", "answers.csv")
    answered = Answer.objects.values_list("household", "question", "state")
    Showing.objects.bulk_create(
        Showing(None, household, question, Showing.Basis.EVEN, 0.01, now, state, now)
        for household, question, state in answered
    )
    crowds = similar_homes.suitable_questions().filter(
        key__in=pd.read_csv("questions.csv").key.tolist()
    )
    similar_homes.pick(crowds.order_by("pk")[:2])

    offer_tariffs(now.date())

    users = {
        role: User.objects.create_user(f"{role}@simulated.invalid", **{f"is_{role}": True}).pk
        for role in STAFF
    }
    home = Household.objects.get(survey_id=town.kwh.count(axis=1).idxmax())
    home.user = User.objects.create_user("household@simulated.invalid")
    home.save()
    users |= {"household": home.user.pk, "owner": small.owner.user.pk}
    catch_up()
    known = {"users": users, "objects": small.objects, "next night": str(now.date() - timedelta(1))}
    Path("study.json").write_text(json.dumps(known))


if __name__ == "__main__":
    build(*map(int, sys.argv[1:]))
