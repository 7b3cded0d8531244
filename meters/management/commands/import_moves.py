from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils import timezone

from common.tables.sources import Source
from households.management.base import DatedFileCommand
from households.queries import current_study
from meters.moves.operations import import_moves


class Command(DatedFileCommand):
    help = "Store the day on which each meter's present customer moved in."
    works_when_closed = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="a table of meter,day")
        parser.add_argument("--replace", action="store_true", help="let a day move back")
        super().add_arguments(parser)
        parser.add_argument("--json", action="store_true", help="print the result as JSON")

    def handle(self, *, file: Path, dates: str, encoding: str, json: bool, **options: Any) -> None:
        today = timezone.localdate(timezone=current_study().zone)
        source = Source.at(file, encoding=encoding)
        stored = import_moves(source, dates, replace=options["replace"], today=today)
        self.report(vars(stored), str(stored), as_json=json)
