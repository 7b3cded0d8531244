from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from energyminder.privacy.operations import erase_account
from modeling.models import ListedMeter, SavingsList
from modeling.savings.queries import listed_rows
from tests.support.factories import NOW, HouseholdFactory, house, set_price
from tests.support.pages import text_of
from tests.support.planted_savings import DAY, END, homes, store, use
from tests.support.tariffs import ONE_PRICE, offer, rate, terms

SAVERS = list(homes("saver", 30, 7))


@pytest.fixture
def send(analyst, client, work):
    store(homes("saver", 30, 7) | homes("other", 15, 10) | {"large": use(150, 150)})

    def send(meters, **days):
        pasted = "\r\n".join(f"{meter}\t{days.get(meter, DAY)}" for meter in meters)
        client.post(reverse("savings_lists"), {"name": "<b>Rebate</b>", "pasted": pasted})
        work()
        return SavingsList.objects.latest("pk")

    return send


def page_of(client, savings_list):
    return client.get(reverse("savings_list", args=[savings_list.pk]))


def test_the_page_has_a_total_and_a_warning_but_no_meter(send, client):
    set_price(0.25)
    house(HouseholdFactory(consented_at=None), "saver0")
    found = send([*SAVERS[:21], "large", "nobody"])
    assert (found.total.homes, found.total.saving.kwh) == (20, 5600)
    assert found.total.left_out == {"unknown": 1, "baseline": 1, "privacy": 1}
    assert found.meters.filter(is_too_large=False).count() == 20
    page = page_of(client, found)
    for part in [
        "less than expected",
        "no random sample",
        "This is not the whole list's total",
        f"about ${found.total.saving.saved / 4:.0f} less",
    ]:
        assert part in text_of(page)
    assert b"saver" not in page.content
    assert b"<b>Rebate" not in page.content


def test_fourteen_homes_have_no_total(send, client):
    found = send(SAVERS[:14])
    assert (found.total.saving, found.meters.count()) == (None, 0)
    assert "Not enough homes for a total" in text_of(page_of(client, found))


def test_a_list_without_a_total_is_told_which_rule_it_breaks(send, client):
    found = send([*SAVERS[:14], "large"])
    assert (found.total.why_none, found.total.left_out) == ("large_homes", {"privacy": 15})
    assert "No home may make up more than 15% of a total." in text_of(page_of(client, found))
    assert send(SAVERS[:16]).total.homes == 16
    found = send(SAVERS[:15])
    assert found.total.why_none == "like_earlier"
    assert "too like an earlier one" in text_of(page_of(client, found))


def test_a_change_after_the_end_is_counted_as_that_even_after_a_withdrawal(send):
    house(HouseholdFactory(consented_at=None), "saver0")
    found = send(SAVERS[:17], saver0=END, saver1=END + timedelta(400))
    assert (found.total.homes, found.total.left_out) == (15, {"after_end": 2})


def test_unchanged_homes_have_no_clear_saving(send, client):
    found = send([*SAVERS[:10], *homes("other", 5, 10)])  # like the rest of the town
    assert "No clear saving or rise" in text_of(page_of(client, found))


def test_a_total_is_worth_the_prices_of_its_time(send, client):
    offer("Plain", ONE_PRICE, {END: terms(rate("0.90"))})
    found = send(SAVERS[:20])
    assert found.total.saving.saved == 1610
    assert "about $403 less" in text_of(page_of(client, found))


def test_no_two_totals_differ_in_a_single_meter_or_day(send):
    first = send(SAVERS[:25])
    assert send(SAVERS[:25]).total == first.total
    assert send(SAVERS[:26]).total.homes == 25  # the newcomer sits out
    moved = send(SAVERS[:25], saver0=DAY + timedelta(9))
    assert moved.total.homes == 20
    assert send(SAVERS).total.homes == 30


def test_no_sum_of_totals_gives_a_single_meter(send):
    others = list(homes("other", 15, 10))
    assert [send(SAVERS[:21]).total.homes, send(others).total.homes] == [21, 15]
    assert send([*SAVERS[1:21], *others]).total.homes == 31  # with 35, the rest would be saver0


def test_a_home_that_was_too_large_cannot_be_sized_up_by_trying_again(send):
    store({"big": use(30, 30)})
    assert send([*SAVERS[:14], "big"]).total.why_none == "large_homes"
    assert send([*SAVERS, "big"]).total.left_out == {"privacy": 1}


def test_a_household_finds_its_listing_and_erases_it(send):
    household = house(HouseholdFactory(), "saver0").household
    send(SAVERS[:25])
    assert list(listed_rows(household))[1:] == [
        ["saver0", DAY, "<b>Rebate</b>", pytest.approx(365, abs=40)]
    ]
    erase_account(household.user, now=NOW)
    assert list(ListedMeter.objects.filter(meter=None).values_list("day", "kwh")) == [(None, None)]
    assert send(SAVERS[:25]).total.homes == 19  # or the difference would be the erased home


def test_a_bad_list_says_where_and_stores_nothing(send, client):
    def problem(**fields):
        page = client.post(reverse("savings_lists"), {"name": "Rebate"} | fields)
        return page.context["form"].non_field_errors()[0]

    assert "The pasted list, row 2" in problem(pasted=f"saver0,{DAY}\nsaver1,soon")
    file = SimpleUploadedFile("list.csv", f"meter,day\nnobody,{DAY}".encode())
    assert "list.csv, row 2: the utility has no meter 'nobody'" in problem(file=file)
    assert problem() == "Either paste a list or choose a file."
    assert not SavingsList.objects.exists()


def test_the_api_takes_a_list_and_gives_its_total(send, client, work):
    changes = "\n".join(f"{meter},{DAY}" for meter in SAVERS[:15])
    url = reverse("v1:savings-list")
    made = client.post(url, {"name": "Rebate", "changes": changes}, "application/json").json()
    assert (made["end"], made["status"], made["total"]) == ("2025-03-01", "queued", None)
    work()
    total = client.get(reverse("v1:savings-detail", args=[made["id"]])).json()["total"]
    assert (total["homes"], total["saving"]["kwh"]) == (15, 4200)
    assert (total["verdict"], total["why_none"]) == ("saved", None)
    assert total["warning"].startswith("Volunteers")
    assert client.post(url, {"name": "x", "changes": "?"}, "application/json").status_code == 400


def test_a_meter_that_sits_out_cannot_be_read_through_the_comparison_group(send):
    store({"target": use(10, 25)})
    send(SAVERS[:15])
    early, late = (
        send([*SAVERS[:15], "target"], target=day).total for day in (DAY, END - timedelta(1))
    )
    assert (early.homes, early.allows_for_others) == (15, True)
    assert early.saving == late.saving
