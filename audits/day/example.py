"""A made-up home, on which analysts can see the views: a real home's guess is not for them."""

from datetime import date

import numpy as np
from django.utils.translation import gettext as _

from audits.day.curve import DayCurve
from audits.day.insight import Insight
from meters.usage import Floats, Period
from modeling.methods.patterns.weeks import DAYS_READ, HOURS, Weeks
from modeling.models import Guess, Pattern
from questions.models import Question


def example(today: date) -> Insight:
    halves, hours = np.arange(0.25, HOURS, 0.5), np.arange(0.5, HOURS)
    kwh = 0.09 + 0.2 * _hill(halves, 7.5, 0.8) + 0.15 * _hill(halves, 20, 2.5)
    kwh += 0.75 * _hill(halves, 18.25, 0.55)
    added = 0.16 * _hill(hours, 18.2, 0.8) - 0.03 * _hill(hours, 12.5, 1.2) + 0.002
    period = Period.window_to(today, DAYS_READ)
    weeks = Weeks.of(np.tile(kwh[::2] + kwh[1::2], (1, DAYS_READ, 1)), period.start)
    question = Question(category="cooking", homes_if_yes=_("cook with electricity"))
    guess = Guess(pattern=Pattern(question=question), says_yes=True, hours=added.tolist())
    return Insight(guess, DayCurve(period, kwh, is_half_hourly=True, weeks=weeks))


def _hill(hours: Floats, top: float, width: float) -> Floats:
    return np.exp(-0.5 * ((hours - top) / width) ** 2)
