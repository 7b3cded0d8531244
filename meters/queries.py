"""Reading meters, their imports, their codes and who lives at them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, timedelta

from django.db.models import Count, Exists, Max, Min, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce
from django.http import HttpRequest
from django.urls import reverse

from common.period import Period
from common.tables.errors import BadFile, quote
from households.models import Household
from households.queries import absolute_url
from meters.invitations import codes
from meters.models import Bill, Erasure, Import, Invitation, Meter, MeterDay, Occupancy
from meters.usage.plausibility import RuledPeriod, Rulings

OLDEST_SURVEY = timedelta(days=730)  # its file does not say when it was taken


def current_occupancy(household: Household) -> Occupancy | None:
    return household.occupancies.filter(end=None).select_related("meter").first()


def published_imports() -> QuerySet[Import]:
    """Return the imports that count, in order of precedence: the last one wins."""
    return Import.objects.exclude(published_at=None).order_by("published_at")


def import_log(owner: Household | None) -> QuerySet[Import]:
    """Return a household's files or, for None, the utility's, newest first."""
    imports = Import.objects.filter(owner=owner).exclude(published_at=None, undone_at=None)
    files = imports.exclude(channel=Import.Channel.TYPED).select_related("by")
    return files.order_by(Coalesce("published_at", "started_at").desc())


def rulings(households: Sequence[int], period: Period) -> Rulings:
    """Return an operator's rulings on the meters that these households had in the period."""
    return Rulings.during(period, households, ruled_periods())


def rulings_on(meters: Sequence[int]) -> Rulings:
    """Return an operator's rulings on these meters."""
    included, excluded = (
        list(Meter.objects.filter(ruling=ruling).values_list("pk", flat=True))
        for ruling in (Meter.Ruling.INCLUDED, Meter.Ruling.EXCLUDED)
    )
    return Rulings.of(meters, included, excluded)


def ruled_periods() -> list[RuledPeriod]:
    """Return every household's days at a meter that an operator has included or excluded."""
    ruled = Meter.objects.filter(ruled_at__isnull=False).exclude(ruling=Meter.Ruling.NONE)
    household = Coalesce("owner", "occupancies__household")
    rows = ruled.values_list("ruling", household, "occupancies__start", "occupancies__end")
    return [
        RuledPeriod(pk, Period(start or date.min, end or date.max), ruling == Meter.Ruling.INCLUDED)
        for ruling, pk, start, end in rows
        if pk
    ]


def meters(search: str = "") -> QuerySet[Meter]:
    """Return the utility's meters, without any that only an unfinished import has named."""
    published = Q(meter=OuterRef("pk"), source__published_at__isnull=False)
    occupancies = Occupancy.objects.filter(meter=OuterRef("pk"))
    return (
        Meter.objects.filter(owner=None, identifier__icontains=search)
        .filter(
            Exists(MeterDay.objects.filter(published))
            | Exists(Bill.objects.filter(published))
            | Exists(occupancies)
            | Exists(Erasure.objects.filter(meter=OuterRef("pk")))
        )
        .order_by("identifier")
    )


def claimed() -> Exists:
    """Return the condition on meters that someone with a login lives there."""
    open_with_login = Q(end=None, household__user__isnull=False)
    return Exists(Occupancy.objects.filter(open_with_login, meter=OuterRef("pk")))


def of_unknown_residents() -> QuerySet[Meter]:
    """Return the meters at which nobody has said since when the present residents live there."""
    return meters().filter(
        ~Exists(Occupancy.objects.filter(meter=OuterRef("pk"), end=None)), moved_in=None
    )


def changed_hands(*, today: date) -> QuerySet[Meter]:
    """Return the meters whose present customer came after their household's occupancy began."""
    began = Coalesce("occupancies__start", records_begin(today=today))
    is_open = Q(occupancies__isnull=False, occupancies__end=None)
    return meters().filter(is_open, moved_in__gt=began)


def erasures() -> QuerySet[Erasure]:
    """Return the erasures that no operator has lifted."""
    return Erasure.objects.filter(lifted_at=None)


def uninvited() -> QuerySet[Meter]:
    """Return the meters that need a code.

    A household that had its data erased gets no other letter, unless an operator issues one.
    """
    still_erased = Exists(erasures().filter(meter=OuterRef("pk"), end=None))
    return meters().filter(~claimed(), ~still_erased, invitation=None)


def invitations() -> QuerySet[Invitation]:
    """Return the codes that work. One whose meter's readings are undone waits for their return."""
    working = Invitation.objects.filter(meter__in=meters())
    return working.select_related("meter").order_by("meter__identifier")


def mailing_rows(
    letters: Iterable[Invitation], request: HttpRequest | None = None
) -> Iterator[list[str]]:
    """Yield the rows of a spreadsheet for a mail merge, after its header."""
    yield ["meter", "code", "link"]
    for each in letters:
        yield [each.meter.identifier, codes.display(each.code), join_link(each.code, request)]


def records_begin(*, today: date) -> date:
    """Return a day before which the study has no reading of the utility's, nor a likely survey."""
    starts = published_imports().filter(owner=None).values_list("report__start", flat=True)
    return min([today - OLDEST_SURVEY, *(date.fromisoformat(start[:10]) for start in starts)])


def predates_readings(meter: Meter, day: date | None) -> bool:
    """Say whether someone who came on this day has been there for all of the meter's readings."""
    if day is None:
        return True
    published = Q(source__published_at__isnull=False)
    firsts = [
        meter.days.filter(published).aggregate(day=Min("day"))["day"],
        meter.bills.filter(published).aggregate(day=Min("first_day"))["day"],
    ]
    return day <= min(filter(None, firsts), default=date.min)


def join_link(code: str, request: HttpRequest | None = None) -> str:
    return absolute_url(reverse("join", args=[codes.display(code)]), request)


def imports_revision() -> str:
    """Return a text that changes whenever the published readings do."""
    imports = Import.objects.aggregate(Count("published_at"), Max("published_at"))
    return str(imports | Erasure.objects.aggregate(Max("pk")))


def revision() -> str:
    """Return a text that changes whenever any household's usage could have."""
    occupancies = Occupancy.objects.aggregate(Count("pk"), Max("changed_at"))
    return imports_revision() + str(occupancies | Meter.objects.aggregate(Max("ruled_at")))


def meters_listed(file: str, rows: Mapping[str, int]) -> dict[str, int]:
    """Return the utility's meters among a file's ids and rows. Raises BadFile if most are not."""
    ids = dict(Meter.objects.filter(owner=None).values_list("identifier", "pk"))
    unknown = [meter for meter in rows if meter not in ids]
    if 2 * len(unknown) > len(rows):
        row, meter = rows[unknown[0]], quote(unknown[0])
        raise BadFile(
            file, "unknown_meters", row, meter=meter, unknown=len(unknown), listed=len(rows)
        )
    return {meter: ids[meter] for meter in rows if meter in ids}
