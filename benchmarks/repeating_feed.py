"""A feed that resends the last 30 days each night, beside one that sends each day once.

The homes are Swiss, and their seven weeks come round again. Times are CPU seconds.
`python -m benchmarks.repeating_feed [HOMES]`
"""

import json
import os
import sys
import time
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path
from statistics import median

import django
import numpy as np
import pandas as pd
from django.core.management import call_command
from django.db import connection, transaction
from django.test import Client
from django.utils import timezone

from benchmarks.common import Targets, run, scratch_study, shared

HOMES, NIGHTS, RESENT, LOOKS = 200, 60, 30, 9
DAY, STEP, REAL_DAYS = 86_400, 900, 49
MOST = 1.5


def cpu_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def feed(days_in_a_file: int) -> dict[str, float]:
    """Fill a study with a month, and then night by night. Return its size and the last import."""
    from households.models import Household, User
    from households.study.operations import open_study
    from meters.formats.readings import Readings
    from meters.imports.operations import IfContradicted, store_readings
    from meters.imports.writing import meters_of
    from meters.models import Occupancy

    call_command("migrate", verbosity=0)
    now, kwh = timezone.now(), np.load("kwh.npy")
    names = np.array([f"m{number}" for number in range(len(kwh))])
    first = int((now - timedelta(NIGHTS + RESENT)).timestamp()) // DAY * DAY

    def send(start: int, end: int) -> float:
        steps = np.arange(start * DAY // STEP, end * DAY // STEP)
        rows = pd.DataFrame({"start": np.tile(first + STEP * steps, len(names))})
        rows["meter"] = pd.Categorical.from_codes(np.arange(len(names)).repeat(len(steps)), names)
        rows["end"], rows["kwh"] = rows.start + STEP, kwh[:, steps % kwh.shape[1]].ravel()
        file = Readings.of("feed.csv", rows)
        return cpu_seconds(lambda: store_readings([file], if_contradicted=IfContradicted.HOLD))

    send(0, RESENT)
    nights = [send(end - days_in_a_file, end) for end in range(RESENT + 1, RESENT + NIGHTS + 1)]
    for name, meter in meters_of(None, names.tolist()).items():
        user = User.objects.create(email=f"{name}@example.org")
        home = Household.objects.create(user=user, consented_at=now)
        Occupancy.objects.create(household=home, meter_id=meter)
    open_study(now=now)
    connection.close()
    size = sum(file.stat().st_size for file in Path(os.environ["ENERGYMINDER_DATA"]).glob("*.sql*"))
    return {"The database": size / 1e6, "night": nights[-1]}


def look() -> dict[str, float]:
    from audits.comparison import operations as comparison
    from households.models import User

    def refresh() -> None:
        with transaction.atomic():
            comparison.refresh()
            transaction.set_rollback(True)  # or the next would have nothing to do

    def your_day() -> None:
        assert client.get("/day/").status_code == 200

    (client := Client(HTTP_HOST="localhost")).force_login(User.objects.earliest("pk"))
    return {
        name: median(cpu_seconds(work) for _ in range(LOOKS))
        for name, work in [("The comparison", refresh), ("Your day", your_day)]
    }


def measure(days_in_a_file: int) -> dict[str, float]:
    os.environ["ENERGYMINDER_DATA"] = f"data-{days_in_a_file}"
    command = sys.executable, "-m", "benchmarks.repeating_feed", "--days", str(days_in_a_file)
    return json.loads(run(*command).output)


def main(homes: int = HOMES) -> None:
    targets = Targets()
    with scratch_study():
        run(sys.executable, "-B", str(shared("tools/real_readings.py")), "swiss", ".")
        real = pd.read_csv("usage.csv", usecols=["meter", "kwh"]).groupby("meter").kwh
        whole = [kwh for _, kwh in real if len(kwh) == REAL_DAYS * DAY // STEP]
        np.save("kwh.npy", np.array(whole[:homes]))
        once, again = measure(1), measure(RESENT)
    print(f"       Storing the last night: {again['night']:.2f} s for {once['night']:.2f} s")
    for name, unit, scale in [
        ("The database", "MB", 1),
        ("The comparison", "ms", 1000),
        ("Your day", "ms", 1000),
    ]:
        ratio = again[name] / once[name]
        figure = f"{name}: {scale * again[name]:.1f} {unit} for {scale * once[name]:.1f}"
        targets.check(f"{figure}, ratio {ratio:.2f}", ratio <= MOST, f"at most {MOST}")
    targets.exit()


if __name__ == "__main__":
    if sys.argv[1:2] == ["--days"]:
        django.setup()
        print(json.dumps(feed(int(sys.argv[2])) | look()))
    else:
        main(*map(int, sys.argv[1:]))
