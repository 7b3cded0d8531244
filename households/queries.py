"""Reading the study's settings, its participants and its accounts."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from allauth.mfa.models import Authenticator
from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.db.models import Count, Exists, Max, OuterRef, Q, QuerySet
from django.http import HttpRequest

from common.db import frozen_reads
from common.request_cache import once_a_request
from households.consent.default_text import default_text
from households.models import ConsentText, Household, Study, User

LOCAL_URL = "http://127.0.0.1:8000"


@once_a_request
def current_study() -> Study:
    return Study.objects.get_or_create(pk=1)[0]


def locked_study() -> Study:
    """Return the study as it is now, locked until this transaction ends."""
    return Study.objects.select_for_update().get_or_create(pk=1)[0]


@contextmanager
def frozen_study() -> Iterator[None]:
    """Read the whole study as of one moment. Nothing inside may write."""
    current_study()  # its first reading writes its row
    with frozen_reads():
        yield


def current_consent_text() -> ConsentText:
    """Return the newest consent text. The first call stores the default one."""
    if (newest := ConsentText.objects.order_by("pk").last()) is None:
        newest = default_text(current_study().languages)
        newest.save()
    return newest


def participants() -> QuerySet[Household]:
    """Return those who consent. No other household may reach a model, statistic or export."""
    return Household.objects.filter(consented_at__isnull=False)


def household_of(user: User | AnonymousUser) -> Household | None:
    """Return the user's household, or None unless it is taking part."""
    household = own_household(user)
    return household if household and household.consented_at else None


def own_household(user: User | AnonymousUser) -> Household | None:
    """Return the user's household, even if it has withdrawn."""
    return getattr(user, "household", None)


def staff() -> QuerySet[User]:
    return User.objects.filter(Q(is_moderator=True) | Q(is_analyst=True) | Q(is_operator=True))


def people(search: str) -> QuerySet[User]:
    """Return the accounts whose address matches, staff first."""
    factors = Authenticator.objects.filter(user=OuterRef("pk"))
    matching = User.objects.filter(email__icontains=search).annotate(has_factor=Exists(factors))
    return matching.order_by("-is_operator", "-is_analyst", "-is_moderator", "email")


def absolute_url(path: str, request: HttpRequest | None = None) -> str:
    """Return the path's full URL, on the configured site or else the request's."""
    if request and not settings.SITE_URL:
        return request.build_absolute_uri(path)
    return f"{settings.SITE_URL or LOCAL_URL}{path}"


def revision() -> str:
    """Return a text that changes whenever the set of participants does."""
    return str(participants().aggregate(Count("pk"), Max("consented_at")))


def all_take_part(households: Collection[int]) -> bool:
    """Say whether all still consent. A stored copy of their data is unusable once one leaves."""
    return set(households) <= set(participants().values_list("pk", flat=True))
