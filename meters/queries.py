from datetime import date

from django.db.models import Count, Exists, Max, OuterRef, Q, QuerySet
from django.http import HttpRequest
from django.urls import reverse

from households.models import Household
from households.queries import absolute_url
from meters import codes
from meters.models import Bill, Import, Meter, MeterDay, Occupancy


def current_occupancy(household: Household) -> Occupancy | None:
    return household.occupancies.filter(end=None).select_related("meter").first()


def published_imports() -> QuerySet[Import]:
    """In order of precedence: the last one wins."""
    return Import.objects.exclude(published_at=None).order_by("published_at")


def meters(search: str = "") -> QuerySet[Meter]:
    """The utility's meters, without any that only an unfinished import has named."""
    published = Q(meter=OuterRef("pk"), source__published_at__isnull=False)
    occupancies = Occupancy.objects.filter(meter=OuterRef("pk"))
    return (
        Meter.objects.filter(owner=None, identifier__icontains=search)
        .filter(
            Exists(MeterDay.objects.filter(published))
            | Exists(Bill.objects.filter(published))
            | Exists(occupancies)
        )
        .order_by("identifier")
    )


def claimed() -> Exists:
    """A condition on meters: someone with a login lives there."""
    open_with_login = Q(end=None, household__user__isnull=False)
    return Exists(Occupancy.objects.filter(open_with_login, meter=OuterRef("pk")))


def has_readings_before(meter: Meter, day: date) -> bool:
    published = Q(source__published_at__isnull=False)
    days, bills = meter.days.filter(published), meter.bills.filter(published)
    return days.filter(day__lt=day).exists() or bills.filter(first_day__lt=day).exists()


def join_link(code: str, request: HttpRequest | None = None) -> str:
    return absolute_url(reverse("join", args=[codes.display(code)]), request)


def revision() -> str:
    """Changes whenever any household's usage could have."""
    imports = Import.objects.aggregate(Count("published_at"), Max("published_at"))
    return str(imports | Occupancy.objects.aggregate(Count("pk"), Max("changed_at")))
