"""Erasing a person or a household, at once and for good."""

import sqlite3
from contextlib import closing
from datetime import datetime
from functools import partial

from django.core.exceptions import ValidationError
from django.db import connection, transaction
from django.db.models import Max, Q, QuerySet
from django.utils.translation import gettext as _

from energyminder.exports import storage
from energyminder.mailings import storage as mailings
from energyminder.privacy import ledger
from energyminder.privacy.entries import Days, Order
from energyminder.privacy.inventory import OF_A_HOUSEHOLD, OF_AN_ACCOUNT
from households.accounts import operations as accounts
from households.models import Household, User
from households.queries import locked_study
from meters.imports import erasure
from meters.models import Meter, Occupancy
from meters.queries import claimed
from modeling.analyses import snapshots
from modeling.fits import publishing
from modeling.patterns import stored_forests
from modeling.savings.operations import forget_listed
from trials.mailings.operations import forget_meter


@transaction.atomic
def erase_account(user: User, *, now: datetime) -> None:
    """Erase an account with its household and readings, unless it is the last operator's."""
    locked_study()  # or two operators could leave at the same moment
    others = User.objects.filter(is_operator=True, is_active=True).exclude(pk=user.pk)
    if user.is_operator and not others.exists():
        raise ValidationError(_("The study needs an operator. Give someone else that role first."))
    _note_and_carry_out(order_for_account(user, now=now))
    transaction.on_commit(partial(accounts.end_sessions_of, user))


def order_for_account(user: User, *, now: datetime) -> Order:
    order = _order_for(Household.objects.filter(user=user), now)
    order.accounts.append((user.pk, user.joined_at))
    return order


@transaction.atomic
def erase_at_meter(meter: Meter, *, now: datetime) -> None:
    """Erase a meter's home that has no account: its survey, and the readings that are no user's."""
    locked_study()
    order = _order_for(Household.objects.filter(survey_id=meter.identifier, user=None), now)
    if not Meter.objects.filter(claimed(), pk=meter.pk).exists():
        tenants = meter.occupancies.exclude(household__user=None)
        # First, or one that begins on the same day would pass for it.
        order.days.insert(0, Days(meter.identifier, tenants.aggregate(day=Max("end"))["day"], None))
    if not order.days:
        raise ValidationError(_("Only homes with accounts have lived here. See People for those."))
    _note_and_carry_out(order)


@transaction.atomic
@ledger.paused()
def carry_out(order: Order) -> None:
    """Erase what the order names. It is safe to repeat, as a restore does."""
    users = [
        user
        for pk, joined_at in order.accounts
        for user in User.objects.filter(pk=pk, joined_at=joined_at)
    ]
    for days in order.days:
        meter, _is_new = Meter.objects.get_or_create(owner=None, identifier=days.meter)
        erasure.erase_days(meter, days.start, days.end, now=order.given_at)
        forget_meter(meter, days.end)
        forget_listed(meter, days.end)
    # Each household is locked, so that no answer slips in between.
    is_named = Q(user__in=users) | Q(survey_id__in=order.surveys, user=None)
    for household in Household.objects.filter(is_named).select_for_update():
        for table in OF_A_HOUSEHOLD:
            table.erase(table.rows_of(household))
    for user in users:
        for table in OF_AN_ACCOUNT:
            table.erase(table.rows_of(user))


def discard_copies(*, now: datetime) -> None:
    """Discard the snapshots, fits, exports and reports that hold data of a household that has gone.

    No foreign key reaches these. It runs after an erasure, and on the schedule for any copy that
    was being made just then.
    """
    snapshots.empty_snapshots_of_erased_households()
    publishing.forget_erased_homes()
    stored_forests.discard_unusable()
    storage.discard_unavailable(now=now)
    mailings.discard_unavailable(now=now)
    _empty_the_journal()


def _empty_the_journal() -> None:
    """Empty SQLite's journal, which holds pages as they were before an erasure.

    It gives up quickly, since waiting for a long reader would hold up every writer.
    """
    if connection.vendor == "sqlite":
        with closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=0.2)) as impatient:
            impatient.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _order_for(households: QuerySet[Household], now: datetime) -> Order:
    occupancies = Occupancy.objects.filter(household__in=households)
    days = [Days(*row) for row in occupancies.values_list("meter__identifier", "start", "end")]
    surveys = [each.survey_id for each in households if each.survey_id]
    # Even without days, a mark on its meter keeps a home out of the next `import_survey`.
    unhoused = set(surveys) - {each.meter for each in days}
    return Order(now, [], surveys, days + [Days(name, now.date(), now.date()) for name in unhoused])


def _note_and_carry_out(order: Order) -> None:
    ledger.append(order)
    carry_out(order)
    transaction.on_commit(partial(discard_copies, now=order.given_at))
