"""The page Progress asks the database as often at 15,000 homes as at 600.

Every home is simulated, and has a login, a meter with four weeks of readings and 20 answers.
"""

import time
from datetime import timedelta
from statistics import median

import django
import numpy as np
import pandas as pd
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from benchmarks.common import Targets, scratch_study

SIZES, ANSWERS, DAYS, LOOKS = (600, 15_000), 20, 28, 5
MINIMAL_PAGE = "/account/"


def add_homes(numbers: range) -> None:
    from audits.models import Milestones
    from households.models import Household, User
    from meters.formats.readings import Readings
    from meters.imports.operations import store_readings
    from meters.imports.writing import meters_of
    from meters.models import Occupancy
    from questions.models import Answer, AnswerEvent, Question

    now, names = timezone.now(), [f"m{number}" for number in numbers]
    midnight = int(now.replace(hour=0, minute=0, second=0).timestamp())
    kwh = np.random.default_rng(numbers.start).lognormal(2.5, 0.6, len(names))
    days = pd.DataFrame({"start": midnight - 86_400 * np.arange(DAYS, 0, -1)})
    rows = pd.DataFrame({"meter": names, "kwh": kwh}).merge(days, how="cross")
    store_readings([Readings.of("simulated", rows.assign(end=rows.start + 86_400))])

    users = User.objects.bulk_create(User(email=f"{name}@example.org") for name in names)
    homes = Household.objects.bulk_create(
        Household(user=user, consented_at=now - timedelta(user.pk % 60)) for user in users
    )
    meters = meters_of(None, names)
    Occupancy.objects.bulk_create(
        Occupancy(household=home, meter_id=meters[name])
        for home, name in zip(homes, names, strict=True)
    )
    Milestones.objects.bulk_create(Milestones(household=home, saw_audit=True) for home in homes)
    asked = [
        Question.objects.get_or_create(key=f"q{number}", status="approved", origin="expert")[0]
        for number in range(ANSWERS)
    ]
    for model in (Answer, AnswerEvent):
        model.objects.bulk_create(
            model(household=home, question=question, value=1, given_at=home.consented_at)
            for home in homes
            for question in asked
        )


def look_at(client: Client, page: str) -> tuple[int, float]:
    """Return a page's queries and its median seconds."""
    seconds = []
    for _ in range(LOOKS):
        with CaptureQueriesContext(connection) as queries:
            started = time.perf_counter()
            assert client.get(page).status_code == 200
            seconds.append(time.perf_counter() - started)
    return len(queries), median(seconds)


def main() -> None:
    django.setup()
    from households.models import User
    from households.study.operations import open_study
    from modeling.representativeness.operations import refresh

    call_command("migrate", verbosity=0)
    open_study(now=timezone.now())
    client = Client(HTTP_HOST="localhost")
    client.force_login(User.objects.create(email="operator@example.org", is_operator=True))
    counts = []
    for before, homes in zip((0, *SIZES), SIZES, strict=False):
        add_homes(range(before, homes))
        started = time.perf_counter()
        refresh()
        job = time.perf_counter() - started
        (queries, seconds), (_, least) = (
            look_at(client, "/progress/"),
            look_at(client, MINIMAL_PAGE),
        )
        counts.append(queries)
        print(
            f"{homes:,} homes: {queries} queries, {1000 * seconds:.0f} ms, "
            f"{seconds / least:.0f} times a minimal page. The job takes {job:.1f} s.",
            flush=True,
        )
    targets = Targets()
    targets.check(f"Queries: {counts}", len(set(counts)) == 1, "the same at each size")
    targets.exit()


if __name__ == "__main__":
    with scratch_study():
        main()
