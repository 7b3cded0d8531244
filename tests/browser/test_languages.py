"""From a letter to the audit and the report, in each language, on the narrowest phone."""

import re

import pytest
from django.utils import translation
from playwright.sync_api import expect

from tests.support import planted
from tests.support.factories import PASSWORD
from tests.support.languages import english_in
from tests.support.processes import Installation

# A question in the audit, and the report's month.
LANGUAGES = {
    "en": ("Do you have a sauna?", "February 2025"),
    "fr": ("Avez-vous un sauna ?", "février 2025"),
    "de": ("Haben Sie eine Sauna?", "Februar 2025"),
    "es": ("¿Tiene una sauna?", "febrero de 2025"),
}
QUESTIONS = """key,text,kind,options,text_fr,text_de,text_es,options_fr,options_de,options_es
sauna,Do you have a sauna?,yes_no,,Avez-vous un sauna ?,Haben Sie eine Sauna?,¿Tiene una sauna?,,,
people,How many live with you?,number,,Combien êtes-vous ?,Wie viele sind Sie?,¿Cuántos son?,,,
heating,How do you heat?,choice,Gas|Electric|None,Quel chauffage ?,Wie heizen Sie?,\
¿Qué calefacción?,Gaz|Électrique|Aucun,Gas|Strom|Keine,Gas|Eléctrica|Ninguna
"""
TAB = "tab, at most 9 letters"


@pytest.fixture
def town(tmp_path):
    site = Installation(tmp_path, DJANGO_SUPERUSER_PASSWORD=PASSWORD)
    planted.write_files(tmp_path)
    (tmp_path / "questions.csv").write_text(QUESTIONS)
    site.run("migrate")
    site.run("createsuperuser", "--noinput", "--email", "operator@example.org")
    site.run("study", "languages", *LANGUAGES)
    site.run("import_readings", "usage.csv")
    site.run("import_survey", "questions.csv", "answers.csv")
    site.run("study", "open")
    site.run("invite")
    with site.serving() as server:
        yield server.url
    assert site.log == ""


def print_letters(staff):
    """Return, for each language, the address and the code on one home's letter."""
    staff.page.goto("/operate/letters/print/?first=h0&last=h100")
    staff.page.get_by_label("Email").fill("operator@example.org")
    staff.page.get_by_label("Password").fill(PASSWORD)
    staff.press("Sign in")
    staff.sees("Enter your password")
    staff.page.get_by_label("Password").fill(PASSWORD)
    staff.press("Continue")
    staff.sees("4 letters")
    sides = {
        language: staff.page.locator(f"article[lang={language}]").nth(place)
        for place, language in enumerate(LANGUAGES)
    }
    return {
        language: (side.locator("strong").inner_text(), side.locator("code").inner_text())
        for language, side in sides.items()
    }


def walk(home, language, address, code):
    page, (sauna, month), _ = home.page, LANGUAGES[language], translation.gettext

    def reads(text):
        home.sees(text)
        expect(page.locator("html")).to_have_attribute("lang", language)
        assert language == "en" or english_in(page.content()) == []

    page.goto(f"{address}join/{code}/")  # as its QR code does
    reads(_("What you agree to"))
    page.fill("[name=email]", f"{language}@example.org")
    page.fill("[name=password1]", PASSWORD)
    page.get_by_label(_("I have read this and agree to take part")).check()
    home.press(_("Join"))
    reads(_("Link your meter"))
    page.get_by_label(_("Yes"), exact=True).check()
    home.press(_("Link my meter"))
    reads(_("What comes next"))

    home.press(translation.pgettext(TAB, "Answer"), "link")
    for _question in range(3):
        reads(before := page.locator("h1").inner_text())
        if page.locator("input[name=value]").count():
            page.fill("input[name=value]", "2")
            home.press(_("Save"))
        else:
            page.locator("button.option").first.click()
        expect(page.locator("h1")).not_to_have_text(before)

    home.press(translation.pgettext(TAB, "Audit"), "link")
    reads(sauna)
    home.press(translation.pgettext(TAB, "Usage"), "link")
    home.press(_("Your home report"), "link")
    reads(re.compile(month, re.IGNORECASE))


def test_from_the_letter_to_the_audit_and_the_report(town, visitor):
    for language, letter in print_letters(visitor(town, 1280)).items():
        with translation.override(language):
            walk(visitor(town, 320), language, *letter)
