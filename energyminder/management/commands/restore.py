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

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE.zip")
        parser.add_argument(
            "--erasures",
            type=Path,
            metavar="FILE",
            help=f"the old data folder's {ledger.path().name}, to erase again what it lists",
        )

    def handle(self, *, file: Path, erasures: Path | None, **options: Any) -> None:
        own = _orders_in(ledger.path()) if ledger.path().exists() else []
        brought = [order for order in _orders_in(erasures) if order not in own] if erasures else []
        try:
            with ZipFile(file) as archive, self.progress("Restoring") as progress:
                manifest = restoring.restore(archive, own + brought, progress, now=timezone.now())
        except OSError as error:
            raise CommandError(f"{file}: cannot be read: {error.strerror}.") from error
        except UNREADABLE as error:
            raise CommandError(f"{file}: not a whole backup of EnergyMinder.") from error
        except (DataError, IntegrityError) as error:
            raise CommandError(f"{file}: the database refuses it: {error}") from error
        except ValidationError as error:
            raise CommandError(f"{file}: {error.messages[0]}") from error
        for order in brought:
            ledger.append(order)
        said = f"Restored {manifest.rows:,} rows, as of {manifest.taken_at[:16]} UTC."
        if own or brought:
            count = len(own + brought)
            self.stdout.write(f"{said} Repeated {count:,} erasure{'s' * (count != 1)}.")
        else:
            self.stdout.write(f"{said} No list of erasures was found, so none was repeated.")


def _orders_in(file: Path) -> list[ledger.Order]:
    try:
        return ledger.read(file)
    except FileNotFoundError as error:
        raise CommandError(
            f"{file}: there is none. If nobody has deleted their data, leave out --erasures."
        ) from error
    except (OSError, *UNREADABLE) as error:
        raise CommandError(f"{file}: cannot be read as a list of erasures.") from error
