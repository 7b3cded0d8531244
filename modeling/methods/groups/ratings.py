"""Answers as the strong (+1) and weak (-1) responses that are factorised."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from households.privacy import MIN_HOMES
from modeling.methods.groups.results import Trait
from modeling.methods.survey import Flags, Floats, Indices

TAMED = [2.5, 97.5]  # percentiles
LEAST_ASKED = 0.05  # of the homes. Routing leaves most questions far below that.
LEAST_ANSWERED = 0.15  # of the questions


@dataclass(frozen=True)
class Ratings:
    homes: Indices  # the rows of the answers that count
    traits: list[Trait]
    has_trait: Flags  # homes × traits
    answered: Flags

    @classmethod
    def of(cls, answers: pd.DataFrame, options: Mapping[str, Sequence[str]]) -> Self:
        """`options` are those of the choice questions."""
        respondents = answers.notna().any(axis="columns").sum()
        asked = answers.loc[:, answers.count() >= max(MIN_HOMES, LEAST_ASKED * respondents)]
        homes = np.flatnonzero(
            asked.count(axis="columns") >= max(1, LEAST_ANSWERED * asked.shape[1])
        )
        asked = asked.iloc[homes]
        traits = [
            trait
            for key in asked.columns[asked.nunique() > 1]
            for trait in _traits(key, asked[key].dropna().to_numpy(), options)
        ]
        values = asked[[trait.question for trait in traits]].to_numpy(np.float32)
        answer = np.array([trait.answer for trait in traits], np.float32)
        is_option = np.array([trait.is_option for trait in traits], bool)
        has_trait = np.where(is_option, values == answer, values >= answer)
        return cls(homes, traits, has_trait, ~np.isnan(values))

    @property
    def question_of(self) -> Indices:
        """For each trait, the number of its question."""
        return pd.factorize(np.array([trait.question for trait in self.traits]))[0]

    def centred(self) -> Floats:
        """Less each trait's mean, and 0 for a gap. Uncentred, homes would differ by their gaps."""
        signs = np.where(self.has_trait, 1.0, -1.0) * self.answered
        signs -= signs.sum(axis=0) / self.answered.sum(axis=0) * self.answered
        # Two options say no more than one yes or no does.
        return signs * np.array([0.5**0.5 if trait.is_option else 1 for trait in self.traits])


def _traits(key: str, given: Floats, options: Mapping[str, Sequence[str]]) -> list[Trait]:
    levels, counts = np.unique(given, return_counts=True)
    if key in options:
        return [Trait(key, float(option), is_option=True) for option in levels]
    # Otsu's cut, which leaves the two sides most unlike. One absurd answer must not draw it.
    totals = (levels.clip(*np.percentile(given, TAMED)) * counts).cumsum()
    below = counts.cumsum()[:-1]
    above = len(given) - below
    apart = below * above * (totals[:-1] / below - (totals[-1] - totals[:-1]) / above) ** 2
    return [Trait(key, float(levels[apart.argmax() + 1]))]
