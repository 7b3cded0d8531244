"""The ex-post analysis against its twenty bare forests. `--large` takes ten times the homes."""

import json
import sys
import time
import timeit
from collections.abc import Callable
from pathlib import Path

import django
import numpy as np
from sklearn.ensemble import RandomForestRegressor

from benchmarks.common import ENERGYMINDER, Targets, run, scratch_study, shared, write_crowd_study
from benchmarks.crowd import load
from modeling.methods.expost import forest, published
from modeling.methods.expost.cutoff import cutoff_grid
from modeling.methods.survey import Survey

ANALYZE = ["analyze", "--start", "2020-01-01", "--end", "2021-01-01", "--out", "results"]
LARGE = ["--homes", "6270", "--region", "all"]
ROUNDS = 3
TREES = 500
LARGE_TREES = 50


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def bare_forests(survey: Survey, trees: int = TREES, pairs: int = published.FORESTS) -> float:
    """Seconds for twenty fits, half of them on shuffled columns, and nothing else."""
    matrix = np.array(forest.Design.of(survey).matrix(survey.answers), dtype=float, order="C")
    shuffled = np.random.default_rng(0).permuted(matrix, axis=0)
    bare = RandomForestRegressor(
        trees, max_features=1 / 3, min_samples_leaf=5, oob_score=True, n_jobs=-1
    )
    taken = seconds(lambda: [bare.fit(data, survey.usage) for data in [matrix, shuffled] * pairs])
    return taken * published.FORESTS / pairs


def import_study(*options: str) -> None:
    write_crowd_study(Path(), *options)
    run(*ENERGYMINDER, "migrate")
    run(*ENERGYMINDER, "import_readings", "usage.csv")
    run(*ENERGYMINDER, "import_survey", "questions.csv", "answers.csv")


def time_the_grid(targets: Targets) -> None:
    cases = json.loads(shared("reference/topk.json").read_text())["cases"]
    slowest = max(
        min(timeit.repeat(lambda lists=case["lists"]: cutoff_grid(lists), number=1, repeat=ROUNDS))
        for case in cases
        if case["id"].endswith("n632_m10")
    )
    targets.check(f"the slowest reference grid takes {slowest:.2f} s", slowest < 1, "under 1 s")


def time_the_analysis(targets: Targets) -> None:
    import_study()
    survey, rounds = load(1).survey, []
    for _ in range(ROUNDS):
        bare = bare_forests(survey)
        part = seconds(lambda: published.replicate(survey, (), TREES, np.random.default_rng(0)))
        whole = run(*ENERGYMINDER, *ANALYZE)
        print(f"       bare {bare:.0f} s, published {part:.0f} s, whole {whole.seconds:.0f} s")
        rounds.append([part / bare, whole.seconds / bare, whole.megabytes])
    part, whole, megabytes = np.median(rounds, axis=0)
    targets.check(f"the published part: {part:.2f} × the forests", part <= 1.25, "at most 1.25")
    targets.check(f"`analyze`: {whole:.2f} × the forests", whole <= 3, "at most 3")
    targets.check(f"and {megabytes:.0f} MB", megabytes < 1000, "under 1 GB")


def time_a_large_study() -> None:
    import_study(*LARGE)
    bare = bare_forests(load(1, *LARGE).survey, LARGE_TREES, pairs=1)
    whole = run(*ENERGYMINDER, *ANALYZE, "--trees", str(LARGE_TREES))
    export = run(*ENERGYMINDER, "export", "--out", "all.zip")
    print(f"`analyze` with {LARGE_TREES} trees: {whole.seconds:.0f} s and {whole.megabytes:.0f} MB")
    print(f"That is {whole.seconds / bare:.2f} × twenty bare forests, from timing two of them")
    print(f"`export`: {export.seconds:.0f} s and {export.megabytes:.0f} MB")


if __name__ == "__main__":
    targets = Targets()
    with scratch_study():
        django.setup()
        if "--large" in sys.argv:
            time_a_large_study()
        else:
            time_the_grid(targets)
            time_the_analysis(targets)
    targets.exit()
