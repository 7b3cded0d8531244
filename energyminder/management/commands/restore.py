import zlib
from argparse import ArgumentParser
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from cattrs import BaseValidationError
from django.core.exceptions import ValidationError
from django.core.management import CommandError
from django.db import DataError, IntegrityError
from django.utils import timezone

from energyminder.backups import restoring
from energyminder.privacy import ledger
from households.management.base import StudyCommand

UNREADABLE = (BadZipFile, zlib.error, KeyError, ValueError, TypeError, BaseValidationError)


class Command(StudyCommand):
    help = "Read a backup into an empty database, SQLite or PostgreSQL, and migrate it."
    requires_migrations_checks = False
    requires_system_checks = []  # one of them refuses until a cut-off restore is finished

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE.zip")
        parser.add_argument(
            "--erasures",
            type=Path,
            metavar="FILE",
            help=f"the old data folder's {ledger.path().name}, to erase again what it lists",
        )

    def handle(self, *, file: Path, erasures: Path | None, **options: Any) -> None:
        if erasures and not erasures.is_file():
            raise CommandError(
                f"{erasures}: no such file. If nobody has deleted their data, leave out --erasures."
            )
        brought = ledger.read(erasures) if erasures else []
        try:
            with ZipFile(file) as archive, self.progress("Restoring") as progress:
                manifest = restoring.restore(archive, brought, progress, now=timezone.now())
        except OSError as error:
            raise CommandError(f"{file}: cannot be read: {error.strerror}.") from error
        except UNREADABLE as error:
            raise CommandError(f"{file}: not a whole backup of EnergyMinder.") from error
        except (DataError, IntegrityError) as error:
            raise CommandError(f"{file}: the database refuses it: {error}") from error
        except ValidationError as error:
            raise CommandError(f"{file}: {error.messages[0]}") from error
        said = f"Restored {manifest.rows:,} rows, as of {manifest.taken_at[:16]} UTC."
        if count := len(ledger.own()):
            self.stdout.write(f"{said} Repeated {count:,} erasure{'s' * (count != 1)}.")
        else:
            self.stdout.write(f"{said} No list of erasures was found, so none was repeated.")
