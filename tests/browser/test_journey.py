import csv
from datetime import timedelta

import pytest
from playwright.sync_api import expect

from tests.support import planted
from tests.support.factories import LAST_DAY, PASSWORD
from tests.support.processes import Installation


@pytest.fixture
def study(tmp_path):
    site = Installation(tmp_path, DJANGO_SUPERUSER_PASSWORD=PASSWORD)
    planted.write_files(tmp_path)
    site.run("migrate")
    site.run("createsuperuser", "--noinput", "--email", "operator@example.org")
    site.run("import_readings", "usage.csv")
    site.run("import_survey", "questions.csv", "answers.csv")
    site.run("study", "open")
    letters = {row["meter"]: row for row in csv.DictReader(site.run("invite").stdout.splitlines())}
    with site.serving() as server:
        site.url, site.code = server.url, letters["h0"]["code"]
        yield site
    assert site.log == ""


def join(home, code):
    home.page.goto(f"/join/{code.lower()}/")
    home.sees("What you agree to")
    home.page.get_by_label("Email").fill("home@example.org")
    home.page.get_by_label("Password").fill(PASSWORD)
    home.page.get_by_label("I have read this").check()
    home.press("Join")
    home.sees("Link your meter")
    home.page.get_by_label("Yes", exact=True).check()
    home.press("Link my meter")
    home.sees("than the average home")
    home.sees("What comes next")
    home.page.wait_for_function("() => Object.keys(Chart.instances).length === 4")


def answer_everything(home):
    page = home.page
    home.press("Answer", "link")
    home.sees("so far")
    page.evaluate("window.neverReloaded = true")
    heading = page.get_by_role("heading", level=1)

    def moves_on(*keys):
        before = heading.inner_text()
        expect(page.locator("[autofocus]")).to_be_focused()
        home.takes_a_look()
        for key in keys:
            page.keyboard.press(key)
        expect(heading).not_to_have_text(before)
        return before

    skipped = moves_on("Escape")
    home.press("Undo")
    home.sees(skipped)
    expect(heading).to_have_text(skipped)
    while "caught up" not in heading.inner_text():
        if "A good place to stop" in heading.inner_text():
            home.press("Keep answering", "link")
            expect(heading).not_to_have_text("A good place to stop")
        elif page.get_by_label("Your answer").count():
            page.get_by_label("Your answer").fill("lots")
            home.press("Save")
            home.sees("Please type a number")
            page.get_by_label("Your answer").clear()
            moves_on("2", "Enter")
        else:
            moves_on("1")
    home.sees("caught up")
    assert page.evaluate("window.neverReloaded")
    home.press("Review answers", "link")
    home.sees("2 teenagers")


def ask(home):
    home.press("Ask", "link")
    home.page.get_by_label("Your question").fill("how do you dry clothes")
    home.page.get_by_label("One from a list").check()
    home.page.get_by_label("Options").fill("On a line\nIn a dryer")
    expect(home.page.get_by_role("button", name="In a dryer")).to_be_disabled()
    home.sees("House rules")
    home.press("Send for review")
    home.sees("Waiting for review")


def approve(staff):
    staff.page.goto("/moderate/")
    staff.sees("Sign in")
    staff.page.get_by_label("Email").fill("operator@example.org")
    staff.page.get_by_label("Password").fill(PASSWORD)
    staff.press("Sign in")
    staff.sees("Waiting for review 1")
    staff.press("how do you dry clothes", "link")
    staff.sees("Or reject it")
    staff.page.get_by_label("Question", exact=True).fill("How do you dry your clothes?")
    staff.press("Approve")
    staff.sees("Approved")


def read_audit(home):
    home.press("Answer", "link")
    home.sees("How do you dry your clothes?")
    home.press("On a line")
    home.sees("caught up")
    home.press("See your audit", "link")
    home.sees("Homes that answer like you")
    card = home.page.get_by_role("article").filter(has_text="sauna")
    card.get_by_text("What if I answered otherwise?").click()
    card.locator("button:not([aria-current])").click()
    home.sees("our estimate for you would be")


def correct_readings(study, kwh_a_day):
    last_thirty = (LAST_DAY - timedelta(ago) for ago in range(30))
    days = [f"h0,{day},{day} 24:00,{kwh_a_day}" for day in last_thirty]
    (study.folder / "later.csv").write_text("\n".join(["meter,start,end,kwh", *days]))
    study.run("import_readings", "later.csv", "--replace")


def test_join_answer_ask_approve_audit(study, visitor):
    home, staff = visitor(study.url, 320, "dark"), visitor(study.url, 320)
    join(home, study.code)
    answer_everything(home)
    ask(home)
    approve(staff)
    read_audit(home)

    # New readings reach the open page through a job and the socket. It waits while a card is in
    # use, and otherwise updates by itself.
    home.page.evaluate("window.neverReloaded = true")
    correct_readings(study, kwh_a_day=40)
    home.press("Show the newest version")
    home.sees("1,200")
    correct_readings(study, kwh_a_day=41)
    home.sees("1,230")
    assert home.page.evaluate("window.neverReloaded")
