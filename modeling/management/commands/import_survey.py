from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.utils import timezone

from common.tables.sources import Source
from common.tables.writing import write_rows
from households.languages.queries import chosen_languages, main_language, name_of
from households.management.base import FileCommand
from modeling.surveys import operations
from modeling.surveys.exports.reading import read_export
from modeling.surveys.exports.submissions import find_column
from modeling.surveys.plans import make_plan


class Command(FileCommand):
    help = (
        "Load a survey taken elsewhere, whose households have agreed to take part: "
        "a survey tool's export, or questions.csv and answers.csv."
    )
    works_when_closed = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("questions", metavar="EXPORT|QUESTIONS", type=Path)
        parser.add_argument("answers", metavar="ANSWERS", type=Path, nargs="?")
        parser.add_argument(
            "--household-column",
            metavar="C",
            help="the code or wording of the export's column with the meter's id",
        )
        parser.add_argument(
            "--dry-run",
            action="store_true",
            help="print the export's questions as questions.csv, and store nothing",
        )
        parser.add_argument(
            "--language",
            choices=dict(settings.LANGUAGES),
            default="",
            help="of the questions, where the file does not say (default: the study's main one)",
        )
        self.add_encoding_option(parser)

    def handle(self, *, questions: Path, answers: Path | None, **options: Any) -> None:
        column, is_dry_run = options["household_column"], options["dry_run"]
        if answers and (column is not None or is_dry_run):
            raise CommandError("--household-column and --dry-run go with one file, an export.")
        if not answers and column is None:
            raise CommandError(
                "Name the export's column with the meter's id with --household-column, "
                "or give questions.csv and answers.csv."
            )
        first = Source.at(questions, encoding=options["encoding"])
        language = options["language"]
        if answers:
            self._import_files(first, Source.at(answers, encoding=options["encoding"]), language)
        else:
            self._import_export(first, column, language, is_dry_run=is_dry_run)

    def _import_files(self, questions: Source, answers: Source, language: str) -> None:
        with self.progress("Importing") as progress:
            imported = operations.import_survey(
                questions, answers, language=language, now=timezone.now(), progress=progress
            )
        self._report(imported, language)

    def _import_export(
        self, source: Source, column: str, language: str, *, is_dry_run: bool
    ) -> None:
        with self.progress("Importing") as progress:
            export = read_export(source)
            plan = make_plan(export, find_column(export, column), language=language)
            if not is_dry_run:
                imported = operations.import_plan(plan, now=timezone.now(), progress=progress)
        if is_dry_run:
            write_rows(self.stdout, plan.questions_csv())
        else:
            self._report(imported, language)
        for note in [*plan.notes, *plan.left_out(), *plan.withheld()]:
            (self.stderr if is_dry_run else self.stdout).write(str(note), style_func=str)

    def _report(self, imported: operations.Imported, language: str) -> None:
        self.stdout.write(
            f"Households: {imported.households:,}. New questions: {imported.new_questions:,}. "
            f"Answers added or corrected: {imported.changed_answers:,}."
        )
        if imported.new_questions and not language and chosen_languages() != ["en"]:
            self.stdout.write(
                f"New questions that name no language count as {name_of(main_language())}. "
                "If they are not, run this again with --language."
            )
        if imported.starters_gained:
            self.stdout.write(f"Starters turned on: {', '.join(imported.starters_gained)}.")
        if imported.starters_lost:
            self.stdout.write(
                "Starters that the audit no longer uses, since they are off in the file or mean "
                f"something else there: {', '.join(imported.starters_lost)}."
            )
        if imported.unworded:
            self.stdout.write(
                "Questions that nobody is asked, as they have no wording in any of the study's "
                f"languages: {imported.unworded:,}."
            )
        if imported.erased_households:
            self.stdout.write(
                f"Left out, as they had their data erased: {imported.erased_households:,}."
            )
