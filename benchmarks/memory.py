"""The memory of `serve` and its workers: `python -m benchmarks.memory [empty] [demo] [study]`.

It is the sum of their PSS, which counts a shared page once. The site is told that it has 1 GB, but
nothing enforces that: `--megabytes` tells it otherwise. `study` has 600 homes, and gives every
lane work at once. Linux only.
"""

import argparse
import os
import sqlite3
import subprocess
import sys
import threading
import time
import urllib.request
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

import psutil

from benchmarks.common import ENERGYMINDER, Targets, run, scratch_study

IDLE_MB = {"empty": 300, "demo": 500, "study": 500}
CAP_MB = 1024
HOMES = 600
QUIET_SECONDS = 25  # longer than a worker or the language model stays
EVERY_LANE = """
from datetime import timedelta
from django.utils import timezone
from energyminder.exports.tasks import prepare_export
from energyminder.models import Export
from jobs.operations import enqueue, enqueue_for
from meters.imports.tasks import clear_imports_away
from modeling.analyses import operations as analyses
from modeling.patterns.tasks import refit_patterns

analyst, today = User.objects.create_superuser("analyst@example.org"), timezone.now().date()
enqueue(refit_patterns)
enqueue(clear_imports_away)
enqueue_for(prepare_export, Export())
analyses.start(Analysis(start=today - timedelta(60), end=today, trees=100), by=analyst)
"""


def megabytes(server: psutil.Process) -> dict[str, float]:
    """Return the PSS of each of the server's processes, by its role."""
    found = {}
    for each in [server, *server.children(recursive=True)]:
        with suppress(psutil.Error, IndexError):
            command = each.cmdline()
            # Until it has started, a child is a second view of its parent's memory.
            if each == server or command != server.cmdline():
                role = "pages" if each == server else command[-1]
                found[role] = found.get(role, 0) + each.memory_full_info().pss / 2**20
    return found


def in_words(parts: dict[str, float]) -> str:
    each = ", ".join(f"{role} {size:.0f}" for role, size in parts.items())
    return f"{sum(parts.values()):.0f} MB ({each})"


def jobs_with(*statuses: str) -> list[str]:
    (file,) = [*Path("data").glob("*.sqlite3"), *Path("data/demo").glob("*.sqlite3")]
    with closing(sqlite3.connect(file, timeout=20)) as database:
        rows = database.execute("SELECT kind, status FROM jobs_job").fetchall()
    return [kind for kind, status in rows if status in statuses]


def wait_until_quiet(is_busy: Callable[[], object]) -> None:
    busy_at = time.monotonic()
    while time.monotonic() < busy_at + QUIET_SECONDS:
        time.sleep(1)
        if is_busy():
            busy_at = time.monotonic()


def measure(name: str, targets: Targets) -> None:
    if name == "study":
        run(sys.executable, "-m", "benchmarks.city_study", str(HOMES), "0")
        run(*ENERGYMINDER, "shell", "-v0", "-c", EVERY_LANE)
    command = [*ENERGYMINDER, "demo" if name == "demo" else "serve", "--port", "0"]
    samples, ended = [], threading.Event()
    with psutil.Popen(command, stdout=subprocess.PIPE, text=True) as server:

        def sample() -> None:
            while not ended.wait(0.25):
                samples.append(megabytes(server))

        threading.Thread(target=sample, daemon=True).start()
        try:
            url = server.stdout.readline().split()[4]
            urllib.request.urlopen(f"{url}account/login/").close()
            wait_until_quiet(lambda: jobs_with("queued", "running"))
            idle = megabytes(server)
        finally:
            ended.set()
            server.terminate()
    peak = max(samples, key=lambda parts: sum(parts.values()))
    most = {role: max(each.get(role, 0) for each in samples) for one in samples for role in one}
    is_small = sum(idle.values()) <= IDLE_MB[name]
    targets.check(f"{name}, idle: {in_words(idle)}", is_small, f"{IDLE_MB[name]} MB")
    targets.check(f"{name}, peak: {in_words(peak)}", sum(peak.values()) <= CAP_MB, f"{CAP_MB} MB")
    failed = jobs_with("failed")
    targets.check(
        f"{name}: {len(jobs_with('done'))} jobs done, failed: {failed}", not failed, "none"
    )
    print(f"       each process at its largest: {in_words(most)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="*", default=list(IDLE_MB))
    parser.add_argument("--megabytes", default=str(CAP_MB))
    options, targets = parser.parse_args(), Targets()
    os.environ["ENERGYMINDER_MEMORY_MB"] = options.megabytes
    for study in options.studies:
        with scratch_study():
            measure(study, targets)
    targets.exit()
