"""Putting an experiment's respondents through the privacy gate, and fitting its regressions."""

from functools import partial

import cattrs
import numpy as np
import pandas as pd

from audits.experiments import queries, responses
from audits.experiments.options import ATTRIBUTES, VIEWS
from audits.models import Experiment
from common.arrays import Flags
from common.privacy_gate import is_crowd
from common.set_history import Selector, SetHistory
from households.queries import frozen_study
from modeling.fits.publishing import with_history
from modeling.methods.feedback import conjoint, memory
from modeling.methods.feedback.results import Conjoint, Memory, Results

EVERYONE = "everyone"


def score(experiment: Experiment) -> None:
    """Store the results of those respondents who may be shown."""
    with frozen_study():
        revision = queries.revision(experiment)
        tasks = responses.memory_rows(queries.counted(experiment))
        choices = responses.choice_rows(queries.counted(experiment))
    results = Results()
    if not tasks.empty:
        # A history of its own, or a later experiment would make it forget this one's sets.
        released = with_history(f"experiment {experiment.pk}", partial(_released, tasks))
        results = Results(_memory(tasks, released), _conjoint(choices, released))
    Experiment.objects.filter(pk=experiment.pk).update(
        results=cattrs.unstructure(results), results_revision=revision
    )


def _released(tasks: pd.DataFrame, history: SetHistory) -> dict[str, list[int]]:
    """Return the households behind the conjoint, and behind each view's figures.

    Each view waits by itself, since only one of five newcomers may have seen it.
    """
    has_seen = pd.crosstab(tasks["household"], tasks["view"]).reindex(columns=VIEWS) > 0
    selector = history.among(has_seen.index.tolist())
    sets = {EVERYONE: _crowd(selector, EVERYONE, np.ones(len(has_seen), bool))}
    for view in VIEWS:
        sets[view] = _crowd(selector, view.value, has_seen[view].to_numpy())
    return {figure: has_seen.index[homes].tolist() for figure, homes in sets.items()}


def _crowd(selector: Selector, figure: str, wanted: Flags) -> Flags:
    """Return those of the wanted homes that a figure may hold, which is none if they are few."""
    homes = selector.propose(figure, wanted)
    if not is_crowd(homes.sum()):
        return np.zeros_like(homes)
    selector.remember(figure, homes)
    return homes


def _memory(tasks: pd.DataFrame, released: dict[str, list[int]]) -> Memory | None:
    if not all(released[view] for view in VIEWS):
        return None
    by_view = [(tasks["view"] == view) & tasks["household"].isin(released[view]) for view in VIEWS]
    shown = tasks[np.any(by_view, axis=0)].rename(columns={"household": "person"})
    return memory.analyse(shown, [view.value for view in VIEWS])


def _conjoint(choices: pd.DataFrame, released: dict[str, list[int]]) -> Conjoint | None:
    if not released[EVERYONE]:
        return None
    shown = choices[choices["household"].isin(released[EVERYONE])]
    kinds = {name: pd.CategoricalDtype(list(levels)) for name, (_, levels) in ATTRIBUTES.items()}
    person, chosen = shown["household"].to_numpy(), shown["chosen"].to_numpy(bool)
    return conjoint.analyse(conjoint.Choices(person, chosen, shown[list(kinds)].astype(kinds)))
