from typing import Any
from urllib.parse import urlsplit
from zoneinfo import available_timezones

from django.apps import AppConfig
from django.conf import settings
from django.core import checks


class HouseholdsConfig(AppConfig):
    name = "households"


@checks.register(checks.Tags.database, checks.Tags.compatibility)
def check_environment(**kwargs: Any) -> list[checks.CheckMessage]:
    problems = []
    if (zone := settings.NEW_STUDY_TIME_ZONE) and zone not in available_timezones():
        problems.append(f"ENERGYMINDER_TIME_ZONE is {zone!r}, not a zone such as Europe/London.")
    site = urlsplit(settings.SITE_URL)
    if settings.SITE_URL and (site.scheme not in ("http", "https") or site.path):
        problems.append("ENERGYMINDER_URL must look like https://energy.example.org, with no path.")
    return [checks.Error(problem) for problem in problems]
