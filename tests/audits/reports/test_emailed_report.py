"""The monthly report by email, against a real mail server."""

import re
from datetime import date, timedelta

import pytest
from allauth.account.models import EmailAddress
from django.test import Client
from django.urls import reverse

from audits.comparison import operations as comparison
from audits.reports import mail
from audits.summary import operations as summaries
from households.consent.operations import withdraw
from households.languages.operations import choose_for_study, remember
from households.mail import subscriptions
from households.mail.smtp import MailNotTaken
from households.models import Study
from tests.support import services
from tests.support.factories import NOW, house, neighbours, store_days

pytestmark = pytest.mark.usefixtures("open_study")


@pytest.fixture
def server(settings, service):
    server = service(services.mail_server())
    settings.SENDS_MAIL, settings.EMAIL_BACKEND = True, services.SMTP_BACKEND
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
    return server


@pytest.fixture
def subscriber(household, client, server):
    EmailAddress.objects.create(user=household.user, email=household.user.email, verified=True)
    house(household, "mine")
    store_days({"mine": 10}, days=59)
    client.post(reverse("subscribe", args=["report"]), {"wanted": "yes"})
    return household


def send(days_later=0):
    comparison.refresh()
    summaries.refresh(now=NOW)
    mail.send_due(now=NOW + timedelta(days_later))


def subjects(server):
    return [letter["Subject"].partition(" for ")[2] for letter in server.letters]


def test_each_month_goes_once_when_its_readings_are_in(subscriber, server):
    send()
    send()
    store_days({"mine": 12}, days=30, last_day=date(2025, 3, 30))
    send(45)
    assert subjects(server) == ["February 2025"]
    store_days({"mine": 12}, days=1, last_day=date(2025, 3, 31))
    send(45)
    send(46)
    assert subjects(server) == ["February 2025", "March 2025"]
    for kind in ("plain", "html"):
        body = server.letters[1].get_body([kind]).get_content()
        assert "You used 372 kWh in March 2025" in body
        assert "/usage/report/?month=2025-03" in body


def test_it_waits_ten_days_for_the_homes_that_it_is_compared_with(subscriber, server):
    neighbours([10] * 20, days=58, last_day=date(2025, 2, 27))
    send(9)
    assert subjects(server) == []
    send(10)
    assert subjects(server) == ["February 2025"]


@pytest.mark.parametrize(
    "change",
    [
        lambda user: EmailAddress.objects.update(verified=False),
        lambda user: EmailAddress.objects.update(email="another@example.org"),
        lambda user: user.subscriptions.update(topic="news"),
        lambda user: Study.objects.update(closed_at=NOW),
        withdraw,
    ],
)
def test_it_needs_a_confirmed_address_its_own_choice_and_consent(subscriber, server, change):
    change(subscriber.user)
    send()
    assert server.letters == []


def test_its_link_stops_only_the_report(subscriber, server):
    subscriptions.choose(subscriber.user, "news", wanted=True)
    send()
    Client().post(re.search(r"<http://[^/]+(.+)>", server.letters[0]["List-Unsubscribe"])[1])
    assert dict(subscriber.user.subscriptions.values_list("topic", "is_on")) == {
        "report": False,
        "news": True,
    }


def test_a_deferred_report_arrives_later_and_once(subscriber, server):
    server.reply = lambda stage, address: stage == "DATA" and "451 Later"
    with pytest.raises(MailNotTaken):
        send()
    server.reply = lambda stage, address: None
    send()
    send()
    assert subjects(server) == ["February 2025"]


def test_it_is_composed_in_the_recipients_language(subscriber, server):
    choose_for_study("en", ["de"])
    remember(subscriber.user, "de")
    send()
    (letter,) = server.letters
    assert "Februar 2025" in letter["Subject"]
    assert not any("February" in part.get_content() for part in letter.iter_parts())
