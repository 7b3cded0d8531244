"""The home × question matrix that every method starts from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Indices = NDArray[np.intp]

MAX_TIMES_MEDIAN = 20


class Feature(NamedTuple):
    """One numeric column: a question, or one option of a choice question."""

    question: str
    option: int | None = None


@dataclass(frozen=True)
class Survey:
    """Answers as numbers, NaN where there is none, beside each home's usage.

    Yes is 1 and no is 0, agreement runs from 1 to 5, and a choice is its option's position.
    """

    answers: pd.DataFrame
    usage: Floats
    option_counts: Mapping[str, int] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.usage)

    @property
    def respondents(self) -> int:
        return int(self.answers.notna().any(axis="columns").sum())

    def homes(self, rows: Indices) -> Self:
        return replace(self, answers=self.answers.iloc[rows], usage=self.usage[rows])

    def features(self, *, min_answers: int) -> list[Feature]:
        counts = self.answers.count()
        return [
            Feature(question, option)
            for question in counts.index[counts >= min_answers]
            for option in range(self.option_counts.get(question, 0)) or [None]
        ]


def is_plausible(usage: Floats) -> Flags:
    """False for a gap, and for a meter so far above the rest that it is faulty or no home's."""
    in_use = usage[usage > 0]
    return usage <= MAX_TIMES_MEDIAN * (np.median(in_use) if in_use.size else 0)


def feature_matrix(answers: pd.DataFrame, features: Sequence[Feature]) -> Floats:
    """One column for each feature; a question that the frame lacks is unanswered."""
    questions = [feature.question for feature in features]
    values = answers.reindex(columns=questions).to_numpy(dtype=float, copy=True)
    for position, feature in enumerate(features):
        if feature.option is not None:
            chosen = values[:, position]
            values[:, position] = np.where(np.isnan(chosen), np.nan, chosen == feature.option)
    return values
