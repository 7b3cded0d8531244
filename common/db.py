"""What the ORM lacks: writing rows by the million, and reading as of one moment."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import connection, transaction
from django.db.models import Model, Value


def insert_rows(table: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Insert plain rows. Making a model of each would take ten times as long."""
    quote = connection.ops.quote_name
    target = f"{quote(table)} ({', '.join(map(quote, columns))})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            marks = ", ".join(["%s"] * len(columns))
            cursor.executemany(f"INSERT INTO {target} VALUES ({marks})", list(rows))


def copy_rows(model: type[Model], ids: Collection[int], **changes: Any) -> None:
    """Copy these rows within the database, with new ids and with these values changed."""
    if not ids:
        return
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    values = (Value(changes[each.name]) if each.name in changes else each.name for each in fields)
    rows = model._default_manager.filter(pk__in=ids).order_by("pk").values_list(*values)
    select, parameters = rows.query.sql_with_params()
    quote = connection.ops.quote_name
    columns = ", ".join(quote(str(field.column)) for field in fields)
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {quote(model._meta.db_table)} ({columns}) {select}", parameters
        )
        if cursor.rowcount != len(ids):
            raise LookupError(f"Rows of {model.__name__} were deleted before they were copied.")


def note_growth(*models: type[Model]) -> None:
    """Have PostgreSQL analyse these tables. Until then it plans as if they were still small."""
    if connection.vendor == "postgresql":
        tables = (connection.ops.quote_name(model._meta.db_table) for model in models)
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {', '.join(tables)}")


@contextmanager
def frozen_reads() -> Iterator[None]:
    """Read as of one moment, without holding up others' writes. Nothing inside may write."""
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
