from dataclasses import replace

import numpy as np
import pytest

from modeling.methods.patterns.explainers import by_lime, by_shap
from modeling.methods.patterns.features import features
from modeling.methods.patterns.forest import Forests
from modeling.methods.patterns.results import (
    Compared,
    Model,
    ModelScores,
    Quality,
    Skill,
    Training,
)
from modeling.methods.patterns.skill import gain_interval, share_interval, skill_of
from modeling.methods.patterns.weeks import Weeks
from tests.support import planted_days

KWH, ANSWERS = planted_days.town()
WEEKS, COOKS = planted_days.weeks_of(KWH), ANSWERS.cooks.to_numpy()


@pytest.fixture
def trained(neural):
    from modeling.methods.patterns.networks import train_networks

    def trained(model=Model.CNN, answers=COOKS, weeks=WEEKS, progress=lambda share: None, **more):
        return train_networks(model, weeks, answers, Training(**more), progress)

    return trained


def auc_of(fit):
    homes = fit.answered
    return skill_of(fit.answers[homes] == 1, fit.scores(homes)[homes], questions_tried=1).auc


def test_a_network_learns_dinners_but_not_cats_on_the_forests_folds(trained):
    fit = trained(seed=4)
    forests = next(Forests.growing(WEEKS, features(WEEKS.kwh), COOKS, seed=4))
    for ours, theirs in zip(fit.folds, forests.folds, strict=True):
        assert ours.held_out.tolist() == theirs.held_out.tolist()
        assert not set(ours.held_out) & set(ours.train.home)
    assert auc_of(fit) == 1
    assert auc_of(trained(answers=ANSWERS.cat.to_numpy())) < 0.7


def test_both_explainers_point_at_dinner_and_shap_adds_up(trained):
    fold, weeks = next(trained().out_of_fold(np.arange(48)))
    kwh, cooks = weeks.kwh.copy(), COOKS[weeks.home] == 1
    for explain in (by_lime, by_shap):
        added = explain(fold, kwh, np.random.default_rng(0))
        assert added[cooks].sum(axis=(0, 1)).argmax() in (17, 18)

    # From a single training week, the sum is known exactly.
    from_one = replace(fold, train=Weeks(fold.train.kwh[:1], fold.train.home[:1]))
    added = by_shap(from_one, kwh, np.random.default_rng(0)).sum(axis=(1, 2))
    moved = fold.votes(kwh) - fold.votes(from_one.train.kwh)
    assert np.ptp(moved) > 0.5
    np.testing.assert_allclose(added, moved, atol=0.05)

    kwh[:, 2] = np.nan
    assert ((fold.votes(kwh) > 0.5) == cooks).all()
    assert not by_shap(fold, kwh, np.random.default_rng(0))[:, 2].any()


def test_inception_time_has_the_papers_shape(neural):
    from modeling.methods.networks.classifiers import InceptionModule, inception_time

    network = inception_time(4)
    modules = [each for each in network.modules() if isinstance(each, InceptionModule)]
    kernels = [[tuple(each.weight.shape) for each in module.convolutions] for module in modules]
    assert kernels == [[(32, 32, 39), (32, 32, 19), (32, 32, 9)]] * 6
    by_hand = 6 * (32 * 32 * 67 + 256) + 2 * 32 * (4 + 5 * 128) + 128 * (4 + 128) + 2 * 256 + 129
    assert sum(each.numel() for each in network.parameters()) == by_hand


def test_an_ensemble_follows_its_seed_and_reports_its_progress(trained):
    few, shares = WEEKS.only(np.arange(10)).newest(1), []
    settings = {"weeks": few, "ensemble_size": 2, "epochs": 2}
    first = trained(Model.INCEPTION_TIME, progress=shares.append, **settings)
    assert shares == pytest.approx(np.arange(20) / 20)
    assert [len(fold.network.members) for fold in first.folds] == [2] * 5
    again = trained(Model.INCEPTION_TIME, **settings)
    assert first.scores(few.homes)[:10].tolist() == again.scores(few.homes)[:10].tolist()


def test_a_gains_interval_is_paired():
    rng, says_yes = np.random.default_rng(0), np.arange(200) % 2 == 1
    scores = says_yes + rng.normal(0, 1, 200)
    assert gain_interval(says_yes, scores, 2 * scores) == (0, 0)
    better = scores + 0.2 * says_yes
    own, other = (skill_of(says_yes, each, questions_tried=1) for each in (better, scores))
    low, high = gain_interval(says_yes, better, scores)
    assert (low + high) / 2 == pytest.approx(own.auc - other.auc)
    assert (low > 0, own.auc_low < other.auc) == (True, True)


def test_a_shares_interval_is_wilsons():
    assert share_interval(0.81, 100) == pytest.approx((0.7222, 0.8749), abs=1e-4)


def scored(auc, gain, faithfulness):
    intervals = {"faithfulness": (faithfulness - 0.5, faithfulness + 0.5)}
    quality = Quality("shap", 50, faithfulness / 10, 0.1, 0, 0, 0.5, 0.5, [], intervals)
    skill = Skill(30, 30, auc, 0, 1, 0.8, 0, beats_chance=auc > 0.65)
    return ModelScores(skill, (0, 1), gain, [quality] * skill.beats_chance)


@pytest.mark.parametrize(
    ("forest", "cnn", "may_start", "may_go_on"),
    [
        ((0.8, 3), (0.9, (0.01, 0.19), 2.8), True, True),
        ((0.8, 3), (0.9, (-0.01, 0.21), 3), False, True),
        ((0.8, 3), (0.9, (0.01, 0.19), 2.6), False, False),
        ((0.8, 3), (0.79, (-0.1, 0.08), 3), False, False),
        ((0.5, 0), (0.9, (0.2, 0.6), 2), True, True),
        ((0.5, 0), (0.9, (0.2, 0.6), 1.4), False, False),  # no better than random hours
        ((0.4, 0), (0.6, (0.1, 0.3), 2), False, False),
    ],
)
def test_when_a_network_may_serve(forest, cnn, may_start, may_go_on):
    models = {Model.FOREST: scored(forest[0], (0, 0), forest[1]), Model.CNN: scored(*cnn)}
    found = Compared(100, models)
    assert (found.may_serve(Model.CNN), found.may_go_on_serving(Model.CNN)) == (
        may_start,
        may_go_on,
    )
