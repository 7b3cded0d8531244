"""Checks for settings that are mistaken, or unsafe on the internet."""

import os
import stat
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import available_timezones

from django.conf import settings
from django.core import checks
from django.core.management import CommandError

from energyminder.addresses import is_loopback
from energyminder.datafolder import unfinished_restore
from households.models.study import key_digest
from households.queries import current_study

SHORTEST_SECRET = 50
OIDC_NEEDS = ["NAME", "ISSUER", "CLIENT_ID", "CLIENT_SECRET", "METER_CLAIM"]
LONGEST_ISSUER = 200  # it is stored with each customer


def check_environment(**kwargs: Any) -> list[checks.CheckMessage]:
    """Report malformed environment variables, and a restore that was cut off."""
    problems = []
    if (zone := settings.NEW_STUDY_TIME_ZONE) and zone not in available_timezones():
        problems.append(f"ENERGYMINDER_TIME_ZONE is {zone!r}, not a zone such as Europe/London.")
    site = urlsplit(settings.SITE_URL)
    if settings.SITE_URL and (not _is_address(settings.SITE_URL, "http", "https") or site.path):
        problems.append("ENERGYMINDER_URL must look like https://energy.example.org, with no path.")
    if not _is_address(settings.CELERY_BROKER_URL, "memory", "redis", "rediss"):
        problems.append("REDIS_URL must look like redis://:password@localhost:6379/0.")
    if settings.MEMORY_MB and not settings.MEMORY_MB.isdecimal():
        problems.append("ENERGYMINDER_MEMORY_MB must be a whole number, such as 1024.")
    if ".smtp." in settings.EMAIL_BACKEND and not settings.EMAIL_HOST:
        problems.append("EMAIL_URL names no host.")
    if not all(_is_address(url, "http", "https") for url in settings.WEATHER_URLS.values()):
        problems.append("ENERGYMINDER_WEATHER_URL and its kin must look like https://example.org.")
    if settings.OIDC:
        problems.extend(_problems_of_sign_in())
    if unfinished_restore(settings.DATA_DIR).exists():
        problems.append("A restore was cut off. Run the same `restore` again.")
    return [checks.Error(problem) for problem in problems]


def _problems_of_sign_in() -> Iterator[str]:
    if missing := [f"ENERGYMINDER_OIDC_{name}" for name in OIDC_NEEDS if name not in settings.OIDC]:
        yield f"The utility's sign-in also needs {', '.join(missing)}."
    if (issuer := settings.OIDC.get("ISSUER")) and not _is_issuer(issuer):
        yield (
            "ENERGYMINDER_OIDC_ISSUER must look like https://login.example.org/customers, "
            "without /.well-known/openid-configuration."
        )


def _is_issuer(url: str) -> bool:
    """Say whether this can be a provider. Only one on this machine may do without TLS."""
    is_local = _is_address(url, "http") and is_loopback(urlsplit(url).hostname or "")
    is_plain = "/.well-known/" not in url and "?" not in url and len(url) <= LONGEST_ISSUER
    return is_plain and (is_local or _is_address(url, "https"))


def _is_address(url: str, *schemes: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in schemes and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def check_for_the_internet(**kwargs: Any) -> list[checks.CheckMessage]:
    return [checks.Error(danger) for danger in dangers()]


def refuse_if_unsafe() -> None:
    """Stop a command if the site is public and any setting is unsafe."""
    if settings.IS_PUBLIC and (found := list(dangers())):
        raise CommandError("\n- ".join(["These settings are unsafe on a public site:", *found]))


def refuse_another_folder() -> None:
    """Stop a command whose data folder has another secret key than the study in the database."""
    if current_study().key_digest != key_digest():
        raise CommandError(
            f"{settings.DATA_DIR} is not this study's data folder: it has another secret key. "
            "Set ENERGYMINDER_DATA as it is for `serve`."
        )


def dangers() -> Iterator[str]:
    """Yield a sentence for each setting that is unsafe on the internet."""
    if not settings.SITE_URL.startswith("https://"):
        yield "ENERGYMINDER_URL must begin with https://, or passwords and readings travel openly."
    proxies = os.environ.get("FORWARDED_ALLOW_IPS", "").replace(" ", "").split(",")
    if any(proxy == "*" or proxy.endswith("/0") for proxy in proxies):
        yield "FORWARDED_ALLOW_IPS must name your proxy, or anyone can dodge the rate limits."
    if len(settings.SECRET_KEY) < SHORTEST_SECRET:
        yield f"secret_key in the data folder must have {SHORTEST_SECRET} random characters."
    for private in [settings.DATA_DIR / "secret_key", *settings.DATA_DIR.glob("*.sqlite3")]:
        if private.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO):
            yield f"Others on this machine can open {private}. Run `chmod 600` on it."
    weather = map(urlsplit, settings.WEATHER_URLS.values() if settings.WEATHER_KEY else [])
    if any(url.scheme != "https" and not is_loopback(url.hostname or "") for url in weather):
        yield "ENERGYMINDER_WEATHER_URL must begin with https://, or its key travels openly."
    if settings.SENDS_MAIL:
        yield from _dangers_of_mail()


def _dangers_of_mail() -> Iterator[str]:
    is_encrypted = settings.EMAIL_USE_TLS or settings.EMAIL_USE_SSL
    if ".smtp." not in settings.EMAIL_BACKEND:
        yield "EMAIL_URL must name a mail server, or reset links end up in logs and files."
    elif not (is_encrypted or is_loopback(settings.EMAIL_HOST)):
        yield "EMAIL_URL must begin with smtp+tls:// or smtp+ssl:// for a server elsewhere."
