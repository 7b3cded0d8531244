"""The forecaster on simulated homes whose future is known."""

from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pytest

from common.period import Period
from modeling.methods.baseline.days import Days
from modeling.methods.forecast.coming import Coming, Homes
from modeling.methods.forecast.forecaster import Forecaster
from modeling.methods.forecast.outlook import Outlook
from modeling.methods.forecast.ranges import Range
from modeling.methods.forecast.replay import DEFAULT_RANGES, Replay
from modeling.methods.forecast.results import Method, Target, Verdict
from modeling.methods.forecast.scoring import METHODS, Outcomes, score
from weather.daily import DailyWeather

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

START = date(2024, 11, 1)
PERIOD = Period(date(2023, 1, 1), date(2024, 12, 1))
PAST = len(PERIOD) - 30
NO_WEATHER = DailyWeather.unknown()


def climate(mean_c=10, swing_c=9):
    """A place with cold spells before `START`, and normal weather from it on."""
    winter = np.cos(2 * np.pi * (np.arange(len(PERIOD)) - 15) / 365.25)
    spells = np.convolve(np.random.default_rng(0).normal(size=len(PERIOD)), np.ones(5), "same")
    spells[PAST - 10 :] = 0
    return DailyWeather(PERIOD, mean_c - swing_c * winter + spells, np.full(len(PERIOD), np.nan))


def heated(weather):
    return 8 + 2 * np.maximum(18 - weather.temp_c, 0)


def past(*kwh):
    return Days.metered(PERIOD.start, np.array(kwh)[:, :PAST])


def billed(days):
    kwh = days.kwh.copy()
    for month in days.period.whole_months:
        kwh[:, days.period.columns(month)] = days.on(month).kwh.mean(axis=1, keepdims=True)
    return Days(days.period, kwh, ~np.isnan(kwh))


def coming(days, weather=NO_WEATHER, export=None):
    """Forecast by the model, with nothing learned from a backtest."""
    untrained = Forecaster.train(days[:0], weather, are_peers=False)
    homes = Homes(days, np.full(len(days), export is not None), export or days[:0])
    return Coming.of(homes, untrained, days.period.end)


def month(days, weather=NO_WEATHER):
    return coming(days, weather).totals(30)[0][0]


def town(homes, days):
    rng = np.random.default_rng(1)
    kwh = heated(climate()) * rng.lognormal(0, 0.3, (homes, 1))
    kwh *= rng.gamma(25, 1 / 25, kwh.shape)
    return Days.metered(PERIOD.start, kwh).on(Period.window_to(PERIOD.last_day, days))


@pytest.mark.parametrize("swing_c", [9, -9], ids=["north", "south"])
@pytest.mark.parametrize("read", [replace, billed])
def test_heating_follows_the_normal_weather(swing_c, read):
    weather = climate(swing_c=swing_c)
    kwh = heated(weather)
    found = month(read(past(kwh)), weather.before(START))
    truth, repeated = kwh[PAST:].sum(), kwh[PAST - 30 : PAST].sum()
    assert found.kwh == pytest.approx(truth, abs=abs(repeated - truth) / 3)


def test_cooling_does_too():
    weather = climate(mean_c=22, swing_c=-8)
    kwh = 8 + 3 * np.maximum(weather.temp_c - 20, 0)
    assert month(past(kwh), weather.before(START)).kwh == pytest.approx(kwh[PAST:].sum(), rel=0.12)


def test_without_weather_earlier_years_give_the_season():
    kwh = heated(climate())
    assert month(past(kwh)).kwh == pytest.approx(kwh[PAST:].sum(), rel=0.1)


def test_a_forecast_cold_spell_raises_its_days():
    weather = climate()
    days = past(heated(weather))
    weather.temp_c[PAST + 2 :] -= 8
    [forecast] = coming(days, weather.before(START + timedelta(7))).forecasts()
    assert forecast.knows_weather
    assert forecast.days[1].use.kwh == pytest.approx(heated(weather)[PAST + 1], rel=0.05)
    assert forecast.days[6].use.kwh == pytest.approx(heated(weather)[PAST + 6], rel=0.05)


def test_weather_that_stops_early_goes_on_as_normal():
    weather = climate()
    stopped = weather.before(START - timedelta(200))
    kwh = heated(weather)
    assert month(past(kwh), stopped).kwh == pytest.approx(kwh[PAST:].sum(), rel=0.1)


def test_a_first_winters_weather_goes_on_as_its_last_weeks():
    weather = DailyWeather(Period.window_to(START, 60), np.full(60, 3.0), np.full(60, np.nan))
    assert Outlook.of(weather, PERIOD).heating == pytest.approx(15)


def test_weekends_keep_their_shape():
    kwh = np.array([20 if day.weekday() > 4 else 10 for day in PERIOD.days])
    [forecast] = coming(past(kwh)).forecasts()
    assert [round(each.use.kwh / 5) * 5 for each in forecast.days] == kwh[PAST:][:7].tolist()


@pytest.mark.parametrize(
    ("days", "kwh", "expected"),
    [(slice(-20, -8), 2, 300), (slice(-1, None), 9000, 330), (slice(-150, None), 0, 0)],
    ids=["holiday", "spike", "dead meter"],
)
def test_odd_days_do_not_mislead(days, kwh, expected):
    readings = past(np.full(PAST, 10.0))
    readings.kwh[0, days] = kwh
    assert month(readings).kwh == pytest.approx(expected, abs=30)


def test_the_month_holds_its_measured_days_and_fills_its_gaps():
    days = Days.metered(START, [[10, np.nan, *[10] * 27]])
    [forecast] = coming(days).forecasts()
    assert forecast.use.kwh == 300
    assert 280 < forecast.use.low < 300 < forecast.use.high < 320


def test_a_range_is_wider_for_a_restless_home_and_after_a_lag():
    noise = np.random.default_rng(0).normal(size=PAST)
    lagging = np.where(np.arange(PAST) < PAST - 60, 10 + noise, np.nan)
    found = coming(past(10 + noise, lagging, 10 + 3 * noise.clip(-3))).totals(30)
    calm, late, restless = (use.high - use.low for use, _export in found)
    assert calm < min(late, restless) / 1.2


def width(estimate):
    return (estimate.high - estimate.low) / estimate.kwh


def test_an_unknown_season_widens_the_range_most_where_heating_is_likely():
    small, large = (past(np.full(PAST, kwh)) for kwh in (8.0, 40.0))
    weeks = Period(START - timedelta(28), START)
    weather = replace(climate(), temp_c=np.full(len(PERIOD), 19.0)).before(START)
    assert width(month(large)) == pytest.approx(width(month(small)), abs=0.001)
    told = width(month(large.on(weeks), weather))
    assert told == pytest.approx(width(month(small.on(weeks), weather)), abs=0.001)
    assert told < width(month(small.on(weeks))) < width(month(large.on(weeks))) / 2


def test_a_crowd_that_moves_together_widens_the_range():
    steady = Days.metered(START, np.full((15, 28), 8.0))
    moving = replace(steady, kwh=steady.kwh * np.repeat([0.9, 1.1, 0.9, 1.1], 7))
    trained = [Forecaster.train(each, NO_WEATHER, are_peers=True) for each in (steady, moving)]
    assert [each.crowd.swing for each in trained] == pytest.approx([0, 0.2], abs=0.02)
    homes = Homes(steady[:1], np.zeros(1, bool), steady[:0])
    calm, wide = (Coming.of(homes, each, steady.period.end).totals(30)[0][0] for each in trained)
    assert width(wide) > 1.5 * width(calm)


@pytest.mark.parametrize(("periods", "below"), [(2, 1), (3, 5 / 6)])
def test_misses_on_one_side_widen_it_at_once_and_narrow_the_other_later(periods, below):
    assert Range(1, 1).learn(np.full(30, 3.0), periods) == pytest.approx((below, 2))


def test_a_first_year_without_weather_never_narrows_a_range():
    steady = Days.metered(START, np.full((15, 200), 40.0))
    trained = Forecaster.train(steady, NO_WEATHER, are_peers=True)
    assert trained.ranges[Target.MONTH][0] == DEFAULT_RANGES[Target.MONTH]


def test_use_before_the_panels_is_forgotten():
    has_panels = np.arange(PAST) >= PAST - 20
    found = coming(past(np.where(has_panels, 4, 10)), export=past(np.where(has_panels, 6, 0)))
    [(use, export)] = found.totals(30)
    assert (use.kwh, export.kwh) == pytest.approx((120, 180))


def test_the_month_in_which_panels_came_keeps_its_measured_days():
    use, export = (Days.metered(START, [[a] * 10 + [b] * 10]) for a, b in ((10, 4), (0, 6)))
    [forecast] = coming(use, export=export).forecasts()
    assert (forecast.use.kwh, forecast.export.kwh) == (100 + 80, 120)


@pytest.mark.parametrize("read", [replace, billed])
def test_the_replay_knows_nothing_from_a_start_on(read):
    days, weather, day = town(40, 200), climate(), date(2024, 10, 20)
    changed, warmer = replace(days, kwh=days.kwh.copy()), climate()
    changed.kwh[:, days.period.columns(Period(day, PERIOD.end))] *= 3
    warmer.temp_c[PERIOD.columns(Period(day, PERIOD.end))] += 10
    replays = Replay(weather, are_peers=True), Replay(warmer, are_peers=True)
    for replay, readings in zip(replays, (days, changed), strict=True):
        replay.use(read(readings), np.zeros(40, bool))

    pairs = zip(*(replay.outcomes[Target.MONTH] for replay in replays), strict=True)
    earlier = [(one, other) for one, other in pairs if one.start <= day]
    assert len(earlier) > 10
    for one, other in earlier:
        assert one.kwh == pytest.approx(other.kwh, rel=1e-9)
        assert np.array(one.ranges) == pytest.approx(np.array(other.ranges), rel=1e-9)


def test_a_town_beats_the_rules_with_honest_ranges_and_the_same_each_time():
    first, again = (Forecaster.train(town(40, 400), climate(), are_peers=True) for _ in range(2))
    assert first.scores == again.scores
    assert Method.LAST_YEAR in [each.method for each in first.scores[1].rules]
    assert first.correction.day.regressor is not None
    assert [each.verdict for each in first.scores] == [Verdict.MODEL_BETTER] * 2
    assert [each.model.coverage for each in first.scores] == pytest.approx([0.8, 0.8], abs=0.12)


def test_homes_that_are_no_peers_teach_nothing():
    taught, untaught = (
        Forecaster.train(town(homes, 100), climate(), are_peers=False) for homes in (14, 0)
    )
    assert replace(taught, scores=[], outcomes={}, weather=None) == replace(untaught, weather=None)


@pytest.mark.parametrize(
    ("model_errors", "homes", "verdict", "serves"),
    [
        ([9, 9, 11], 1, Verdict.MODEL_BETTER, Method.SEASONAL),
        ([20, 20], 1, Verdict.TOO_CLOSE, Method.SEASONAL),
        ([20, 20], 14, Verdict.TOO_CLOSE, Method.SEASONAL),
        ([20] * 19, 1, Verdict.TOO_CLOSE, Method.SEASONAL),
        ([10.01] * 4, 200, Verdict.TOO_CLOSE, Method.SEASONAL),
        ([11], 15, Verdict.RULE_BETTER, Method.FOUR_WEEKS),
        ([11] * 3, 7, Verdict.RULE_BETTER, Method.FOUR_WEEKS),
        ([5, 16] * 10, 1, Verdict.RULE_BETTER, Method.FOUR_WEEKS),
    ],
)
def test_a_better_rule_serves_unless_forecasts_are_few(model_errors, homes, verdict, serves):
    outcomes = [
        Outcomes(
            start=START + timedelta(30 * number),
            days=30,
            homes=np.arange(homes),
            truth=np.full(homes, 100),
            known_on=np.zeros(homes, int),
            kwh=100 + np.outer([error, 10, 30, 30, 30], np.ones(homes)),
            spread=np.full(homes, 10),
            ranges=[Range(1, 1)] * len(METHODS),
        )
        for number, error in enumerate(model_errors)
    ]
    found = score(Target.MONTH, outcomes)
    assert (found.verdict, found.serves) == (verdict, serves)
    assert len(found.starts) == (len(outcomes) if homes >= 15 else 0)
    assert (found.rules[0].error, found.rules[0].coverage, found.rules[1].coverage) == (0.1, 1, 0)
