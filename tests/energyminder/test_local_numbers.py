"""Django writes 0,5 for a German reader, which a browser reads as nothing or as two numbers."""

import re
from html.parser import HTMLParser

from django.db import transaction
from django.test import Client
from django.urls import reverse

from tests.support.access import ROUTES, SOCKETS
from tests.support.languages import read_in
from tests.support.signing_in import give_password

FOR_PEOPLE = {"alt", "aria-label", "aria-valuetext", "placeholder", "title"}
JOINED_IDS = {"data-revision"}
DECIMAL_COMMA = re.compile(r"\d,\d")
GROUPED = re.compile(r"(?<![\d.])[1-9]\d{0,2}(\.\d{3}){2,}(?!\d)|^[1-9]\d{0,2}\.\d{3}$")
POINT_WITH_COMMAS = re.compile(r"\d,-?[\d.]+,-?\d")  # in an SVG's list of x,y
LIST_OF_IDS = re.compile(r"only=[\d,]+")


class Misreadings(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.found = set()
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        is_typed = tag == "input" and attributes.get("type", "text") == "text"
        for name, value in attributes.items():
            if not value or name in FOR_PEOPLE | JOINED_IDS or (is_typed and name == "value"):
                continue
            wrong = POINT_WITH_COMMAS if name == "points" else DECIMAL_COMMA
            if wrong.search(LIST_OF_IDS.sub("", value)) or GROUPED.search(value):
                self.found.add(f'<{tag} {name}="{value[:60]}">')


def test_the_check_tells_a_machines_number_from_a_readers():
    page = """<rect x="0,5%" y="1.250" width="0.5"/><polygon points="0,100 1,5"/>
    <input value="0,285" aria-label="1,5 kWh"><input type="hidden" value="1,5">"""
    assert Misreadings(page).found == {'<rect x="0,5%">', '<rect y="1.250">', '<input value="1,5">'}


def test_no_page_in_german_gives_a_machine_a_local_number(world):
    found, opened = {}, set()
    for role in ["household", "moderator", "analyst", "operator"]:
        client = Client()
        read_in("de", world.users[role])
        client.force_login(world.users[role])
        give_password(client)
        for name, (roles, objects) in ROUTES.items():
            is_seen = name in opened and role == "operator"
            if role not in roles or is_seen or name in SOCKETS or name.startswith("v1:"):
                continue
            with transaction.atomic():
                response = client.get(reverse(name, args=[world.objects[each] for each in objects]))
                transaction.set_rollback(True)
            is_page = response.status_code == 200 and "html" in response["Content-Type"]
            if is_page and not response.streaming:
                assert response["Content-Language"] == "de"
                opened.add(name)
                if wrong := Misreadings(response.text).found:
                    found[name] = sorted(wrong)
    assert found == {}
    assert {"usage", "audit", "analysis", "pattern", "weather", "edit_own_prices"} <= opened
