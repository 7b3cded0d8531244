"""A refresh keeps the figures that nothing has touched, and ends as a full one would."""

from datetime import timedelta

import numpy as np
import pytest
from django.db import transaction
from django.utils import timezone

from audits.comparison import operations as comparison
from audits.comparison import similar_homes
from audits.models import Comparison
from common import privacy_gate
from common.set_history import SetHistory
from households.consent.operations import end_consent
from meters.imports.erasure import erase_days
from meters.imports.operations import store_readings, undo
from meters.models import Import, Meter, Occupancy
from meters.occupancies.operations import end_occupancy, set_ruling
from modeling.models import Publication
from questions.answering import operations as answering
from tests.support.factories import (
    LAST_DAY,
    NOW,
    QuestionFactory,
    neighbours,
    readings_of,
    store_days,
)

HOMES, DAYS = 44, 45
TEN = [f"n{number}" for number in range(10)]  # five of each answer, so that none sit out at random


@pytest.fixture
def homes(db, monkeypatch):
    monkeypatch.setattr(comparison, "PREPARED_DAYS", 40)  # so that each night drops a day
    monkeypatch.setattr(comparison, "WINDOWS_WITH_SIMILAR_HOMES", 5)
    homes = neighbours(np.random.default_rng(0).uniform(8, 16, (HOMES, DAYS)), days=DAYS)
    similar_homes.pick([question := QuestionFactory()])
    for number, home in enumerate(homes):
        answering.answer(home, question, str(number % 2), now=NOW)
    comparison.refresh()
    return homes


def night(number):
    day = LAST_DAY + timedelta(number)
    store_days({f"n{home}": 5 + home for home in range(HOMES)}, last_day=day, days=1)


def outcome():
    """Refresh, and return the figures with all that the gate remembers."""
    made, stored = comparison.refresh(), Publication.objects.get()
    history = SetHistory.unpack(stored.homes, bytes(stored.sets), today=timezone.localdate())
    rows = [row[2:] for each in (made.figures, made.groups) for row in each.values_list()]
    return sorted(rows, key=repr), history.sets, history.asked_on


def full_outcome():
    with transaction.atomic():
        Comparison.objects.update(basis="")
        found = outcome()
        transaction.set_rollback(True)
    return found


def test_one_more_night_works_out_one_day_and_one_window(homes, monkeypatch):
    night(1)
    # Five weeks on, the gate would forget any figure that was not renewed.
    later = timezone.localdate() + timedelta(35)
    monkeypatch.setattr(timezone, "localdate", lambda **_: later)
    full, gated, pass_gate = full_outcome(), [], privacy_gate.pass_gate

    def noting(figure, *others, **days):
        gated.append(figure)
        return pass_gate(figure, *others, **days)

    monkeypatch.setattr(privacy_gate, "pass_gate", noting)
    assert outcome() == full
    assert gated == ["day 2025-03-01", "window 2025-03-01"]


def test_every_other_change_reaches_each_period_that_it_touches(homes, subtests):
    meters, early = Meter.objects.filter(identifier__in=TEN), LAST_DAY - timedelta(20)
    stays = Occupancy.objects.filter(meter__in=meters)

    def withdraw():
        for home in homes[:10]:
            end_consent(home, now=NOW)

    def send_out():
        store_days(dict.fromkeys(TEN, -4), last_day=LAST_DAY + timedelta(3), days=3)

    def store_bills():
        bills = (f"{meter},2025-02-10,2025-03-20,900" for meter in TEN)
        store_readings([readings_of("meter,start,end,kwh", *bills)])

    def undo_after_reading():
        store_days(dict.fromkeys(TEN, 30), last_day=early, days=2)
        comparison.refresh()
        undo(Import.objects.latest("pk"), now=NOW)

    changes = {
        "withdrawal": withdraw,
        "erasure": lambda: [erase_days(each, None, early, now=NOW) for each in meters],
        "move": lambda: [end_occupancy(each, on=early) for each in stays.all()],
        "ruling": lambda: [set_ruling(each, Meter.Ruling.EXCLUDED, now=NOW) for each in meters],
        "back-dated import": lambda: store_days(dict.fromkeys(TEN, 30), last_day=early, days=2),
        "undo": undo_after_reading,
        "panels": send_out,
        "bills": store_bills,
        "another question": lambda: similar_homes.pick([QuestionFactory()]),
    }
    for name, change in changes.items():
        with subtests.test(name), transaction.atomic():
            change()
            night(1)
            assert full_outcome() == outcome()
            transaction.set_rollback(True)


def test_a_new_reading_changes_the_earlier_days_of_its_bill(db):
    gap = [10] * 10 + [None] * 30 + [10]
    neighbours([gap] * 20, days=len(gap))
    bills = (f"n{number},2025-01-29,2025-02-28,300" for number in range(20))
    store_readings([readings_of("meter,start,end,kwh", *bills)])
    window = {"span": "window", "last_day": LAST_DAY - timedelta(10)}
    assert comparison.refresh().figures.get(**window).average == 300
    store_days({f"n{n}": 155 for n in range(20)}, last_day=LAST_DAY - timedelta(1), days=1)
    assert comparison.refresh().figures.get(**window).average == 195


def test_nothing_is_kept_that_the_gate_has_forgotten(homes):
    Publication.objects.update(sets=b"")
    assert full_outcome() == outcome()
