from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from django.core.management import CommandError

from households.management.base import StudyCommand
from households.queries import current_study
from meters.formats import usage_csv
from meters.formats.errors import BadFile
from meters.formats.readings import Readings
from meters.formats.table import Source
from meters.importing import store_readings
from meters.summary import summarise


class Command(StudyCommand):
    help = "Store the meter readings in these files. If one is refused, none is stored."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", metavar="FILE", nargs="+", type=Path)
        parser.add_argument(
            "--timezone", metavar="Z", help="for stamps without an offset (default: the study's)"
        )
        parser.add_argument("--meter", metavar="ID", help="for a file that names no meter")
        parser.add_argument("--dry-run", action="store_true", help="read, but store nothing")
        parser.add_argument("--json", action="store_true")

    def handle(
        self, *, files: list[Path], meter: str | None, dry_run: bool, **options: Any
    ) -> None:
        zone = _zone(options["timezone"])
        meter = "unnamed" if meter is None and dry_run else _meter_id(meter)
        readings = self._read(files, zone, meter)
        summary = summarise(readings)
        if dry_run:
            outcome = "Dry run, nothing stored"
        else:
            with self.progress("Storing") as progress:
                outcome = "Stored" if store_readings(readings, progress) else "Already stored"

        start, end = summary.start.astimezone(zone), summary.end.astimezone(zone)
        sentence = (
            f"{outcome}: {summary.meters:,} meter{'s' * (summary.meters != 1)}, "
            f"{start:%Y-%m-%d %H:%M} to {end:%Y-%m-%d %H:%M} ({zone.key}), "
            f"{summary.import_kwh:,.2f} kWh used, {summary.export_kwh:,.2f} kWh sent to the grid."
        )
        self.report(
            asdict(summary) | {"start": start.isoformat(), "end": end.isoformat()},
            "\nSkipped in ".join([sentence, *summary.skipped]),
            as_json=options["json"],
        )

    def _read(self, files: list[Path], zone: ZoneInfo, meter: str | None) -> list[Readings]:
        readings = []
        with self.progress("Reading") as progress:
            for path in files:
                try:
                    readings.append(usage_csv.read(Source.open(path), zone, meter))
                except BadFile as error:
                    raise CommandError(error) from error
                progress(len(readings) / len(files))
        return readings


def _zone(name: str | None) -> ZoneInfo:
    if name is None:
        return current_study().zone
    for known in available_timezones():
        if known.casefold() == name.casefold():
            return ZoneInfo(known)
    raise CommandError(f"--timezone {name!r} is not a zone such as Europe/London.")


def _meter_id(typed: str | None) -> str | None:
    if typed is None:
        return None
    try:
        usage_csv.check_meter_id(typed.strip())
    except ValueError as error:
        raise CommandError(f"--meter {error}") from error
    return typed.strip()
