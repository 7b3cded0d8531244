"""From cross-validated models to an explained guess for each home, also long after the fit."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from common.arrays import Flags, Floats, Indices
from common.progress import Progress
from modeling.methods.patterns.explainers import EXPLAINERS
from modeling.methods.patterns.features import Matrix
from modeling.methods.patterns.folds import CrossFit, most_alike
from modeling.methods.patterns.forest import ForestFold, Forests
from modeling.methods.patterns.results import Prediction
from modeling.methods.patterns.salience import high_hours
from modeling.methods.patterns.skill import calibration_of, is_sure
from modeling.methods.patterns.trees import Trees
from modeling.methods.patterns.weeks import Weeks

LIVED_IN_KWH = 1  # a day
FLAT_KWH = 0.005


@dataclass(frozen=True)
class Answered:
    """The homes that answered a question, against which each guess is judged and worded."""

    days: Floats  # homes × hours
    says_yes: Flags
    calibration: Floats  # of their out-of-fold scores

    @classmethod
    def of(cls, fit: CrossFit) -> Self:
        homes = fit.answered
        says_yes = fit.answers[homes] == 1
        calibration = calibration_of(says_yes, fit.scores(homes)[homes])
        return cls(fit.weeks.only(homes).typical_days(), says_yes, calibration)


@dataclass(frozen=True)
class Guesser:
    """All that guessing needs of one question's forests. It describes single homes."""

    answered: Answered
    held_out_by: Indices  # the fold of each home that answered
    trees: list[Trees]  # by fold
    baselines: list[Matrix]
    explainer: str
    seed: int

    @classmethod
    def of(cls, fit: Forests, explainer: str, seed: int) -> Self:
        held_out_by = np.argmax([np.isin(fit.answered, fold.held_out) for fold in fit.folds], 0)
        trees, baselines = [each.trees for each in fit.folds], [each.baseline for each in fit.folds]
        return cls(Answered.of(fit), held_out_by, trees, baselines, explainer, seed)

    def guesses(
        self, weeks: Weeks, places: Indices, progress: Progress = lambda share: None
    ) -> list[Prediction]:
        """Return the guesses for these homes, each by a forest that never saw it.

        `places` has each home's place among those that answered, or -1 if it was not one of them.
        """
        homes = weeks.homes
        nearest = most_alike(weeks.typical_days(), self.answered.days)
        fold_of = self.held_out_by[np.where(places[homes] >= 0, places[homes], nearest)]
        folds = [
            ForestFold(homes[fold_of == number], *kept)
            for number, kept in enumerate(zip(self.trees, self.baselines, strict=True))
        ]
        fit = CrossFit(weeks, np.full(len(places), np.nan), folds)
        return list(guesses_of(fit, self.answered, self.explainer, self.seed, progress))

    def pack(self) -> bytes:
        packed = io.BytesIO()
        np.savez_compressed(
            packed,
            allow_pickle=False,
            held_out_by=self.held_out_by,
            baselines=self.baselines,
            explainer=self.explainer,
            seed=self.seed,
            **vars(self.answered),
            **{f"trees_{number}": each.nodes for number, each in enumerate(self.trees)},
        )
        return packed.getvalue()

    @classmethod
    def unpack(cls, packed: bytes) -> Self:
        with np.load(io.BytesIO(packed), allow_pickle=False) as arrays:
            baselines = list(arrays["baselines"])
            return cls(
                Answered(arrays["days"], arrays["says_yes"], arrays["calibration"]),
                arrays["held_out_by"],
                [Trees(arrays[f"trees_{number}"]) for number in range(len(baselines))],
                baselines,
                str(arrays["explainer"]),
                int(arrays["seed"]),
            )


def guesses_of(
    fit: CrossFit, answered: Answered, explainer: str, seed: int, progress: Progress
) -> Iterator[Prediction]:
    """Yield an explained prediction for each home of which the model is sure enough."""
    homes, days = fit.weeks.homes, fit.weeks.typical_days()
    scores = fit.scores(homes)
    # An empty home has no hours to point at. Nor has a flat curve, made up from a total.
    has_shape = (days.sum(axis=1) >= LIVED_IN_KWH) & (np.ptp(days, axis=1) > FLAT_KWH)
    sure = homes[has_shape & is_sure(scores[homes], answered.calibration)]
    high_if_no, high_if_yes = (
        high_hours(days, answered.days[answered.says_yes == other]) for other in (True, False)
    )
    for done, (fold, weeks) in enumerate(fit.out_of_fold(sure)):
        progress(done / len(fit.folds))
        by_week = EXPLAINERS[explainer](fold, weeks.kwh, np.random.default_rng(seed))
        for home, hours in zip(weeks.homes, weeks.by_home(by_week.sum(axis=1)), strict=True):
            score = float(scores[home])
            is_high = (high_if_yes if score >= 0.5 else high_if_no)[homes.searchsorted(home)]
            yield Prediction(
                int(home), score >= 0.5, round(score, 4), hours.round(5).tolist(), is_high.tolist()
            )
