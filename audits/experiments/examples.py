"""The simulated days and guesses that an experiment shows, so that it needs no readings."""

from dataclasses import dataclass
from datetime import date
from random import Random
from typing import NamedTuple, Self

import numpy as np
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from audits.day.insight import Insight, simulated
from modeling.methods.patterns.weeks import HOURS
from questions.models import Question

# The hours at which a stretch may start. No two touch, so a statement is never half true.
STARTS = [6, 9, 12, 15, 18, 21]
LENGTH = 2


class Subject(NamedTuple):
    """What a guess is about."""

    category: str
    homes: StrOrPromise
    other_homes: StrOrPromise
    statement: StrOrPromise


# Translators: each subject's first two phrases follow "homes that".
SUBJECTS = {
    "cooking": Subject(
        "cooking",
        _("cook with electricity"),
        _("don't cook with electricity"),
        _("The guess was about cooking with electricity."),
    ),
    "water": Subject(
        "hot water",
        _("heat their water with electricity"),
        _("don't heat their water with electricity"),
        _("The guess was about heating water with electricity."),
    ),
    "dryer": Subject(
        "appliances",
        _("use a tumble dryer"),
        _("use no tumble dryer"),
        _("The guess was about using a tumble dryer."),
    ),
    "heaters": Subject(
        "heating",
        _("use plug-in heaters"),
        _("use no plug-in heaters"),
        _("The guess was about using plug-in heaters."),
    ),
    "cooling": Subject(
        "cooling",
        _("have air conditioning"),
        _("have no air conditioning"),
        _("The guess was about having air conditioning."),
    ),
    "car": Subject(
        "transport",
        _("charge an electric car"),
        _("charge no electric car"),
        _("The guess was about charging an electric car."),
    ),
    "dishwasher": Subject(
        "appliances",
        _("run a dishwasher"),
        _("run no dishwasher"),
        _("The guess was about running a dishwasher."),
    ),
    "pool": Subject(
        "other",
        _("run a pool pump"),
        _("run no pool pump"),
        _("The guess was about running a pool pump."),
    ),
}


@dataclass(frozen=True)
class Example:
    """A day whose guess rests on one stretch of high use and one of low use."""

    subject: str
    high: int  # the hour at which that stretch starts
    low: int
    seed: int  # for the rest of its shape

    @classmethod
    def draw(cls, subject: str, rng: Random) -> Self:
        """Draw the hours whatever the subject, so that common sense cannot stand in for memory."""
        high, low = rng.sample(STARTS, 2)
        return cls(subject, high, low, rng.randrange(1_000_000))

    def insight(self, today: date) -> Insight:
        rng = np.random.default_rng(self.seed)
        high, low = (np.arange(start, start + LENGTH) for start in (self.high, self.low))
        is_awake = np.arange(HOURS) >= STARTS[0]
        usual = np.where(is_awake, 0.25, 0.13)
        usual[high], usual[low] = rng.uniform(0.6, 0.9), 0.06
        kwh = rng.uniform(0.7, 1.3) * usual.repeat(2) * rng.uniform(0.85, 1.15, 2 * HOURS)
        added = rng.uniform(-0.015, 0.005, HOURS)
        added[high], added[low] = rng.uniform(0.09, 0.11, LENGTH), rng.uniform(0.06, 0.08, LENGTH)
        subject = SUBJECTS[self.subject]
        question = Question(
            category=subject.category,
            homes_if_yes=str(subject.homes),
            homes_if_no=str(subject.other_homes),
        )
        return simulated(question, kwh, added, today)
