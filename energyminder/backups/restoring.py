"""Reading a backup into an empty database: in the schema of its day, which is then migrated."""

import io
import json
from collections.abc import Iterator, Sequence
from datetime import datetime
from zipfile import ZipFile

import cattrs
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model
from django.utils.translation import gettext as _

from energyminder.backups import layout
from energyminder.datafolder import replace_secret_key
from energyminder.privacy import copies, erasure, ledger
from households.bulk import insert_rows
from households.models import Household, User
from jobs.models import Worker
from jobs.queries import live_workers
from jobs.registry import Progress
from meters.models import Meter
from questions.models import Decision

BYTES_IN_A_BATCH = 4 * 2**20


def restore(
    archive: ZipFile, erased_since: Sequence[ledger.Order], progress: Progress, *, now: datetime
) -> layout.Manifest:
    """It never overwrites a study, so a bad file loses nothing."""
    manifest = _manifest_in(archive)
    _refuse_unless_empty(now)
    models = _migrate_to(manifest)
    done = 0
    with transaction.atomic():
        # Migrations have put the seed questions and tips there.
        flush = connection.ops.sql_flush(
            no_style(), [model._meta.db_table for model in models], allow_cascade=True
        )
        connection.ops.execute_sql_flush(flush)
        for model in models:
            for loaded in _load(archive, model, manifest.tables[model._meta.label]):
                progress((done := done + loaded) / manifest.rows)
        with connection.cursor() as cursor:
            for statement in connection.ops.sequence_reset_sql(no_style(), models):
                cursor.execute(statement)
        replace_secret_key(settings.DATA_DIR, archive.read(layout.SECRET_KEY))
    call_command("migrate", verbosity=0)
    for order in erased_since:
        erasure.carry_out(order)
    copies.discard(now=now)
    return manifest


def _manifest_in(archive: ZipFile) -> layout.Manifest:
    found = json.loads(archive.read(layout.MANIFEST))
    known = MigrationExecutor(connection).loader.graph.nodes
    if found["format"] != layout.FORMAT or not all(tuple(m) in known for m in found["migrations"]):
        cause = _("It was made by a newer EnergyMinder, %(version)s. Upgrade first.")
        raise ValidationError(cause % {"version": found["version"]})
    if damaged := archive.testzip():
        raise ValidationError(_("It is damaged, in %(name)s.") % {"name": damaged})
    return cattrs.structure(found, layout.Manifest)


def _refuse_unless_empty(now: datetime) -> None:
    tables = connection.introspection.table_names()
    for model in (User, Household, Meter, Decision):
        if model._meta.db_table in tables and model._base_manager.exists():
            raise ValidationError(
                _("This database holds a study. Restore into a new data folder or a new database.")
            )
    if Worker._meta.db_table in tables and live_workers(now=now).exists():
        raise ValidationError(_("Workers are using this database. Stop `serve` and `work` first."))


def _migrate_to(manifest: layout.Manifest) -> list[type[Model]]:
    """Returns the models as they were then."""
    executor = MigrationExecutor(connection)
    if not set(executor.loader.applied_migrations) <= set(manifest.migrations):
        raise ValidationError(
            _("It is from an older version. Restore it into a database that was never migrated.")
        )
    graph = executor.loader.graph
    wanted = set(manifest.migrations)
    newest = [
        key for key in wanted if not {each.key for each in graph.node_map[key].children} & wanted
    ]
    executor.migrate(sorted(newest))
    return layout.kept_models(executor.loader.project_state(newest).apps)


def _load(archive: ZipFile, model: type[Model], table: layout.Table) -> Iterator[int]:
    by_name = {field.attname: field for field in model._meta.fields}
    fields = [by_name[name] for name in table.columns]
    columns = [str(field.column) for field in fields]
    with io.TextIOWrapper(archive.open(layout.member(model._meta.label)), "ascii") as file:
        while lines := file.readlines(BYTES_IN_A_BATCH):
            rows = json.loads(f"[{','.join(lines)}]")
            insert_rows(model._meta.db_table, columns, layout.for_database(fields, rows))
            yield len(rows)
