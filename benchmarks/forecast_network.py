"""The forecasting network beside the model and the plain rules, and its explainers on known cells.

Its settings were chosen on London's even homes, the Swiss homes and the roof before 2013. So the
figures to trust are those of the odd homes, and of the roof in 2013. It needs the extra `neural`.
"""

from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import torch

from benchmarks.common import ENERGYMINDER, Targets, run, scratch_study
from benchmarks.forecast import NO_WEATHER, coverage, error, known_on
from benchmarks.real_homes import days_of, read_usage, read_weather, truth, write
from common.period import Period
from common.privacy_gate import is_crowd
from modeling.methods.baseline.days import Days, mean
from modeling.methods.forecast.coming import Coming
from modeling.methods.forecast.forecaster import Forecaster
from modeling.methods.forecast.projection import UNREFINED
from modeling.methods.forecast.results import Method, Target
from modeling.methods.forecast_network.explainers import attribute
from modeling.methods.forecast_network.network import Network
from modeling.methods.forecast_network.quality import top_cells
from modeling.methods.forecast_network.refiner import NetworkRefiner
from modeling.methods.forecast_network.results import WINDOW, Explainer, Feature
from modeling.methods.forecast_network.windows import (
    KWH,
    RADIATION,
    TEMPERATURE,
    Metered,
    conditions,
)
from weather.daily import DailyWeather

NETWORK = "cnn"
HORIZONS = [7, 14, 30, 90]
LONDON_STARTS = [date(2013, 3, 1), date(2013, 7, 1), date(2013, 11, 1)]
ROOF_STARTS = [date(2013, month, 1) for month in (1, 5, 9)]
LARGEST_HOME = 200  # kWh a day
DAYS_IN_USE = 120  # of one training
SIMULATIONS, SIMULATED_HOMES, SIMULATED_DAYS, TESTED_DAYS, WINDOWS = 10, 10, 1100, 100, 30
JOB = """
from jobs.running import run_here
from modeling.forecasts.tasks import run_forecast_network
from modeling.models import NetworkRun
run_here(run_forecast_network, run := NetworkRun(), lambda share: None)
for found in run.assessments:
    score = found.backtest
    print(f"  {score.target}: {score.homes} homes, {score.forecasts} forecasts")
    print(f"    cnn {found.error:.1%}, {found.coverage:.1%} in range;", end=" ")
    print(", ".join(f"{each.method} {each.error:.1%}" for each in [score.model, *score.rules]))
    for each in found.explanations:
        print(f"    {each.explainer}: faithfulness {each.faithfulness:.1f},", end=" ")
        print(f"continuity {each.continuity:.2f}, remainder {each.remainder}")
"""


def replay(
    use: Days, export: Days | None, weather: DailyWeather, firsts: list[date], every: int
) -> pd.DataFrame:
    """Train on each first day, and forecast from every few days after it: the export, if given."""
    real, tables = use if export is None else export, []
    for first in firsts:
        homes, known = known_on(first, use, export).since_panels(), weather.before(first)
        settings = {"is_net_metered": homes.is_net_metered, "export": homes.export}
        settings["are_peers"] = is_crowd(len(use))
        plain = Forecaster.train(homes.use, known, **settings)
        refiners = [NetworkRefiner(each, known) for each in (homes.use, homes.export)]
        refined = Forecaster.train(
            homes.use, known, **settings, use_refiner=refiners[0], export_refiner=refiners[1]
        )
        methods = {NETWORK: (refined, Method.SEASONAL)} | {each: (plain, each) for each in Method}
        for start in (first + timedelta(day) for day in range(0, DAYS_IN_USE, every)):
            homes = known_on(start, use, export)
            for refiner in refiners:
                refiner.weather = weather.before(start)
            for name, (forecaster, method) in methods.items():
                then = replace(forecaster, weather=weather.before(start))
                coming = Coming.of(homes, then, start, max(HORIZONS), method)
                for days in [1, *(HORIZONS if name in (NETWORK, Method.SEASONAL) else [])]:
                    found = (each[export is not None] for each in coming.totals(days))
                    table = pd.DataFrame([vars(each) if each else {} for each in found])
                    happened = truth(real, Period(start, start + timedelta(days)))
                    tables.append(table.assign(truth=happened, method=name, days=days))
    return pd.concat(tables).dropna()


def report(targets: Targets, name: str, table: pd.DataFrame) -> None:
    day = table[table.days == 1]
    errors = {method: error(rows) for method, rows in day.groupby("method", sort=False)}
    figures = ", ".join(f"{method} {each:.1%}" for method, each in errors.items())
    figure = f"{name}, {len(day) // len(errors):,} next days: {figures}"
    targets.check(figure, errors[NETWORK] < errors[Method.YESTERDAY], "cnn below yesterday")
    for days, rows in table.groupby("days"):
        own, model = (rows[rows.method == each] for each in (NETWORK, Method.SEASONAL))
        print(
            f"       {days:2} days: {error(own):.1%}, with {coverage(own):.0%} in range;",
            f"the model {error(model):.1%}, with {coverage(model):.0%}",
            flush=True,
        )


def simulate(rng: np.random.Generator) -> tuple[Days, DailyWeather, list[int]]:
    """Return homes whose use follows three cells drawn at random, and those cells' flat places."""
    lags = rng.integers(1, WINDOW + 1, 3)
    warmth, sun = rng.normal(size=(2, SIMULATED_DAYS))
    above = rng.normal(0, 0.05, (SIMULATED_HOMES, SIMULATED_DAYS))
    for day in range(WINDOW, SIMULATED_DAYS):
        above[:, day] += 0.5 * above[:, day - lags[0]]
        above[:, day] += 0.08 * (sun[day - lags[2]] - warmth[day - lags[1]])
    kwh = rng.uniform(5, 20, (SIMULATED_HOMES, 1)) * (1 + above)
    days = Days.metered(date(2020, 1, 1), kwh)
    cells = (WINDOW - lags) * len(Feature) + [KWH, TEMPERATURE, RADIATION]
    return days, DailyWeather(days.period, 10 + 5 * warmth, 200 + 40 * sun), cells.tolist()


def known_cells() -> None:
    found = {explainer: [] for explainer in Explainer}
    for seed in range(SIMULATIONS):
        days, weather, cells = simulate(np.random.default_rng(seed))
        seen = Period(days.period.start, days.period.end - timedelta(TESTED_DAYS))
        network, metered = Network.fit(Metered.of(days.on(seen)), weather, seed), Metered.of(days)
        homes, ends = metered.sample(WINDOWS, seed, seen.end)
        windows = network.scaling(metered.windows(homes, ends, conditions(weather, days.period))[0])
        for explainer, hits in found.items():
            sizes = abs(attribute(explainer, network.next_day, windows, seed))
            single, overall = (
                np.isin(top_cells(each, 3), cells) for each in (sizes, sizes.mean(axis=0)[None])
            )
            hits.append([single.mean(), single.all(axis=1).mean(), overall.all()])
    print(f"Three known cells, in {SIMULATIONS} studies of {WINDOWS} forecasts each:")
    for explainer, hits in found.items():
        places, forecasts, studies = np.mean(hits, axis=0)
        print(
            f"       {explainer}: {places:.0%} of the top three places; all three in",
            f"{forecasts:.0%} of forecasts, and in {studies:.0%} of studies' averages",
            flush=True,
        )


def by_command(folder: Path) -> None:
    with scratch_study():
        run(*ENERGYMINDER, "migrate")
        run(*ENERGYMINDER, "import_readings", f"{folder}/usage.csv")
        run(*ENERGYMINDER, "import_survey", f"{folder}/questions.csv", f"{folder}/answers.csv")
        run(*ENERGYMINDER, "import_weather", f"{folder}/weather.csv")
        runs = {
            "forecast": run(*ENERGYMINDER, "forecast"),
            "forecast --model cnn": run(*ENERGYMINDER, "forecast", "--model", NETWORK),
            "the job": run(*ENERGYMINDER, "shell", "--verbosity", "0", "--command", JOB),
        }
    for name, each in runs.items():
        print(f"{folder.name}, {name}: {each.seconds:.0f} s and {each.megabytes:.0f} MB")
    print(runs["the job"].output, end="", flush=True)


def real_homes(targets: Targets, london: Path, roof: Path) -> None:
    odd, weather = days_of(read_usage(london))[1::2], read_weather(london)
    report(targets, "London's odd homes", replay(odd, None, weather, LONDON_STARTS, 5))
    report(targets, "  without weather", replay(odd, None, NO_WEATHER, LONDON_STARTS, 5))
    alone = (replay(odd[[home]], None, weather, LONDON_STARTS, 10) for home in range(20))
    report(targets, "  20 of them, each alone", pd.concat(alone))
    export = days_of(-read_usage(roof))
    use = replace(export, kwh=0 * export.kwh)
    report(targets, "The roof in 2013", replay(use, export, read_weather(roof), ROOF_STARTS, 1))
    report(targets, "  without weather", replay(use, export, NO_WEATHER, ROOF_STARTS, 1))


def into_winter(swiss: Path) -> None:
    """Backtest a young study without weather, in which many homes heat with electricity."""
    days = days_of(read_usage(swiss, "15min").resample("D").sum(min_count=96).clip(0))
    days = days[mean(days.kwh) < LARGEST_HOME]
    plain, refined = (
        Forecaster.train(days, NO_WEATHER, are_peers=True, use_refiner=each).score(Target.DAY)
        for each in (UNREFINED, NetworkRefiner(days, NO_WEATHER))
    )
    others = ", ".join(f"{each.method} {each.error:.1%}" for each in [plain.model, *plain.rules])
    print(f"{plain.homes} Swiss homes, {plain.forecasts:,} next days:", end=" ")
    print(f"cnn {refined.model.error:.1%}, {others}", flush=True)


def main() -> None:
    torch.set_num_threads(1)
    targets = Targets()
    with TemporaryDirectory() as name:
        london, roof = (write(each, Path(name)) for each in ("london-long", "solar"))
        by_command(london)
        by_command(roof)
        real_homes(targets, london, roof)
        into_winter(write("swiss", Path(name)))
    known_cells()
    targets.exit()


if __name__ == "__main__":
    main()
