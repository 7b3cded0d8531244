"""The `analyze` command."""

import tempfile
import textwrap
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import CommandError

from households.management.base import StudyCommand, day_option
from modeling.analyses import files, operations, summary
from modeling.analyses.report import Report
from modeling.models import Analysis


class Command(StudyCommand):
    help = "Run the ex-post analysis on a period, and write its report and files to a folder."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--start", required=True, help="the first day, like 2025-01-31")
        parser.add_argument("--end", required=True, help="the day after the last")
        parser.add_argument("--out", required=True, type=Path, metavar="DIR")
        parser.add_argument(
            "--seed", type=int, default=Analysis().seed, help="The same seed gives the same result."
        )
        parser.add_argument(
            "--trees",
            type=int,
            default=Analysis().trees,
            help="Trees in each forest (default: %(default)s).",
        )
        parser.add_argument(
            "--answers",
            choices=Analysis.Answers.values,
            default="latest",
            help="Each home's latest answers, or its first ones.",
        )
        parser.add_argument(
            "--no-figures", action="store_true", help="skip the figures' files, which take seconds"
        )
        parser.add_argument("--json", action="store_true", help="print summary.json")

    def handle(self, *, start: str, end: str, out: Path, **options: Any) -> None:
        draft = Analysis(
            start=day_option("--start", start),
            end=day_option("--end", end),
            **{name: options[name] for name in ("answers", "seed", "trees")},
        )
        try:
            _check_writable(out)
            report = Report(self._run(draft))
            files.write_folder(out, report, with_figures=not options["no_figures"])
        except OSError as error:
            raise CommandError(f"{out}: cannot be written to: {error.strerror}.") from error

        paragraphs = [f"{summary.headline(report)}."]
        for heading, text in summary.paragraphs(report):
            paragraphs.append(f"{heading}\n{textwrap.fill(text, 80)}")
        paragraphs.append(f"The report is {out / 'report.html'}")
        self.report(files.summary(report), "\n\n".join(paragraphs), as_json=options["json"])

    def _run(self, draft: Analysis) -> Analysis:
        try:
            with self.progress("Analysing") as progress:
                analysis = operations.run_now(draft, progress)
        except ValidationError as error:
            option = next(iter(getattr(error, "error_dict", [])), None)
            raise CommandError(f"--{option}: " * bool(option) + error.messages[0]) from error
        if analysis.status == Analysis.Status.CANCELLED:
            raise CommandError("The analysis was cancelled.")
        if analysis.status != Analysis.Status.DONE:
            raise CommandError(analysis.refusal or "The analysis failed.")
        return analysis


def _check_writable(folder: Path) -> None:
    """Raise `OSError` now and not after minutes of work, without making the folder."""
    nearest = next(path for path in [folder, *folder.absolute().parents] if path.exists())
    tempfile.TemporaryFile(dir=nearest).close()
