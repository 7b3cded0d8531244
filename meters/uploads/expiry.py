"""A file may hold a name and an address, so it is kept no longer than it is needed."""

from datetime import datetime, timedelta

from django.db.models import Q

from jobs.models import UNFINISHED
from meters.models import Import, Upload
from meters.models.uploads import upload_folder

KEPT_FOR = timedelta(days=1)
FEED_RESULTS_KEPT_FOR = timedelta(days=30)


def discard_old(*, now: datetime) -> None:
    """Also the files of households that are gone, and of requests that were cut off."""
    idle = Upload.objects.exclude(job__status__in=UNFINISHED)
    from_a_page = ~Q(channel=Import.Channel.FEED) & Q(created_at__lt=now - KEPT_FOR)
    idle.filter(from_a_page | Q(created_at__lt=now - FEED_RESULTS_KEPT_FOR)).delete()
    in_use = Q(job__status__in=UNFINISHED) | Q(created_at__gte=now - KEPT_FOR)
    wanted = {upload.path for upload in Upload.objects.filter(in_use).only("key")}
    an_hour_ago = (now - timedelta(hours=1)).timestamp()
    for path in set(upload_folder().glob("*")) - wanted:
        if path.stat().st_mtime < an_hour_ago:  # a newer one may be about to get its row
            path.unlink(missing_ok=True)
