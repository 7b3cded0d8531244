"""Does the conjoint give back the odds ratios of Wastensteiner et al., and how fast?

Their Table 5 is a logit in which each row is chosen by itself. Real people choose one row of three,
so both are simulated: the table as that logit, and as the utilities of a multinomial one.
"""

import json
import statistics
import sys
from collections.abc import Callable
from itertools import permutations, product
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy.special import expit, logit, softmax

from benchmarks.common import ENERGYMINDER, Targets, run, scratch_study, shared
from modeling.methods.feedback.conjoint import Choices, analyse

PEOPLE, SETS, STUDIES, SEED = 152, 5, 2000, 2021
TABLE_5 = {
    "view": {"shap": -1.22, "bars": 0.99, "line": 0.97, "polar": -0.32, "text": -0.42},
    "text": {"no": -0.10, "yes": 0.10},
    "tip": {"curtailment": 0.18, "efficiency": -0.18},
    "chat": {"no": 0.03, "yes": -0.03},
}
NEITHER = -1.66
NAMES = [f"{name} {level}" for name, levels in TABLE_5.items() for level in levels] + ["neither"]
LOG_ODDS = np.array([value for levels in TABLE_5.values() for value in levels.values()] + [NEITHER])
NO_WINNER = TABLE_5 | {"view": TABLE_5["view"] | {"bars": 0.98, "line": 0.98}}
# The same two models as a researcher would write them, without any check of the file.
BASELINE = """
import sys, pandas as pd, statsmodels.formula.api as smf
rows = pd.read_csv(sys.argv[1])
clustered = {"cov_type": "cluster", "cov_kwds": {"groups": rows.respondent}}
names = rows.columns[2:]
smf.ols("chosen ~ " + "+".join(f"C({n})" for n in names), rows).fit(**clustered)
smf.logit("chosen ~ " + "+".join(f"C({n}, Sum)" for n in names), rows).fit(disp=0, **clustered)
"""

Table = dict[str, dict[str, float]]
Chooser = Callable[[np.ndarray, np.random.Generator], np.ndarray]


def row_by_row(utility: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return rng.random(utility.shape) < expit(utility)


def one_of_three(utility: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return np.eye(3, dtype=bool)[(utility + rng.gumbel(size=utility.shape)).argmax(axis=1)]


def profiles(table: Table) -> tuple[pd.DataFrame, np.ndarray]:
    """Return the forty options with "neither" after them, and the utility of each."""
    options = pd.DataFrame([*product(*table.values()), [None] * len(table)], columns=list(table))
    utility = sum(options[name].map(levels) for name, levels in table.items()).fillna(NEITHER)
    kinds = {name: pd.CategoricalDtype(list(levels)) for name, levels in table.items()}
    return options.astype(kinds), utility.to_numpy()


def simulate(table: Table, choose: Chooser, rng: np.random.Generator) -> Choices:
    options, utility = profiles(table)
    pairs = rng.random((PEOPLE * SETS, 40)).argsort(axis=1)[:, :2]
    shown = np.c_[pairs, np.full(len(pairs), 40)]
    person = np.arange(PEOPLE).repeat(3 * SETS)
    return Choices(person, choose(utility[shown], rng).ravel(), options.iloc[shown.ravel()])


def limit_for_one_of_three() -> np.ndarray:
    """Return the log odds ratios that endless such choices would give, from their exact chances."""
    options, utility = profiles(TABLE_5)
    shown = np.array([[*pair, 40] for pair in permutations(range(40), 2)])
    chance = pd.Series(softmax(utility[shown], axis=1).ravel()).groupby(shown.ravel()).mean()
    design = sm.add_constant(pd.get_dummies(options[:40], drop_first=True, dtype=float))
    log_odds = logit(sm.GLM(chance[:40], design, sm.families.Binomial()).fit().fittedvalues)
    by_level = [log_odds.groupby(options[name]).mean() for name in options]
    return np.concatenate([*by_level, [logit(chance[40])]]) - log_odds.mean()


def studies(table: Table, choose: Chooser) -> tuple[np.ndarray, float]:
    """Return studies × levels × (log odds ratio, low, high), and the share with a winning view."""
    rng = np.random.default_rng(SEED)
    found = [analyse(simulate(table, choose, rng)) for _ in range(STUDIES)]
    ratios = [[*(level.odds_ratio for level in each.levels), each.neither] for each in found]
    figures = np.log([[(each.value, each.low, each.high) for each in row] for row in ratios])
    return figures, statistics.fmean(len(each.leaders("view")) == 1 for each in found)


def coverage(figures: np.ndarray, truth: np.ndarray) -> np.ndarray:
    return 100 * ((figures[..., 1] <= truth) & (truth <= figures[..., 2])).mean(axis=0)


def check_coverage(targets: Targets, what: str, covered: np.ndarray) -> None:
    figure = f"{what} covered {covered.min():.1f}% to {covered.max():.1f}% of the time"
    targets.check(figure, covered.min() >= 93 and covered.max() <= 97, "93% to 97%")


def recovery(targets: Targets) -> None:
    rows, _ = studies(TABLE_5, row_by_row)
    threes, _ = studies(TABLE_5, one_of_three)
    limit = limit_for_one_of_three()
    columns = {
        "Table 5": np.exp(LOG_ODDS),
        "row by row": np.exp(rows[..., 0].mean(axis=0)),
        "covered": coverage(rows, LOG_ODDS),
        "one of three": np.exp(threes[..., 0].mean(axis=0)),
        "Table 5 covered": coverage(threes, LOG_ODDS),
        "its limit": np.exp(limit),
        "limit covered": coverage(threes, limit),
    }
    print(pd.DataFrame(columns, NAMES).round(2).to_string())
    bias = np.abs(columns["row by row"] / columns["Table 5"] - 1).max()
    targets.check(f"Row by row, odds ratios off by at most {bias:.1%}", bias < 0.02, "under 2%")
    check_coverage(targets, "Row by row, Table 5", columns["covered"])
    check_coverage(targets, "One of three, the logit's own limit", columns["limit covered"])
    _, winners = studies(NO_WINNER, one_of_three)
    figure = f"A winner in {winners:.1%} of studies in which bars and line tie"
    margin = 2 * (0.05 * 0.95 / STUDIES) ** 0.5
    targets.check(figure, winners < 0.05 + margin, f"5%, give or take {margin:.0%} by chance")


def against_cregg(targets: Targets) -> None:
    file = shared("data/conjoint/choices.csv.gz")
    printed = run(*ENERGYMINDER, "conjoint_report", str(file), "--sort-levels", "--json").output
    reference = pd.read_csv(shared("data/conjoint/reference.csv"), index_col="level")
    ours = pd.DataFrame(json.loads(printed)).set_index("level").loc[reference.index]
    gap = np.nanmax(np.abs(ours[["effect", "se"]].to_numpy(float) - reference.to_numpy()))
    targets.check(f"Largest difference from cregg {gap:.0e}", gap < 5e-5, "four decimals")


def speed() -> None:
    taxes = pd.read_csv(shared("data/conjoint/choices.csv.gz"))
    copies = [taxes.assign(respondent=taxes.respondent + 10_000 * n) for n in range(16)]
    for rows in [taxes[:1600], taxes, pd.concat(copies)]:
        rows.to_csv(file := Path("choices.csv"), index=False)
        commands = {
            "conjoint_report": [*ENERGYMINDER, "conjoint_report", str(file), "--json"],
            "pandas and statsmodels": [sys.executable, "-c", BASELINE, str(file)],
        }
        for name, command in commands.items():
            middle = sorted((run(*command) for _ in range(3)), key=lambda each: each.seconds)[1]
            print(f"{len(rows):,} rows, {name}: {middle.seconds:.1f} s, {middle.megabytes:.0f} MB")


def main() -> None:
    targets = Targets()
    with scratch_study():
        against_cregg(targets)
        speed()
    recovery(targets)
    targets.exit()


if __name__ == "__main__":
    main()
