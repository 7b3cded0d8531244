"""The memory task's six regressions: each measure on the view that was shown."""

import numpy as np
import pandas as pd
from statsmodels.stats.multitest import multipletests

from modeling.methods.feedback import regression
from modeling.methods.feedback.regression import SIGNIFICANCE
from modeling.methods.feedback.results import Difference, Memory, Regression

TIMES = ["reading_seconds", "answer_seconds"]  # whose logarithms are modelled
MEASURES = [*TIMES, "right", "dont_know", "effort", "understanding"]
# Whoever takes longer has put the phone down, and would outweigh many who did not.
SHORTEST_SECONDS, LONGEST_SECONDS = 1, 300


def analyse(tasks: pd.DataFrame, views: list[str]) -> Memory:
    """Compare each view with the first. `tasks` has `person`, `view` and the `MEASURES`."""
    outcomes = tasks[MEASURES].astype(float)
    outcomes[TIMES] = np.log(outcomes[TIMES].clip(SHORTEST_SECONDS, LONGEST_SECONDS))
    person, people = pd.factorize(tasks["person"])
    design = (tasks[["view"]].to_numpy() == np.array(views, object)).astype(float)
    means = np.eye(len(views))
    fits = {name: regression.linear(outcomes[name].to_numpy(), design, person) for name in MEASURES}
    estimates = {
        (measure, view): estimate
        for measure, fit in fits.items()
        for view, mean in zip(views[1:], means[1:], strict=True)
        if (estimate := fit.estimate(mean - means[0]))
    }
    p_values = [1 if each.p is None else each.p for each in estimates.values()]
    is_clear = multipletests(p_values, SIGNIFICANCE, "holm")[0].tolist() if estimates else []
    regressions = {name: Regression(name, float(fits[name].coefficients[0]), []) for name in fits}
    for ((measure, view), estimate), clear in zip(estimates.items(), is_clear, strict=True):
        regressions[measure].differences.append(Difference(view, estimate, clear))
    return Memory(len(people), list(regressions.values()))
