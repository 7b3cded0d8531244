from playwright.sync_api import expect

from tests.support.processes import Installation

PEOPLE = """
from random import Random
from django.test import Client
from django.utils import timezone
from audits.experiments import operations, scoring
from energyminder.demo.experiments import take_part
from households.models import Household, User
from households.study.operations import open_study

open_study(now=(now := timezone.now()))
user = User.objects.create(email="both@example.org", is_analyst=True)
homes = [Household.objects.create(consented_at=now, admitted_at=now) for _ in range(30)]
experiment = operations.start(by=user, now=now)
take_part(experiment, homes, Random(1))
scoring.score(experiment)
operations.accept(
    experiment, Household.objects.create(user=user, consented_at=now), rng=Random(2), now=now
)
(client := Client()).force_login(user)
print(*(f"{name} {cookie.value}" for name, cookie in client.cookies.items()))
"""


def test_a_household_takes_part_on_a_phone_and_cannot_go_back(tmp_path, visitor):
    site = Installation(tmp_path)
    with site.serving() as server:
        name, value = site.python(PEOPLE).split()
        home = visitor(server.url, 320)
        home.page.context.add_cookies([{"name": name, "value": value, "url": server.url}])
        home.page.goto("/usage/")
        home.press("Go on", "link")
        home.sees("looks like homes that")
        home.press("Hide it and ask me")
        home.sees("What did it say?")
        home.page.go_back()
        expect(home.page.locator("h1")).to_have_text("What did it say?")

        for position in range(1, 5):
            if position > 1:
                home.press("Hide it and ask me")
            expect(home.page.locator("fieldset")).to_have_count(5)
            for question in home.page.locator("fieldset").all():
                question.get_by_role("radio").last.check()
            home.press("Show the next example" if position < 4 else "On to the choices")
        home.sees("Energy assistant")
        expect(home.page.locator("canvas[width]")).to_have_count(2)
        for position in range(1, 6):
            expect(home.page.locator("main")).to_contain_text(f"Choice {position} of 5")
            home.press("I prefer B")
        expect(home.page.locator("main")).to_contain_text("That was all")

        home.page.goto("/experiments/1/")
        home.sees("From the choices of 30 people")
