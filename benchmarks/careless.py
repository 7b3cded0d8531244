"""How often the same-button rule flags honest RECS homes, and catches careless ones."""

import django
import numpy as np
import pandas as pd

from benchmarks.common import Targets, scratch_study
from benchmarks.replay import HOMES, Crowd

SEEDS = range(1, 4)
ANSWERS = [20, 60]


def flagged(seed: int, answers: int) -> dict[str, float]:
    """Among the real questions, in a random order, with everyone's answers as the crowd's."""
    from questions.answering.careless import Tap, same_button

    crowd, rng = Crowd.build(seed), np.random.default_rng(seed)
    real = crowd.questions.drop(index=list(crowd.decoys))
    given = crowd.everything.answers[real.index].iloc[:HOMES]
    # As the buttons stand on the page.
    buttons = given.assign(
        **{key: 1 - given[key] for key in real.index[real.kind == "yes_no"]},
        **{key: given[key] - 1 for key in real.index[real.kind == "agree"]},
    )[real.index[real.kind != "number"]]
    shares = {key: column.value_counts(normalize=True) for key, column in buttons.items()}

    def is_flagged(home: pd.Series, stuck_on: int | None) -> bool:
        asked = [key for key in rng.permutation(real.index)[:answers] if key in home.dropna()]
        pressed = {key: home[key] if stuck_on is None else stuck_on for key in asked}
        taps = [Tap(each, shares[key].get(each, 1 / HOMES)) for key, each in pressed.items()]
        return bool(same_button(taps))

    homes = {"honest": None, "always the first": 0, "always the second": 1}
    return {
        name: buttons.apply(is_flagged, axis=1, stuck_on=on).mean() for name, on in homes.items()
    }


def main() -> None:
    rates = {n: pd.DataFrame([flagged(seed, n) for seed in SEEDS]).mean() for n in ANSWERS}
    table = pd.DataFrame(rates)
    print("Share of homes flagged, by questions asked:", table.round(3).to_string(), sep="\n")
    targets, honest = Targets(), table.loc["honest"].max()
    targets.check(f"honest homes flagged: {honest:.1%}", honest <= 0.02, "at most 2%")
    targets.exit()


if __name__ == "__main__":
    with scratch_study():
        django.setup()
        main()
