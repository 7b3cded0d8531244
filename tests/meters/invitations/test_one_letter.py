import html
import re
from datetime import date

from django.urls import reverse

from meters.occupancies.operations import invite_unclaimed
from tests.support.factories import HouseholdFactory, house, store_days
from tests.support.pages import text_of


def test_a_person_leads_to_their_meter_which_prints_its_one_letter(client, operator):
    def follow(page, words):
        link = re.search(rf'href="([^"]+)">(?:<svg.*?</svg>)?{re.escape(words)}<', page.text)
        return client.get(html.unescape(link[1]))

    store_days({"A&1": 10, "A&10": 10, "A": 10}, days=7)
    user = house(HouseholdFactory(), "A&1", end=date(2025, 2, 26)).household.user
    codes = dict(invite_unclaimed().values_list("meter__identifier", "code"))
    person = client.get(reverse("person", args=[user.pk]))
    assert "Meter A&1 Moved out" in text_of(person)
    meter = follow(person, "Meter A&amp;1")
    assert follow(meter, user.email).context["person"] == user
    (letter,) = follow(meter, "Print its letter").context["letters"]
    assert (letter.meter, letter.code.replace("-", "")) == ("A&1", codes["A&1"])
