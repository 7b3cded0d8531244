"""The day of the mailing: 15,000 homes beside 627, on PostgreSQL and Redis.

While households answer, 1,000 audits stay open and a night's readings arrive. The run goes on
until every job has ended, the daily patterns included.
"""

import asyncio
import json
import os
import resource
import sys
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import psutil
import psycopg

from benchmarks.common import ENERGYMINDER, Run, Targets, run, scratch_study
from benchmarks.load import PAGES, Load, in_words, put_under_load, serving
from benchmarks.memory import megabytes
from benchmarks.open_tabs import Tab, catch_up
from tests.support import services

TOWN, CITY = 627, 15_000
HOUSEHOLDS, TABS = 200, 1000
SECONDS = 300
QUIET_SECONDS = 65  # longer than any schedule's step
JOBS = """
SELECT kind, count(*), extract(epoch FROM max(finished_at - started_at)) FROM jobs_job
WHERE status = 'done' GROUP BY kind ORDER BY 3 DESC
"""


@dataclass
class Day:
    load: Load
    errors: Counter[str]  # of the tabs and the jobs
    jobs: list[tuple[str, int, float]]  # each kind's runs, and the seconds of its longest
    seconds_to_the_end: float
    seconds_to_catch_up: float
    megabytes: float


def sql(statement: str) -> list[tuple]:
    with psycopg.connect(os.environ["DATABASE_URL"]) as database:
        return database.execute(statement).fetchall()


async def last_job_ends() -> float:
    """Return the moment after which no job was waiting or running for a good while."""
    busy_at = time.monotonic()
    while time.monotonic() < busy_at + QUIET_SECONDS:
        await asyncio.sleep(2)
        if sql("SELECT 1 FROM jobs_job WHERE finished_at IS NULL"):
            busy_at = time.monotonic()
    return busy_at


async def watch_memory(samples: list[float]) -> None:
    [server] = (each for each in psutil.Process().children() if "serve" in each.cmdline())
    while True:
        samples.append(sum((await asyncio.to_thread(megabytes, server)).values()))
        await asyncio.sleep(5)


async def live_through(url: str) -> Day:
    sessions, errors = list(json.loads(Path("sessions.json").read_text()).values()), Counter()
    tabs = [Tab(url, sessions[number % len(sessions)], errors) for number in range(TABS)]
    samples: list[float] = []
    background = [asyncio.create_task(watch_memory(samples))]
    for tab in tabs:
        await tab.open()
        background.append(asyncio.create_task(tab.listen()))

    started = time.monotonic()
    load, _night = await asyncio.gather(
        asyncio.to_thread(put_under_load, url, HOUSEHOLDS, SECONDS),
        asyncio.to_thread(run, *ENERGYMINDER, "import_readings", "night.csv"),
    )
    to_the_end = await last_job_ends() - started
    to_catch_up = await catch_up(tabs, Tab(url, sessions[0], errors))
    for task in background:
        task.cancel()
    errors.update(f"{kind} failed" for (kind,) in sql("SELECT kind FROM jobs_job WHERE error > ''"))
    return Day(load, +errors, sql(JOBS), to_the_end, to_catch_up, max(samples))


def measure(homes: int, targets: Targets) -> tuple[Run, Load]:
    with scratch_study(), services.postgres() as database, services.redis() as redis:
        os.environ |= {"DATABASE_URL": database.new_database("study"), "REDIS_URL": redis.url}
        run(sys.executable, "-m", "benchmarks.city_study", str(homes), str(HOUSEHOLDS + TABS))
        with serving("--web-processes", "2") as url:
            day = asyncio.run(live_through(url))
        report(homes, day, targets)
        return run(*ENERGYMINDER, "fit_audit"), day.load


def report(homes: int, day: Day, targets: Targets) -> None:
    load = day.load
    targets.check(f"{homes:,} homes: {in_words(load)}", not load.errors + load.lost, "none")
    targets.check(f"errors of tabs and jobs: {dict(day.errors) or 0}", not day.errors, "none")
    figure = f"every tab was up to date {day.seconds_to_catch_up:.0f} s after the quiet spell"
    targets.check(figure, day.seconds_to_catch_up <= 180, "180 s")
    print(f"       the last job ended {day.seconds_to_the_end:.0f} s after the night's file came")
    print(f"       the site needed at most {day.megabytes:.0f} MB")
    for kind, runs, longest in day.jobs:
        print(f"       {kind}: {runs} runs, the longest {longest:.0f} s", flush=True)


def main() -> None:
    targets = Targets()
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))  # for the tabs' own ends
    (small_refit, town), (refit, city) = measure(TOWN, targets), measure(CITY, targets)
    print(f"       the least page: {city.describe('least')}; at 627, {town.describe('least')}")
    for page in list(PAGES)[1:]:
        least, small = (city.median(page) / ms for ms in (city.median("least"), town.median(page)))
        figure = f"{page}: {city.describe(page)}, {least:.1f} × the least page"
        figure += f", {small:.2f} × its {town.median(page):.1f} ms at 627 homes"
        targets.check(figure, least <= 5 and small <= 1.5, "5 × and 1.5 ×")
    figure = f"a refit takes {refit.seconds:.0f} s and {refit.megabytes:.0f} MB"
    figure += f"; at 627 homes, {small_refit.seconds:.0f} s and {small_refit.megabytes:.0f} MB"
    targets.check(figure, refit.seconds < 60 and refit.megabytes < 2000, "a minute and 2 GB")
    targets.exit()


if __name__ == "__main__":
    main()
