"""Homes of a crowd study arrive one by one, and answer what the product's routing asks them."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.crowd import crowd_study, survey_of
from modeling.methods.expost import cohort
from modeling.methods.expost.evidence import run_tests
from modeling.methods.expost.splits import split_by_answer
from modeling.methods.prior.table import Prior
from modeling.methods.routing import route
from modeling.methods.survey import Survey
from questions.routing.sampling import RECENT_ANSWERS, draw, in_turn
from questions.similarity.catalogue import ENGLISH, TextModel
from questions.similarity.encoder import Encoder
from questions.similarity.scores import NEAR_TWIN, QuestionText, similarity
from questions.starters.keys import are_starters

HOMES, HELD_OUT, QUESTIONS = 627, 2000, 632
UNLIMITED = QUESTIONS
DOWNLOADS = Path.home() / ".cache" / "energyminder-models"


@cache
def encoder(model: TextModel = ENGLISH) -> Encoder:
    return Encoder.from_hub(model, DOWNLOADS)


def one_thread() -> None:
    threadpool_limits(1)


def supported_ex_post(survey: Survey) -> set[str]:
    """The part of `analyze` that gives its verdict, which no forest affects."""
    homes = cohort.capped(cohort.admit(survey))
    tested = split_by_answer(homes)
    evidence = run_tests(tested, homes, np.random.default_rng(0))
    return {tested[place].key for place in evidence.supported}


@dataclass(frozen=True)
class Crowd:
    """What every home would say, how patient it is, and how many questions it finds."""

    questions: pd.DataFrame
    everything: Survey
    patience: np.ndarray
    finds: np.ndarray
    decoys: set[str]
    worded_alike: np.ndarray

    @classmethod
    def build(
        cls,
        seed: int,
        *,
        noise: bool = False,
        shuffled: bool = False,
        region: str = "Northeast",
        asked: int = QUESTIONS,
        starters: Mapping[str, str] | None = None,
    ) -> Self:
        """With `shuffled`, the real questions do not lean to the front.

        `starters` has the wording of those that are asked, by key.
        """
        study = crowd_study().build(HOMES + HELD_OUT, asked, seed, region, noise)
        questions = study.questions.set_index("key")
        if shuffled:
            questions = questions.sample(frac=1, random_state=seed)
        decoys = set(questions.index) - set(study.real)
        added = pd.DataFrame({"text": starters or {}})
        questions = pd.concat([questions, added])
        everything = survey_of(study, study.complete.join(study.starters)[questions.index])
        texts = list(map(str, questions.text))
        worded = list(map(QuestionText, texts, encoder().encode(texts)))
        return cls(
            questions,
            everything,
            patience=study.answered.sum(axis=1) + len(added),
            # A home comes when the newest question that it answered in the study has just opened.
            finds=asked - study.answered[:, ::-1].argmax(axis=1),
            decoys=decoys,
            worded_alike=similarity(worded, worded) >= NEAR_TWIN,
        )

    @property
    def arrivals(self) -> np.ndarray:
        return np.argsort(self.finds[:HOMES], kind="stable")


class Replay:
    def __init__(
        self,
        crowd: Crowd,
        seed: int,
        *,
        most_asked: int,
        by_evidence: bool,
        prior: Prior | None = None,
    ) -> None:
        """`prior` is the one that routing goes by."""
        self.prior = prior
        self.crowd, self.most_asked, self.by_evidence = crowd, most_asked, by_evidence
        self.rng = np.random.default_rng(seed)
        self.keys = crowd.everything.answers.columns
        self.values = crowd.everything.answers.to_numpy()
        self.shown = np.zeros(self.values.shape, dtype=bool)
        self.weights = np.ones(len(self.keys))
        self.is_starter = np.array(are_starters(self.keys.tolist()))
        self.twins = crowd.worded_alike & by_evidence

    def refits(self, every: int) -> Iterator[Survey]:
        """The study so far, after each batch of homes."""
        arrivals = self.crowd.arrivals
        for count, home in enumerate(arrivals, start=1):
            self._visit(home, self.crowd.finds[home])
            if count % every == 0 or count == HOMES:
                survey = self._survey(arrivals[:count], self.crowd.finds[home])
                if self.by_evidence:
                    self._reroute(survey, arrivals[:count])
                yield survey

    def held_out(self) -> Survey:
        """Further homes, which come after the last refit and teach the study nothing."""
        homes = np.arange(HOMES, HOMES + HELD_OUT)
        for home in homes:
            self._visit(home, QUESTIONS)
        return self._survey(homes, QUESTIONS)

    def _visit(self, home: int, open_questions: int) -> None:
        """An empty cell is "doesn't apply": no answer, but one of the questions asked."""
        left = self._open(open_questions)
        recent: deque[int] = deque(maxlen=RECENT_ANSWERS)
        unpinned, patience = np.zeros_like(left), self.crowd.patience[home]
        crowds_met = 0
        for met in range(min(self.most_asked, left.sum())):
            if not patience:
                break
            unlike = left & (self.is_starter | ~self.twins[list(recent)].any(axis=0))
            # When only twins are left, the page offers them.
            offered = np.flatnonzero(unlike if unlike.any() else left)
            is_starter = self.is_starter[offered]
            offered = offered[in_turn(is_starter, ~is_starter, met=met, crowds_met=crowds_met)]
            asked = offered[draw(self.weights[offered], unpinned[offered], self.rng)[0]]
            left[asked], self.shown[home, asked] = False, True
            recent.append(asked)
            crowds_met += not self.is_starter[asked]
            patience -= not np.isnan(self.values[home, asked])

    def _open(self, open_questions: int) -> np.ndarray:
        return self.is_starter | (np.arange(len(self.keys)) < open_questions)

    def _survey(self, homes: np.ndarray, open_questions: int) -> Survey:
        is_open, everything = self._open(open_questions), self.crowd.everything
        given = np.where(self.shown[homes], self.values[homes], np.nan)[:, is_open]
        answers = pd.DataFrame(given, columns=self.keys[is_open])
        return Survey(answers, everything.usage[homes], everything.options)

    def _reroute(self, survey: Survey, homes: np.ndarray) -> None:
        answered, places = survey.answers.count(), self.keys.get_indexer(survey.answers.columns)
        passed_over = self.shown[homes].sum(axis=0)[places] - answered
        routing = route(survey, passed_over.to_dict(), answered.to_dict(), self.prior)
        self.weights[places] = list(routing.weights.values())
        self.set_twins(pair for *pair, _ in routing.twins)

    def set_twins(self, answered_alike: Iterable[Sequence[str]]) -> None:
        self.twins = self.crowd.worded_alike.copy()
        for pair in answered_alike:
            one, other = self.keys.get_indexer(pair)
            self.twins[one, other] = self.twins[other, one] = True
