from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from households import operations, queries
from households.management.base import StudyCommand
from households.models import User


class Command(StudyCommand):
    help = "Print a link with which a person sets a new password. It works once, for three days."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("email")

    def handle(self, *, email: str, **options: Any) -> None:
        user = User.objects.filter(email__iexact=email.strip()).first()
        if user is None:
            raise CommandError(f"No account has the address {email}.")
        self.stdout.write(queries.absolute_url(operations.password_reset_path(user)))
