"""Reading many tables as of one moment, while households go on answering."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import connection, transaction

from households.queries import current_study


@contextmanager
def frozen_reads() -> Iterator[None]:
    """No other connection's later write is seen or held up. Nothing inside may write."""
    current_study()  # its first reading writes it
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "sqlite":
        with connection.execute_wrapper(_without_write_lock), transaction.atomic():
            yield
    else:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield


def _without_write_lock(execute: Any, sql: str, *details: Any) -> Any:
    return execute("BEGIN DEFERRED" if sql == "BEGIN IMMEDIATE" else sql, *details)
