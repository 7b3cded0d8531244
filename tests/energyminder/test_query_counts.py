"""A page asks the database as often in a large study as in a small one."""

from datetime import timedelta

from django.db import connection
from django.test.utils import CaptureQueriesContext

from questions.answering import operations as answering
from questions.models import Question
from tests.support import planted
from tests.support.factories import LAST_DAY, NOW, QuestionFactory, house, neighbours, store_days
from tests.support.pages import queries_for

MOST = {"/answer/": 12, "/audit/glance/": 9, "/audit/": 22, "/usage/": 25, "saving": 14}


def counts(client):
    found = {page: queries_for(client, page) for page in MOST if page != "saving"}
    url = f"/answer/{QuestionFactory().pk}/"
    with CaptureQueriesContext(connection) as queries:
        assert client.post(url, {"value": "1"}).status_code == 302
    return found | {"saving": len(queries)}


def test_query_counts_do_not_grow_with_homes_days_imports_questions_or_answers(client, household):
    planted.load()
    store_days({"mine": 20})
    house(household, "mine")
    answering.answer(household, Question.objects.get(key="people"), "4", now=NOW)
    planted.catch_up()
    small = counts(client)

    neighbours(range(5, 45))
    for months in range(1, 14):
        store_days({"mine": 20 + months}, last_day=LAST_DAY - timedelta(28 * months))
    for question in [*QuestionFactory.create_batch(40), Question.objects.get(key="sauna")]:
        answering.answer(household, question, "1", now=NOW)
    planted.catch_up()

    assert counts(client) == small
    assert {page: count for page, count in small.items() if count > MOST[page]} == {}
