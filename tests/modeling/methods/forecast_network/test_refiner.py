"""The network's forecasts, and that they know nothing of the days that they are scored on."""

from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pytest

from common.period import Period
from modeling.methods.baseline.days import Days
from modeling.methods.forecast.projection import Calendar, Projection, Variability
from modeling.methods.forecast.results import Method
from modeling.methods.forecast.scoring import Outcomes
from weather.daily import DailyWeather

pytestmark = pytest.mark.usefixtures("neural")

FIRST = date(2025, 1, 1)
NO_WEATHER = DailyWeather.unknown()
MODEL = -1  # what the model says for every day


def following_the_cold(homes, count):
    """Homes that use a tenth more for each degree that the day before was colder."""
    rng = np.random.default_rng(0)
    temp_c = rng.normal(0, 2, count)
    days = Days.metered(FIRST, rng.uniform(5, 20, (homes, 1)) * (1 - 0.1 * np.roll(temp_c, 1)))
    return days, DailyWeather(days.period, temp_c, np.full(count, np.nan))


def refiner_of(days, weather):
    from modeling.methods.forecast_network.refiner import NetworkRefiner

    return NetworkRefiner(days, weather)


def ahead(refiner, days, column):
    """Return homes × the 20 days from that column."""
    today = FIRST + timedelta(column)
    past = days.on(Period(FIRST, today))
    calendar = Calendar.of(past, today + timedelta(20))
    model = Projection(calendar, np.full(calendar.lead.shape, MODEL), Variability(0, 0))
    return refiner.refine(model, past, today).estimated[:, -20:]


def test_it_learns_from_the_weather_what_no_rule_knows():
    days, weather = following_the_cold(10, 320)
    refiner = refiner_of(days, weather)

    found = np.column_stack([ahead(refiner, days, column)[:, 0] for column in range(300, 320)])

    truth, yesterday = days.kwh[:, 300:], days.kwh[:, 299:-1]
    assert abs(found - truth).sum() < 0.3 * abs(yesterday - truth).sum()
    assert list(refiner.networks) == [FIRST + timedelta(300)]


def test_later_readings_and_weather_change_no_forecast():
    days, weather = following_the_cold(3, 60)
    is_later = np.arange(60) >= 40
    other_days = replace(days, kwh=np.where(is_later, 99, days.kwh))
    other_weather = replace(weather, temp_c=np.where(is_later, 30, weather.temp_c))
    refiner = refiner_of(other_days, other_weather)
    ahead(refiner, other_days, 60)  # so that it holds a network that has seen them

    assert (ahead(refiner, days, 40) == ahead(refiner_of(days, weather), days, 40)).all()


def test_a_young_study_is_retrained_as_its_readings_double_and_at_their_end():
    days, weather = following_the_cold(3, 90)
    refiner = refiner_of(days, weather)

    for column in range(15, 91, 5):
        ahead(refiner, days, column)

    assert [(day - FIRST).days for day in refiner.networks] == [20, 40, 80, 90]


def test_it_takes_two_weeks_from_each_homes_newest_day_and_leaves_the_rest_to_the_model():
    days = Days.metered(FIRST, np.full((5, 40), 10.0))
    days.kwh[1, -4:] = days.kwh[2, :-13] = days.kwh[3, -8:-2] = np.nan
    days.is_billed[4] = True

    found = ahead(refiner_of(days, NO_WEATHER), days, 40)

    assert (found != MODEL).sum(axis=1).tolist() == [14, 10, 0, 14, 0]
    assert found[0] == pytest.approx([10] * 14 + [MODEL] * 6, abs=0.05)


def test_a_feature_that_training_never_had_is_ignored():
    from modeling.methods.forecast_network.network import Scaling

    windows = np.zeros((2, 14, 8))
    windows[0, :, :2], windows[1, :, :2], windows[..., 6] = [-0.5, 5], [0.5, 15], 0.7

    scaled = Scaling.of(windows, has_year=False)(np.full((1, 14, 8), 30.0))

    assert scaled[0, 0].tolist() == [8, 1, 0, 0, 0, 0, 0, 0]


def test_the_interval_of_a_difference_counts_days_and_not_homes():
    from modeling.methods.forecast_network.assessment import differences

    def outcomes(kwh):
        truth, forecasts = np.full(50, 10.0), np.full((len(Method), 50), kwh)
        return Outcomes(FIRST, 1, np.arange(50), truth, truth, forecasts, truth, [])

    own, plain = [outcomes(kwh) for kwh in (10, 11, 12, 13, 14)], [outcomes(13)] * 5

    model, _yesterday = differences(own, plain)

    # The days' differences are −0.3 to 0.1, and t is 2.776.
    assert (model.error, model.low, model.high) == (-0.1, -0.296, 0.096)
    assert differences(own[:4], plain[:4]) == []


@pytest.mark.parametrize(("count", "times"), [(1, 1), (10, 1.27), (39, 1.1)])
def test_the_range_widens_by_the_share_of_days_that_rest_on_its_own_forecasts(count, times):
    days = Days.metered(FIRST, np.full((1, 40), 10.0))
    coming = Period(days.period.end, days.period.end + timedelta(count))
    calendar = Calendar.of(days, coming.end)
    model = Projection(calendar, np.ones(calendar.lead.shape), Variability(2, 1))

    refined, wanted = refiner_of(days, NO_WEATHER).refine(model, days), calendar.flags(coming)

    assert refined.spread(wanted) == pytest.approx(times * model.spread(wanted))


@pytest.mark.parametrize(("wanders", "yesterday"), [(True, 0.75), (False, 0.151)])
def test_training_starts_from_a_short_memory_only_for_use_that_wanders(wanders, yesterday):
    from modeling.methods.forecast_network.network import best_fading

    kwh = np.random.default_rng(0).normal(size=(20_000, 15))
    kwh = kwh.cumsum(axis=1) if wanders else kwh

    fading = best_fading(kwh[:, :-1], kwh[:, -1], np.ones(len(kwh)))

    assert fading[-1] == pytest.approx(yesterday, abs=0.001)
