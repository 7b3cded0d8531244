"""What the management commands share."""

import json
import os
import signal
import sys
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Any

from django.core.checks import Tags
from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from tqdm import tqdm

from common.tables.errors import BadFile
from common.tables.sources import ENCODINGS, encoding_called
from households.models import User
from households.queries import current_study
from households.study.operations import refuse_if_closed


class StudyCommand(BaseCommand):
    """A command that works on a study's data, and writes only its result to standard output."""

    # Those of the environment. The others are of the code, and load every page.
    requires_system_checks = [Tags.compatibility]
    requires_migrations_checks = True
    works_when_closed = True

    def check_migrations(self) -> None:
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            raise CommandError("The database is not set up for this version. Run `migrate` first.")
        if not self.works_when_closed:
            refuse_if_closed(current_study())

    def run_from_argv(self, argv: list[str]) -> None:
        """Run it so that SIGTERM takes the same orderly path as Ctrl-C."""
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            super().run_from_argv(argv)
        except KeyboardInterrupt:
            sys.exit("Stopped before the end.")

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except ValidationError as error:
            raise CommandError(error.messages[0]) from error
        except BrokenPipeError:  # the reader, such as `head`, has seen enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return None

    def account(self, email: str) -> User:
        """Return the user with this address, or stop the command."""
        if user := User.objects.filter(email__iexact=email.strip()).first():
            return user
        raise CommandError(f"No account has the address {email}.")

    def report(self, result: object, sentence: str, *, as_json: bool) -> None:
        """Print the result as JSON, or else the sentence."""
        self.stdout.write(json.dumps(result) if as_json else sentence)

    @contextmanager
    def progress(self, title: str) -> Iterator[Callable[[float], object]]:
        """Yield a function that takes the share done, and draws a bar if stderr is a terminal."""
        layout = "{l_bar}{bar}| {elapsed}"
        with tqdm(desc=title, total=100, disable=None, leave=False, bar_format=layout) as bar:
            yield lambda share: bar.update(int(100 * min(share, 1)) - bar.n)


def day_option(option: str, text: str) -> date:
    """Return an option's date, or stop the command."""
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise CommandError(f"{option}: {text!r} is not a date. Write it like 2025-01-31.") from None


@contextmanager
def writing_zip(out: Path) -> Iterator[None]:
    """Check a zip's name and make its folder. A failure to write it stops the command."""
    if out.suffix.lower() != ".zip" or out.is_dir():
        raise CommandError(f"{out}: name a file that ends in .zip.")
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise CommandError(f"{out}: cannot be written: {error.strerror}.") from error


class FileCommand(StudyCommand):
    """A command that reads files, and stops with the reason if one is refused."""

    # The option that settles a refusal, by the refusal's code.
    flag_for = {"unknown_encoding": "--encoding NAME"}

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except BadFile as error:
            flag = self.flag_for.get(error.code)
            raise CommandError(f"{error} Use {flag}." if flag else error) from error

    def add_encoding_option(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--encoding",
            metavar="NAME",
            choices=ENCODINGS,
            default="",
            type=lambda name: encoding_called(name) or name,
            help="such as windows-1250 (default: UTF-8, UTF-16 or windows-1252, as detected)",
        )


class DatedFileCommand(FileCommand):
    """A command that reads a small table with a column of days."""

    flag_for = FileCommand.flag_for | {"either_order": "--dates day-first or --dates month-first"}

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--dates",
            choices=["day-first", "month-first"],
            default="",
            help="how to read 01/02/2025, if no date in the file shows it",
        )
        self.add_encoding_option(parser)
