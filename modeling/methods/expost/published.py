"""The ex-post analysis as published: forests against shuffled ones, rankings, and their cutoff."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np
import pandas as pd
from scipy import stats

from modeling.methods.expost import forest
from modeling.methods.expost.cutoff import cutoff_grid
from modeling.methods.expost.findings import Cutoff, ExpertShare, Published
from modeling.methods.expost.progress import Progress, equal_parts
from modeling.methods.survey import Floats, Survey

FORESTS = 10
TOP = 10


def replicate(
    survey: Survey,
    experts: Collection[str],
    trees: int,
    rng: np.random.Generator,
    progress: Progress = lambda share: None,
) -> tuple[Published, pd.DataFrame]:
    """The checks, and for each question that anyone answered its importance and correlation."""
    design = forest.Design.of(survey)
    matrix, columns = design.matrix(survey.answers), design.columns
    outcome = stats.zscore(survey.usage, ddof=1)

    errors, importances = [], []
    for run, report in enumerate(equal_parts(progress, 2 * FORESTS)):
        data = matrix if run < FORESTS else shuffle_questions(matrix, columns.values(), rng)
        grown = forest.grow(data, outcome, trees, rng, report, out_of_bag=True)
        errors.append(forest.out_of_bag_mse(grown, outcome))
        by_column = grown.feature_importances_
        importances.append([by_column[own].sum() for own in columns.values()])

    rankings = [_ranking(np.array(importance), rng) for importance in importances]
    true, null = cutoff_grid(rankings[:FORESTS]), cutoff_grid(rankings[FORESTS:])
    table = _correlations(design, matrix, outcome)
    table["importance"] = np.mean(importances[:FORESTS], axis=0)
    table["importance_rank"] = np.argsort(_ranking(table.importance.to_numpy(), rng)) + 1
    table["correlation_rank"] = np.argsort(_ranking(table.correlation.abs().to_numpy(), rng)) + 1

    ks = stats.ks_2samp(errors[:FORESTS], errors[FORESTS:])
    return Published(
        mse=errors[:FORESTS],
        null_mse=errors[FORESTS:],
        ks_d=float(ks.statistic),
        ks_p=float(ks.pvalue),
        cutoffs=[Cutoff(*cell, k, null[cell]) for cell, k in true.items()],
        experts=expert_share(list(table.sort_values("importance_rank").index), experts),
    ), table


def shuffle_questions(
    matrix: np.ndarray, questions: Iterable[list[int]], rng: np.random.Generator
) -> np.ndarray:
    """Each question by itself. A choice's columns move together, so a home still has one option."""
    shuffled = np.empty_like(matrix)
    for columns in questions:
        shuffled[:, columns] = rng.permutation(matrix[:, columns])
    return shuffled


def expert_share(ranking: Sequence[str], experts: Collection[str]) -> ExpertShare:
    top = ranking[:TOP]
    asked, in_top = (sum(key in experts for key in keys) for keys in (ranking, top))
    draw = stats.hypergeom(len(ranking), asked, len(top))
    chances = float(draw.pmf(in_top)), float(draw.sf(in_top - 1))
    return ExpertShare(len(ranking), len(top), asked, in_top, *chances)


def _ranking(scores: Floats, rng: np.random.Generator) -> list[int]:
    """Ties fall at random: in a fixed order, unused questions would look like agreement."""
    return np.lexsort([rng.random(len(scores)), -scores]).tolist()


def _correlations(design: forest.Design, matrix: np.ndarray, outcome: Floats) -> pd.DataFrame:
    """Pearson's r over all homes, gaps filled. A choice is represented by its strongest option."""
    r = stats.zscore(outcome) @ matrix / len(outcome)
    strongest = [max(own, key=lambda column: abs(r[column])) for own in design.columns.values()]
    options = [design.features[column].option for column in strongest]
    return pd.DataFrame(
        {"correlation": r[strongest], "correlated_option": np.array(options, dtype=object)},
        index=list(design.columns),
    )
