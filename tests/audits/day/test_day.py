import re
from datetime import date, timedelta

import numpy as np
import pytest

from audits.day.load_profile import profile_of
from audits.day.queries import NoInsightReason, day_of
from households.models import Study, User
from households.queries import current_study
from meters.imports.operations import store_readings
from meters.occupancies.operations import cancel_occupancy
from modeling.models import Pattern, PatternRun, ShownGuess
from modeling.patterns.queries import guessable_keys, page_revision
from questions.answering import operations as answering
from questions.models import Answer
from questions.moderation import operations as moderation
from tests.support import planted_days
from tests.support.factories import (
    LAST_DAY,
    NOW,
    HouseholdFactory,
    QuestionFactory,
    UserFactory,
    house,
    readings_of,
    set_price,
    store_days,
)
from tests.support.pages import text_of
from tests.support.planted_days import COOKS_DAY, guess, move_in

pytestmark = pytest.mark.usefixtures("no_seeds")
SENTENCE = "Your high use between 17:30 and 19:00 looks like homes that cook with electricity"


@pytest.fixture
def cooking(db):
    return QuestionFactory(
        text="Do you cook with electricity?",
        may_be_guessed=True,
        homes_if_yes="cook with electricity",
    )


@pytest.fixture
def cook(household, cooking):
    move_in(household)
    guess(household, cooking)
    return household


def settle(**settings):
    Study.objects.filter(pk=current_study().pk).update(**settings)


def react(client, question, reaction, guessed="1"):
    form = {"reaction": reaction, "guess": guessed}
    return client.post(f"/day/guesses/{question.pk}/", form, headers={"HX-Request": "true"})


def test_the_sentence_the_chart_and_the_figures_are_about_the_same_hours(client, cook):
    set_price("0.25")
    page = client.get("/day/")
    ((_, chart),) = page.context["cards"]
    assert "On a typical day you use 6.3 kWh" in text_of(page)
    assert "from 15 February to 28 February 2025" in text_of(page)
    assert SENTENCE in text_of(page)
    assert [chart.labels[place] for place in chart.marked] == ["17:30", "18:00", "18:30"]
    assert chart.series[0].values == pytest.approx(COOKS_DAY)
    assert (
        "each day 1.8 kWh In 30 days 54 kWh Cost in 30 days, about $14 Of your use 29%"
        in text_of(page)
    )


def test_hours_are_those_of_the_studys_clock(client, household, cooking):
    settle(time_zone="Asia/Kolkata")
    move_in(household)
    guess(household, cooking)
    assert SENTENCE in text_of(client.get("/day/"))


def test_a_day_on_which_the_clocks_changed_is_left_out(household):
    settle(time_zone="Europe/London")
    move_in(household, last_day=date(2025, 3, 29))
    store_readings(
        [
            readings_of(
                "meter,start,end,kwh",
                *(
                    f"mine,2025-03-30T{hour:02}:00Z,2025-03-30T{hour + 1:02}:00Z,9"
                    for hour in range(23)
                ),
            )
        ]
    )
    assert profile_of(household).half_hours == pytest.approx(COOKS_DAY)


def test_hourly_readings_get_whole_hours(client, household, cooking):
    move_in(household, COOKS_DAY.reshape(24, 2).sum(axis=1))
    guess(household, cooking)
    ((insight, chart),) = client.get("/day/").context["cards"]
    assert (len(chart.labels), chart.marked) == (24, [17, 18])
    assert "between 17:00 and 19:00" in insight.sentence


def test_without_a_phrase_the_question_is_quoted_as_text(client, household):
    move_in(household)
    guess(household, QuestionFactory(text="<b>Sauna</b> at 90%s?", may_be_guessed=True), False)
    assert "homes that answer no to “&lt;b&gt;Sauna&lt;/b&gt; at 90%s?”" in client.get("/day/").text


@pytest.mark.parametrize(
    ("is_analyst", "view", "look"),
    [
        (False, "line", "line"),
        (False, "polar", "bars"),
        (False, "?", "bars"),
        (True, "polar", "wedges"),
    ],
)
def test_households_get_bars_or_a_line(client, cook, is_analyst, view, look):
    User.objects.update(is_analyst=is_analyst)
    ((_, chart),) = client.get("/day/", {"view": view}).context["cards"]
    assert chart.series[0].look == look


def test_analysts_see_all_five_views_on_a_simulated_home(client, analyst):
    page = client.get("/patterns/views/")
    assert (text_of(page).count(SENTENCE), page.text.count("<canvas")) == (5, 4)
    assert "The home and its guess are simulated" in text_of(page)


@pytest.mark.parametrize("act", [moderation.stop_guesses, moderation.retire])
def test_a_moderators_word_takes_a_guess_away_at_once(cook, cooking, act):
    before = page_revision()
    act(cooking, by=UserFactory(), now=NOW)
    assert (day_of(cook).insights, day_of(cook).lack) == ([], NoInsightReason.NO_MODEL)
    assert page_revision() != before


def test_a_model_that_does_not_beat_chance_is_never_shown(cook):
    Pattern.objects.update(beats_chance=False)
    PatternRun.objects.create(guessable=guessable_keys(), homes=40, started_at=NOW, finished_at=NOW)
    assert day_of(cook).lack == NoInsightReason.NO_MODEL


def test_a_guess_from_someone_elses_meter_goes_with_the_link(cook):
    cancel_occupancy(cook.occupancies.get())
    assert day_of(cook).lack == NoInsightReason.NO_READINGS
    move_in(cook, COOKS_DAY[::-1], "the right one")
    assert (day_of(cook).insights, day_of(cook).lack) == ([], NoInsightReason.PREPARING)


def test_the_next_nights_readings_leave_a_guess_standing(cook):
    planted_days.store_curves({"mine": COOKS_DAY * 2}, last_day=LAST_DAY + timedelta(1), days=1)
    assert [insight.sentence for insight in day_of(cook).insights] == [SENTENCE]


def test_a_corrected_reading_leaves_a_guess_standing(cook):
    store_readings(
        [readings_of("meter,start,end,kwh", "mine,2025-02-20T03:00Z,2025-02-20T03:30Z,0.9")]
    )
    assert [insight.sentence for insight in day_of(cook).insights] == [SENTENCE]


def test_the_weeks_of_a_dead_meter_do_not_lower_the_typical_day(household):
    move_in(household, np.outer(np.arange(28) < 14, COOKS_DAY), days=28)
    profile = profile_of(household)
    assert (profile.total, profile.period.last_day) == (pytest.approx(6.3), date(2025, 2, 14))


def test_a_home_with_the_very_same_readings_does_not_get_anothers_guess(cook):
    twin = move_in(HouseholdFactory(), meter="twin").household
    assert day_of(twin).lack == NoInsightReason.PREPARING


def with_a_bill(household):
    store_readings([readings_of("meter,start,end,kwh", "mine,2025-01-01,2025-03-01,500")])
    house(household, "mine")


def with_daily_totals(household):
    store_days({"mine": 10})
    house(household, "mine")


@pytest.mark.parametrize(
    ("prepare", "why"),
    [
        (lambda home: None, "We have no readings for your home yet"),
        (with_a_bill, "We have only bills, daily totals"),
        (with_daily_totals, "We have only bills, daily totals"),
        (lambda home: move_in(home, COOKS_DAY * 1000), "These readings are unusual for a home"),
        (lambda home: move_in(home, days=4), "We need five days of readings by the hour"),
        (lambda home: move_in(home, days=8), "We need two weeks of readings by the hour"),
        (lambda home: move_in(home, last_day=date(2024, 7, 1)), "from other weeks than most"),
        (move_in, "Your guesses come with the next round"),
    ],
)
def test_a_home_without_a_guess_is_told_why(client, household, cooking, prepare, why):
    planted_days.pattern_for(cooking)
    prepare(household)
    assert why in text_of(client.get("/day/"))


def test_an_unsure_model_says_so(client, cook, cooking):
    guess(cook, cooking, says_yes=None)
    assert "we would rather not guess" in text_of(client.get("/day/"))
    assert not ShownGuess.objects.exists()


def test_the_homes_own_answer_has_the_last_word(client, cook, cooking):
    answering.answer(cook, cooking, "0", now=NOW)
    assert "you said no, and you know best" in text_of(client.get("/day/"))


def test_a_reaction_is_recorded_can_be_taken_back_and_is_no_answer(client, cook, cooking):
    assert "Thank you" in text_of(react(client, cooking, "wrong"))
    assert list(ShownGuess.objects.values_list("said_yes", "is_right")) == [(True, False)]
    assert "Did we guess right?" in text_of(react(client, cooking, ""))
    assert list(ShownGuess.objects.values_list("said_yes", "is_right")) == [(None, None)]
    assert react(client, cooking, "maybe").status_code == 400
    assert not Answer.objects.exists()


def test_when_a_guess_turns_the_earlier_reaction_keeps_its_meaning(client, cook, cooking):
    react(client, cooking, "wrong")
    guess(cook, cooking, says_yes=False)
    assert react(client, cooking, "right", guessed="1")["HX-Refresh"] == "true"
    assert day_of(cook).insights[0].is_right is True
    assert list(ShownGuess.objects.values_list("said_yes", "is_right")) == [(True, False)]


def test_the_api_says_what_the_page_does(api, cook, cooking):
    client, url = api(cook.user), f"/api/v1/day/guesses/{cooking.pk}/"
    assert client.post(url, {"says_yes": False, "is_right": True}).status_code == 404
    assert client.post(url, {"says_yes": True, "is_right": True}).status_code == 200
    day = client.get("/api/v1/day/").json()
    (found,) = day["guesses"]
    assert (found["sentence"], found["is_right"], day["why_none"]) == (SENTENCE, True, None)
    assert found["hours"] == [{"start": "17:30", "end": "19:00", "is_high": True}]
    assert day["curve"]["kwh"] == pytest.approx(COOKS_DAY)


def telling_at(*hours):
    return [0.2 * (hour in hours) for hour in range(24)]


STORAGE_HEATER = np.r_[np.full(6, 5.0), np.full(18, 0.1)]


@pytest.mark.parametrize(
    ("telling", "low", "said", "priced"),
    [
        ((18, 19, 20), range(6, 24), "Your low use between 18:00 and 21:00", None),
        ((1, 2), range(6, 24), "Your high use between 01:00 and 03:00", 10),
        ((18, 19, 20), (), "Your high use between 18:00 and 21:00", None),
        ((1, 2), range(24), "Your low use between 01:00 and 03:00", None),
        ((8, 18), range(6, 24), "Your low use from 08:00 to 09:00 and from 18:00 to 19:00", None),
        ((1, 4), (), "Your high use from 01:00 to 02:00 and from 04:00 to 05:00", 10),
        ((0, 4), (0,), "Your high use from 04:00 to 05:00, with low use from 00:00 to 01:00,", 5),
    ],
    ids=["quiet", "busy", "high but quiet", "busy but low", "two low", "two high", "one of each"],
)
def test_hours_tell_by_being_high_or_low_and_only_busy_high_ones_are_priced(
    client, api, household, cooking, telling, low, said, priced
):
    set_price("0.25")
    move_in(household, STORAGE_HEATER)
    guess(household, cooking, telling=telling_at(*telling), low=low)
    page = text_of(client.get("/day/"))
    (found,) = api(household.user).get("/api/v1/day/").json()["guesses"]
    assert found["sentence"] == f"{said} looks like homes that cook with electricity"
    assert found["sentence"] in page
    assert "compared with homes that answer no to “Do you cook" in page
    assert [each["is_high"] for each in found["hours"]] == [
        int(each["start"][:2]) not in low for each in found["hours"]
    ]
    assert found["priced_kwh_a_day"] == (priced and pytest.approx(priced))
    costs = re.findall(r"in 30 days, about \$(\d+)", page)
    assert costs == ([f"{priced * 7.5:.0f}"] if priced else [])
    assert ("Of your use" in page, "only a clue" in page) == (bool(priced), not priced)


def test_a_guess_about_earlier_weeks_is_drawn_on_those_and_names_them(client, cook):
    later = {"last_day": LAST_DAY + timedelta(70), "days": 56}
    planted_days.store_curves({"mine": COOKS_DAY[::-1]}, **later)
    page = client.get("/day/")
    ((_, chart),) = page.context["cards"]
    assert "your busiest hour starts at 05:00" in text_of(page)
    assert "figures are about your average day from 15 February to 28 February" in text_of(page)
    assert chart.series[0].values == pytest.approx(COOKS_DAY)
