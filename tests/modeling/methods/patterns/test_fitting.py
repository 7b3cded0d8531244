from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from modeling.methods.patterns.explainers import by_lime, by_shap
from modeling.methods.patterns.features import features
from modeling.methods.patterns.fitting import Learner, fit_patterns
from modeling.methods.patterns.folds import split
from modeling.methods.patterns.forest import Forests
from modeling.methods.patterns.guessing import Answered, Guesser, guesses_of
from modeling.methods.patterns.quality import best_first, mirrored, stability
from modeling.methods.patterns.results import Quality
from modeling.methods.patterns.salience import salient_stretches
from modeling.methods.patterns.skill import calibration_of, is_sure, skill_of
from modeling.methods.patterns.weeks import Weeks
from tests.support import planted_days


def small_forests(weeks, answers):
    return next(Forests.growing(weeks, features(weeks.kwh), answers, seed=0))


@pytest.fixture(scope="module")
def fit():
    kwh, answers = planted_days.town()
    kwh[0, 3] = np.nan
    weeks, said = planted_days.weeks_of(kwh), answers.cooks.mask(np.arange(48) >= 40)
    return small_forests(weeks, said.to_numpy())


def test_every_home_is_judged_once_by_a_forest_that_saw_none_of_its_weeks(fit):
    assert sorted(np.concatenate([fold.held_out for fold in fit.folds])) == list(range(48))
    for fold, (train, _) in zip(fit.folds, split(fit.weeks, fit.answers, 0), strict=True):
        assert set(train.home) == set(range(40)) - set(fold.held_out)


def test_a_curve_that_merely_identifies_its_home_predicts_nothing():
    rng = np.random.default_rng(0)
    fingerprints = rng.random((200, 1, 48)).repeat(planted_days.DAYS, axis=1)
    weeks = planted_days.weeks_of(fingerprints)
    answers = np.arange(200) % 2.0
    attempt = Learner(weeks).attempt(answers)
    by_forests = skill_of(
        answers == 1, small_forests(weeks, answers).scores(weeks.homes), questions_tried=1
    )
    assert [attempt.skill.auc, by_forests.auc] == pytest.approx([0.5, 0.5], abs=0.12)
    assert (attempt.forests, attempt.skill.homes) == (None, 200)


def test_stored_forests_guess_as_the_fit_did_and_never_for_a_home_that_they_saw(fit):
    guesser = Guesser.unpack(Guesser.of(fit, "shap", 0).pack())
    at_the_fit = guesses_of(fit, Answered.of(fit), "shap", 0, lambda share: None)
    expected = {each.home: each for each in at_the_fit}
    places = np.r_[np.arange(40), np.full(8, -1)]
    assert {each.home: each for each in guesser.guesses(fit.weeks, places)} == expected
    assert guesser.guesses(fit.weeks.only([47]), places) == [expected[47]]

    # A home whose readings have changed keeps its fold, whichever home it is now most like.
    home, other = fit.folds[0].held_out[0], fit.folds[1].held_out[0]
    moved = Weeks(fit.weeks.only([other]).kwh, np.array([home, home]))
    (guess,) = guesser.guesses(moved, places)
    assert guess.score == round(fit.folds[0].votes(moved.kwh).mean(), 4)


def test_a_copy_of_a_homes_readings_is_not_told_that_homes_answer():
    rng = np.random.default_rng(0)
    fingerprints = rng.random((60, 1, 48)).repeat(planted_days.DAYS, axis=1)
    weeks = planted_days.weeks_of(np.r_[fingerprints, rng.permutation(fingerprints)])
    answers = np.r_[np.arange(60) % 2, np.full(60, np.nan)]
    fit = small_forests(weeks, answers)
    out_of_fold, copies = fit.scores(weeks.homes).reshape(2, -1)
    assert sorted(copies) == sorted(out_of_fold)


def test_shap_adds_up_to_each_vote_and_gives_a_missing_day_nothing(fit):
    fold, kwh = fit.folds[0], fit.weeks.kwh[:10]
    added = by_shap(fold, kwh, np.random.default_rng(0))
    base = fold.trees.nodes["yes"][:, 0].mean()
    np.testing.assert_allclose(base + added.sum(axis=(1, 2)), fold.votes(kwh), atol=1e-5)
    assert added[np.isnan(kwh)].tolist() == [0] * 24


@pytest.mark.parametrize("explain", [by_shap, by_lime])
def test_dinner_speaks_for_the_cooks_and_against_the_others(fit, explain):
    for fold, weeks in fit.out_of_fold(np.arange(40, 48)):
        hours = weeks.by_home(explain(fold, weeks.kwh, np.random.default_rng(0)).sum(axis=1))
        side = np.where(weeks.homes % 2, 1, -1)[:, None]
        assert set((side * hours).argmax(axis=1)) <= {17, 18}


def test_it_finds_the_planted_hours_and_explains_no_noise():
    kwh, answers = planted_days.town()
    answers.iloc[40:] = np.nan
    cooks, cat = fit_patterns(planted_days.weeks_of(kwh), answers, guess=["cooks", "cat"])

    assert (cooks.skill.auc, cooks.skill.homes, cooks.skill.beats_chance) == (1, 40, True)
    assert [guess.says_yes for guess in sorted(cooks.guesses, key=lambda g: g.home)] == [
        False,
        True,
    ] * 24
    for guess in (each for each in cooks.guesses if each.says_yes):
        (stretch,) = salient_stretches(
            guess.hours, True, guess.is_high, kwh[guess.home].mean(axis=0)
        )
        assert set(stretch.half_hours) <= {35, 36, 37}
    assert all(guess.is_high[18] == guess.says_yes for guess in cooks.guesses)
    assert {each.explainer for each in cooks.qualities} == {"shap", "lime"}
    for quality in cooks.qualities:
        assert np.sum(quality.table, axis=0).argmax() in (17, 18)
        assert quality.faithfulness > 2
        assert quality.stability > 2 * 0.125
        assert 0.8 < quality.continuity < 1
    assert (cat.skill.beats_chance, cat.qualities, cat.guesses) == (False, [], [])


def test_the_swiss_heat_pumps_show_in_their_curves(shared):
    table = pd.read_csv(shared / "data/swiss/elcons_15min.csv.gz").sort_values(["VID", "week"])
    heating = pd.read_csv(shared / "data/swiss/heatinginfo.csv", index_col="VID").heating_type
    answers = heating.map({"heat pump": 1, "electric heating": 0}).reindex(table.VID.unique())
    hourly = table.iloc[:, 2:].clip(lower=0).to_numpy().reshape(-1, 49, 24, 4).sum(axis=-1)
    weeks = Weeks.of(hourly, pd.Timestamp("2018-10-29").date())
    (found,) = fit_patterns(weeks, answers.to_frame())
    assert found.skill.auc >= 0.88
    assert found.qualities[0].faithfulness >= 2


def test_mirroring_reflects_chosen_hours_about_the_homes_mean_and_stops_at_zero():
    day = np.r_[0.25, 3.75, 0.5, np.full(20, 0.9), 1.5].astype(np.float32)  # averages 1
    weeks = Weeks(np.tile(day, (2, 7, 1)), np.array([4, 4]))
    assert mirrored(weeks, np.arange(24)[None] < 2)[1, 6, :3] == pytest.approx([1.75, 0, 0.5])


def test_stability_compares_days_of_different_weeks():
    added, has_day = np.zeros((2, 7, 24)), np.ones((2, 7), bool)
    added[0, :, [6, 7, 8]] = added[1, :, [7, 8, 20]] = 1
    added[1, 0], has_day[1, 0] = 0, False
    assert stability(added, has_day) == pytest.approx(2 / 3)


@pytest.mark.parametrize(("moved", "serves"), [(0.29, "lime"), (0.2, "shap")])
def test_the_steadier_explainer_serves_only_if_it_is_about_as_faithful(moved, serves):
    shap = Quality("shap", 50, 0.3, 0.1, 0, 0, stability=0.4, continuity=0.9, table=[])
    lime = replace(shap, explainer="lime", moved_by_top=moved, stability=0.8)
    assert best_first([shap, lime])[0].explainer == serves


@pytest.mark.parametrize(
    ("homes", "shift", "tried", "beats_chance"),
    [(100, 0.3, 1, True), (100, 0.3, 300, False), (15, 0.3, 1, False), (5000, 0.1, 1, False)],
    ids=["clear", "one of many", "few homes", "certain but useless"],
)
def test_beating_chance_takes_size_and_certainty(homes, shift, tried, beats_chance):
    spread = np.linspace(0, 1.15, homes)
    says_yes, scores = np.arange(2 * homes) < homes, np.r_[spread + shift, spread]
    assert skill_of(says_yes, scores, questions_tried=tried).beats_chance is beats_chance


def test_the_scores_of_a_small_example():
    scores = np.array([0.9, 0.8, 0.3, 0.7, 0.2, 0.1])
    skill = skill_of(np.arange(6) < 3, scores, questions_tried=1)
    # On each side the shares of the other side beaten are 1, 1 and 2/3.
    margin = 1.96 * 1.5 * np.sqrt(2 * np.var([1, 1, 2 / 3], ddof=1) / 3)
    assert (skill.auc, skill.accuracy, skill.auc_low) == pytest.approx(
        (8 / 9, 4 / 6, 8 / 9 - margin)
    )


def test_a_guess_needs_a_score_at_which_most_homes_were_guessed_right():
    rng = np.random.default_rng(0)
    scores = rng.uniform(0.02, 0.98, 4000)
    calibration = calibration_of(rng.random(4000) < scores, scores)
    assert is_sure(np.array([0.1, 0.35, 0.65, 0.9]), calibration).tolist() == [1, 0, 0, 1]


def test_a_common_answer_alone_makes_no_guess_of_the_rare_one():
    scores = np.linspace(0.2, 0.8, 1000)
    assert not is_sure(scores, calibration_of(np.arange(1000) % 10 == 0, scores))[
        scores >= 0.5
    ].any()
