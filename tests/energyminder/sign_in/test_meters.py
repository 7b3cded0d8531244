"""The meter that the utility names is linked by the rules of a code."""

from datetime import date, timedelta

import pandas as pd
import pytest
from allauth.socialaccount.models import SocialAccount
from django.core.exceptions import ValidationError
from django.test import Client
from django.utils import timezone

from energyminder.joining import operations as joining
from energyminder.privacy.operations import erase_account
from households.admission.queries import admitted
from households.models import Household, User
from meters.models import Invitation, Meter, Occupancy
from meters.occupancies import operations as occupancies
from modeling.surveys.operations import store_answers
from tests.support.factories import NOW, HouseholdFactory, QuestionFactory, house, store_days
from tests.support.openid_provider import join, sign_in
from tests.support.pages import text_of

MOVE = date(2025, 2, 11)
CONFIRMED = MOVE - timedelta(3)


def link(client, meter="M-1", **form):
    form = form or {"lived_here": "yes"}
    return client.post("/meter/utility/", form, query_params={"meter": meter}, follow=True)


def links():
    ours = Occupancy.objects.filter(household__user__email="ada@example.org").order_by("pk")
    return list(ours.values_list("meter__identifier", "start", "end"))


def test_a_customer_needs_no_letter_and_is_admitted_with_its_survey(client, provider):
    QuestionFactory(key="a")
    store_answers(pd.DataFrame({"a": 1.0}, index=["M-1"]), now=NOW)
    occupancies.invite_unclaimed()

    page = text_of(join(client))
    assert "Town Power says that meter M-1 is yours" in page
    assert "Did you already live in this home on" in page
    assert not admitted().exclude(user=None).exists()
    assert "Please choose one" in text_of(link(client, lived_here=""))
    assert "You used about 300 kWh" in text_of(link(client))

    household = admitted().get()
    assert (household.user.email, household.survey_id) == ("ada@example.org", "M-1")
    assert household.answer_set.get().question.key == "a"
    assert not Invitation.objects.exists()
    assert sign_in(Client()).request["PATH_INFO"] == "/usage/"


@pytest.mark.parametrize(
    ("known", "form"),
    [(MOVE, {"lived_here": "yes"}), (None, {"lived_here": "no", "moved_in": MOVE})],
)
def test_days_before_a_move_stay_hidden(client, provider, known, form):
    Meter.objects.update(moved_in=known)
    join(client)
    link(client, **form)
    assert links() == [("M-1", MOVE, None)]


@pytest.mark.parametrize(
    ("claim", "stored", "says"),
    [
        (None, "7", "did not tell us which meter"),
        ([True, 7.0, {"id": "7"}, " ", "7\x00", "7" * 101], "7", "did not tell us which meter"),
        ("007", "7", "Meter 007 The study has no readings"),
        ("7", "007", "Meter 7 The study has no readings"),
        (7, "007", "Meter 7 The study has no readings"),
        (7, "7 007", "Meter 7 The study has no readings"),
    ],
)
def test_a_claim_that_names_no_meter_for_certain_links_none(client, provider, claim, stored, says):
    store_days(dict.fromkeys(stored.split(), 5))
    provider.customer["meter_id"] = claim
    assert says in text_of(join(client))
    for meter in ["7", "007"]:
        link(client, meter)
    assert (links(), admitted().count()) == ([], 0)
    assert sign_in(Client()).request["PATH_INFO"] == "/usage/"


@pytest.mark.parametrize("claim", [7, " 7 ", ["7", 7]])
def test_a_number_names_the_meter_with_those_digits(client, provider, claim):
    store_days({"7": 5})
    provider.customer["meter_id"] = claim
    assert "says that meter 7 is yours" in text_of(join(client))


def test_the_claim_may_be_in_the_id_token_alone(client, provider):
    provider.discovered["userinfo_endpoint"] = None
    provider.signed = {"meter_id": "M-1"}
    assert "says that meter M-1 is yours" in text_of(join(client, email="ada@example.org"))


def test_of_several_meters_it_chooses_one_and_no_other(client, provider):
    store_days({"M-2": 20, "M-3": 30})
    provider.customer["meter_id"] = ["M-1", "M-2", "gas"]
    page = text_of(join(client))
    assert "I live at meter M-1 Meter M-2 I live at meter M-2 Meter gas The study has no" in page
    client.post("/meter/utility/", {"lived_here": "yes"})
    link(client, "M-3")
    assert links() == []
    assert "You used about 600 kWh" in text_of(link(client, "M-2"))


def test_a_meter_that_someone_else_has_linked_stays_theirs(client, provider):
    join(client)
    theirs = house(HouseholdFactory(), "M-1")
    assert "Another account has linked this meter" in text_of(link(client))
    ours = Household.objects.get(user__email="ada@example.org")
    with pytest.raises(ValidationError, match="Another account"):
        joining.start_without_code(ours, theirs.meter, moved_in=None, now=NOW)
    assert Occupancy.objects.get() == theirs


def test_an_erased_meter_waits_for_the_operator(client, provider):
    erase_account(house(HouseholdFactory(), "M-1").household.user, now=NOW)
    assert "no longer takes readings from this meter" in text_of(join(client))
    link(client)
    assert links() == []
    occupancies.reissue(Meter.objects.get())
    link(client)
    assert links() == [("M-1", NOW.date() + timedelta(1), None)]


def test_a_home_that_moved_out_cannot_follow_the_next_tenant(client, provider):
    join(client), link(client)
    occupancies.end_occupancy(Occupancy.objects.get(), on=MOVE)
    assert "You have moved out" in text_of(link(client))
    assert links() == [("M-1", None, MOVE)]


def test_a_link_that_the_operator_removed_takes_a_code(client, provider):
    join(client), link(client)
    joining.cancel_occupancy(Occupancy.objects.get(), now=NOW)
    code = occupancies.reissue(Meter.objects.get()).code
    sign_in(client)
    assert "removed your link to this meter" in text_of(link(client))
    assert links() == []
    client.post("/meter/", {"code": code, "lived_here": "yes"})
    assert links() == [("M-1", None, None)]


def test_an_old_claim_is_asked_for_again(client, provider):
    join(client)
    SocialAccount.objects.update(last_login=timezone.now() - timedelta(minutes=61))
    assert "Find my meter with Town Power" in text_of(link(client))
    assert links() == []
    assert "says that meter M-1 is yours" in text_of(sign_in(client))


@pytest.mark.parametrize(
    ("claim", "known", "end", "says"),
    [
        (
            "M-2",
            None,
            CONFIRMED + timedelta(1),
            "no longer names meter M-1 for you, so we have unlinked",
        ),
        ("M-2", MOVE, MOVE, "says that meter M-2 is yours"),
        (["M-2", "M-1"], MOVE, None, "You used about 300 kWh"),
        (None, MOVE, None, "You used about 300 kWh"),
    ],
)
def test_a_later_sign_in_names_another_meter(client, provider, claim, known, end, says):
    store_days({"M-2": 20})
    join(client), link(client)
    assert Occupancy.objects.get().confirmed_on == timezone.localdate()
    Occupancy.objects.update(confirmed_on=CONFIRMED)
    Meter.objects.filter(identifier="M-1").update(moved_in=known)
    provider.customer["meter_id"] = claim
    assert says in text_of(sign_in(Client()))
    assert (links(), User.objects.count()) == ([("M-1", None, end)], 1)


def test_a_meter_that_the_utility_never_named_stays_linked(client, provider):
    join(client)
    house(Household.objects.get(), "by-code")
    assert "Town Power no longer names that meter" in text_of(sign_in(Client()))
    assert links() == [("by-code", None, None)]
