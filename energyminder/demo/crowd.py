"""What the simulated town asked and answered."""

from pathlib import Path

import numpy as np
import pandas as pd

from questions.models import Kind, Question

QUESTIONS_FILE = Path(__file__).with_name("questions.csv")


def waiting_questions() -> list[Question]:
    """A queue as moderators really get it: good, sloppy, prying and beside the point."""
    return [
        Question(text="Do you run a dehumidifier?", kind=Kind.YES_NO),
        Question(text="how many hours a day is your tv on", kind=Kind.NUMBER, unit="hours"),
        Question(text="Does the blue house by the school leave its lights on?", kind=Kind.YES_NO),
        Question(text="Is there a clothes dryer in your home?", kind=Kind.YES_NO),
        Question(text="We dry our washing outside when we can.", kind=Kind.AGREE),
        Question(text="How much was your last electricity bill?", kind=Kind.NUMBER, unit="$"),
        Question(text="Only careless people leave things on standby.", kind=Kind.AGREE),
        Question(
            text="How do you usually wash the dishes?",
            kind=Kind.CHOICE,
            options=["By hand", "In a dishwasher", "Both"],
        ),
    ]


def answers_with_gaps(
    homes: pd.DataFrame, kwh: "pd.Series[float]", keys: list[str], rng: np.random.Generator
) -> pd.DataFrame:
    """Questions arrive in the order of `keys`: early homes miss late ones, and some tire."""
    feeling = 5 * kwh.rank(pct=True) + rng.normal(0.5, 0.7, len(homes))
    complete = homes.assign(high_bill=feeling.round().clip(1, 5))[keys].astype(float)
    existed = np.arange(len(keys)) < len(keys) * rng.uniform(0.1, 1, (len(homes), 1)) ** 0.4
    bothered = rng.random(complete.shape) < rng.beta(4, 1.3, (len(homes), 1))
    return complete.where(existed & bothered)
