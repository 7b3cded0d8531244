"""A tip has a wording for each language, and a household gets only those in its own."""

import re
from importlib import import_module

from django.apps import apps
from django.conf import settings
from django.utils import translation

from audits.models import Tip
from audits.tips import queries
from audits.tips.operations import mark
from households.languages.operations import choose_for_study, remember
from questions.starters.operations import turn_on
from tests.support.factories import NOW
from tests.support.pages import queries_for, text_of

NIGHT = "Find out what stays on at night"
TIP = {"kind": "habit", "is_active": "on", "tie": "subject"}
ENGLISH = {"title": "Air it", "text": "Open a window."}
FRENCH = {"title": "Aérez", "text": "Ouvrez la fenêtre."}


def in_french(wording):
    return {f"{name}_fr": words for name, words in wording.items()}


def test_every_shipped_tip_gains_a_language_unless_it_was_rewritten(db):
    Tip.objects.filter(title=NIGHT).update(text="Our own words.")
    choose_for_study("en", ["de"])
    assert [tip.title for tip in Tip.objects.all() if "de" not in tip.wordings] == [NIGHT]
    tip = Tip.objects.get(title="Seal the draughts")
    with translation.override("de"):
        assert tip.worded.text == translation.gettext(tip.text)


def test_the_shipped_wordings_are_short_enough_for_the_form(db):
    choose_for_study("en", dict(settings.LANGUAGES))
    for wording in (each for tip in Tip.objects.all() for each in tip.wordings.values()):
        Tip(**wording).full_clean(exclude=["question"], validate_constraints=False)


def test_the_tips_of_a_study_from_before_starters_gain_it_too(only_seeds):
    Tip.objects.all().delete()
    import_module("audits.migrations.0005_seed_tips").add_seeds(apps, None)
    import_module("audits.migrations.0010_sourced_tips").revise(apps, None)
    choose_for_study("en", ["es"])
    turn_on("starter_fans", by=None, now=NOW)
    assert Tip.objects.filter(question__key="starter_fans").exists()
    assert not Tip.objects.exclude(Tip.worded_in("es"))


def test_the_next_tip_takes_the_place_of_one_without_a_wording(client, api, household):
    choose_for_study("en", ["fr"])
    first, second, *_others = (each.tip for each in queries.fitting(household))
    Tip.objects.filter(pk=first.pk).update(translations={})
    Tip.objects.filter(pk=second.pk).update(translations={"fr": FRENCH})
    remember(household.user, "en")
    in_english = queries_for(client, "/day/tips/")
    remember(household.user, "fr")

    assert "<h2>Aérez</h2>" in client.get("/usage/").text
    assert queries_for(client, "/day/tips/") == in_english
    assert first.title not in text_of(client.get("/day/tips/"))
    told = api(household.user).get("/api/v1/tips/").json()["fitting"][0]["tip"]
    assert (told["title"], told["language"], told["source_language"]) == ("Aérez", "fr", "en")
    assert told["wordings"] == {"en": {"title": second.title, "text": second.text}, "fr": FRENCH}

    mark(household, first, "done", now=NOW)
    assert f'lang="en">{first.title}<' in client.get("/day/tips/").text
    assert f'<span lang="en">{first.title}<' in client.get("/usage/savings/").text


def test_a_source_says_that_it_is_in_english(client, household):
    choose_for_study("fr")
    assert 'lang="en" hreflang="en">Reduce your Idle Load' in client.get("/day/tips/").text


def test_the_library_names_the_missing_wordings_and_searches_all(client, moderator):
    choose_for_study("en", ["fr", "de"])
    half = client.post("/tips/add/", TIP | ENGLISH | {"title_fr": "Aérez"})
    assert list(half.context["form"].errors) == ["text_fr"]
    assert re.findall(r'name="(t[ie][tx]\w+)"', half.text) == [
        *["title", "title_de", "title_fr", "text", "text_de", "text_fr"]
    ]
    client.post("/tips/add/", TIP | ENGLISH | in_french(FRENCH))
    ((tip, *_tie, missing),) = client.get("/tips/", {"q": "ouvrez la fenêtre"}).context["rows"]
    assert (tip.wordings, missing) == ({"en": ENGLISH, "fr": FRENCH}, ["Deutsch"])


def test_a_french_study_edits_only_french_and_keeps_no_wording_that_it_outdates(client, moderator):
    tip = Tip.objects.create(**ENGLISH, translations={"fr": FRENCH})
    choose_for_study("fr")
    form = client.get(f"/tips/{tip.pk}/").context["form"]
    assert {field.name: field.value() for field in form.wording_fields} == FRENCH

    source = {"source_title": "Un guide", "source_url": "https://example.org/"}
    worth = source | {"saves_low": "2,5", "saves_high": "5", "cost": "1 200"}
    client.post(f"/tips/{tip.pk}/", TIP | FRENCH | worth)
    tip.refresh_from_db()
    assert (tip.language, tip.wordings) == ("en", {"en": ENGLISH, "fr": FRENCH})
    assert (tip.saves_low, tip.cost, tip.source_language) == (2.5, 1200, "fr")

    client.post(f"/tips/{tip.pk}/", TIP | FRENCH | {"title": "Aérez peu"})
    tip.refresh_from_db()
    assert tip.wordings == {"fr": FRENCH | {"title": "Aérez peu"}}
