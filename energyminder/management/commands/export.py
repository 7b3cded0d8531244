from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.utils import timezone

from energyminder.checks import refuse_another_folder
from energyminder.exports import operations
from households.management.base import StudyCommand, writing_zip
from modeling.analyses.files import aggregates
from modeling.analyses.queries import finished_analyses


class Command(StudyCommand):
    help = "Write a pseudonymous snapshot of the study. It is personal data, and is logged."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--out", required=True, type=Path, metavar="FILE.zip")
        kind = parser.add_mutually_exclusive_group()
        kind.add_argument(
            "--hourly",
            action="store_true",
            help="add the hourly readings of the homes whose consent covers them",
        )
        kind.add_argument(
            "--aggregates",
            action="store_true",
            help="write only the newest analysis' aggregates, which are safe to publish",
        )

    def handle(self, *, out: Path, hourly: bool, **options: Any) -> None:
        with writing_zip(out):
            written = (
                self._aggregates(out) if options["aggregates"] else self._snapshot(out, hourly)
            )
        self.stdout.write(f"Wrote {out}: {written}")

    def _snapshot(self, out: Path, hourly: bool) -> str:
        refuse_another_folder()
        with self.progress("Exporting") as progress:
            logged = operations.export_to(out, now=timezone.now(), hourly=hourly, progress=progress)
        hours = f", with the hourly readings of {logged.hourly_households:,}" if hourly else ""
        return f"personal data of {logged.households:,} households{hours}. Do not publish it."

    def _aggregates(self, out: Path) -> str:
        if (analysis := finished_analyses().first()) is None:
            raise CommandError("There is no finished analysis yet. Run `analyze` first.")
        out.write_bytes(aggregates(analysis))
        return f"the aggregates of analysis {analysis.pk}."
