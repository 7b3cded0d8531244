"""The networks beside the forest on the Swiss homes: the command, shuffled answers, and blends.

Name `command`, `shuffled` or `lift` to run only that part.
"""

import json
import os
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.metrics import roc_auc_score

from benchmarks.common import ENERGYMINDER, Targets, run, scratch_study, shared
from benchmarks.patterns import MONDAY
from meters.usage.plausibility import Rulings
from modeling.methods.patterns.fitting import Learner
from modeling.methods.patterns.folds import split
from modeling.methods.patterns.networks import train_networks
from modeling.methods.patterns.results import Model, Training
from modeling.methods.patterns.weeks import Weeks

SHUFFLES = {Model.CNN: 10, Model.INCEPTION_TIME: 3}
CHOOSING_SEEDS, REPORTED_SEEDS = range(100, 103), range(5)
QUANTILES, LAGS = [0.05, 0.25, 0.5, 0.75, 0.95], [1, 2, 3, 4, 6, 8, 12, 96]


def by_command(targets: Targets) -> None:
    os.environ["ENERGYMINDER_TIME_ZONE"] = "Europe/Zurich"
    run(*ENERGYMINDER, "migrate")
    run(*ENERGYMINDER, "import_readings", "usage.csv")
    run(*ENERGYMINDER, "import_survey", "questions.csv", "answers.csv")
    forest = run(*ENERGYMINDER, "fit_patterns")
    compared = run(*ENERGYMINDER, "fit_patterns", "--compare", "--json")
    found = {each["question"]: each["models"] for each in json.loads(compared.output)}
    print(pd.DataFrame(found).round(3))
    for model in SHUFFLES:
        auc = found["heat_pump"][model]
        targets.check(f"{model}: AUC {auc:.3f}", auc >= 0.86, "0.86")
    figure = f"{compared.seconds:.0f} s, {compared.seconds / forest.seconds:.0f} × the forest alone"
    targets.check(figure, compared.seconds < 900, "under 15 minutes")
    figure = f"{compared.megabytes:.0f} MB, {compared.megabytes / forest.megabytes:.1f} ×"
    targets.check(figure, compared.megabytes < 2000, "under 2 GB")


def answered_homes() -> tuple[np.ndarray, np.ndarray]:
    """The plausible homes that answered: days × hours × quarters of kWh, and their heat pumps."""
    usage = pd.read_csv("usage.csv").sort_values(["meter", "start"])
    said = pd.read_csv("answers.csv", index_col="household").heat_pump.sort_index()
    kwh = usage.kwh.clip(lower=0).to_numpy().reshape(len(said), -1, 24, 4)
    is_plausible = Rulings.of(range(len(kwh)), [], []).admit(kwh.sum(axis=(2, 3)).mean(axis=1))
    wanted = said.notna().to_numpy() & is_plausible
    return kwh[wanted], (said[wanted] == "yes").to_numpy(float)


def by_network(model: Model, weeks: Weeks, answers: np.ndarray, seed: int) -> np.ndarray:
    fit = train_networks(model, weeks, answers, Training(seed=seed), lambda share: None)
    return fit.scores(weeks.homes)


def by_forest(weeks: Weeks, answers: np.ndarray, seed: int) -> np.ndarray:
    return Learner(weeks, seed=seed).attempt(answers).scores


def by_cycling(series: np.ndarray, weeks: Weeks, answers: np.ndarray, seed: int) -> np.ndarray:
    """Extra trees on each home's quantiles, ramps and autocorrelations."""
    relative = series / (series.mean(axis=1, keepdims=True) + 1e-6)
    centred, ramps = relative - 1, abs(np.diff(relative))
    spread = (centred**2).mean(axis=1) + 1e-6
    described = np.column_stack(
        [
            *np.quantile(relative, QUANTILES, axis=1),
            *np.quantile(ramps, QUANTILES, axis=1),
            *np.quantile(abs(np.diff(series)), QUANTILES, axis=1),
            *((centred[:, lag:] * centred[:, :-lag]).mean(axis=1) / spread for lag in LAGS),
        ]
    )
    scores = np.full(len(answers), np.nan)
    for known, held_out in split(weeks, answers, seed):
        trees = ExtraTreesClassifier(
            300, min_samples_leaf=2, class_weight="balanced", random_state=0
        )
        trees.fit(described[known.homes], answers[known.homes])
        scores[held_out] = trees.predict_proba(described[held_out])[:, 1]
    return scores


def on_shuffled_answers(targets: Targets, weeks: Weeks, answers: np.ndarray) -> None:
    for model, shuffles in SHUFFLES.items():
        aucs = []
        for seed in range(shuffles):
            shuffled = np.random.default_rng(seed).permutation(answers)
            scores = by_network(model, weeks, shuffled, seed)
            aucs.append(roc_auc_score(shuffled[weeks.homes], scores[weeks.homes]))
        figure = f"{model}, shuffled: {np.mean(aucs):.3f} ({min(aucs):.2f} to {max(aucs):.2f})"
        targets.check(figure, abs(np.mean(aucs) - 0.5) <= 0.07, "0.43 to 0.57")


def lift(targets: Targets, kwh: np.ndarray, weeks: Weeks, answers: np.ndarray) -> None:
    hours, quarters = (each.reshape(len(kwh), -1) for each in (kwh.sum(axis=-1), kwh))
    models: dict[str, Callable[[int], np.ndarray]] = {
        "forest": lambda seed: by_forest(weeks, answers, seed),
        "cnn": lambda seed: by_network(Model.CNN, weeks, answers, seed),
        "hourly cycling": lambda seed: by_cycling(hours, weeks, answers, seed),
        "15-minute cycling": lambda seed: by_cycling(quarters, weeks, answers, seed),
    }
    others = list(models)[1:]
    blends = [[name] for name in models] + [["forest", name] for name in others]
    blends += [["forest", "cnn", name] for name in others[1:]]
    aucs = {}
    for seed in [*CHOOSING_SEEDS, *REPORTED_SEEDS]:
        scores = pd.DataFrame({name: model(seed) for name, model in models.items()}).loc[
            weeks.homes
        ]
        aucs[seed] = {
            " + ".join(blend): roc_auc_score(answers[weeks.homes], scores[blend].mean(axis=1))
            for blend in blends
        }
    table = pd.DataFrame(aucs)
    chosen, reported = (table[list(each)].mean(axis=1) for each in (CHOOSING_SEEDS, REPORTED_SEEDS))
    print(pd.DataFrame({"choosing": chosen, "reported": reported}).round(3))
    best = chosen.idxmax()
    targets.check(f"{best}: AUC {reported[best]:.3f}", reported[best] >= 0.94, "0.94")


def main(parts: list[str]) -> None:
    targets = Targets()
    run(sys.executable, "-B", str(shared("tools/real_readings.py")), "swiss", str(Path()))
    kwh, answers = answered_homes()
    weeks = Weeks.of(kwh.sum(axis=-1), MONDAY)
    if "command" in parts:
        by_command(targets)
    if "shuffled" in parts:
        on_shuffled_answers(targets, weeks, answers)
    if "lift" in parts:
        lift(targets, kwh, weeks, answers)
    targets.exit()


if __name__ == "__main__":
    with scratch_study():
        main(sys.argv[1:] or ["command", "shuffled", "lift"])
