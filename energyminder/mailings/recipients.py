"""Which of the utility's meters get a printed report, from which day, and in which language."""

from collections.abc import Iterable
from datetime import date

from django.db.models import Max, Q

from households.languages.queries import main_language
from households.models import Subscription
from households.queries import current_study, participants
from meters import queries as meter_queries
from meters.models import Meter, Occupancy


def refusing() -> set[int]:
    """Return the meters whose household has withdrawn, was erased, or wants nothing by post."""
    unwanted = Subscription.objects.filter(topic=Subscription.Topic.PAPER, is_on=False)
    says_no = ~Q(household__in=participants()) | Q(household__user__in=unwanted.values("user"))
    return {
        *Occupancy.objects.filter(says_no, end=None).values_list("meter", flat=True),
        *meter_queries.erasures().filter(end=None).values_list("meter", flat=True),
    }


def reachable() -> dict[int, date]:
    """Return each meter that may get a report, with the day of its last known move."""
    moved_in, refused = Meter.objects.filter(owner=None).values_list("pk", "moved_in"), refusing()
    since = {meter: day or date.min for meter, day in moved_in if meter not in refused}
    lived = Occupancy.objects.values_list("meter").annotate(Max("start"), Max("end"))
    erased = meter_queries.erasures().values_list("meter").annotate(Max("end"))
    for meter, *days in [*lived, *erased]:
        if meter in since:
            since[meter] = max(filter(None, [since[meter], *days]))
    return since


def languages(meters: Iterable[int], otherwise: str) -> dict[int, str]:
    """Return, by meter, its household's language, or else `otherwise`, or else the main one."""
    field = "household__user__language"
    chosen = Occupancy.objects.filter(end=None, **{f"{field}__in": current_study().languages})
    own = dict(chosen.values_list("meter", field))
    return dict.fromkeys(meters, otherwise or main_language()) | own
