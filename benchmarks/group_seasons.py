"""Whether a search for groups in January and one in July give London's homes the same usage."""

from datetime import date

import numpy as np

from benchmarks.common import Targets
from benchmarks.real_homes import london_long, london_weather
from common.period import YEAR_DAYS, Period
from modeling.methods.baseline.days import Days, mean, ratio
from modeling.methods.baseline.degree_days import DegreeDays, WeatherResponse
from modeling.methods.groups.results import Adjustment
from modeling.methods.groups.seasons import Climate, PastYear
from weather.daily import DailyWeather

SEARCHES = date(2014, 1, 31), date(2013, 7, 31)
MEASURED_DAYS = 91


def measured(days: Days, last_day: date) -> np.ndarray:
    return mean(days.on(Period.window_to(last_day, MEASURED_DAYS)).kwh)


def adjusted(
    days: Days, weather: DailyWeather, last_day: date, group: np.ndarray, is_new: np.ndarray
) -> np.ndarray:
    year = Period.window_to(last_day, YEAR_DAYS)
    known, weather = days.on(year), weather.before(year.end)
    known.kwh[is_new, :-MEASURED_DAYS] = np.nan
    response = WeatherResponse.fit(known, DegreeDays.of(weather, year))
    past = PastYear(year, known.kwh, Climate.of(weather, year).effects(known, response))
    if past.adjusted.method == Adjustment.NONE:
        return measured(days, last_day)[group]
    return past.adjusted_among(group)


def main() -> None:
    days, weather = london_long(), london_weather()
    days = days[np.all([measured(days, day) > 0 for day in SEARCHES], axis=0)]
    heats = ratio(measured(days, date(2013, 2, 28)), measured(days, date(2012, 9, 15))) > 2.5

    targets, number = Targets(), np.arange(len(days))
    newcomers = {"no": number < 0, "a quarter": number % 4 == 0, "only": number >= 0}
    for name, group in {"homes": number >= 0, "homes that heat": heats}.items():
        plain = np.divide(*(measured(days, day)[group].mean() for day in SEARCHES))
        for how, given in {"with": weather, "without": DailyWeather.unknown()}.items():
            for share, is_new in newcomers.items():
                found = (adjusted(days, given, day, group, is_new).mean() for day in SEARCHES)
                times = np.divide(*found)
                figure = (
                    f"{group.sum()} {name}, {how} weather, {share} newcomers: January is "
                    f"{times:.2f} times July, and {plain:.2f} as measured"
                )
                if is_new.all():
                    print(f"       {figure}")
                else:
                    targets.check(figure, abs(times - 1) <= 0.1, "0.9 to 1.1")
    targets.exit()


if __name__ == "__main__":
    main()
