from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils import timezone

from common.tables.sources import Source
from energyminder.weather import operations
from households.management.base import DatedFileCommand


class Command(DatedFileCommand):
    help = (
        "Store each day's mean temp_c, and any radiation_wm2. "
        "A file replaces the values that it gives, and its gaps erase nothing."
    )
    works_when_closed = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="such as weather.csv")
        super().add_arguments(parser)
        parser.add_argument("--json", action="store_true", help="print the result as JSON")

    def handle(self, *, file: Path, dates: str, encoding: str, json: bool, **options: Any) -> None:
        source = Source.at(file, encoding=encoding)
        stored = operations.import_file(source, dates, now=timezone.now())
        days = {"first_day": str(stored.first_day), "last_day": str(stored.last_day)}
        self.report(vars(stored) | days, str(stored), as_json=json)
