"""The `forecast` command."""

from argparse import ArgumentParser
from decimal import Decimal
from typing import Any

from django.core.management import CommandError

from common.progress import part_of
from common.tables.writing import write_rows
from households.management.base import StudyCommand
from households.queries import frozen_study, participants
from modeling import neural
from modeling.baselines.operations import choose_peers
from modeling.baselines.queries import meter_names
from modeling.forecasts.operations import coming, train
from modeling.forecasts.reading import participants_batches
from modeling.methods.forecast.results import Estimate, Method
from weather.queries import daily_weather

MAX_DAYS = 366
AUTO, CNN = "auto", "cnn"
UNREACHED = (
    "Homes that got the seasonal model's forecast instead: {homes}. The network needs 14 days of "
    "recent daily readings from a home, and more from an admitted one to learn from."
)


class Command(StudyCommand):
    help = "Print each participant's likely total for the days after the newest readings."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--days", type=int, default=30, metavar="N", help=f"1 to {MAX_DAYS} (default: 30)"
        )
        parser.add_argument(
            "--model",
            choices=[AUTO, CNN, *map(str, Method)],
            default=AUTO,
            help="the network, the model or a plain rule (default: whichever serves)",
        )

    def handle(self, *, days: int, model: str, **options: Any) -> None:
        if not 1 <= days <= MAX_DAYS:
            raise CommandError(f"--days must be from 1 to {MAX_DAYS}.")
        if model == CNN:
            neural.require()
        # The network takes the model's place, which keeps the days and homes that it cannot reach.
        method = None if model == AUTO else Method.SEASONAL if model == CNN else Method(model)
        totals: dict[int, tuple[Estimate | None, Estimate | None]] = {}
        unreached = 0
        with self.progress("Forecasting") as progress:
            with frozen_study():
                names, weather = meter_names(participants()), daily_weather()
                batches = participants_batches(weather, part_of(progress, 0, 0.4))
            if model == CNN:
                from modeling.forecasts.network.training import train_with_network  # PyTorch

                forecaster = train_with_network(batches, weather, part_of(progress, 0.4, 0.8))
            else:
                forecaster = train(choose_peers(batches), batches, weather)
            for batch in batches:
                found = coming(batch, forecaster, days, method)
                totals |= zip(batch.households, found.totals(days), strict=True)
                unreached += found.count_unrefined()
                progress(0.8 + 0.2 * len(totals) / len(names))
        if model == CNN and unreached:
            self.stderr.write(UNREACHED.format(homes=unreached))
        rows = ([name, *_cells(*totals.get(pk, (None, None)))] for pk, name in names.items())
        write_rows(self.stdout, [["meter", "kwh", "low", "high", "export_kwh"], *rows])


def _cells(use: Estimate | None, export: Estimate | None) -> list[Decimal | None]:
    used = (use.kwh, use.low, use.high) if use else (None, None, None)
    figures = *used, export.kwh if export else None
    return [None if kwh is None else Decimal(f"{kwh:.3f}") for kwh in figures]
