"""Every erasure, in a file outside the database, so that restoring a backup undoes none."""

import json
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path

from cattrs import BaseValidationError
from cattrs.preconf.json import make_converter
from django.conf import settings
from django.core.exceptions import ValidationError

from energyminder.datafolder import private_file

_converter = make_converter()


@dataclass(frozen=True)
class Days:
    meter: str
    start: date | None
    end: date | None


@dataclass(frozen=True)
class Order:
    """What to erase. It holds no address, answer or reading."""

    given_at: datetime
    accounts: list[tuple[int, datetime]]  # with when each joined, as a restore can reuse a number
    surveys: list[str]
    days: list[Days]


def path() -> Path:
    return settings.DATA_DIR / "erasures.jsonl"


def append(order: Order) -> None:
    with private_file(path()).open("a") as file:
        file.write(_converter.dumps(order) + "\n")


def own() -> list[Order]:
    return read(path()) if path().exists() else []


def read(file: Path) -> list[Order]:
    orders = []
    for row, line in enumerate(file.read_bytes().splitlines(), start=1):
        try:
            orders += [_converter.structure(json.loads(line), Order)] if line.strip() else []
        except (ValueError, BaseValidationError) as error:
            raise ValidationError(f"{file}, row {row}: this is not an erasure.") from error
    return orders
