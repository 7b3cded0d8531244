"""Exports that wait in the data folder, until they are too old or a home in them leaves."""

import shutil
from datetime import datetime

from django.db.models import QuerySet

from energyminder.datafolder import replacing
from energyminder.exports import hours
from energyminder.models import EXPORT_KEPT_FOR, Export, export_folder
from households.queries import all_take_part
from jobs.models import UNFINISHED, Status


def prepare(export: Export, *, now: datetime) -> None:
    """Write the export's file, and record whose data it holds."""
    from energyminder.exports import bundle  # here, so that the schedule never loads DRF

    export_folder().mkdir(mode=0o700, exist_ok=True)
    with replacing(export.path) as file:
        contents = bundle.write(file, now=now, hourly=export.hourly)
    export.households, export.hourly_households = contents.households, contents.hourly_households
    export.save(update_fields=["households", "hourly_households"])
    if not _has_consent(export):  # one left while it was being written
        export.path.unlink()


def recent(*, now: datetime) -> QuerySet[Export]:
    """Return the exports that are still kept, newest first."""
    kept = Export.objects.filter(created_at__gt=now - EXPORT_KEPT_FOR)
    return kept.select_related("job").order_by("-pk")


def is_available(export: Export) -> bool:
    """Say whether its file is ready, and all of its households still consent to it."""
    is_done = export.job.status == Status.DONE
    return is_done and export.path.exists() and _has_consent(export)


def _has_consent(export: Export) -> bool:
    return all_take_part(export.households) and hours.all_still_share(export.hourly_households)


def discard_unavailable(*, now: datetime) -> None:
    """Delete the exports that can no longer be fetched, and what a killed attempt left behind."""
    files = list(export_folder().glob("*"))
    unfinished = Export.objects.filter(job__status__in=UNFINISHED)
    being_written = tuple(export.path.name for export in unfinished)
    wanted = {export.path for export in recent(now=now) if is_available(export)}
    for path in set(files) - wanted:
        if path.name.lstrip(".").startswith(being_written):
            continue
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink(missing_ok=True)
    Export.objects.exclude(pk__in=unfinished).filter(created_at__lte=now - EXPORT_KEPT_FOR).delete()
