from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.utils import timezone

from households.management.base import StudyCommand
from meters.formats.errors import BadFile
from meters.formats.table import Source
from modeling.survey_import import import_survey


class Command(StudyCommand):
    help = "Load a survey taken elsewhere, whose households have agreed to take part."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("questions", metavar="QUESTIONS", type=Path)
        parser.add_argument("answers", metavar="ANSWERS", type=Path)

    def handle(self, *, questions: Path, answers: Path, **options: Any) -> None:
        try:
            sources = Source.open(questions), Source.open(answers)
            with self.progress("Importing") as progress:
                imported = import_survey(*sources, now=timezone.now(), progress=progress)
        except BadFile as error:
            raise CommandError(error) from error
        self.stdout.write(
            f"Households: {imported.households:,}. New questions: {imported.new_questions:,}. "
            f"Answers added or corrected: {imported.changed_answers:,}."
        )
