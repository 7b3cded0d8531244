"""Writing a backup, as of one moment, while the study goes on."""

import io
import json
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import cattrs
from django.apps import apps
from django.conf import settings
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from common.progress import Progress
from energyminder.backups.manifest import (
    FORMAT,
    MANIFEST,
    SECRET_KEY,
    BackedUpTable,
    Manifest,
    as_text,
    kept_models,
    member,
)
from energyminder.datafolder import replacing
from energyminder.models import Backup
from energyminder.privacy import entries, ledger
from households.queries import frozen_study

ROWS_IN_MEMORY = 2000


def save(path: Path, progress: Progress, *, now: datetime) -> Manifest:
    """Write the whole study to a zip at this path, and return its manifest."""
    is_in_ledger = _note(now)
    with (
        replacing(path) as file,
        frozen_study(),
        ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        tables, models = {}, kept_models(apps)
        for done, model in enumerate(models):
            progress(done / len(models))
            tables[model._meta.label] = _write(archive, model)
        migrations = sorted(MigrationRecorder(connection).applied_migrations())
        manifest = Manifest(
            FORMAT, version("energyminder"), now.isoformat(), migrations, tables, is_in_ledger
        )
        archive.writestr(SECRET_KEY, settings.SECRET_KEY)
        archive.writestr(MANIFEST, json.dumps(cattrs.unstructure(manifest)))
    Backup.objects.exclude(pk=Backup.objects.create(taken_at=now).pk).delete()
    return manifest


def _note(now: datetime) -> bool:
    """Note the backup in the ledger, and say whether that worked.

    A full data folder must not stop a backup to another disk.
    """
    try:
        ledger.append(entries.BackupTaken(now))
    except ledger.Unwritable:
        return False
    return True


def _write(archive: ZipFile, model: type[Model]) -> BackedUpTable:
    columns = [field.attname for field in model._meta.fields]
    rows = model._base_manager.order_by("pk").values_list(*columns)
    encode, count = json.JSONEncoder(default=as_text, separators=(",", ":")).encode, 0
    stream = archive.open(member(model._meta.label), "w", force_zip64=True)
    with io.TextIOWrapper(stream, "ascii", newline="\n") as text:
        for row in rows.iterator(ROWS_IN_MEMORY):
            text.write(encode(row) + "\n")
            count += 1
    return BackedUpTable(columns, count)
