import re
import socket
from datetime import timedelta

import pytest
from django.test import Client

from audits.news import operations as news
from households.consent import operations as consent
from households.languages.operations import choose_for_study
from households.mail import subscriptions
from households.models import Study, User
from questions.answering import operations as answering
from questions.models import Question
from questions.moderation import operations as moderation
from questions.routing import operations as routing
from tests.support import planted
from tests.support.factories import NOW, PASSWORD, HouseholdFactory, QuestionFactory, UserFactory
from tests.support.pages import text_of

pytestmark = pytest.mark.usefixtures("no_seeds")


@pytest.fixture
def study():
    survey = planted.load()
    planted.catch_up()
    return survey


def question(key):
    return Question.objects.get(key=key)


def opens(count, days):
    for draft in QuestionFactory.build_batch(count):
        moderation.add(draft, by=None, now=NOW + timedelta(days))


def letters(outbox, days):
    outbox.clear()
    news.send_due(now=NOW + timedelta(days))
    return [message.subject.removeprefix("EnergyMinder: ") for message in outbox]


def test_the_audit_sharpens_with_each_answer_that_matters(client, household, study):
    def glance(key, value):
        event = answering.answer(household, question(key), value, now=NOW)
        page = client.get("/audit/glance/", {"after": event.pk})
        return page.context["audit"].sharpness, page.context["audit"].estimate, page

    start, before, _ = glance("decoy_0", 1)
    middle, after, page = glance("sauna", 1)
    assert f"Your last answer moved that by +{after - before} kWh." in text_of(page)
    assert start == 0 < middle < glance("people", 2)[0] < 100
    end, _, page = glance("heating", 0)
    assert (end, "matter most so far" in page.text) == (100, True)


def test_the_findings_are_the_supported_ones_whichever_method_audits_use(
    client, api, household, study
):
    Study.objects.update(audit_method="paper")
    page = text_of(client.get("/learned/"))
    kwh = {said: round(study.usage[study.answers.sauna == said].mean(), -1) for said in (0, 1)}
    assert f"sauna? “Yes” goes with about {kwh[1] - kwh[0]:.0f} kWh more in 30 days." in page
    assert f"from 100 or more homes Yes {kwh[1]:.0f} No {kwh[0]:.0f}" in page
    found = api(household.user).get("/api/v1/findings/").data
    assert {each["question"]["key"] for each in found} == planted.REAL


def test_a_retired_finding_goes_at_once(client, household, study):
    assert "Do you have a sauna?" in client.get("/learned/").text
    moderation.retire(question("sauna"), by=None, now=NOW)
    page = client.get("/learned/")
    assert "Do you have a sauna?" not in page.text
    assert {each.question.key for each in page.context["findings"]} == planted.REAL - {"sauna"}


def test_a_young_study_says_what_nobody_has_asked_about(client, household):
    QuestionFactory(text="Do you have a dishwasher?")
    QuestionFactory(text="Do you keep an aquarium?", status="pending")
    page = text_of(client.get("/learned/"))
    assert ("Nothing is known yet" in page, "Aquariums" in page, "dishes" in page) == (
        True,
        True,
        False,
    )


def test_an_author_sees_how_many_answered_and_whether_it_mattered(client, household, study):
    Question.objects.filter(key__in=["sauna", "decoy_0"]).update(author=household)
    QuestionFactory(author=household)
    page, answered = text_of(client.get("/ask/mine/")), study.answers.count()
    assert (
        f"{answered.sauna} homes have answered. It turned out to go with electricity use." in page
    )
    assert f"{answered.decoy_0} homes have answered. No link with electricity use so far." in page
    assert "No answers yet. Not clear yet." in page


def test_each_piece_of_news_stays_until_it_has_been_looked_at(client, household, study):
    answering.answer(household, question("sauna"), 1, now=NOW)
    Question.objects.filter(key="sauna").update(author=household)
    opens(2, days=1)
    for said, url in {
        "Your audit is ready": "/audit/",
        "3 findings that you haven't seen": "/learned/",
        "“Do you have a sauna?” turned out to matter": "/ask/mine/",
        "2 new questions since your last visit": "/answer/",
    }.items():
        assert said in text_of(client.get("/usage/"))
        client.get(url)
        assert said not in text_of(client.get("/usage/"))
    assert "New for you" not in client.get("/usage/").text


def test_only_those_who_opt_in_and_take_part_get_mail(client, household, outbox):
    left = HouseholdFactory()
    subscriptions.choose(left.user, "news", wanted=True)
    consent.withdraw(left.user)
    subscriptions.choose(
        HouseholdFactory(user=UserFactory(is_active=False)).user, "news", wanted=True
    )
    opens(2, days=1)
    assert letters(outbox, days=2) == []
    client.post("/account/mail/news/", {"wanted": "yes"})
    assert (letters(outbox, days=2), outbox[0].to) == (["2 new questions"], [household.user.email])


@pytest.mark.parametrize("ticked", [{}, {"news": "on"}])
def test_mail_is_offered_when_joining_and_else_at_a_stop(client, open_study, outbox, ticked):
    page = client.get("/account/signup/")
    assert "Email me when my audit is ready" in text_of(page)
    form = {"email": "new@example.org", "password1": PASSWORD, "consent": "on"}
    client.post(
        "/account/signup/", form | ticked | {"version": page.context["form"].consent_text.pk}
    )
    client.force_login(user := User.objects.get())
    assert subscriptions.wants(user, "news") == bool(ticked)
    assert ("Email me when there is news" in client.get("/answer/").text) != bool(ticked)


def test_new_questions_are_mailed_at_most_weekly_and_only_if_unseen(household, outbox):
    subscriptions.choose(household.user, "news", wanted=True)
    opens(1, days=1)
    assert [letters(outbox, day) for day in (2, 2, 30)] == [["1 new question"], [], []]
    opens(1, days=3)
    assert [letters(outbox, day) for day in (4, 10)] == [[], ["2 new questions"]]
    opens(1, days=20)
    routing.next_question(household, now=NOW + timedelta(21))
    assert letters(outbox, 22) == []


def test_another_homes_answer_hides_no_new_question(household, outbox):
    subscriptions.choose(household.user, "news", wanted=True)
    opens(1, days=1)
    answering.answer(HouseholdFactory(), Question.objects.get(), 1, now=NOW)
    assert letters(outbox, 2) == ["1 new question"]


def test_the_audit_is_announced_once_even_after_a_mail_server_was_down(
    household, study, outbox, settings
):
    subscriptions.choose(household.user, "news", wanted=True)
    assert letters(outbox, 1) == []
    answering.answer(household, question("sauna"), 1, now=NOW)
    working, settings.EMAIL_BACKEND = (
        settings.EMAIL_BACKEND,
        "django.core.mail.backends.smtp.EmailBackend",
    )
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        settings.EMAIL_HOST, settings.EMAIL_PORT = not_listening.getsockname()
        with pytest.raises(ConnectionRefusedError):
            letters(outbox, 1)
    settings.EMAIL_BACKEND = working
    assert [letters(outbox, day) for day in (1, 1, 30)] == [["Your audit is ready"], [], []]


def test_one_post_unsubscribes_without_a_session_and_a_scanners_get_does_not(household, outbox):
    subscriptions.choose(household.user, "news", wanted=True)
    opens(1, days=1)
    letters(outbox, 2)
    headers, stranger = outbox[0].extra_headers, Client(enforce_csrf_checks=True)
    link = headers["List-Unsubscribe"].strip("<>")
    assert (link in outbox[0].body, headers["List-Unsubscribe-Post"]) == (
        True,
        "List-Unsubscribe=One-Click",
    )

    assert stranger.post(link[:-2] + "forged/").status_code == 404
    assert household.user.email not in stranger.get(link).text
    assert subscriptions.wants(household.user, "news")
    assert stranger.post(link, {"List-Unsubscribe": "One-Click"}).status_code == 200
    opens(1, days=20)
    assert (subscriptions.wants(household.user, "news"), letters(outbox, 21)) == (False, [])


def test_only_questions_in_the_recipients_language_are_news(outbox):
    choose_for_study("en", ["fr", "de"])
    for language in ("", "fr", "de"):
        home = HouseholdFactory(user__language=language)
        subscriptions.choose(home.user, "news", wanted=True)
    later = NOW + timedelta(1)
    QuestionFactory(opened_at=later)
    QuestionFactory(opened_at=later, translations={"fr": {"text": "Avez-vous un four ?"}})
    news.send_due(now=later)
    sent = {each.extra_headers["Content-Language"]: each for each in outbox}
    assert {code: re.findall(r"\d", each.subject) for code, each in sent.items()} == {
        "en": ["2"],
        "fr": ["1"],
    }
    assert not news.due(now=later).exists()
    stop = re.search("/unsubscribe/[^>]+", sent["fr"].extra_headers["List-Unsubscribe"])[0]
    assert Client().get(stop)["Content-Language"] == "fr"
