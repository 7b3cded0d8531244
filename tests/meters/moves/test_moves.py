import json
from datetime import date

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError
from django.urls import reverse
from django.utils import timezone

from meters.models import Meter, Occupancy
from meters.occupancies.operations import (
    first_possible_day,
    invite_unclaimed,
    redeem,
    reopen_occupancy,
)
from tests.support.factories import NOW, HouseholdFactory, house, store_days
from tests.support.pages import text_of


@pytest.fixture(autouse=True)
def town(db):
    store_days({"007": 10, "7": 10, "c": 10}, days=59)


def stored():
    return dict(Meter.objects.values_list("identifier", "moved_in"))


def test_the_latest_day_that_has_come_counts(command, write):
    rows = [
        "007;01.02.2020",
        "007;15.01.2025",
        "007;01.01.2099",
        "c;03.04.2011",
        "x;01.01.2020",
        "7;",
    ]
    printed = command("import_moves", write("moves.csv", "Meter;Day", *rows), "--json")
    assert {name: count for name, count in json.loads(printed).items() if count} == {
        "meters": 2,
        "unknown": 1,
        "upcoming": 1,
    }
    assert stored() == {"007": date(2025, 1, 15), "7": None, "c": date(2011, 4, 3)}


def test_an_older_file_moves_no_day_back_unless_told_to(command, write):
    command("import_moves", write("new.csv", "meter,day", "007,2025-01-15"))
    older = write("old.csv", "meter,day", "007,2019-03-01", "7,2019-03-01")
    assert "keep a later day which they already had: 1." in command("import_moves", older)
    assert stored() == {"007": date(2025, 1, 15), "7": date(2019, 3, 1), "c": None}
    command("import_moves", older, "--replace")
    assert stored()["007"] == date(2019, 3, 1)


def test_a_move_voids_the_code_that_the_last_resident_may_have(command, write):
    def codes():
        return dict(invite_unclaimed().values_list("meter__identifier", "code"))

    posted = codes()
    moves = write("moves.csv", "meter,day", f"007,{timezone.localdate()}", "7,2019-03-01")
    command("import_moves", moves)
    issued = codes()
    assert [meter for meter in posted if posted[meter] != issued[meter]] == ["007"]
    command("import_moves", moves)
    assert codes() == issued


def test_a_bad_file_changes_nothing(command, write):
    with pytest.raises(CommandError, match=r"moves.csv, row 3.*is not a date"):
        command("import_moves", write("moves.csv", "meter,day", "007,2025-01-15", "7,soon"))
    assert set(stored().values()) == {None}


def test_a_household_cannot_claim_days_before_the_move(command, write):
    command("import_moves", write("moves.csv", "meter,day", "007,2025-01-15"))
    invitation, household = invite_unclaimed().get(meter__identifier="007"), HouseholdFactory()
    assert first_possible_day(invitation.meter, household, today=NOW.date()) == date(2025, 1, 15)
    redeem(invitation, household, moved_in=None, now=NOW)
    assert household.occupancies.get().start == date(2025, 1, 15)


def test_a_household_that_linked_before_the_move_is_unlinked_until_reopened(command, write):
    left = house(HouseholdFactory(), "007")
    Occupancy.objects.update(changed_at=NOW.replace(year=2024))
    newcomer = house(HouseholdFactory(), "7")
    moves = write("moves.csv", "meter,day", "007,2025-01-15", "7,2025-01-15")
    assert "unlinked from the day of the move: 1." in command("import_moves", moves)
    ends = Occupancy.objects.values_list("pk", "end")
    assert dict(ends) == {left.pk: date(2025, 1, 15), newcomer.pk: None}
    reopen_occupancy(Occupancy.objects.get(pk=left.pk))
    command("import_moves", moves)
    assert dict(ends.all()) == {left.pk: None, newcomer.pk: None}


def test_the_page_loads_a_file_and_lists_households_that_may_have_left(client, operator):
    house(HouseholdFactory(), "007")
    house(HouseholdFactory(), "7", start=date(2025, 1, 15))

    def send(text):
        file = SimpleUploadedFile("moves.csv", text.encode())
        return client.post(reverse("moves"), {"file": file}, follow=True)

    assert "the utility has no meter 'x'" in text_of(send("meter,day\nx,2025-01-15"))
    page = send("meter,day\n007,2025-01-15\n7,2025-01-15")
    assert "Meters without such a day or a household: 1 of 3." in text_of(page)
    assert [each.identifier for each in page.context["page"]] == ["007"]
