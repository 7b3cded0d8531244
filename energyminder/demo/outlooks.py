"""Three outlooks on life, which show in a battery of statements and in what moves a home."""

from pathlib import Path

import numpy as np
import pandas as pd

from questions.models import Kind, Origin, Question

STATEMENTS = pd.read_csv(Path(__file__).with_name("outlooks.csv"), index_col="key")
NAMES = ["thrifty", "comfortable", "curious"]


def questions() -> list[Question]:
    return [
        Question(key=str(key), text=text, kind=Kind.AGREE, category="people", origin=Origin.EXPERT)
        for key, text in STATEMENTS.text.items()
    ]


def draw(homes: "pd.Index[str]", rng: np.random.Generator) -> "pd.Series[str]":
    return pd.Series(rng.choice(NAMES, len(homes)), homes)


def answers(outlook: "pd.Series[str]", rng: np.random.Generator) -> pd.DataFrame:
    lean = STATEMENTS[NAMES].T.loc[list(outlook)].set_axis(outlook.index)
    agreement = (2.7 + 1.25 * lean + rng.normal(0, 0.85, lean.shape)).round().clip(1, 5)
    return agreement.where(rng.random(lean.shape) < 0.8)
