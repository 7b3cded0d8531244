"""Importing the Swiss readings beside pandas, then ten times as many, and too many."""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import groupby, pairwise
from pathlib import Path
from statistics import median

import numpy as np

from benchmarks.common import ENERGYMINDER, Run, Targets, run, scratch_study, shared
from meters.formats.intake.pipeline import MAX_ROWS_OF_A_METER

REPEATS = 7
COPIES = 10
PANDAS = """
import sys, time
import pandas as pd
started = time.perf_counter()
rows = pd.read_csv(sys.argv[1])
for column in ("start", "end"):
    rows[column] = pd.to_datetime(rows[column], utc=True, format="ISO8601")
print(time.perf_counter() - started)
"""
REFUSAL = """
import sys, django
from django.core.management import CommandError, call_command
django.setup()
try:
    call_command("import_readings", sys.argv[1], meter="a", accept_guess=True)
except CommandError as error:
    print(error)
"""

Format = Callable[[int], Iterator[str]]  # the lines of a file with so many readings


def import_into_empty_study(file: str) -> Run:
    shutil.rmtree("data", ignore_errors=True)
    shutil.copytree("empty", "data")
    return run(*ENERGYMINDER, "import_readings", file, "--json")


def write_copies(file: str, *, by_time: bool) -> None:
    """The same homes under ten sets of ids: one home after another, or as a feed grows."""
    header, *lines = Path("usage.csv").read_text().splitlines(keepends=True)
    place = 1 if by_time else 0
    if by_time:
        lines.sort(key=lambda line: line.split(",")[place])
    with Path(file).open("w") as copies:
        copies.write(header)
        for _, group in groupby(lines, key=lambda line: line.split(",")[place]):
            together = list(group)
            for copy in range(COPIES):
                copies.write(str(copy).join(["", *together]))


def minutes(count: int) -> list[str]:
    """The edges of one meter's readings, so that no stamp comes twice in a column."""
    edges = np.datetime64("2015-01-01") + np.arange(count + 1).astype("timedelta64[m]")
    return np.datetime_as_string(edges, "s", timezone="UTC").tolist()


def usage_csv(count: int) -> Iterator[str]:
    yield "meter,start,end,kwh\n"
    yield from (f"a,{start},{end},0.01\n" for start, end in pairwise(minutes(count)))


def opower(count: int) -> Iterator[str]:
    yield "TYPE,DATE,START TIME,END TIME,USAGE,UNITS\n"
    for start, end in pairwise(minutes(count)):
        yield f"Electric usage,{start[:10]},{start[11:16]},{end[11:16]},0.01,kWh\n"


def nem12(count: int) -> Iterator[str]:
    yield "200,NMI1234567,E1,E1,E1,N1,M1,kWh,1,\n"
    for midnight in minutes(count - 1)[::1440]:
        yield f"300,{midnight[:10].replace('-', '')},{'0.01,' * 1440}A\n"


def green_button(count: int) -> Iterator[str]:
    yield "<feed><entry><ReadingType><uom>72</uom></ReadingType></entry><entry><IntervalBlock>\n"
    for minute in range(count):
        period = f"<duration>60</duration><start>{1_420_070_400 + 60 * minute}</start>"
        reading = f"<timePeriod>{period}</timePeriod><value>10</value>"
        yield f"<IntervalReading>{reading}</IntervalReading>\n"
    yield "</IntervalBlock></entry></feed>"


def unknown_table(count: int) -> Iterator[str]:
    yield "Zeitpunkt;Verbrauch (kWh)\n"
    for row, start in enumerate(minutes(count - 1)):
        yield f"{start[8:10]}.{start[5:7]}.{start[:4]} {start[11:16]};0,0{row % 9 + 1}\n"


def write_minutes(lines: Format, count: int) -> None:
    with Path("minutes").open("w") as file:
        file.writelines(lines(count))


def refusal_of(lines: Format, count: int) -> Run:
    with ProcessPoolExecutor(1) as pool:
        pool.submit(write_minutes, lines, count).result()
    refusal = run(sys.executable, "-c", REFUSAL, "minutes")
    if not re.search("has (more than .* readings of one meter|too many readings)", refusal.output):
        sys.exit(f"{lines.__name__} was not refused for its size: {refusal.output}")
    return refusal


def time_refusals(targets: Targets) -> None:
    """One reading too many in each format, beside pandas on as many. More should cost no more."""
    for lines in (usage_csv, opower, nem12, green_button, unknown_table):
        ours = refusal_of(lines, MAX_ROWS_OF_A_METER + 1)
        if lines is usage_csv:
            pandas = run(sys.executable, "-c", PANDAS, "minutes")
        print(
            f"       Refusing {lines.__name__}: {ours.seconds:.1f} s and {ours.megabytes:.0f} MB, "
            f"pandas {pandas.seconds:.1f} s and {pandas.megabytes:.0f} MB, "
            f"ratio {ours.seconds / pandas.seconds:.1f}"
        )
        longer = refusal_of(lines, 2 * MAX_ROWS_OF_A_METER)
        time, memory = longer.seconds / ours.seconds, longer.megabytes / ours.megabytes
        figure = f"Twice as long: ratio {time:.1f} in time and {memory:.1f} in memory"
        targets.check(figure, max(time, memory) < 1.3, "about 1")


def main() -> None:
    targets = Targets()
    with scratch_study():
        subprocess.run(
            [sys.executable, "-B", shared("tools/real_readings.py"), "swiss", "."], check=True
        )
        run(*ENERGYMINDER, "migrate", "--verbosity", "0")
        Path("data").rename("empty")
        Path("one.csv").write_text("meter,start,end,kwh\na,2025-01-01,2025-01-02,1\n")
        baseline, ours, start_up = zip(
            *(
                (
                    run(sys.executable, "-c", PANDAS, "usage.csv"),
                    import_into_empty_study("usage.csv"),
                    import_into_empty_study("one.csv"),
                )
                for _ in range(REPEATS)
            ),
            strict=True,
        )
        pandas, once, fixed = (
            median(each.seconds for each in runs) for runs in (baseline, ours, start_up)
        )
        megabytes = max(each.megabytes for each in ours)
        figure = f"Swiss: {once:.2f} s and {megabytes:.0f} MB, pandas {pandas:.2f} s"
        targets.check(f"{figure}, ratio {once / pandas:.2f}", once <= pandas, "at most 1")
        working = median(float(each.output) for each in baseline)
        print(
            f"       without either's start-up: {once - fixed:.2f} s, pandas {working:.2f} s, "
            f"ratio {(once - fixed) / working:.2f}"
        )

        kwh = json.loads(ours[0].output)["import_kwh"]
        for order in ("meter", "time"):
            # In a process of its own, whose memory no later child inherits.
            with ProcessPoolExecutor(1) as pool:
                pool.submit(write_copies, "ten.csv", by_time=order == "time").result()
            ten = import_into_empty_study("ten.csv")
            is_whole = abs(json.loads(ten.output)["import_kwh"] - COPIES * kwh) < 0.01
            figure = f"Ten times, by {order}: {ten.seconds:.1f} s, ratio {ten.seconds / once:.1f}"
            is_met = is_whole and ten.megabytes < 1000 and ten.seconds < 12 * once
            targets.check(f"{figure}, {ten.megabytes:.0f} MB", is_met, "about 10 times, under 1 GB")
        time_refusals(targets)
    targets.exit()


if __name__ == "__main__":
    main()
