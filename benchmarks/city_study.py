"""Fills the study that the environment names: `python -m benchmarks.city_study HOMES VISITORS`.

The answers and each home's yearly use are real, from RECS. The half hours are simulated, and
arrive as a feed would bring them, in one import for each day. Last night's are left in
`night.csv`, and `sessions.json` gets the visitors' cookies.
"""

import json
import sys
from datetime import timedelta
from decimal import Decimal
from pathlib import Path

import django
import numpy as np
import pandas as pd
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from benchmarks.common import write_crowd_study

DAYS = 90
SLOTS = 48


def a_days_readings(kwh_a_day: "pd.Series[float]", midnight: int) -> pd.DataFrame:
    rng, hours = np.random.default_rng(midnight), np.arange(SLOTS) / 2
    shape = 1 + np.exp(-((hours - 7.5) ** 2) / 2) + 2 * np.exp(-((hours - 19) ** 2) / 8)
    shares = shape / shape.sum() * rng.gamma(4, 1 / 4, (len(kwh_a_day), SLOTS))
    start = np.tile(midnight + 1800 * np.arange(SLOTS), len(kwh_a_day))
    meter = pd.Categorical.from_codes(np.arange(len(kwh_a_day)).repeat(SLOTS), kwh_a_day.index)
    kwh = (kwh_a_day.to_numpy()[:, None] * shares).round(3).ravel()
    return pd.DataFrame({"meter": meter, "start": start, "end": start + 1800, "kwh": kwh})


def write_usage(rows: pd.DataFrame, file: str) -> None:
    times = {end: pd.to_datetime(rows[end], unit="s", utc=True) for end in ("start", "end")}
    rows.assign(**times).to_csv(file, index=False)


def build(homes: int, visitors: int) -> None:
    django.setup()
    from audits.comparison import similar_homes
    from households.models import Household, User
    from meters.formats.readings import Readings
    from meters.imports.operations import store_readings
    from tariffs.offering.operations import set_single_price

    write_crowd_study(Path(), "--homes", str(homes), "--region", "all")
    call_command("migrate", verbosity=0)
    kwh_a_day = pd.read_csv("usage.csv", dtype={"meter": str}, index_col="meter").kwh / 366
    today = timezone.now().replace(hour=0, minute=0, second=0, microsecond=0)
    for ago in range(DAYS + 1, 1, -1):
        midnight = int((today - timedelta(ago)).timestamp())
        store_readings([Readings.of(f"day {ago}", a_days_readings(kwh_a_day, midnight))])
    write_usage(a_days_readings(kwh_a_day, midnight + 86_400), "night.csv")
    call_command("import_survey", "questions.csv", "answers.csv")
    call_command("study", "open")
    set_single_price(Decimal("0.21"))
    similar_homes.pick(similar_homes.suitable_questions().order_by("pk")[:2])

    sessions = {}
    for household in Household.objects.order_by("pk")[:visitors]:
        household.user = User.objects.create_user(f"{household.pk}@simulated.invalid")
        household.save()
        (client := Client()).force_login(household.user)
        sessions[household.pk] = client.cookies["sessionid"].value
    Path("sessions.json").write_text(json.dumps(sessions))


if __name__ == "__main__":
    build(*map(int, sys.argv[1:]))
