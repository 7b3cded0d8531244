"""A fitted audit model as plain numbers: enough to estimate and explain any home."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from common.arrays import Flags, Floats
from modeling.methods.imputation import fill_gaps
from modeling.methods.survey import Feature, feature_matrix

if TYPE_CHECKING:  # every command imports this file, and few need pandas
    import pandas as pd

Z_80, Z_95 = 1.2816, 1.96


class Basis(StrEnum):
    """What a weight rests on."""

    SURVEY = "survey"  # the national survey, which this study has neither borne out nor overruled
    CONFIRMED = "confirmed"  # that survey, and this study's homes bear it out
    STUDY = "study"  # this study's homes alone


@dataclass(frozen=True)
class Term:
    """One column of the regression.

    Attributes
    ----------
    question, option
        The question's key and, for a choice, the position of the option.
    answers
        How many homes answered.
    centre, scale, power
        An answer becomes the z-score (answer ** power - centre) / scale.
    low, high
        Answers beyond these bounds are outliers.
    weight, margin
        The coefficient of the z-score, and half the width of its 95% interval.
    selected
        Whether it may be named: AIC chose it, or it is a starter. Others only refine the estimate.
    supported_sign
        The sign of its correlation with usage if that passed screening, and otherwise 0.
    only_if
        Another question's key and option, without which the term's value is 0.
    basis
        What its weight rests on.
    """

    question: str
    option: int | None
    answers: int
    centre: float
    scale: float
    low: float
    high: float
    weight: float
    margin: float
    selected: bool = True
    supported_sign: int = 0
    power: float = 1
    only_if: tuple[str, int] | None = None
    basis: Basis = Basis.STUDY

    def times(self, factor: float) -> Self:
        """Return the term with its weight multiplied."""
        weight, margin = self.weight * factor, self.margin * factor
        return replace(self, weight=weight, margin=margin, selected=self.selected and bool(factor))


def z_scores(values: Floats, terms: Sequence[Term]) -> Floats:
    """Return the z-scores of homes × terms, with each answer moved within its bounds."""
    low, high, power, centre, scale = np.reshape(
        [(term.low, term.high, term.power, term.centre, term.scale) for term in terms], (-1, 5)
    ).T
    return (values.clip(low, high) ** power - centre) / scale


def values_of(answers: "pd.DataFrame", terms: Sequence[Term]) -> Floats:
    """Return homes × terms, with 0 or 1 for an option."""
    return _values(lambda features: feature_matrix(answers, features), terms)


def _values(read: Callable[[list[Feature]], Floats], terms: Sequence[Term]) -> Floats:
    values = read([Feature(term.question, term.option) for term in terms])
    for column, term in zip(values.T, terms, strict=True):
        if term.only_if:
            column *= np.where(column == 0, 0, read([Feature(*term.only_if)])[:, 0])
    return values


@dataclass(frozen=True)
class Explanation:
    """One home's estimate, and what each answer adds to it.

    Attributes
    ----------
    estimate
        Its usage in kWh, as `AuditModel.predict` gives it.
    effects
        The SHAP value in kWh of every question with a term, by key.
    margins
        Half the width of each effect's 80% interval.
    """

    estimate: float
    effects: dict[str, float]
    margins: dict[str, float]


@dataclass(frozen=True)
class AuditModel:
    """A linear model of usage, or of its square root, on z-scored answers.

    Attributes
    ----------
    intercept, terms
        The regression. Without terms, every estimate is the intercept.
    drops_outliers
        Whether an outlier counts as unanswered. Otherwise it is moved to the nearest bound.
    covariance
        That of the terms' z-scores, to impute gaps. Without it, a gap is the mean answer.
    squared
        Whether the terms add up to the square root of usage.
    offset
        Added after squaring, to make the mean estimate the mean usage.
    shifts
        By question, what having answered it adds, whatever the answer. It is never named.
    uncertainty
        The covariance of the weights. Without it, their margins count as independent.
    """

    intercept: float
    terms: tuple[Term, ...] = ()
    drops_outliers: bool = False
    covariance: list[list[float]] | None = None
    squared: bool = False
    offset: float = 0.0
    shifts: dict[str, float] = field(default_factory=dict)
    uncertainty: list[list[float]] | None = None

    @property
    def questions(self) -> list[str]:
        """Return the keys of the selected questions, in the order in which they entered."""
        return list(dict.fromkeys(term.question for term in self.terms if term.selected))

    def predict(self, answers: "pd.DataFrame") -> Floats:
        """Estimate the usage of many homes.

        Parameters
        ----------
        answers
            Homes × questions, coded as in `Survey.answers`. A missing column is unanswered.

        Returns
        -------
        numpy.ndarray
            Each row's kWh, over the period of the usage that the model was fitted on.
        """
        answered = answers.reindex(columns=list(self.shifts)).notna().to_numpy(float)
        totals = self._scores(values_of(answers, self.terms)) @ self._weights
        return self._to_kwh(totals + answered @ np.array(list(self.shifts.values())))

    def explain(self, answers: Mapping[str, float]) -> Explanation:
        """Estimate one home's usage, and attribute it to the questions.

        Parameters
        ----------
        answers
            Its answers by key, coded as in `Survey.answers`. Leave out the unanswered ones.

        Returns
        -------
        Explanation
            The estimate, and each question's SHAP value.
        """
        scores = self._scores(self._one_home(answers))[0]
        total, shift = scores @ self._weights, self._shift(answers)
        slope = 1.0
        if self.squared:
            # The Shapley value of c in (a + Σc)² is c(2a + Σc). A root cannot fall below zero.
            reach = max(total, -(level := self.intercept + shift))
            slope = (2 * level + reach) * (reach / total if reach > total else 1)
        by_question = self._membership * scores * slope
        variances = (by_question @ self._uncertainty * by_question).sum(axis=1).clip(0)
        return Explanation(
            float(self._to_kwh(total + shift)),
            dict(zip(self._keys, (by_question @ self._weights).tolist(), strict=True)),
            dict(zip(self._keys, (Z_80 * np.sqrt(variances)).tolist(), strict=True)),
        )

    def what_if(self, answers: Mapping[str, float], question: str, values: list[float]) -> Floats:
        """Return one home's estimate with each of these answers to a question, all else equal.

        The guesses at its unanswered questions stay as they are.
        """
        imagined = np.vstack([self._one_home({**answers, question: value}) for value in values])
        own = np.array([term.question == question for term in self.terms])
        scores = self._known_scores(imagined)
        scores = np.where(np.isnan(scores) & ~own, self._scores(self._one_home(answers)), scores)
        return self._to_kwh(np.nan_to_num(scores) @ self._weights + self._shift(answers))

    def times(self, factors: Mapping[str, float]) -> Self:
        """Return the model with some questions' weights multiplied. One with 0 is not named."""
        each = [factors.get(term.question, 1) for term in self.terms]
        terms = tuple(term.times(factor) for term, factor in zip(self.terms, each, strict=True))
        uncertainty = self._uncertainty * np.outer(each, each)
        return replace(self, terms=terms, uncertainty=uncertainty.tolist())

    def sharpness(self, unanswered: Collection[str]) -> float:
        """Return the share of the linear predictor's variance that the other answers explain."""
        covariance = np.array(self.covariance or np.eye(len(self.terms)))
        known = np.flatnonzero([term.question not in unanswered for term in self.terms])
        with_predictor = covariance @ self._weights
        explained = with_predictor[known] @ np.linalg.solve(
            covariance[np.ix_(known, known)], with_predictor[known]
        )
        return float(explained / (self._weights @ with_predictor))

    @cached_property
    def _weights(self) -> Floats:
        return np.array([term.weight for term in self.terms])

    @cached_property
    def _uncertainty(self) -> Floats:
        return np.array(self.uncertainty or np.diag([(t.margin / Z_95) ** 2 for t in self.terms]))

    @cached_property
    def _keys(self) -> list[str]:
        return list(dict.fromkeys(term.question for term in self.terms))

    @cached_property
    def _membership(self) -> Flags:
        """Return questions × terms, true where the term is the question's."""
        return np.array(self._keys, object)[:, None] == [term.question for term in self.terms]

    def _shift(self, answers: Collection[str]) -> float:
        return sum(step for question, step in self.shifts.items() if question in answers)

    def _one_home(self, answers: Mapping[str, float]) -> Floats:
        """Return one row like `values_of`. A page cannot spare the time that a frame costs."""

        def read(features: list[Feature]) -> Floats:
            given = np.array([answers.get(each.question, np.nan) for each in features], dtype=float)
            option = np.array([each.option for each in features], dtype=float)
            return np.where(np.isnan(option) | np.isnan(given), given, given == option)[None]

        return _values(read, self.terms)

    def _known_scores(self, values: Floats) -> Floats:
        scores = z_scores(values, self.terms)
        if self.drops_outliers:
            low, high = np.array([(term.low, term.high) for term in self.terms]).T
            scores[(values <= low) | (values >= high)] = np.nan
        return scores

    def _scores(self, values: Floats) -> Floats:
        scores = self._known_scores(values)
        if self.covariance is not None:
            scores = fill_gaps(scores, np.array(self.covariance))
        return np.nan_to_num(scores)

    def _to_kwh(self, totals: Floats) -> Floats:
        level = self.intercept + totals
        if not self.squared:
            return level
        return np.maximum(np.maximum(level, 0) ** 2 + self.offset, 0)
