import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from households.consent.operations import withdraw
from households.languages.operations import choose_for_study, remember
from households.mail import subscriptions
from jobs.tasks import watch
from tests.support.factories import NOW, HouseholdFactory
from tests.support.pages import text_of
from tests.support.planted_groups import challenge, put, started
from trials.design import operations as design
from trials.messages import operations as message_operations
from trials.models import Delivery
from trials.participation import operations as participation

pytestmark = pytest.mark.django_db
WEEK = timedelta(7)


def in_the_arm(homes, arm, **fields):
    trial = started(arm, **fields)
    for home in homes:
        put(home, trial, 1)
    return trial


def subscribers(count):
    homes = HouseholdFactory.create_batch(count)
    for home in homes:
        subscriptions.choose(home.user, "trials", wanted=True)
    return homes


def test_each_weeks_text_goes_once_and_only_within_the_period(outbox):
    in_the_arm(subscribers(1), challenge(channel="email"), weeks=3)
    sent = []
    for wait in [
        timedelta(hours=-5),
        timedelta(),
        timedelta(),
        timedelta(6),
        WEEK,
        2 * WEEK,
        3 * WEEK,
    ]:
        message_operations.deliver(now=NOW + wait)
        assert not message_operations.is_due(now=NOW + wait)
        sent.append(len(outbox))
    assert sent == [0, 1, 1, 1, 2, 3, 3]
    assert [letter.body.split()[0] for letter in outbox] == ["One.", "Two.", "One."]


def test_mail_goes_only_to_homes_in_the_arm_that_agreed_and_stayed(outbox):
    homes = wanted, control, left, withdrawn, only_news = subscribers(5)
    trial = in_the_arm(homes, challenge(channel="email"))
    put(control, trial, 0)
    participation.leave(left, trial, now=NOW)
    withdraw(withdrawn.user)
    subscriptions.choose(only_news.user, "trials", wanted=False)
    subscriptions.choose(only_news.user, "news", wanted=True)
    message_operations.deliver(now=NOW)
    assert [letter.to for letter in outbox] == [[wanted.user.email]]
    assert participation.portal_texts_this_week(wanted, now=NOW) == []


def test_the_link_in_a_letter_stops_the_next(outbox):
    in_the_arm(subscribers(1), challenge(channel="email", text="Bcc: x@example.org\n<b>&"))
    message_operations.deliver(now=NOW)
    (letter,) = outbox
    assert letter.subject == "EnergyMinder: This week's challenge"
    assert letter.body.startswith("Bcc: x@example.org\n<b>&")
    Client().post(re.search("/unsubscribe/[^>]+", letter.extra_headers["List-Unsubscribe"])[0])
    message_operations.deliver(now=NOW + WEEK)
    assert len(outbox) == 1


def test_a_mail_server_that_is_down_loses_no_letter_and_holds_up_no_portal(outbox, settings):
    homes = subscribers(1)
    in_the_arm(homes, challenge(channel="email"))
    in_the_arm(homes, challenge())
    working = settings.EMAIL_BACKEND
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", 1
    with pytest.raises(ConnectionRefusedError):
        message_operations.deliver(now=NOW)
    assert Delivery.objects.get().arm.channel == "portal"
    settings.EMAIL_BACKEND = working
    message_operations.deliver(now=NOW)
    assert len(outbox) == 1


def test_a_stopped_trial_sends_and_shows_nothing_more(household):
    trial = in_the_arm([household], challenge())
    message_operations.deliver(now=NOW)
    design.stop(trial, now=NOW)
    assert (
        participation.portal_texts_this_week(household, now=NOW),
        message_operations.is_due(now=NOW + WEEK),
    ) == (
        [],
        False,
    )


def test_a_household_reads_does_and_leaves_a_challenge(client, household, work):
    trial = in_the_arm(
        [household], challenge(text="<i>Air</i> it."), start=timezone.localdate() - timedelta(2)
    )
    watch("deliver_messages")
    work()
    assert "<i>Air</i> it. We did it" in text_of(client.get("/usage/"))

    url = f"/messages/{Delivery.objects.get().pk}/done/"
    assert 'aria-pressed="true"' in client.post(url, {"done": "yes"}, follow=True).text
    assert 'aria-pressed="false"' in client.post(url, {"done": "no"}, follow=True).text

    assert "You have left." in text_of(client.post(f"/messages/leave/{trial.pk}/", follow=True))
    assert "Air" not in text_of(client.get("/usage/"))
    assert trial.assignments.get().arm.position == 1


def test_each_home_gets_its_wording_and_a_later_language_the_original(client, analyst, outbox):
    choose_for_study("en", ["fr"])
    french, german = homes = subscribers(2)
    arm = challenge(channel="email", translations={"fr": {"text": "Un.\n\nDeux."}})
    trial = in_the_arm(homes, arm)
    choose_for_study("en", ["fr", "de"])
    remember(french.user, "fr")
    remember(german.user, "de")
    message_operations.deliver(now=NOW + WEEK)
    assert {letter.to[0]: letter.body.split()[0] for letter in outbox} == {
        french.user.email: "Deux.",
        german.user.email: "Two.",
    }
    assert "texts were fixed: Deutsch." in text_of(client.get(f"/trials/{trial.pk}/"))
