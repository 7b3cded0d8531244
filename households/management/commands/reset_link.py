from argparse import ArgumentParser
from typing import Any

from households import operations, queries
from households.management.base import StudyCommand


class Command(StudyCommand):
    help = "Print a link with which a person sets a new password. It works once, for three days."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("email")

    def handle(self, *, email: str, **options: Any) -> None:
        self.stdout.write(queries.absolute_url(operations.password_reset_path(self.account(email))))
