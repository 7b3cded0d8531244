"""Matrix factorisation on the answered cells alone."""

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.extmath import randomized_svd

from modeling.methods.survey import Flags, Floats, Indices

MOST_DIMENSIONS = 7
SHUFFLES = 20
ABOVE_NOISE = 4  # standard deviations of the shuffles' strongest dimension
ROUNDS = 12
PENALTY = 0.25  # as a share of that dimension's strength


def strengths(signs: NDArray[np.floating], seed: int) -> Floats:
    return randomized_svd(signs, min(MOST_DIMENSIONS, *signs.shape), random_state=seed)[1]


def dimensions(signs: Floats, noise: Floats, seed: int) -> int:
    """None, unless the first is clearly above noise. The others then need only reach it."""
    found = strengths(signs, seed)
    is_real = found[0] > noise.mean() + ABOVE_NOISE * noise.std(ddof=1)
    return int((found > noise.mean()).sum()) if is_real else 0


def by_chance(signs: Floats, answered: Flags, question_of: Indices, seed: int) -> Floats:
    """The strongest dimension, each time that every question is shuffled among its homes."""
    rng, shuffled, strongest = (
        np.random.default_rng(seed),
        np.array(signs, np.float32, order="F"),
        [],
    )
    questions = np.split(np.arange(len(question_of)), np.flatnonzero(np.diff(question_of)) + 1)
    cells = [(np.flatnonzero(answered[:, columns[0]])[:, None], columns) for columns in questions]
    for _ in range(SHUFFLES):
        for homes, columns in cells:
            shuffled[homes, columns] = shuffled[rng.permutation(homes), columns]
        strongest.append(strengths(shuffled, seed)[0])
    return np.array(strongest, float)


def factorise(signs: Floats, answered: Flags, width: int, penalty: float, seed: int) -> Floats:
    """The traits' vectors, by alternating ridge regressions."""
    _, strength, directions = randomized_svd(signs, width, random_state=seed)
    traits = directions.T * np.sqrt(strength)
    for _ in range(ROUNDS):
        homes = embed(signs, answered, traits, penalty)
        traits = embed(signs.T, answered.T, homes, penalty)
    return traits


def embed(signs: Floats, answered: Flags, columns: Floats, penalty: float) -> Floats:
    """For each row, the vector whose products with `columns` best give its answered cells."""
    width = columns.shape[1]
    outer = (columns[:, :, None] * columns[:, None, :]).reshape(len(columns), -1)
    gram = (answered @ outer).reshape(-1, width, width) + penalty * np.eye(width)
    return np.linalg.solve(gram, (signs @ columns)[..., None])[..., 0].astype(float)
