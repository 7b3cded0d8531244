"""Which questions are worth a household's time. It never looks at who is being asked."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from common.arrays import Flags, Floats
from modeling.methods import bayes_factors
from modeling.methods.outliers import ScoredColumns, clip_outliers, score_columns
from modeling.methods.prior.starters import Starters
from modeling.methods.prior.table import Prior
from modeling.methods.screening import correlations
from modeling.methods.survey import Survey
from questions.routing.sampling import TYPICAL_SITTING, weight_to_reach

# A new question weighs 1, and keeps at least that until this many homes have met it.
MIN_SHOWINGS = 8
EXPLORATION_PLACES = 2  # in a typical sitting, for all new questions together
MAX_EXPLORATION_REACH = 0.5
WEIGHT_EXPONENT = 6
MIN_WEIGHT, MAX_WEIGHT = 1e-3, 1e10
PSEUDO_ANSWERS = 5  # credited to each question, against its first skips
PROVEN = 0.95  # as a posterior probability
RESERVED_SHARE = 0.75  # of the places that the starters leave
STARTER_REACH = 0.99

TWIN_CORRELATION = 0.85
MIN_TWIN_ANSWERS = 30
MIN_ANSWERS_FOR_NO_LINK = 30
# Heating and household size reach about 0.5.
SUSPICIOUS_CORRELATION = 0.55
MIN_SUSPICIOUS_ANSWERS = 15


@dataclass(frozen=True)
class Routing:
    """The result of `route`. Questions are named by their keys.

    Attributes
    ----------
    weights
        Proportional to each question's chance of being asked.
    twins
        Pairs of questions that are answered alike, with the size of their correlation.
    show_no_link
        The questions with 30 answers or more and a Bayes factor under 1.
    track_usage
        The questions that follow usage so closely that they may only restate it.
    """

    weights: dict[str, float]
    twins: list[tuple[str, str, float]]
    show_no_link: set[str]
    track_usage: set[str]


@threadpool_limits.wrap(limits=1)
def route(
    survey: Survey,
    skips: Mapping[str, int],
    answers: Mapping[str, int],
    prior: Prior | None = None,
    languages: Mapping[str, Collection[str]] | None = None,
) -> Routing:
    """Weigh each question by the variance in usage that asking it once more should explain.

    Parameters
    ----------
    survey
        The answers and usage, with the columns in the order in which the questions came.
    skips, answers
        How often each question was skipped and answered, by key. They cover every home, also
        those whose usage is not known. A missing key counts as 0, so both may be empty.
    prior
        With one, nearly every home is asked the starter questions, and the others are weighed by
        what those leave unexplained.
    languages
        Those in which each question is asked, by key. Without it, every home can be asked all.

    Returns
    -------
    Routing
        The weights, and the questions that a moderator should look at.
    """
    survey = clip_outliers(survey)
    columns = score_columns(survey, min_answers=bayes_factors.MIN_ANSWERS)
    overall = bayes_factors.bayes_factors(survey, columns)
    keys = survey.answers.columns
    prior = prior.among(keys, survey.options) if prior else None
    is_other = ~keys.isin(prior.questions if prior else [])
    evidence = overall.among(is_other)
    if prior and (starters := Starters.fit(survey, prior)) and starters.hold:
        unexplained = replace(survey, usage=starters.fitted.regression.residuals)
        evidence = bayes_factors.bayes_factors(unexplained, columns).among(is_other)

    skipped, answered = (
        pd.Series(counts, dtype=float).reindex(keys[is_other], fill_value=0).to_numpy()
        for counts in (skips, answers)
    )
    credited = answered + PSEUDO_ANSWERS
    is_new = evidence.answers + skipped < MIN_SHOWINGS
    places = TYPICAL_SITTING - int(np.sum(~is_other))
    asked_in = [languages.get(key, ()) if languages else [""] for key in keys[is_other][is_new]]
    others = _weights(evidence, credited / (credited + skipped), is_new, _rivals(asked_in), places)
    weights = dict(zip(keys[is_other].tolist(), others.tolist(), strict=True))
    if prior:
        for_all = np.clip(weight_to_reach(STARTER_REACH, others, places), 1, MAX_WEIGHT)
        weights |= dict.fromkeys(prior.questions, float(for_all))
    no_link = (overall.answers >= MIN_ANSWERS_FOR_NO_LINK) & (overall.factor < 1)
    return Routing(
        {key: weights[key] for key in keys.tolist()},
        _twins(columns),
        show_no_link=set(keys[no_link & is_other]),
        track_usage=set(keys[_is_suspicious(overall) & is_other]),
    )


def _rivals(asked_in: Sequence[Collection[str]]) -> list[int]:
    """Count for each new question those that share the places for new ones with it.

    That is in its least crowded language. Questions that few homes can read stay new for long,
    and must not thin out the trial of all others.
    """
    new = Counter(language for languages in asked_in for language in languages)
    return [min((new[each] for each in languages), default=len(asked_in)) for languages in asked_in]


def _weights(
    evidence: bayes_factors.BayesFactors,
    answer_rate: Floats,
    is_new: Flags,
    rivals: Sequence[int],
    places: int,
) -> Floats:
    """Return weights that rise steeply with the variance that one more showing should explain."""
    if not answer_rate.size:
        return answer_rate
    prior = evidence.prior()
    posterior = prior * evidence.factor / (prior * evidence.factor + 1 - prior)
    worth = (
        answer_rate * posterior * evidence.strength / (prior.mean() * bayes_factors.EFFECT_SD**2)
    )
    weights = np.clip(worth**WEIGHT_EXPONENT, np.where(is_new, 1, MIN_WEIGHT), MAX_WEIGHT)

    # A large study proves so many questions that they would fill every home's sitting.
    # Together, the others then weigh as much as the last one with a reserved place.
    proven, reserved = posterior >= PROVEN, round(RESERVED_SHARE * places)
    if proven.sum() >= reserved and not proven.all():
        last_reserved = np.sort(weights[proven])[-reserved]
        weights[proven] *= min(1, weights[~proven].sum() / last_reserved)
    weights = np.maximum(weights, MIN_WEIGHT)

    shares = {count: min(MAX_EXPLORATION_REACH, EXPLORATION_PLACES / count) for count in rivals}
    fair = {
        count: weight_to_reach(share, weights[~is_new], places - EXPLORATION_PLACES)
        for count, share in shares.items()
    }
    weights[is_new] = np.maximum(weights[is_new], [fair[count] for count in rivals])
    return weights


def _twins(columns: ScoredColumns) -> list[tuple[str, str, float]]:
    """Return the pairs of questions that are highly correlated.

    A choice is left out: it says more than any one question that an option resembles.
    """
    enough = (~np.isnan(columns.scores)).sum(axis=0) >= MIN_TWIN_ANSWERS
    places = [place for place in np.flatnonzero(enough) if columns.features[place].option is None]
    keys, scores = [columns.features[place].question for place in places], columns.scores[:, places]
    r = np.abs(correlations(scores, scores, MIN_TWIN_ANSWERS)[0])
    pairs = np.argwhere(np.triu(r, 1) >= TWIN_CORRELATION)
    return [(keys[one], keys[other], float(r[one, other])) for one, other in pairs]


def _is_suspicious(evidence: bayes_factors.BayesFactors) -> Flags:
    """Flag correlations with usage that are too high even at the low end of their interval."""
    margin = 1.96 / np.sqrt(np.maximum(evidence.answers - 3, 1))
    bar = np.tanh(np.arctanh(SUSPICIOUS_CORRELATION) + margin)
    return (evidence.answers >= MIN_SUSPICIOUS_ANSWERS) & (evidence.correlation >= bar)
