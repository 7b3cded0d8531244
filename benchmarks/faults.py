"""Every kind of job is caught in the middle of its writes, and then something dies.

The study is the demo's simulated town, on PostgreSQL and Redis, with a worker for each job.
Afterwards the mail server defers each recipient's first letter. It needs the extra `neural`.
"""

import os
import shutil
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from subprocess import Popen

import psutil

from benchmarks.common import ENERGYMINDER, Targets, scratch_study
from tests.support import open_meteo, services
from tests.support.processes import Installation, eventually

# Where each kind hangs, and at which of such writes. Mail hangs in the mail server.
WRITES = {
    "UPDATE ON meters_upload": 1,
    "INSERT ON meters_meterday": 2,
    "DELETE ON meters_meterday": 2,
    "INSERT ON meters_health": 1,
    "INSERT ON audits_peerfigures": 1,
    "INSERT ON modeling_fit": 1,
    "INSERT ON modeling_guess": 1,
    "UPDATE ON modeling_analysis": 2,
    "INSERT ON modeling_membership": 1,
    "UPDATE ON energyminder_export": 1,
    "INSERT ON trials_assignment": 1,
    "UPDATE ON trials_trial": 1,
    "INSERT ON questions_meaning": 1,
    "INSERT ON questions_conduct": 1,
    "INSERT ON audits_usagesummary": 1,
    "INSERT ON audits_savingssummary": 1,
    "UPDATE ON audits_experiment": 1,
    "INSERT ON modeling_samplecheck": 1,
    "UPDATE ON modeling_savingslist": 1,
    "UPDATE ON modeling_surveyupload": 1,
    "INSERT ON modeling_comparedquestion": 1,
    "UPDATE ON modeling_servingnetwork": 1,
    "UPDATE ON modeling_networkrun": 1,
    "INSERT ON energyminder_mailingentry": 1,
    "INSERT ON weather_day": 1,
}
FED = """
SELECT count(*) FROM meters_meterday JOIN meters_import ON meters_import.id = source_id
WHERE name = 'feed.csv' AND published_at IS NOT NULL
"""
FED_ROWS = 12_000
WAITING = "SELECT count(DISTINCT pid) FROM pg_locks WHERE NOT granted"
MAIL_DUE = """
from django.utils import timezone
from jobs.registry import kinds
quick = [each for each in kinds().values() if each.lane == "quick"]
print(*(each.name for each in quick if each.schedule.when(timezone.now())))
"""


@dataclass
class Stack:
    site: Installation
    database: services.Postgres
    redis: services.Redis
    running: ExitStack
    port: int = field(default_factory=services.free_port)
    workers: list[Popen[str]] = field(default_factory=list)

    def start_web(self) -> None:
        options = ["--web-processes", "2", "--no-workers"]
        self.web = self.running.enter_context(self.site.serving("serve", *options, port=self.port))

    def start_workers(self, lanes: list[str]) -> None:
        self.workers.append(self.running.enter_context(self.site.running("work", *lanes)))

    def stop_workers(self) -> None:
        while self.workers:
            _kill_with_children(self.workers.pop())

    def kill_web(self) -> None:
        _kill_with_children(self.web)
        self.start_web()

    def kill_workers(self) -> None:
        self.stop_workers()
        self.start_workers([])

    def kill_both(self) -> None:
        _kill_with_children(self.web)
        self.kill_workers()
        self.start_web()

    def restart_redis(self) -> None:
        self.redis.stop()
        time.sleep(5)
        self.redis.start()

    def restart_the_database(self) -> None:
        self.database.stop()
        time.sleep(5)
        self.database.start()

    def statuses(self, jobs: str) -> Counter[str]:
        return Counter(status for (status,) in self.site.sql(f"SELECT status FROM jobs_job {jobs}"))

    def settle(self, jobs: str) -> Counter[str]:
        eventually(lambda: not {"queued", "running"} & self.statuses(jobs).keys(), seconds=900)
        return self.statuses(jobs)


FAULTS: dict[str, Callable[[Stack], None]] = {
    "no fault": lambda stack: None,
    "kill -9 of the web": Stack.kill_web,
    "kill -9 of the workers": Stack.kill_workers,
    "kill -9 of both": Stack.kill_both,
    "a Redis restart": Stack.restart_redis,
    "a database restart": Stack.restart_the_database,
}


def _kill_with_children(process: Popen[str]) -> None:
    parent = psutil.Process(process.pid)
    for each in [parent, *parent.children()]:
        each.kill()
    process.wait()


def interrupt_all_kinds(
    stack: Stack, fault: Callable[[Stack], None], mail: services.Mailbox
) -> tuple[list[str], Counter[str]]:
    """Return the kinds of job that were running at the fault, and how all jobs ended."""
    site = stack.site
    queued = dict(site.sql("SELECT id, lane FROM jobs_job WHERE status = 'queued'"))
    jobs, mail.is_silent = f"WHERE id IN {tuple(queued)}", True
    running = f"SELECT kind FROM jobs_job {jobs} AND status = 'running'"

    def all_hang(lanes: list[str], letters: int = 0) -> bool:
        waiting = site.sql(WAITING)[0][0] + letters
        return stack.statuses(jobs)["queued"] <= len(lanes) and waiting >= len(site.sql(running))

    quick = [lane for lane in queued.values() if lane == "quick"]
    with services.stalling(site.environment["DATABASE_URL"], WRITES):
        stack.start_workers([lane for lane in queued.values() if lane != "quick"])
        eventually(lambda: all_hang(quick), seconds=900)
        stack.start_workers(quick)  # last, since a mail job waits only ten seconds for its server
        eventually(lambda: all_hang([], len(mail.letters)), seconds=120)
        caught = [kind for (kind,) in site.sql(running)]
        fault(stack)
        assert site.sql(FED) == [(0,)], "half an import was visible"
    mail.reply, mail.is_silent = defer_each_once(), False
    return caught, stack.settle(jobs)


def defer_each_once() -> Callable[[str, str], str | None]:
    """Return a mail server's replies that put off each recipient's first letter."""
    tries = Counter[str]()

    def reply(stage: str, address: str) -> str | None:
        tries[address] += stage == "RCPT"
        return "451 4.7.1 Try again later" if stage == "RCPT" and tries[address] == 1 else None

    return reply


def interrupt_the_purge(stack: Stack, fault: Callable[[Stack], None]) -> Counter[str]:
    site = stack.site
    stack.stop_workers()
    site.sql("UPDATE households_study SET closed_at = '2020-01-01'")
    site.python("from jobs.tasks import watch; watch('purge_study')")
    site.sql(
        "UPDATE jobs_job SET status = 'cancelled' WHERE kind <> 'purge_study' AND "
        "finished_at IS NULL"
    )
    with services.stalling(
        site.environment["DATABASE_URL"], {"DELETE ON households_household": 2}
    ) as hanging:
        stack.start_workers(["quick", "files"])
        eventually(hanging, seconds=120)
        fault(stack)
    return stack.settle("WHERE kind = 'purge_study'")


def try_fault(name: str, stack: Stack, mail: services.Mailbox, targets: Targets) -> None:
    site, started = stack.site, time.monotonic()
    stack.start_web()
    kinds = {kind for (kind,) in site.sql("SELECT kind FROM jobs_job WHERE status = 'queued'")}
    caught, ended = interrupt_all_kinds(stack, FAULTS[name], mail)
    escaped = sorted(kinds - set(caught))
    figure = f"{name}: {len(caught)} jobs were running; ended before: {escaped}"
    targets.check(figure, not escaped, "none")
    eventually(lambda: time.sleep(5) or not site.python(MAIL_DUE), seconds=600)
    ((fed,),) = site.sql(FED)
    twice = sum(
        count > 1 for count in Counter((m["To"], m["Subject"]) for m in mail.letters).values()
    )
    ended += interrupt_the_purge(stack, FAULTS[name])
    ((left,),) = site.sql("SELECT count(*) FROM households_household")
    figure = (
        f"{name}: {dict(ended)} in {time.monotonic() - started:.0f} s; {fed:,} of "
        f"{FED_ROWS:,} rows "
        f"imported; {len(mail.letters)} letters, {twice} twice; {left} homes left by the purge"
    )
    is_sound = set(ended) == {"done"} and fed in (0, FED_ROWS) and not twice and not left
    targets.check(figure, is_sound, "all done, whole and once")


def main(names: list[str]) -> None:
    targets = Targets()
    with (
        scratch_study(),
        services.postgres("max_connections=300") as database,
        services.redis() as redis,
        open_meteo.serving(datetime.now(UTC).date()) as weather,
    ):
        os.environ |= {"REDIS_URL": redis.url, "ENERGYMINDER_WEATHER_URL": weather.url}
        os.environ |= {"ENERGYMINDER_TEXT_MODEL": "off", "OMP_NUM_THREADS": "1"}
        built = Installation(Path.cwd(), DATABASE_URL=database.new_database("built"))
        built.run("migrate")
        build = "from benchmarks.faults_study import build; build()"
        subprocess.run(
            [*ENERGYMINDER, "shell", "-v0", "-c", build], env=built.environment, check=True
        )
        for number, name in enumerate(names):
            weather.calls_left = 600  # each round fetches all years anew
            folder = Path.cwd() / f"study_{number}"
            shutil.copytree("data", folder / "data")
            url = database.new_database(folder.name, like="built")
            with services.mail_server() as mail, ExitStack() as running:
                site = Installation(folder, DATABASE_URL=url, EMAIL_URL=mail.url)
                try_fault(name, Stack(site, database, redis, running), mail, targets)
    targets.exit()


if __name__ == "__main__":
    main(sys.argv[1:] or list(FAULTS))
