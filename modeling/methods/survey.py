"""The home × question matrix that every method starts from."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from common.arrays import Flags, Floats, Indices
from meters.usage.plausibility import is_not_outlier

if TYPE_CHECKING:  # every command imports this file, and few need pandas
    import pandas as pd

YES_NO = {"yes": 1, "no": 0, "true": 1, "false": 0}


class Feature(NamedTuple):
    """One numeric column: a question, or one option of a choice question."""

    question: str
    option: int | None = None


@dataclass(frozen=True)
class Survey:
    """Each home's answers as numbers, beside its usage.

    Attributes
    ----------
    answers
        Homes × questions, with NaN for no answer. Yes is 1 and no is 0, agreement runs from 1 to
        5, and a choice is its option's position.
    usage
        Each home's kWh over one period, in the order of the rows.
    options
        The options of each choice question, by its key.
    vouched
        Flags the homes that count however much they use. None flags no home.
    """

    answers: "pd.DataFrame"
    usage: Floats
    options: Mapping[str, Sequence[str]] = field(default_factory=dict)
    vouched: Flags | None = None

    @classmethod
    def from_frames(cls, answers: "pd.DataFrame", kwh: "pd.Series[float]") -> Self:
        """Build a survey of the homes that are in both indexes and have usage.

        Parameters
        ----------
        answers
            Homes × questions, as `answers.csv` holds them. A numeric column stays as it is, yes and
            no become 1 and 0, and any other text becomes a choice with sorted options.
        kwh
            Each home's usage over one period, indexed like `answers`.

        Returns
        -------
        Survey
            The homes in the order of `answers`.

        Raises
        ------
        ValueError
            If no home has both.
        """
        import pandas as pd

        kwh = kwh.reindex(answers.index).dropna()
        if kwh.empty:
            raise ValueError("No home is in the index of both the answers and the usage.")
        columns, options = {}, {}
        for key, given in answers.loc[kwh.index].items():
            if pd.api.types.is_numeric_dtype(given):
                columns[key] = given.astype(float)
                continue
            labels = sorted(set(given.dropna()))
            if {str(label).casefold() for label in labels} <= YES_NO.keys():
                values = {label: YES_NO[str(label).casefold()] for label in labels}
            else:
                values = {label: position for position, label in enumerate(labels)}
                options[str(key)] = labels
            columns[key] = given.map(values).astype(float)
        return cls(pd.DataFrame(columns, kwh.index), np.asarray(kwh, dtype=np.float64), options)

    def __len__(self) -> int:
        return len(self.usage)

    @property
    def respondents(self) -> int:
        """Count the homes that have answered anything."""
        return int(self.answers.notna().any(axis="columns").sum())

    @property
    def names(self) -> list[Hashable]:
        """Return the homes' labels in the index."""
        return self.answers.index.tolist()

    def of_respondents(self) -> Self:
        """Return the homes that have answered anything, or all of them if none has.

        Those who answer may use far less or more than the rest, and estimates are for them.
        """
        rows = np.flatnonzero(self.answers.notna().any(axis="columns"))
        return self.homes(rows) if rows.size else self

    def homes(self, rows: Indices) -> Self:
        """Return the survey of the homes at these positions."""
        vouched = None if self.vouched is None else self.vouched[rows]
        return replace(
            self, answers=self.answers.iloc[rows], usage=self.usage[rows], vouched=vouched
        )

    def plausible(self) -> Self:
        """Return the homes whose usage is near the others', or that are vouched for."""
        is_plausible = is_not_outlier(self.usage) | (self.vouched is not None and self.vouched)
        return self.homes(np.flatnonzero(is_plausible))

    def in_canonical_order(self) -> Self:
        """Return the homes sorted by their data.

        Folds and bootstraps draw by position, which must not depend on who joined first.
        """
        return self.homes(np.lexsort([self.usage, *self.answers.to_numpy(dtype=float).T]))

    def features(self, *, min_answers: int) -> list[Feature]:
        """Return the numeric columns of the questions that have at least `min_answers`."""
        counts = self.answers.count()
        return [
            Feature(question, option)
            for question in counts.index[counts >= min_answers].tolist()
            for option in range(len(self.options.get(question, ()))) or [None]
        ]


def feature_matrix(answers: "pd.DataFrame", features: Sequence[Feature]) -> Floats:
    """Return homes × features. A question that the frame lacks is unanswered."""
    questions = [feature.question for feature in features]
    values = answers.reindex(columns=questions).to_numpy(dtype=float, copy=True)
    for position, feature in enumerate(features):
        if feature.option is not None:
            chosen = values[:, position]
            values[:, position] = np.where(np.isnan(chosen), np.nan, chosen == feature.option)
    return values
