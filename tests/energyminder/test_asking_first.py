"""One stray tap destroys nothing."""

from django.urls import reverse

from jobs.models import Job
from questions.answering.operations import answer
from tests.support.factories import NOW, QuestionFactory
from tests.support.pages import asks_first


def test_before_a_household_withdraws(client, household):
    assert asks_first(client.get(reverse("own_data")), reverse("withdraw_own"))


def test_before_an_answer_is_taken_back(client, household):
    question = QuestionFactory()
    answer(household, question, "1", now=NOW)
    assert asks_first(client.get(reverse("review")), reverse("take_back", args=[question.pk]))


def test_before_a_job_is_cancelled(client, operator):
    client.post(reverse("groups"), {"seed": 0})
    cancel = reverse("cancel_job", args=[Job.objects.latest("pk").pk])
    assert asks_first(client.get(reverse("status")), cancel)


def test_before_moves_unlink_households(client, operator):
    assert asks_first(client.get(reverse("moves")), reverse("moves"))
