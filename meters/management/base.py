from typing import Any

from django.core.management import CommandError

from households.management.base import StudyCommand
from meters.formats.errors import BadFile


class FileCommand(StudyCommand):
    """A command whose refusal of a file is its one message."""

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except BadFile as error:
            raise CommandError(error) from error
