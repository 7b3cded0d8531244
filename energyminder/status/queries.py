"""Checking each service. A result names no person, host or password."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from django import db
from django.conf import settings
from django.db.models import Count, Max, Min
from django.template.defaultfilters import filesizeformat
from django.utils.timesince import timesince
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

from common.file_messages import day_in_digits
from energyminder.server.memory import rivals
from energyminder.weather.queries import trouble
from jobs.models import Job, Lane, Status
from jobs.operations import has_broker
from jobs.queries import live_workers
from jobs.registry import kinds
from weather import queries as weather_queries

LEAST_FREE_BYTES = 500 * 2**20
IDLE_TOO_LONG = timedelta(minutes=1)
FAILURES_COUNT_FOR = timedelta(days=1)
SECONDS_FOR_REDIS = 2


@dataclass(frozen=True)
class ServiceCheck:
    """The state of one service, in words for an operator."""

    key: str
    title: str
    is_well: bool
    detail: str


def check_services(*, now: datetime) -> list[ServiceCheck]:
    """Check every service, leaving out the workers and jobs if the database is down."""
    found = [check_database(), *_redis(), _disk()]
    return [*found, *_lanes(now), _failures(now), *_weather(now)] if found[0].is_well else found


def check_database() -> ServiceCheck:
    try:
        with db.connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except db.Error:
        return ServiceCheck("database", _("Database"), False, _("It does not answer."))
    return ServiceCheck("database", _("Database"), True, db.connection.display_name)


def _redis() -> Iterator[ServiceCheck]:
    if not has_broker():
        return
    from redis import Redis, RedisError  # here, so that a site without it pays nothing

    patience = {"socket_timeout": SECONDS_FOR_REDIS, "socket_connect_timeout": SECONDS_FOR_REDIS}
    try:
        with Redis.from_url(settings.CELERY_BROKER_URL, retry=None, **patience) as server:
            server.ping()
    except RedisError:
        detail = _("It does not answer. Jobs go on, but start a few seconds later.")
        yield ServiceCheck("redis", "Redis", False, detail)
    else:
        yield ServiceCheck("redis", "Redis", True, _("It answers."))


def _disk() -> ServiceCheck:
    free = shutil.disk_usage(settings.DATA_DIR).free
    detail = _("%(size)s free") % {"size": filesizeformat(free)}
    return ServiceCheck("disk", _("Data folder"), free >= LEAST_FREE_BYTES, detail)


def _lanes(now: datetime) -> Iterator[ServiceCheck]:
    workers = dict(live_workers(now=now).values_list("lane").annotate(Count("pk")))
    busy = set(Job.objects.filter(status=Status.RUNNING).values_list("lane", flat=True))
    queued = Job.objects.filter(status=Status.QUEUED).values_list("lane")
    waiting_since = dict(queued.annotate(Min("created_at")))
    last_active = dict(Job.objects.values_list("lane").annotate(Max("finished_at")))
    for lane in Lane:
        count, since = workers.get(lane, 0), waiting_since.get(lane)
        sharing = {lane, rivals().get(lane, lane)}  # waiting for its turn is no fault
        idle_since = since and max(since, *(last_active.get(each) or since for each in sharing))
        is_late = idle_since is not None and now - idle_since > IDLE_TOO_LONG
        is_stuck = is_late and busy.isdisjoint(sharing)
        detail = ngettext("%(n)s worker", "%(n)s workers", count) % {"n": count}
        if not count:
            detail = _("No worker runs. Start `serve` or `work`.")
        elif is_stuck and since:
            detail = _("A job has waited for %(time)s.") % {"time": timesince(since, now)}
        yield ServiceCheck(f"lane_{lane}", str(lane.label), bool(count) and not is_stuck, detail)


def _failures(now: datetime) -> ServiceCheck:
    """Check for failing jobs. A kind counts as failing until one of its kind is done again."""
    ended = Job.objects.filter(
        status__in=[Status.DONE, Status.FAILED], finished_at__gt=now - FAILURES_COUNT_FOR
    )
    newest = ended.values("kind").annotate(last=Max("pk")).values("last")
    failing = ended.filter(pk__in=newest, status=Status.FAILED).values_list("kind", flat=True)
    titles = sorted(str(kinds()[kind].title) for kind in failing if kind in kinds())
    detail = "; ".join(titles) or pgettext("failing jobs", "None")
    return ServiceCheck("jobs", _("Failing jobs"), not titles, detail)


def _weather(now: datetime) -> Iterator[ServiceCheck]:
    """Check the weather, if the study has any or tries to fetch it."""
    if detail := trouble(now=now):
        yield ServiceCheck("weather", _("Weather"), False, detail)
    elif last_day := weather_queries.last_day():
        detail = _("Up to %(day)s") % {"day": day_in_digits(last_day)}
        yield ServiceCheck("weather", _("Weather"), True, detail)
