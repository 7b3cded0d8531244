"""Fifty households answer on SQLite, first by themselves, then during an import and an analysis."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from pathlib import Path
from threading import Event

import pandas as pd

from benchmarks.city_study import a_days_readings
from benchmarks.common import ENERGYMINDER, Targets, run, scratch_study
from benchmarks.load import Load, in_words, put_under_load, serving

HOUSEHOLDS = 50
SECONDS = 120
IMPORTED_METERS, IMPORTED_DAYS = 5000, 14


def write_usage(path: Path, weeks_ago: int) -> None:
    meters = pd.Series(10.0, [f"other {number}" for number in range(IMPORTED_METERS)])
    first = int(pd.Timestamp(datetime.now(UTC).date() - timedelta(weeks=weeks_ago)).timestamp())
    rows = pd.concat(a_days_readings(meters, first + 86_400 * day) for day in range(IMPORTED_DAYS))
    for side in ("start", "end"):
        codes, moments = pd.factorize(rows[side])
        stamps = pd.to_datetime(moments, unit="s").strftime("%Y-%m-%dT%H:%MZ")
        rows[side] = pd.Categorical.from_codes(codes, stamps)
    rows.to_csv(path, index=False)


def keep_importing(enough: Event) -> int:
    """Each is undone, so that the next is stored anew, and erased while that goes on."""
    imports = 0
    while not enough.is_set():
        said = run(*ENERGYMINDER, "import_readings", "others.csv").output
        run(*ENERGYMINDER, "undo_import", said.partition(":")[0].split()[-1])
        imports += 1
    return imports


def measure(*, busy: bool) -> Load:
    run(sys.executable, "-m", "benchmarks.city_study", "627", str(HOUSEHOLDS))
    if not busy:
        with serving() as url:
            return put_under_load(url, HOUSEHOLDS, SECONDS)
    write_usage(Path("others.csv"), weeks_ago=3)
    today, enough = datetime.now(UTC).date(), Event()
    period = ["--start", str(today - timedelta(90)), "--end", str(today)]
    analyze = [*ENERGYMINDER, "analyze", *period, "--out", "results"]
    with (
        serving() as url,
        subprocess.Popen(analyze, stdout=subprocess.DEVNULL) as analysis,
        ThreadPoolExecutor() as pool,
    ):
        importing = pool.submit(keep_importing, enough)
        load = put_under_load(url, HOUSEHOLDS, SECONDS)
        enough.set()
        print(f"       {importing.result()} imports of 3.4 million readings ran meanwhile")
        if analysis.wait():
            sys.exit("The analysis failed.")
    return load


def main() -> None:
    targets = Targets()
    for busy, name in [(False, "alone"), (True, "during imports and an analysis")]:
        with scratch_study():
            load = measure(busy=busy)
        figure = f"{name}: {in_words(load)}; saving an answer {load.describe('saving an answer')}"
        targets.check(figure, not load.errors + load.lost, "no error")
    targets.exit()


if __name__ == "__main__":
    main()
