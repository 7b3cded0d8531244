"""A day that is sent again is stored once, and counts just as if every copy were kept."""

from contextlib import suppress
from datetime import date, timedelta
from itertools import groupby
from random import Random

import numpy as np
import pandas as pd
import pytest
from django.core.exceptions import ValidationError
from django.db import transaction

from households.queries import current_study
from meters.formats.clock import DAY
from meters.formats.intake.rows import ESTIMATE
from meters.formats.readings import Readings
from meters.imports import erasure, repeats
from meters.imports import operations as imports
from meters.imports.operations import IfContradicted, store_readings
from meters.models import CircuitDay, Import, Meter, MeterDay, Repeat
from meters.queries import published_imports
from meters.usage.days import midnights
from tests.support.factories import NOW

pytestmark = pytest.mark.django_db
FIRST = date(2025, 1, 1)
STEPS = 14


def file(days, kwh=lambda meter, day: 10, *, marks=0, seconds=DAY, circuit=None):
    """Return two meters' daily totals, for these days since the first."""
    edges = midnights(FIRST, max(days) + 1, current_study().zone)
    rows = pd.DataFrame(
        [(meter, edges[day], kwh(meter, day)) for meter in (0, 1) for day in days],
        columns=["meter", "start", "kwh"],
    )
    rows = rows.assign(end=rows.start + seconds, marks=marks)
    readings = Readings("feed.csv")
    readings.numbers = {"a": 0, "b": 1}
    if circuit is None:
        readings.add(rows)
    else:
        readings.add_circuits(rows.assign(circuit=circuit, version=0, siblings=2))
    return readings.with_circuits_added_up()


def night(number, **more):
    return store_readings([file(range(number, number + 3), **more)]).imports[0]


def undo(source):
    imports.undo(source, now=NOW)
    imports.clear_away(now=NOW)


def keep_every_copy(monkeypatch):
    monkeypatch.setattr(repeats, "note", lambda table, source, days, _: np.zeros(len(days), bool))


def stored_days():
    return [(each.day - FIRST).days for each in MeterDay.objects.filter(meter__identifier="a")]


@pytest.mark.parametrize("circuit", [None, 1])
def test_a_day_is_stored_once_and_stays_until_its_last_import_is_undone(circuit):
    first, second, third = (night(number, circuit=circuit) for number in range(3))
    for source, left in [(first, [0, 1, 2, 3, 4]), (third, [1, 2, 3, 4]), (second, [1, 2, 3])]:
        assert sorted(stored_days()) == left
        assert CircuitDay.objects.count() == 2 * len(left) * bool(circuit)
        undo(source)
    assert [model.objects.count() for model in (MeterDay, CircuitDay, Repeat)] == [0, 0, 0]


def test_copies_from_before_days_were_shared_go_on_working(monkeypatch):
    with monkeypatch.context() as earlier:
        keep_every_copy(earlier)
        first, second = night(0), night(1)
    night(2)
    assert sorted(stored_days()) == [0, 1, 1, 2, 2, 3, 4]
    undo(second), undo(first)
    assert sorted(stored_days()) == [2, 3, 4]


def test_a_sum_that_is_sent_again_after_one_circuit_is_newer_than_that_circuit():
    store_readings([file([0]), file([0, 1], circuit=1), file([0, 2])])
    assert store_readings([file([0], circuit=2)]).imports == []  # alone, it is only a part


def test_an_old_file_that_is_sent_again_wins_and_leaves_the_others_their_days():
    first, second = night(0), night(1)
    store_readings([file([1], lambda meter, day: 99)])
    assert night(0) == first
    newest = MeterDay.objects.filter(day=FIRST + timedelta(1)).order_by("source__published_at")
    assert newest.last().import_kwh == 10
    undo(first)
    assert (newest.first().source, newest.last().import_kwh) == (second, 99)


def test_an_erasure_leaves_no_trace_among_the_repeats():
    night(0), night(1)
    for meter in Meter.objects.all():
        erasure.erase_days(meter, None, None, now=NOW)
    assert (MeterDay.objects.count(), Repeat.objects.count()) == (0, 0)


class Story:
    """Random imports, with all that may befall them. The same seed tells the same story."""

    def __init__(self, seed):
        self.random, self.sent = Random(seed), []
        self.circuits = [[None], [None], [None, 1, 1, 2]][seed % 3]

    def step(self):
        steps = {self.send: 6, self.send_two: 1, self.send_again: 3, self.send_while_busy: 3}
        steps |= {self.undo: 3, self.accept: 1, self.erase: 0.5}
        with suppress(ValidationError, InterruptedError):
            self.random.choices(list(steps), list(steps.values()))[0]()

    def send(self, count=1, **more):
        files = [self._file() for _ in range(count)]
        store_readings(files, if_contradicted=IfContradicted.HOLD, **more)

    def send_two(self):
        self.send(2)

    def send_again(self):
        if self.sent:
            store_readings([file(**self.random.choice(self.sent))])

    def send_while_busy(self):
        meanwhile = self.random.choice([self.undo, self.send, self.accept, self.erase, self._fail])
        self.send(progress=lambda share: meanwhile())

    def undo(self):
        if kept := list((published_imports() | imports.held_imports()).order_by("pk")):
            imports.undo(self.random.choice(kept), now=NOW)
            if self.random.random() < 0.7:
                imports.clear_away(now=NOW)

    def accept(self):
        if held := imports.held_imports().first():
            imports.accept(held)

    def erase(self):
        if meter := Meter.objects.filter(identifier="a").first():
            day = FIRST + timedelta(self.random.randrange(10))
            erasure.erase_days(meter, day, day + timedelta(2), now=NOW)
            if self.random.random() < 0.5:
                erasure.lift(meter, now=NOW)

    def _fail(self):
        raise InterruptedError

    def _file(self):
        pick = self.random.choice
        start, corrected = pick(range(4)), pick([(), (), (), (4, 5), (4, 5), range(20)])
        new = {
            "days": range(start, start + pick([7, 8, 9])),
            "kwh": lambda meter, day: 10 + day + 20 * (meter == 0 and day in corrected),
            "marks": pick([0, 0, 0, 0, ESTIMATE]),
            "seconds": pick([DAY] * 7 + [DAY // 2]),
            "circuit": pick(self.circuits),
        }
        self.sent.append(new)
        return file(**new)


def what_counts():
    """Return each day's versions in order of precedence. Equal neighbours are as good as one."""
    found = []
    for table in repeats.TABLES:
        rows = table.objects.exclude(source__published_at=None)
        rows = rows.order_by("meter__identifier", "day", "source__published_at")
        versions = rows.values_list("meter__identifier", "day", "intervals")
        found.append([version for version, _ in groupby(versions)])
    return found, imports.held_imports().count()


def tell(seed):
    """Return what counts after each step, and then as the imports are undone one by one."""
    story, states = Story(seed), []
    with transaction.atomic():
        for _ in range(STEPS):
            story.step()
            states.append(what_counts())
        while Import.objects.filter(undone_at=None).exists():
            story.undo()
            states.append(what_counts())
        transaction.set_rollback(True)
    return states


@pytest.mark.parametrize("seed", range(3))
def test_whatever_happens_the_same_counts_as_if_every_copy_were_kept(seed, monkeypatch):
    shared = tell(seed)
    keep_every_copy(monkeypatch)
    assert shared == tell(seed)
