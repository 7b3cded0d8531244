from datetime import timedelta

import cattrs
import pytest
from django.utils import timezone

from audits.audit.queries import audit_of
from audits.queries import page_revision
from common.waterfall import WaterfallStep, waterfall
from households.models import Study
from households.queries import current_study
from meters.models import Meter
from meters.occupancies.operations import set_ruling
from modeling.methods.model import AuditModel, Term
from modeling.models import Fit
from questions.answering import operations as answering
from questions.models import AnswerEvent, Question, Status
from tests.support import planted, planted_starters
from tests.support.factories import (
    LAST_DAY,
    NOW,
    QuestionFactory,
    house,
    neighbours,
    set_price,
    store_days,
)
from tests.support.pages import text_of

pytestmark = pytest.mark.usefixtures("no_seeds")


@pytest.fixture
def study(household):
    planted.load()
    store_days({"mine": 25})
    house(household, "mine")
    planted.catch_up()


def answer(household, **given):
    for key, value in given.items():
        answering.answer(household, Question.objects.get(key=key), str(value), now=NOW)


def settle(**settings):
    Study.objects.filter(pk=current_study().pk).update(**settings)


def cards(household):
    topics = audit_of(household).audit.topics
    return [(card.question.key, card.amount) for topic in topics for card in topic.cards]


def use_model(weights, answers=50):
    """Replace the fit by one whose effects are plain: the weight, for a yes."""
    terms = tuple(
        Term(key, None, answers, 0, 1, 0, 1, weight, 0) for key, weight in weights.items()
    )
    Fit.objects.update(
        numbers=cattrs.unstructure(AuditModel(500, terms)), created_at=timezone.now()
    )


@pytest.mark.parametrize("method", ["screened", "paper"])
def test_average_estimate_and_meter_add_up_exactly(study, household, method):
    settle(audit_method=method)
    answer(household, sauna=1, people=2)
    fit, _, audit, _ = audit_of(household)

    running = audit.average
    for line in audit.waterfall:
        running += 0 if line.is_total else line.kwh
        assert not line.is_total or line.kwh == running
    assert (fit.method, running) == (method, 750)
    assert audit.estimate == round(fit.model.explain({"sauna": 1, "people": 2}).estimate)
    assert [(key, kwh > 0) for key, kwh in cards(household)] == [("sauna", True), ("people", False)]


def test_cards_are_the_ten_largest_grouped_by_category(study, household):
    weights = {f"k{size}": 10 * size * (-1) ** size for size in range(1, 13)}
    for size, key in enumerate(weights, 1):
        QuestionFactory(key=key, category="cooling" if size in (3, 11) else "home")
    answer(household, **dict.fromkeys(weights, 1))
    use_model(weights)
    assert [kwh for _, kwh in cards(household)] == [120, 100, -90, 80, -70, 60, -50, 40, -110, -30]


def test_a_card_has_the_answer_the_effect_the_money_and_the_reason(client, study, household):
    answer(household, sauna=1)
    use_model({"sauna": 200})
    assert "+200 kWh compared with the average home" in text_of(client.get("/audit/"))
    set_price("0.25", "£")
    assert (
        "Do you have a sauna? You said: Yes +200 kWh about £50 more than average "
        "Uses electricity Found in this study "
        "Why it may matter: It is hot."
    ) in text_of(client.get("/audit/"))


def test_no_card_rests_on_a_few_homes_or_a_retired_question(study, household):
    answer(household, sauna=1)
    use_model({"sauna": 200}, answers=14)
    assert cards(household) == []
    use_model({"sauna": 200}, answers=15)
    assert cards(household) == [("sauna", 200)]
    Question.objects.filter(key="sauna").update(status=Status.RETIRED)
    assert cards(household) == []


def test_it_shows_what_is_not_used_and_the_operators_note(client, study, household):
    QuestionFactory(key="bill", restates_usage=True)
    answer(household, sauna=1, decoy_0=1, bill=1)
    settle(outside_factors="February was <cold>.")
    response = client.get("/audit/")
    assert [each.key for each in response.context["audit"].unused] == ["bill", "decoy_0"]
    assert "February was &lt;cold&gt;." in response.text


@pytest.mark.parametrize(
    ("shows_no_link", "reason"),
    [(True, "So far, it doesn't help to explain"), (False, "We can't tell yet whether it matters")],
)
def test_only_a_tested_question_is_said_not_to_help(
    client, study, household, shows_no_link, reason
):
    QuestionFactory(key="aquarium", shows_no_link=shows_no_link)
    answer(household, sauna=1, aquarium=1)
    assert f"You said: Yes {reason}" in text_of(client.get("/audit/"))


def test_a_home_hears_why_its_answers_move_nothing(client, study, household):
    def glance():
        return text_of(client.get("/audit/glance/", {"after": AnswerEvent.objects.latest("pk").pk}))

    answer(household, sauna=1)
    assert "plays no part" not in glance()
    assert "don't move this figure" not in text_of(client.get("/audit/"))
    answer(household, decoy_0=1, decoy_1=1)
    assert "Your last answer plays no part in that so far" in glance()
    assert "Many of your answers don't move this figure" in text_of(client.get("/audit/"))


def test_an_answer_that_is_out_of_season_is_not_also_called_unused(client, study, household):
    heating = planted_starters.ask()["starter_heating"]
    answer(household, sauna=1, starter_heating=planted_starters.ELECTRIC)
    page = text_of(client.get("/audit/"))
    assert "Depends on the season" in page
    assert page.count(heating.text) == 1


def test_it_links_to_the_questions_that_would_sharpen_it(client, study, household):
    answer(household, sauna=1)
    people, heating = (Question.objects.get(key=key) for key in ("people", "heating"))
    answering.skip(household, people, now=NOW)
    answering.mark_not_applicable(household, heating, now=NOW)
    assert f'href="/answer/?only={people.pk}"' in client.get("/audit/").text


def test_what_if_stores_nothing_and_matches_really_changing(client, study, household):
    answer(household, sauna=1, people=2, heating=0)
    url = f"/audit/what-if/{Question.objects.get(key='people').pk}/"
    events, before = AnswerEvent.objects.count(), audit_of(household).audit.estimate

    imagined = text_of(client.post(url, {"value": "four"}))

    assert "up to 20" in text_of(client.post(url, {"value": "21"}))
    assert AnswerEvent.objects.count() == events
    answer(household, people=4)
    after = audit_of(household).audit.estimate
    assert (
        imagined
        == f"With “4 people”, our estimate for you would be {after} kWh (+{after - before} kWh)."
    )


def test_a_home_without_a_meter_gets_an_estimate(client, household):
    planted.load()
    planted.catch_up()
    assert "a few answers away" in text_of(client.get("/audit/"))
    answer(household, sauna=1)
    assert audit_of(household).audit.waterfall[-1].label == "Our estimate"
    assert "Add your readings to see how close" in text_of(client.get("/audit/"))


def test_an_earlier_window_gets_that_seasons_level(household):
    survey = planted.load()
    earlier = dict(zip(survey.answers.index, survey.usage / 60, strict=True))
    store_days(earlier | {"mine": survey.usage.mean() / 60}, last_day=LAST_DAY - timedelta(60))
    house(household, "mine")
    planted.catch_up()
    answer(household, sauna=1)
    use_model({"sauna": 200})
    assert cards(household) == [("sauna", 100)]


def test_with_too_few_homes_it_says_so_and_shows_own_usage(client, household):
    store_days({"mine": 10})
    house(household, "mine")
    assert "being prepared" in text_of(client.get("/audit/"))
    planted.catch_up()
    text = text_of(client.get("/audit/"))
    assert "You used about 300 kWh" in text
    assert "It takes 100 homes" in text


def test_without_a_finding_it_says_so(client, household):
    question = QuestionFactory()
    for number, home in enumerate(neighbours([10, 10, 20, 20] * 25)):
        answering.answer(home, question, str(number % 2), now=NOW)
    planted.catch_up()
    assert "Nothing is known yet" in text_of(client.get("/audit/"))


def test_a_fit_that_one_home_dominates_is_withheld(study, household):
    store_days({"h0": 5000})
    set_ruling(Meter.objects.get(identifier="h0"), Meter.Ruling.INCLUDED, now=NOW)
    planted.catch_up()
    assert audit_of(household).audit is not None
    settle(audit_method="paper")
    assert audit_of(household).audit is None


def test_the_revision_moves_with_each_fit(study):
    before = page_revision()
    assert page_revision() == before
    planted.catch_up()
    assert page_revision() != before


def test_the_waterfall_steps_from_where_it_stood():
    lines = [
        WaterfallStep("", 100, True),
        WaterfallStep("", 100),
        WaterfallStep("", -50),
        WaterfallStep("", 150, True),
    ]
    assert [(line.left, line.width) for line in waterfall(lines)] == [
        (0, 50),
        (50, 50),
        (75, 25),
        (0, 75),
    ]
