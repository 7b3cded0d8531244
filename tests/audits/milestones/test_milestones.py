"""Two facts about a household are recorded, each by one write."""

from datetime import timedelta
from importlib import import_module

from django.apps import apps
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from audits.models import Heard, Milestones
from households.models import Household
from households.study.operations import close_study
from questions.answering import operations as answering
from questions.models import Question
from tests.support.factories import NOW, HouseholdFactory


def noted():
    return list(Milestones.objects.order_by("pk").values_list("saw_audit", "came_back"))


def test_coming_back_is_opening_a_page_on_a_later_day(client, household, api):
    Household.objects.update(consented_at=timezone.now())
    client.get("/usage/")
    Household.objects.update(consented_at=timezone.now() - timedelta(days=1))
    assert client.get("/usage/", headers={"HX-Request": "true"}).status_code == 200
    assert api(household.user).get("/api/v1/me/").status_code == 200
    assert noted() == []

    client.get("/account/")
    assert noted() == [(False, True)]
    with CaptureQueriesContext(connection) as queries:
        client.get("/account/")
    assert [each for each in queries if not each["sql"].startswith("SELECT")] == []


def test_an_audit_in_percent_counts_and_an_empty_page_does_not(client, household):
    client.get("/audit/")
    assert noted() == [(False, True)]
    answering.answer(household, Question.objects.get(key="starter_people"), "6", now=NOW)
    assert client.get("/audit/").context["audit"].in_percent
    assert noted() == [(True, True)]


def test_a_closed_study_records_nothing(client, household, open_study):
    close_study(now=timezone.now())
    assert (client.get("/usage/").status_code, noted()) == (200, [])


def test_an_upgrade_leaves_unknown_what_it_cannot_know(db):
    HouseholdFactory(), HouseholdFactory(user=None)
    Heard.objects.create(household=HouseholdFactory(), saw_audit=True)
    import_module("audits.migrations.0014_earlier_milestones").mark_as_unknown(apps, None)
    assert noted() == [(None, None), (True, None)]
