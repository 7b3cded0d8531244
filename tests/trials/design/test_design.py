from datetime import timedelta

import numpy as np
import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from energyminder.joining import operations as joining
from households.languages.operations import choose_for_study
from meters.occupancies.operations import invite_unclaimed
from questions.answering import operations as answering
from questions.models import Question
from tests.support import planted, planted_days
from tests.support.factories import (
    NOW,
    HouseholdFactory,
    QuestionFactory,
    house,
    neighbours,
    store_days,
)
from tests.support.pages import text_of
from tests.support.planted_groups import TODAY, challenge, draft, grouping_of, started, variant
from trials.design import operations as design
from trials.design import tasks as design_tasks
from trials.models import Assignment, Page, Trial

pytestmark = pytest.mark.django_db


def form(*arms, initial=0, **fields):
    data = {
        "name": "Mine",
        "start": timezone.localdate(),
        "weeks": 2,
        "audience": "everyone",
        "seed": 5,
    }
    data |= {"form-TOTAL_FORMS": len(arms), "form-INITIAL_FORMS": initial}
    for place, arm in enumerate(arms):
        given = {"name": "Tip", "kind": "message", "channel": "portal", "text": "Do it."} | arm
        data |= {f"form-{place}-{name}": value for name, value in given.items()}
    return data | fields


def test_an_analyst_designs_previews_and_starts_a_trial_which_is_then_fixed(client, analyst, work):
    rng = np.random.default_rng(0)
    homes = neighbours(list(rng.lognormal(2, 0.4, (60, 1)) * rng.lognormal(0, 0.5, (60, 28))))
    grouping = grouping_of(homes[:40], homes[40:])
    HouseholdFactory(consented_at=None)
    url = client.post("/trials/new/", form({}, {"name": "", "text": ""})).url
    work()
    page = text_of(client.get(url))
    assert f"could detect is {Trial.objects.get().outlook.detectable:.1f}%" in page
    assert "this trial would probably miss that" in page
    assert "“Tip” can reach only 0 of the 60 homes" in page

    client.post(f"{url}act/", {"action": "start", "version": 0})
    work()
    drawn = list(Assignment.objects.order_by("pk").values_list("group", "arm__name"))
    assert [drawn.count((group, "Tip")) for group in (0, 1)] == [20, 10]

    grouping_of(homes[:20], homes[20:])
    HouseholdFactory()
    client.post(f"{url}edit/", form({"name": "Other"}))
    assert "no longer a draft" in text_of(
        client.post(f"{url}act/", {"action": "discard"}, follow=True)
    )
    design_tasks.prepare(Trial.objects.get(), now=NOW)
    assert list(Assignment.objects.order_by("pk").values_list("group", "arm__name")) == drawn
    assert Trial.objects.get().grouping == grouping


@pytest.mark.parametrize(
    ("arms", "fields", "problem"),
    [
        ([], {}, "A trial needs an arm beside its control."),
        ([{}, {"name": "TIP"}], {}, "Each arm needs a name of its own"),
        ([{"name": "control"}], {}, "“Control” is taken"),
        ([{"text": " "}], {}, "This field is required."),
        ([{"kind": "page"}], {}, "This field is required."),
        ([{}], {"weeks": 53}, "less than or equal to 52"),
        ([{"name": str(n)} for n in range(7)], {}, "at most 6"),
    ],
)
def test_a_bad_design_is_named_and_not_saved(client, analyst, arms, fields, problem):
    assert problem in text_of(client.post("/trials/new/", form(*arms, **fields)))
    assert not Trial.objects.exists()


def test_editing_replaces_the_arms_and_voids_an_older_pages_start(client, analyst):
    trial = draft(challenge(), variant(Page.DAY_POLAR))
    arms = [{"DELETE": "on"}, {"name": "Plain", "kind": "page", "page": "audit_plain"}]
    client.post(f"/trials/{trial.pk}/edit/", form(*arms, initial=2))
    assert list(trial.arms.values_list("name", "channel", "text", "page")) == [
        ("Control", "", "", ""),
        ("Plain", "", "", "audit_plain"),
    ]
    with pytest.raises(ValidationError, match="Someone has changed this draft"):
        design.start(trial, version=0, now=NOW)


@pytest.mark.parametrize(
    ("arms", "fields", "problem"),
    [
        ([], {"start": TODAY - timedelta(1)}, "Its first day has passed"),
        ([challenge(channel="email")], {}, "this site sends none"),
        ([challenge(), challenge()], {}, "3 arms need 45 homes, and 30 would take part"),
        ([], {"audience": "mailable"}, "and 0 would take part"),
        (
            [variant(Page.DAY_LINE)],
            {"start": TODAY + timedelta(27)},
            "“Earlier” varies a page in the same weeks",
        ),
    ],
)
def test_a_trial_that_could_not_work_does_not_start(arms, fields, problem):
    HouseholdFactory.create_batch(30)
    started(variant(Page.PLAIN_AUDIT), name="Earlier")
    with pytest.raises(ValidationError, match=problem):
        design.start(draft(*arms, **fields), version=0, now=NOW)


@pytest.mark.parametrize("page", [Page.PLAIN_AUDIT, Page.DAY_POLAR, Page.DAY_TEXT])
def test_a_page_trial_starts_only_once_a_home_could_see_its_variant(page):
    home, *_ = HouseholdFactory.create_batch(30)
    trial = draft(variant(page))
    if page == Page.PLAIN_AUDIT:
        planted.load()
        planted.catch_up()
    else:
        planted_days.store_curves({"ours": [0.5] * 24}, days=28)
    if page == Page.DAY_TEXT:
        house(home, "ours")
    with pytest.raises(ValidationError, match="No home could see “Variant”"):
        design.start(trial, version=0, now=NOW)

    if page == Page.PLAIN_AUDIT:
        answering.answer(home, Question.objects.get(key="sauna"), 1, now=NOW)
    elif page == Page.DAY_TEXT:
        planted_days.guess(home, QuestionFactory(may_be_guessed=True, homes_if_yes="cook"))
    else:
        house(home, "ours")
    design.start(trial, version=0, now=NOW)
    assert Trial.objects.get().started_at == NOW


def test_the_second_of_two_editors_sees_both_drafts_and_chooses(client, analyst):
    url = f"/trials/{draft().pk}/edit/"
    client.post(url, form({}, {"name": "Extra", "text": "Their text."}, initial=1, version=0))
    mine = form({"text": "My text."}, {"name": "", "text": ""}, initial=1, version=0)
    page = client.post(url, mine)
    for words in ["Someone changed this draft", "Their text.", "My text.", 'version" value="1"']:
        assert words in page.text
    client.post(url.replace("edit", "act"), {"action": "discard", "version": 0})
    assert Trial.objects.get().arms.last().text == "Their text."
    client.post(url, mine | {"version": 1})
    assert Trial.objects.get().arms.last().text == "My text."


@pytest.mark.parametrize("fate", [lambda all: all.update(started_at=NOW), lambda all: all.delete()])
def test_an_edit_outlives_a_draft_that_was_started_or_discarded(client, analyst, fate):
    url, mine = f"/trials/{draft().pk}/edit/", form({"text": "My text."}, initial=1, version=0)
    fate(Trial.objects.all())
    page = client.post(url, mine)
    for words in ["Someone started or discarded", "My text.", 'formaction="/trials/new/"']:
        assert words in page.text
    client.post("/trials/new/", mine)
    assert Trial.objects.get(started_at=None).arms.last().text == "My text."


def test_two_trials_with_one_seed_do_not_divide_the_homes_alike():
    HouseholdFactory.create_batch(30)
    first, second = (
        list(started().assignments.order_by("household").values_list("arm__position"))
        for _ in range(2)
    )
    assert first != second


def test_an_imported_home_keeps_its_arm_and_group_when_it_gets_a_login():
    store_days({"ours": 5})
    surveyed = house(HouseholdFactory(user=None, survey_id="ours"), "ours").household
    grouping = grouping_of([], [surveyed])
    arm = started(audience="everyone").assignments.get().arm
    household = HouseholdFactory()
    joining.start_occupancy(household, invite_unclaimed().get().code, address="", now=NOW)
    assert list(Assignment.objects.values_list("household", "arm", "group")) == [
        (household.pk, arm.pk, 1)
    ]
    assert grouping.members.get().household == household


def test_a_trial_starts_only_with_every_text_in_every_language(client, analyst):
    choose_for_study("en", ["fr", "de"])
    HouseholdFactory.create_batch(45, user=None)
    arm = {"text": "One.\n\nTwo.", "text_fr": "Un.\n\nDeux.", "text_de": "Eins.\n\nZwei."}
    uneven = client.post("/trials/new/", form(arm | {"text_fr": "Un."}))
    assert "the same number of weekly texts: 2." in text_of(uneven)
    url = client.post("/trials/new/", form(arm, arm | {"name": "Other", "text_de": ""})).url
    start = {"action": "start", "version": 0}
    assert "Some have none in: Deutsch." in text_of(client.post(f"{url}act/", start, follow=True))

    choose_for_study("fr", ["en"])
    edited = client.get(f"{url}edit/").context["arms"][0]
    assert (edited["text"].value(), edited["text_en"].value()) == (arm["text_fr"], arm["text"])
    client.post(f"{url}act/", start)
    # Were German to come back, it must not reach one arm alone.
    arms = Trial.objects.exclude(started_at=None).get().arms.all()[1:]
    assert [list(each.wordings) for each in arms] == [["fr", "en"]] * 2
