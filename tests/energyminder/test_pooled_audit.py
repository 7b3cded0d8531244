"""A study answered half in French and half in English is the same study as one all in English."""

import html
import re
from itertools import cycle

import pytest
from django.db import transaction
from django.test import Client
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext

from households.languages.operations import choose_for_study, remember
from modeling.models import Fit
from questions.answering import operations as answering
from tests.support import planted
from tests.support.factories import NOW, HouseholdFactory, QuestionFactory, house, store_days

HOMES = 100  # the fewest that the screened audit takes
HEATING = {"en": planted.HEATING, "fr": ["Au gaz", "À l'électricité", "Sans chauffage"]}
AGREEMENT = [
    "Strongly disagree",
    "Disagree",
    "Neither agree nor disagree",
    "Agree",
    "Strongly agree",
]
BUTTON = re.compile(r'<button class="option" name="value" value="(\d+)".*?<span[^>]*>(.*?)<', re.S)
HIDDEN = re.compile(r'<input type="hidden" name="(version|fingerprint)" value="(.*?)"')


def asked(key, french, *, unit="", options=(), **fields):
    wording = {"text": french, "unit": unit, "options": list(options), "why": ""}
    english = {"unit": unit and "hours", "options": HEATING["en"] if options else []}
    return QuestionFactory(key=key, translations={"fr": wording}, **english, **fields)


@pytest.fixture
def study(no_seeds):
    """Returns the questions, and each home with its true answers."""
    choose_for_study("en", ["fr"])
    questions = [
        asked("sauna", "Avez-vous un sauna ?"),
        asked("oven", "Combien d'heures de four ?", kind="number", unit="heures"),
        asked("heating", "Quel chauffage ?", kind="choice", options=HEATING["fr"]),
        asked("lights", "Nous laissons tout allumé.", kind="agree"),
    ]
    survey = planted.survey(HOMES, filled=1)
    truth = survey.answers.assign(oven=survey.answers.people / 2)
    truth["lights"] = [1 + home % 5 for home in range(HOMES)]
    store_days(dict(zip(truth.index, (survey.usage + 50 * truth.lights) / 30, strict=True)))
    homes = {name: HouseholdFactory() for name in truth.index}
    for name, home in homes.items():
        house(home, name)
    return questions, [(homes[name], answers) for name, answers in truth.iterrows()]


def in_words(key, value, language):
    if key == "oven":
        return f"{value:g}".replace(".", "," if language == "fr" else ".")
    if key == "heating":
        return HEATING[language][int(value)]
    with translation.override(language):
        return gettext(AGREEMENT[int(value) - 1] if key == "lights" else ["No", "Yes"][int(value)])


def client_of(home):
    client = Client()
    client.force_login(home.user)
    return client


def answer_in_english(questions, homes):
    for home, answers in homes:
        for question in questions:
            answering.answer(home, question, f"{answers[question.key]:g}", now=NOW)


def answer_on_pages_in_both(questions, homes):
    """Each home presses the button with its answer's words, or types it. Returns all such words."""
    pages, said = {}, set()
    for (home, answers), language in zip(homes, cycle(["en", "fr"])):
        remember(home.user, language)
        client = client_of(home)
        for question in questions:
            url = reverse("answer_question", args=[question.pk])
            if (url, language) not in pages:
                pages[url, language] = client.get(url).text
            page = pages[url, language]
            buttons = {html.unescape(label): value for value, label in BUTTON.findall(page)}
            said.add(words := in_words(question.key, answers[question.key], language))
            value = buttons[words] if buttons else words
            client.post(url, dict(HIDDEN.findall(page)) | {"value": value})
    return said


def results(homes):
    """Returns both fits, and the figures of six homes' audits."""
    planted.catch_up()
    fits = Fit.objects.order_by("method").values("verdict", "cv_r2", "numbers", "comparisons")
    audits = [client_of(home).get(reverse("v1:audit")).json() for home, _ in homes[:6]]
    return list(fits), [figures(audit) for audit in audits]


def figures(found):
    """Returns every number in a response, without its words."""
    if isinstance(found, dict | list):
        parts = found.values() if isinstance(found, dict) else found
        return [number for part in parts for number in figures(part)]
    return [found] if isinstance(found, int | float) else []


def test_half_in_french_gives_the_same_fits_and_audits_as_all_in_english(study):
    questions, homes = study
    with transaction.atomic():
        answer_in_english(questions, homes)
        fits, audits = results(homes)
        transaction.set_rollback(True)
    said = answer_on_pages_in_both(questions, homes)

    assert {"1,5", "1.5", "Oui", "Yes", "À l'électricité", "Electric"} <= said
    assert results(homes) == (fits, audits)
    for fit in fits:
        used = {term["question"] for term in fit["numbers"]["terms"] if term["selected"]}
        assert (fit["verdict"], used) == ("found", {"sauna", "oven", "heating", "lights"})
    assert all(len(audit) > 10 for audit in audits)
