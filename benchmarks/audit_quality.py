"""How well each audit method predicts, and how often it is fooled, on studies of RECS homes."""

from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial

import django
import numpy as np
import pandas as pd
from sklearn.metrics import r2_score

from benchmarks.common import Targets, scratch_study
from benchmarks.crowd import load, share
from modeling.methods.audit import METHODS, fit_audit

SEEDS = range(1, 11)
NOISE_SEEDS = range(1, 61)
FULL_SIZE = 627


def score(seed: int, homes: int) -> list[dict]:
    study = load(seed, "--homes", str(homes))
    rows = []
    for method in METHODS:
        model = fit_audit(study.survey, method).model
        acting = {term.question for term in model.terms}
        rows.append(
            {
                "homes": homes,
                "method": method,
                "r2": r2_score(study.holdout.usage, model.predict(study.holdout.answers)),
                "found": bool(model.questions),
                "named": len(model.questions),
                "decoys": share(set(model.questions), study.decoys),
                "acting": len(acting),
                "acting decoys": share(acting, study.decoys),
            }
        )
    return rows


def fooled(seed: int) -> dict[str, bool]:
    survey = load(seed, "--noise").survey
    return {method: bool(fit_audit(survey, method).model.questions) for method in METHODS}


def disturbed(seed: int) -> list[dict]:
    """The relative change in every other home's estimate when one home's data is absurd."""
    study = load(seed)
    survey = study.survey
    culprit = int(survey.answers.count(axis="columns").argmax())
    usage, answers = survey.usage.copy(), survey.answers.copy()
    usage[culprit] *= 100
    answers.loc[answers.index[culprit], study.numeric] = 1e9
    faults = {
        "a meter × 100": replace(survey, usage=usage),
        "answers of 1e9": replace(survey, answers=answers),
    }
    others = survey.answers.drop(survey.answers.index[culprit])
    rows = []
    for method in METHODS:
        before = fit_audit(survey, method).model.predict(others)
        for fault, faulty in faults.items():
            moved = np.abs(fit_audit(faulty, method).model.predict(others) / before - 1)
            figures = {"mean": moved.mean(), "p99": np.percentile(moved, 99), "max": moved.max()}
            rows.append({"fault": fault, "method": method, **figures})
    return rows


def table(results: list[list[dict]]) -> pd.DataFrame:
    return pd.DataFrame([row for rows in results for row in rows])


def main() -> None:
    targets = Targets()
    with ProcessPoolExecutor(initializer=django.setup) as pool:
        runs = [
            rows
            for homes in (FULL_SIZE, 250, 120)
            for rows in pool.map(partial(score, homes=homes), SEEDS)
        ]
        quality = table(runs).groupby(["homes", "method"], sort=False).mean()
        print("Means over seeds 1 to 10:", quality.round(3).to_string(), sep="\n")
        best = quality.loc[FULL_SIZE, "screened"]
        targets.check(f"held-out R² {best.r2:.3f}", best.r2 >= 0.22, "0.22, aiming for 0.27")
        targets.check(f"decoys {best.decoys:.1%}", best.decoys <= 0.1, "at most 10%")

        findings = pd.DataFrame(pool.map(fooled, NOISE_SEEDS)).sum()
        figure = f"a finding in {findings.screened} of 60 noise studies; paper: {findings.paper}"
        targets.check(figure, findings.screened <= 7, "at most 7")

        moves = table(list(pool.map(disturbed, SEEDS))).groupby(["method", "fault"])
        print("Change in the others' estimates, mean of seeds:", moves.mean().round(3), sep="\n")
        print("Worst seed:", moves.max().round(3), sep="\n")
        worst = moves.max().loc["screened", "mean"].max()
        targets.check(f"estimates move {worst:.1%} on average, at worst", worst < 0.1, "under 10%")
    targets.exit()


if __name__ == "__main__":
    with scratch_study():
        main()
