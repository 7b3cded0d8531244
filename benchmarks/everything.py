"""Times every page, API list, job and command at three sizes, and prints the worst growth first.

The usual study has 627 homes and 90 days. The others have ten times the homes, or the days.
A page may then take twice as long, and a job or command ten times. Times are CPU seconds.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path

from benchmarks.common import Targets, run, scratch_study
from benchmarks.everything_timing import MINIMAL_PAGE, PARTS, Timing

SIZES = {"usual": (627, 90), "homes": (6270, 90), "days": (627, 900)}
MOST_GROWTH = {"pages": 2, "jobs": 10, "commands": 10}
MOST_TIMES_MINIMAL = 3
NOISE = 0.005  # seconds. Anything quicker counts as this.


@dataclass(frozen=True)
class Row:
    """One page, job or command, with its timing at each size."""

    part: str
    name: str
    timings: dict[str, Timing]
    paces: dict[str, float]  # the minimal page at each size against the usual, as machines drift

    @property
    def usual(self) -> Timing:
        return self.timings["usual"]

    @property
    def growth(self) -> float:
        longest = max(each.seconds / self.paces.get(size, 1) for size, each in self.timings.items())
        return longest / max(self.usual.seconds, NOISE)

    @property
    def share_of_allowed(self) -> float:
        return self.growth / MOST_GROWTH[self.part]

    @property
    def problems(self) -> str:
        found = self.timings.items()
        return "; ".join(f"{size}: {each.problem}" for size, each in found if each.problem)

    def __str__(self) -> str:
        times = "".join(f"{1000 * each.seconds:10,.0f}" for each in self.timings.values())
        return f"{times}  {self.part[:-1]} {self.name}  {self.problems}".rstrip()


def built(size: str, studies: Path) -> Path:
    """Return the folder of a study of this size, building it unless an earlier run has."""
    homes, days = SIZES[size]
    folder = studies / f"{homes}-homes-{days}-days"
    if not (folder / "study.json").exists():
        print(f"Building {folder.name}", file=sys.stderr)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        with chdir(folder):
            run(sys.executable, "-m", "benchmarks.everything_study", str(homes), str(days))
    return folder


def timed(part: str, study: Path, only: str, limit: int) -> dict[str, Timing]:
    """Time one part on a copy of a study, which it may change."""
    print(f"Timing the {part} of {study.name}", file=sys.stderr)
    with tempfile.TemporaryDirectory() as copy:
        shutil.copytree(study, copy, dirs_exist_ok=True)
        command = [sys.executable, "-m", "benchmarks.everything_timing", part, only, str(limit)]
        subprocess.run(command, cwd=copy, check=True, stdout=subprocess.DEVNULL)
        found = json.loads(Path(copy, "timings.json").read_text())
    return {name: Timing(*fields) for name, fields in found.items()}


def report(rows: list[Row], sizes: list[str]) -> None:
    targets, heading = Targets(), "".join(f"{size:>10}" for size in sizes)
    measured = [row for row in rows if row.usual.seconds]
    print(f"growth{heading}  (ms)")
    for row in sorted(measured, key=lambda row: -row.share_of_allowed):
        print(f"{row.growth:6.1f}{row}")

    misses = {"Growing faster than allowed": [row for row in measured if row.share_of_allowed > 1]}
    if minimal := next((row for row in rows if row.name == MINIMAL_PAGE), None):
        print(f"\n times{heading}  (ms) Households' pages against the minimal page, at worst")
        ratios = [
            (max(row.timings[size].seconds / minimal.timings[size].seconds for size in sizes), row)
            for row in measured
            if row.usual.is_households
        ]
        for ratio, row in sorted(ratios, key=lambda each: -each[0]):
            print(f"{ratio:6.1f}{row}")
        slow = [row for ratio, row in ratios if ratio > MOST_TIMES_MINIMAL]
        misses[f"Households' pages over {MOST_TIMES_MINIMAL} times the minimal page"] = slow

    untimed = defaultdict(list)
    for row in rows:
        if not row.usual.seconds:
            untimed[f"{row.part}, {row.usual.problem or row.usual.excuse}"].append(row.name)
    for reason, names in untimed.items():
        print(f"\nNot timed ({reason}): {' '.join(names)}")
    print()
    misses["Failed, stopped or forgotten"] = [row for row in rows if row.problems]
    for figure, missing in misses.items():
        targets.check(f"{figure}: {len(missing)}", not missing, "none")
    targets.exit()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--only", default="", metavar="REGEX", help="the names to time")
    parser.add_argument(
        "--times-ten", nargs="*", choices=["homes", "days"], default=list(SIZES)[1:]
    )
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the studies here for reuse")
    parser.add_argument("--limit", type=int, default=900, help="seconds for a job or command")
    options = parser.parse_args()
    kept, sizes = options.keep and options.keep.resolve(), ["usual", *options.times_ten]

    os.environ |= {"EMAIL_URL": "", "ENERGYMINDER_TEXT_MODEL": "off"}
    os.environ["OMP_NUM_THREADS"] = "1"  # a thread that waits for another counts as CPU time
    rows = []
    with scratch_study():
        studies = {size: built(size, kept or Path.cwd()) for size in sizes}
        for part in options.parts:
            found = {
                size: timed(part, studies[size], options.only, options.limit) for size in sizes
            }
            least = {size: found[size][MINIMAL_PAGE].seconds for size in sizes if part == "pages"}
            paces = {size: seconds / least["usual"] for size, seconds in least.items()}
            for name in found["usual"]:
                rows.append(Row(part, name, {size: found[size][name] for size in sizes}, paces))
    report(rows, sizes)


if __name__ == "__main__":
    main()
