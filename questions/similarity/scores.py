"""How alike two questions are, from 0 to 1: by meaning where that is known, and by spelling."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz, process, utils

from common.spelling import without_accents
from questions.similarity.catalogue import ENGLISH, TextModel
from questions.similarity.encoder import Vectors

# Every model's cosines are brought to the English one's scale, so a stored score has one meaning.
WORTH_SUGGESTING, WORTH_COMPARING, LIKELY_DUPLICATE, NEAR_TWIN = ENGLISH.thresholds
SUGGESTIONS = 3
# Questions share so many small words that spelling says little below this.
SAME_SPELLING = 88


class QuestionText(NamedTuple):
    text: str
    vector: Vectors | None = None


Wordings = Sequence[QuestionText]  # of one question


def closest_wordings(
    these: Sequence[Wordings], those: Sequence[Wordings], model: TextModel = ENGLISH
) -> Vectors:
    """Return the `similarity` of questions: for each two, that of their most similar wordings."""
    alike = similarity(list(chain(*these)), list(chain(*those)), model)
    for axis, questions in enumerate([these, those]):
        starts = np.cumsum([0, *map(len, questions)])[:-1]
        alike = np.maximum.reduceat(alike, starts, axis)
    return alike


def similarity(
    these: Sequence[QuestionText], those: Sequence[QuestionText], model: TextModel = ENGLISH
) -> Vectors:
    """Return the scores, with a row for each of `these` and a column for each of `those`."""
    alike = process.cdist(
        [without_accents(each.text) for each in these],
        [without_accents(each.text) for each in those],
        scorer=fuzz.token_sort_ratio,
        processor=utils.default_process,
        score_cutoff=SAME_SPELLING,
    ) / np.float32(100)
    (rows, left), (columns, right) = _encoded(these), _encoded(those)
    if rows and columns:
        alike[np.ix_(rows, columns)] = np.interp(
            left @ right.T, [0, *model.thresholds, 1], [0, *ENGLISH.thresholds, 1]
        )
    return alike


def most_similar(alike: Vectors, *, most: int, at_least: float) -> list[int]:
    """Return the positions of the best scores in one row of `similarity`, best first."""
    best = np.argsort(-alike, kind="stable")[:most]
    return best[alike[best] >= at_least].tolist()


def _encoded(questions: Sequence[QuestionText]) -> tuple[list[int], Vectors]:
    known = {place: each.vector for place, each in enumerate(questions) if each.vector is not None}
    return list(known), np.array(list(known.values()))
