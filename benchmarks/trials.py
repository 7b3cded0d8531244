"""Trials on the London homes: false alarms, a planted saving, and the outlook's promise."""

import json
import sys
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd

from benchmarks.common import ENERGYMINDER, Targets, run, scratch_study, shared
from meters.plausibility import Rulings
from modeling.methods.groups.results import UNGROUPED
from modeling.methods.trials.design import assign, outlook
from modeling.methods.trials.effects import effects
from modeling.methods.trials.evaluation import evaluate
from modeling.methods.trials.outcomes import BASELINE_DAYS, Daily, Outcomes

START, DAYS = date(2013, 4, 1), 90
DRAWS = 1000
REPORTS = 200
SAVING = 0.1


def london(start: date) -> tuple[list[str], Daily]:
    usage = pd.read_csv("usage.csv")
    kwh = usage.assign(day=pd.to_datetime(usage.start.str[:10])).pivot(
        index="meter", columns="day", values="kwh"
    )
    kwh = kwh.reindex(
        columns=pd.date_range(
            start - pd.Timedelta(days=BASELINE_DAYS), periods=BASELINE_DAYS + DAYS
        )
    )
    rulings = Rulings.of(range(len(kwh)), [], [])
    covered = kwh.notna().to_numpy(float)
    return list(kwh.index), Daily(
        kwh.fillna(0).to_numpy(), covered, np.zeros(kwh.shape, bool), rulings
    )


def drawn(outcomes: Outcomes, arms: list[np.ndarray], saving: float = 0) -> pd.DataFrame:
    found = [
        effects(replace(outcomes, during=outcomes.during * (1 - saving * arm)), arm, fewest=3)[1]
        for arm in arms
    ]
    table = pd.DataFrame(found)
    return table.assign(
        covers=(table.low <= -100 * saving) & (table.high >= -100 * saving),
        error=(np.log1p(table.high / 100) - np.log1p(table.low / 100)) / 2 / 1.96,
    )


def by_command(targets: Targets, meters: list[str], arm: np.ndarray, expected: float) -> None:
    pd.DataFrame({"meter": meters, "arm": np.where(arm, "letter", "control")}).to_csv(
        "arms.csv", index=False
    )
    run(*ENERGYMINDER, "migrate")
    run(*ENERGYMINDER, "import_readings", "usage.csv")
    report = run(
        *ENERGYMINDER,
        "trial_report",
        "arms.csv",
        "--start",
        str(START),
        "--end",
        "2013-06-30",
        "--json",
    )
    effect = json.loads(report.output)["letter"]["effect"]
    targets.check(
        f"trial_report gives {effect:.4f}% on the first draw",
        abs(effect - expected) < 1e-3,
        f"{expected:.4f}%",
    )


def false_recommendations(targets: Targets, daily: Daily, rng: np.random.Generator) -> None:
    before, reports = Outcomes.of(daily, DAYS).before, []
    for seed in range(REPORTS):
        groups = rng.integers(4, size=len(before))
        arms = assign(before, groups, 4, [seed])
        reports.append(evaluate(daily, arms, groups, ["", "portal", "email", "email"], days=DAYS))
    false = sum(bool(report.recommendations) for report in reports)
    targets.check(
        f"4 arms, 4 groups, no treatment: a recommendation in {false} of {REPORTS}",
        false <= 0.05 * REPORTS,
        "5%",
    )
    rate = np.mean([report.successes[0].rate for report in reports])
    print(f"       the paper's success rate is then {rate:.0%}")


def main() -> None:
    targets, rng = Targets(), np.random.default_rng(0)
    run(sys.executable, "-B", str(shared("tools/real_readings.py")), "london", ".")
    meters, daily = london(START)
    outcomes, homes = Outcomes.of(daily, DAYS), len(meters)
    arms = [rng.permutation(homes) % 2 for _ in range(DRAWS)]

    nothing = drawn(outcomes, arms)
    covers = nothing.covers.mean()
    figure = f"{np.isfinite(outcomes.during).sum()} homes: {covers:.1%} of intervals cover zero"
    targets.check(figure, 0.93 <= covers <= 0.97, "93% to 97%")
    planted = drawn(outcomes, arms, SAVING)
    figure = (
        f"a saving of 10% comes out at {planted.effect.mean():.2f}%, covered in "
        f"{planted.covers.mean():.1%}"
    )
    targets.check(figure, abs(planted.effect.mean() + 10) < 1, "within one point")
    unknown = np.full(homes, np.nan)
    raw = drawn(replace(outcomes, before=unknown, lately=unknown), arms).error.mean()
    figure = f"adjusting takes the standard error from {raw:.2%} to {nothing.error.mean():.2%}"
    targets.check(figure, nothing.error.mean() <= raw / 2, "half")

    ungrouped = np.full(homes, UNGROUPED)
    blocked = [assign(outcomes.before, ungrouped, 2, [seed]) for seed in range(DRAWS)]
    print(
        f"       with the portal's stratified draw, "
        f"{drawn(outcomes, blocked).covers.mean():.1%} cover zero"
    )
    small = [drawn(outcomes.only(rng.permutation(homes) < 60), [arm]) for arm in arms]
    print(f"       with 60 homes, {pd.concat(small).covers.mean():.1%} cover zero")
    promised = outlook(Outcomes.of(london(date(2013, 1, 1))[1], DAYS), ungrouped, 2)
    power = (drawn(outcomes, blocked, promised.detectable / 100).high < 0).mean()
    print(
        f"       the quarter before promises to detect {promised.detectable:.1f}%, which "
        f"{power:.0%} of draws do"
    )
    print(f"       2% would take {promised.homes_for_usual_saving:,} homes")

    false_recommendations(targets, daily, rng)
    by_command(targets, meters, arms[0], nothing.effect[0])
    targets.exit()


if __name__ == "__main__":
    with scratch_study():
        main()
