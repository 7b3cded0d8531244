"""Every kind of job is caught in the middle of its writes, and then something dies.

The study is the demo's simulated town, on PostgreSQL and Redis, with a worker for each job.
"""

import sys
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from subprocess import Popen

import psutil

from benchmarks.common import Targets, scratch_study
from tests.support import services
from tests.support.processes import Installation, eventually

LANES = ["quick"] * 5 + ["files"] * 3 + ["fits"] * 9
LANES += ["exports"] * 2 + ["long"] + ["analyses"] * 2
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
}
FED = """
SELECT count(*) FROM meters_meterday JOIN meters_import ON meters_import.id = source_id
WHERE name = 'feed.csv' AND published_at IS NOT NULL
"""
FED_ROWS = 12_000


@dataclass
class Stack:
    site: Installation
    database: services.Postgres
    redis: services.Redis
    running: ExitStack
    port: int = field(default_factory=services.free_port)

    def start_web(self) -> None:
        options = ["--web-processes", "2", "--no-workers"]
        self.web = self.running.enter_context(self.site.serving("serve", *options, port=self.port))

    def start_workers(self, lanes: list[str]) -> None:
        self.lanes = lanes
        self.workers = self.running.enter_context(self.site.running("work", *lanes))

    def kill_web(self) -> None:
        _kill_with_children(self.web)
        self.start_web()

    def kill_workers(self) -> None:
        _kill_with_children(self.workers)
        self.start_workers(sorted(set(self.lanes)))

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
        eventually(lambda: not {"queued", "running"} & self.statuses(jobs).keys(), seconds=400)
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
) -> Counter[str]:
    site = stack.site
    ((first, last, kinds),) = site.sql(
        "SELECT min(id), max(id), count(*) FROM jobs_job WHERE status = 'queued'"
    )
    jobs, mail.is_silent = f"WHERE id BETWEEN {first} AND {last}", True
    with services.stalling(site.environment["DATABASE_URL"], WRITES) as hanging:
        stack.start_workers(LANES)
        eventually(
            lambda: stack.statuses(jobs)["running"] == kinds and hanging() >= 10, seconds=300
        )
        fault(stack)
        assert site.sql(FED) == [(0,)], "half an import was visible"
    mail.is_silent = False
    return stack.settle(jobs)


def interrupt_the_purge(stack: Stack, fault: Callable[[Stack], None]) -> Counter[str]:
    site = stack.site
    _kill_with_children(stack.workers)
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
    ended = interrupt_all_kinds(stack, FAULTS[name], mail)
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
    is_sound = set(ended) <= {"done", "failed"} and fed in (0, FED_ROWS) and not twice and not left
    targets.check(figure, is_sound, "all ended, whole and once")


def main(names: list[str]) -> None:
    targets = Targets()
    with services.postgres() as database, services.redis() as redis:
        for number, name in enumerate(names):
            with scratch_study(), services.mail_server() as mail, ExitStack() as running:
                site = Installation(
                    Path.cwd(),
                    DATABASE_URL=database.new_database(f"study_{number}"),
                    REDIS_URL=redis.url,
                    EMAIL_URL=mail.url,
                    ENERGYMINDER_TEXT_MODEL="off",
                )
                site.run("migrate")
                site.python("from benchmarks.faults_study import build; build()")
                try_fault(name, Stack(site, database, redis, running), mail, targets)
    targets.exit()


if __name__ == "__main__":
    main(sys.argv[1:] or list(FAULTS))
