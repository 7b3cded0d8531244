"""A text that was never marked for translation is in no catalogue, so look for it on the pages."""

import re

from django.db import transaction
from django.urls import reverse

from tests.support.access import ROUTES, SOCKETS
from tests.support.languages import english_in, read_in
from tests.support.signing_in import give_password

# Names of time zones, and the question that this household wrote.
NOT_OURS = re.compile(r"Port of Spain|Isle of Man|„Do you own thing number \d+\?“")


def test_the_check_finds_english_unless_it_is_marked():
    page = '<p lang="en"><b>Your</b> home<br></p><p>Ihr Tag</p><a title="This week">the end</a>'
    assert english_in(page) == ["This week", "the end"]


def test_no_page_of_a_household_has_english_in_it(world, client):
    read_in("de", world.users["household"])
    client.force_login(world.users["household"])
    give_password(client)
    found = {}
    for name, (roles, objects) in ROUTES.items():
        if "household" in roles and name not in SOCKETS and not name.startswith("v1:"):
            with transaction.atomic():
                response = client.get(reverse(name, args=[world.objects[each] for each in objects]))
                transaction.set_rollback(True)
            if "html" in response["Content-Type"] and response.content:
                found[name] = english_in(NOT_OURS.sub("", response.text))
    assert {name: texts for name, texts in found.items() if texts} == {}
    assert {"usage", "day", "audit", "my_costs", "my_tips", "home_report", "account"} <= set(found)
