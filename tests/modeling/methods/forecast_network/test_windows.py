"""What the network is shown. None of this needs PyTorch."""

from datetime import date

import numpy as np
import pytest

from modeling.methods.baseline.days import Days
from modeling.methods.forecast_network.windows import (
    GAP,
    KWH,
    RADIATION,
    TEMPERATURE,
    WEEK_COS,
    Metered,
    conditions,
)
from weather.daily import DailyWeather

MONDAY = date(2025, 1, 6)
NAN = np.nan


def test_a_window_is_relative_to_the_homes_level_and_flags_its_gaps():
    days = Days.metered(MONDAY, [[8] * 13 + [12] * 12 + [NAN, 12]])
    weather = DailyWeather(days.period, np.arange(27.0) - 20, np.full(27, NAN))
    shared = conditions(weather, days.period)

    (window,), (level,) = Metered.of(days).windows(np.array([0]), np.array([27]), shared)

    assert level == 10
    assert window[:, KWH] == pytest.approx([0.2] * 14)
    assert window[:, GAP].tolist() == [0] * 12 + [1, 0]
    assert window[:, TEMPERATURE] == pytest.approx(np.arange(-7, 7), abs=1e-6)
    assert not window[:, RADIATION].any()
    assert window[:, WEEK_COS].argmax() == 1  # the 15th day is a Monday


@pytest.mark.parametrize(
    ("kwh", "has_window"),
    [
        ([5] * 14, True),
        ([5] * 13, False),
        ([5] * 7 + [NAN] * 7 + [5] * 7, True),
        ([5] * 14 + [NAN] * 8 + [5] * 6, False),
        ([5] * 20 + [NAN], False),
        ([0] * 20, False),
    ],
)
def test_what_it_takes_to_have_a_window(kwh, has_window):
    assert Metered.of(Days.metered(MONDAY, [kwh])).has_window[0, -1] == has_window


def test_examples_are_metered_days_since_the_given_one():
    days = Days.metered(MONDAY, [[5] * 16 + [NAN, 5, 5], [5] * 19])
    days.is_billed[1] = True

    homes, ends = Metered.of(days).sample(10, seed=0, since=date(2025, 1, 21))

    assert (homes.tolist(), sorted(ends)) == ([0, 0], [15, 18])
