import json
from collections import Counter
from datetime import timedelta

import numpy as np
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from households.models import Study
from households.queries import current_study
from modeling.fits.queries import stale_methods
from modeling.methods.routing import MIN_WEIGHT
from questions.answering import operations as answering
from questions.models import Decision, Likeness, Question, Showing
from questions.routing import operations as routing
from questions.starters.catalogue import KEYS
from tests.support import planted, planted_starters
from tests.support.factories import NOW, HouseholdFactory, QuestionFactory
from tests.support.pages import queries_for, text_of

pytestmark = pytest.mark.usefixtures("no_seeds")


def next_for(household, minutes=0, seed=0):
    now = NOW + timedelta(minutes=minutes)
    return routing.next_question(household, now=now, rng=np.random.default_rng(seed))


def log():
    return list(Showing.objects.order_by("pk").values_list("question__key", "basis", "probability"))


def route_evenly():
    current_study()
    Study.objects.update(routing="even")


def twins(closeness=0.9, basis="wording"):
    one, other = QuestionFactory.create_batch(2, priority=1e9)
    Likeness.objects.create(question=one, other=other, basis=basis, closeness=closeness)
    return one, other


def test_questions_are_drawn_by_weight_and_logged_with_their_chance():
    QuestionFactory(key="a", priority=3)
    QuestionFactory(key="b", priority=1)
    for seed, household in enumerate(HouseholdFactory.create_batch(200, user=None)):
        next_for(household, seed=seed)
    drawn = Counter(log())
    assert set(drawn) == {("a", "evidence", 0.75), ("b", "evidence", 0.25)}
    assert drawn["a", "evidence", 0.75] == pytest.approx(150, abs=20)


def test_a_reload_is_neither_another_draw_nor_another_showing(household):
    QuestionFactory.create_batch(20)
    assert len({next_for(household, seed=seed).question for seed in range(5)}) == 1
    assert len(log()) == 1
    next_for(household, minutes=61)
    assert len(log()) == 2


def test_a_showing_records_the_response_and_its_time(household):
    question = QuestionFactory()
    next_for(household)
    answering.skip(household, question, now=NOW + timedelta(seconds=4))
    answering.answer(household, question, 1, now=NOW + timedelta(seconds=9))
    assert Showing.objects.values_list("state", "responded_at").get() == (
        "skipped",
        NOW + timedelta(seconds=4),
    )


def test_a_question_that_the_household_opens_is_logged_as_chosen(client, household):
    question = QuestionFactory(key="a")
    for url in [f"/answer/{question.pk}/", f"/answer/?only={question.pk}"]:
        client.get(url)
    assert log() == [("a", "chosen", 1)]


@pytest.mark.parametrize("basis", ["wording", "answers"])
def test_a_twin_waits_for_ten_other_answers(household, basis):
    one, other = twins(basis=basis)
    QuestionFactory.create_batch(12)
    asked = [one]
    for second in range(12):
        answering.answer(household, asked[-1], 1, now=NOW + timedelta(seconds=second))
        asked.append(next_for(household, minutes=1).question)
    assert asked.index(other) == 11


def test_a_twin_alone_is_offered_but_not_asked_until_another_sitting(client, household):
    one, other = twins()
    page = client.post(f"/answer/{one.pk}/", {"value": "1"}, follow=True)
    assert "That's all for now" in text_of(page)
    assert f'?only={other.pk}">Ask me anyway' in page.text
    answering.answer(household, one, 0, now=NOW)
    assert (next_for(household), next_for(household, minutes=61)) == (
        (None, [other.pk]),
        (other, []),
    )


def test_a_mere_resemblance_is_no_twin(household):
    one, other = twins(closeness=0.75)
    answering.answer(household, one, 1, now=NOW)
    assert next_for(household).question == other


def test_even_routing_ignores_weights_and_twins(household):
    route_evenly()
    one, other = twins()
    third = QuestionFactory()
    answering.answer(household, one, 1, now=NOW)
    next_for(household)
    assert log()[0][1:] == ("even", 0.5)
    assert routing.routing_weights() == {one.key: 1, other.key: 1, third.key: 1}


def test_a_pinned_question_comes_first_even_to_an_open_page(client, operator):
    home, faint = HouseholdFactory(), QuestionFactory(key="faint", priority=MIN_WEIGHT)
    QuestionFactory(key="strong", priority=1e10)
    next_for(home)
    client.post(f"/routing/{faint.pk}/pin/", {"pinned": "yes"})
    next_for(home)
    assert log()[1:] == [("faint", "pinned", 1)]
    assert max(routing.routing_weights(), key=routing.routing_weights().get) == "faint"
    client.post(f"/routing/{faint.pk}/pin/", {"pinned": "no"})
    assert list(Decision.objects.order_by("pk").values_list("action", flat=True)) == [
        "pinned",
        "unpinned",
    ]
    assert routing.routing_weights()["faint"] == MIN_WEIGHT


def test_choosing_costs_the_same_however_large_the_study(household):
    def cost_after(count):
        for _ in range(count):
            answering.answer(household, twins()[0], 1, now=NOW)
        QuestionFactory.create_batch(count)
        Showing.objects.all().delete()
        with CaptureQueriesContext(connection) as queries:
            assert next_for(household).question
        return len(queries)

    current_study()
    assert cost_after(1) == cost_after(30) == 8


def test_a_round_ends_at_a_place_to_stop(client, household):
    QuestionFactory.create_batch(12)
    page = client.get("/answer/")
    for _ in range(10):
        page = client.post(f"/answer/{page.context['question'].pk}/", {"value": "1"}, follow=True)
    assert ("A good place to stop" in text_of(page), len(log())) == (True, 10)
    assert "1 of 2" in text_of(client.get("/answer/"))


def test_a_refit_writes_its_evidence_down_and_leaves_itself_fresh(command):
    planted.load()
    QuestionFactory(key="bill", restates_usage=True)
    QuestionFactory(key="new")
    planted.catch_up()
    assert stale_methods() == []
    published = json.loads(command("fit_audit", "--json"))["priority"]
    assert published == dict(Question.objects.values_list("key", "priority"))
    assert published["sauna"] > published["new"] > published["bill"] == MIN_WEIGHT
    assert {each.key for each in Question.objects.all() if each.matters} == planted.REAL


def test_skips_count_before_any_meter_has_reported(command):
    skipped, _ = QuestionFactory(key="skipped"), QuestionFactory(key="other")
    for household in HouseholdFactory.create_batch(20, user=None):
        answering.skip(household, skipped, now=NOW)
    priority = json.loads(command("fit_audit", "--json"))["priority"]
    assert priority == {"skipped": MIN_WEIGHT, "other": pytest.approx(1, rel=0.25)}


def test_the_analyst_sees_how_far_each_question_reaches(client, analyst):
    first, *_ = QuestionFactory.create_batch(40)
    route_evenly()
    answering.answer(HouseholdFactory(), first, 1, now=NOW)
    answering.answer(HouseholdFactory(consented_at=None), first, 1, now=NOW)
    answering.skip(HouseholdFactory(), first, now=NOW)
    assert f"{first.text} Reach 50% · shown 0 · answered 1 · passed over 1" in text_of(
        client.get("/routing/")
    )
    assert queries_for(client, "/routing/") == queries_for(client, "/routing/?q=" + first.text)


def sitting(household, length):
    met = []
    for seed in range(length):
        met.append(next_for(household, seed=seed).question)
        answering.skip(household, met[-1], now=NOW)
    return met


def test_the_crowd_has_eight_of_the_first_twenty_places_among_the_starters(household):
    planted_starters.ask()
    QuestionFactory.create_batch(20)
    QuestionFactory.create_batch(5, origin="expert", priority=1e9)
    met = sitting(household, 20)
    assert "".join("S" if each.key in KEYS else each.origin[0] for each in met) == "ScScS" * 4
    assert tuple(each.key for each in met if each.key in KEYS) == KEYS


def test_without_a_crowd_the_starters_come_first(household):
    planted_starters.ask()
    Question.objects.update(origin="expert")
    assert tuple(each.key for each in sitting(household, 12)) == KEYS
