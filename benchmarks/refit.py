"""The commands on a full-size study: a refit's time and memory, and how soon the demo is ready."""

import io
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
from sklearn.metrics import r2_score

from benchmarks.common import ENERGYMINDER, Targets, run, scratch_study, write_crowd_study

# The least that any refit must do: load the libraries and read the answers.
BASELINE = "import pandas, sklearn.model_selection, statsmodels.api; pandas.read_csv('answers.csv')"


def seconds_until_ready(command: str) -> float:
    started = time.perf_counter()
    with subprocess.Popen(
        [*ENERGYMINDER, command, "--port", "0"], stdout=subprocess.PIPE
    ) as server:
        if b"ready" not in server.stdout.readline():
            sys.exit(f"{command} failed")
        seconds = time.perf_counter() - started
        server.terminate()
    return seconds


def main() -> None:
    targets = Targets()
    write_crowd_study(Path())
    empty = seconds_until_ready("serve")
    run(*ENERGYMINDER, "import_readings", "usage.csv")
    run(*ENERGYMINDER, "import_survey", "questions.csv", "answers.csv")
    baseline, refit = run(sys.executable, "-c", BASELINE), run(*ENERGYMINDER, "fit_audit")
    figure = (
        f"a refit takes {refit.seconds:.1f} s, {refit.seconds / baseline.seconds:.1f} × baseline"
    )
    targets.check(figure, refit.seconds < 10, "under 10 s")
    figure = f"and {refit.megabytes:.0f} MB, {refit.megabytes / baseline.megabytes:.1f} × baseline"
    targets.check(figure, refit.megabytes < 500, "under 500 MB")

    estimates = pd.read_csv(
        io.StringIO(run(*ENERGYMINDER, "predict", "holdout/answers.csv").output)
    )
    actual = pd.read_csv("holdout/usage.csv").kwh * 30 / 366
    print(f"       held-out R² of `predict`, seed 1: {r2_score(actual, estimates.kwh_30d):.3f}")

    demo = seconds_until_ready("demo")
    figure = f"the demo is ready in {demo:.0f} s, {demo / empty:.1f} × an empty study"
    targets.check(figure, demo < 60, "under 60 s")
    targets.exit()


if __name__ == "__main__":
    with scratch_study():
        main()
