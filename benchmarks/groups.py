"""Behaviour groups: planted ones, shuffled answers, real homes, and a city's worth by command."""

import json
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

from benchmarks.common import ENERGYMINDER, Targets, run, scratch_study, write_crowd_study
from modeling.methods.groups.grouping import find_groups
from modeling.methods.groups.results import UNGROUPED

SEEDS = range(5)
FILLED = 0.28
# Homes, questions, groups, and how far a group's chance of a yes lies from a half.
PLANTED = [(627, 100, 3, 0.3), (627, 200, 6, 0.3), (627, 632, 4, 0.15), (300, 200, 2, 0.2)]
# The least that any search must do: load the libraries and read the answers.
BASELINE = (
    "import pandas, sklearn.cluster, sklearn.manifold; pandas.read_csv('answers.csv', dtype=str)"
)


def with_gaps(says_yes: np.ndarray, rng: np.random.Generator) -> pd.DataFrame:
    """Some homes answer far more than others, and early questions get the most answers."""
    homes, questions = says_yes.shape
    chance = rng.beta(1.2, 3, (homes, 1)) * np.linspace(1.7, 0.3, questions)
    is_answered = rng.random(chance.shape) < chance * FILLED / chance.mean()
    return pd.DataFrame(np.where(is_answered, says_yes, np.nan)).add_prefix("q")


def planted(
    homes: int, questions: int, groups: int, lean: float, seed: int
) -> tuple[pd.DataFrame, np.ndarray]:
    rng = np.random.default_rng(seed)
    truth = rng.integers(groups, size=homes)
    chance = 0.5 + lean * rng.choice([-1, 1], (groups, questions))
    return with_gaps(rng.random((homes, questions)) < chance[truth], rng), truth


def shuffled(answers: pd.DataFrame, seed: int) -> pd.DataFrame:
    return pd.DataFrame(
        np.random.default_rng(seed).permuted(answers.to_numpy(), axis=0), columns=answers.columns
    )


def by_degrees(seed: int) -> pd.DataFrame:
    """Answers that follow one to four normal traits, so that homes differ without falling apart."""
    rng, traits = np.random.default_rng(seed), 1 + seed % 4
    leaning = rng.normal(size=(627, traits)) @ rng.normal(0, 0.6, (traits, 200))
    return with_gaps(leaning + rng.normal(size=leaning.shape) > rng.normal(0, 0.4, 200), rng)


def recovery(targets: Targets) -> None:
    false = 0
    for design in PLANTED:
        scores, placed = [], []
        for seed in SEEDS:
            answers, truth = planted(*design, seed)
            groups = find_groups(answers, seed=seed)[1]
            counted = groups != UNGROUPED
            scores.append(
                adjusted_rand_score(truth[counted], groups[counted]) if counted.any() else 0
            )
            placed.append(counted.mean())
            false += bool(find_groups(shuffled(answers, seed), seed=seed)[0].groups)
        figure = (
            f"{design}: ARI {np.mean(scores):.2f} (lowest {min(scores):.2f}) on "
            f"{np.mean(placed):.0%} of the homes"
        )
        targets.check(figure, np.mean(scores) >= 0.8, "0.8")
    targets.check(f"shuffled: groups in {false} of {len(PLANTED) * len(SEEDS)}", not false, "none")
    print(
        "       by degrees:",
        Counter(find_groups(by_degrees(seed))[0].verdict.value for seed in range(12)),
    )


def on_real_homes(*options: str) -> tuple[float, float]:
    """Returns the command's seconds and megabytes."""
    write_crowd_study(Path(), *options)
    for command in (
        ["migrate"],
        ["import_readings", "usage.csv"],
        ["import_survey", "questions.csv", "answers.csv"],
    ):
        run(*ENERGYMINDER, *command)
    search = run(*ENERGYMINDER, "find_groups", "--json")
    found = json.loads(search.output)
    best = next(
        (each["silhouette"] for each in found["candidates"] if each["k"] == found["best_k"]), None
    )
    shown = [
        "verdict",
        "homes",
        "people",
        "dimensions",
        "best_k",
        "silhouette_needed",
        "stability",
        "prediction",
    ]
    print("       RECS", *options, {name: found[name] for name in shown}, "silhouette", best)
    return search.seconds, search.megabytes


def with_planted_groups() -> tuple[float, float]:
    """Real groups cost more, since they are resampled."""
    answers, _ = planted(6000, 632, 5, 0.2, 0)
    answers.replace({0: "no", 1: "yes"}).to_csv("answers.csv", index_label="household")
    pd.DataFrame({"key": answers.columns, "text": answers.columns + "?", "kind": "yes_no"}).to_csv(
        "questions.csv", index=False
    )
    run(*ENERGYMINDER, "migrate")
    run(*ENERGYMINDER, "import_survey", "questions.csv", "answers.csv")
    search = run(*ENERGYMINDER, "find_groups")
    print("       planted:", search.output.splitlines()[0])
    return search.seconds, search.megabytes


def main() -> None:
    targets = Targets()
    recovery(targets)
    with scratch_study():
        on_real_homes()
    for study in (lambda: on_real_homes("--homes", "6000", "--region", "all"), with_planted_groups):
        with scratch_study():
            seconds, megabytes = study()
            baseline = run(sys.executable, "-c", BASELINE)
        figure = f"6,000 × 632 takes {seconds:.0f} s, {seconds / baseline.seconds:.1f} × baseline"
        targets.check(figure, seconds < 60, "under 60 s")
        figure = f"and {megabytes:.0f} MB, {megabytes / baseline.megabytes:.1f} × baseline"
        targets.check(figure, megabytes < 1000, "under 1,000 MB")
    targets.exit()


if __name__ == "__main__":
    main()
