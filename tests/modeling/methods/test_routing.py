import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats

from modeling.methods import bayes_factors
from modeling.methods.audit import fit_audit
from modeling.methods.contrasts import contrasts
from modeling.methods.outliers import score_columns
from modeling.methods.routing import MIN_SHOWINGS, MIN_WEIGHT, route
from modeling.methods.survey import Survey
from questions.routing.sampling import draw, expected_reach
from tests.support import planted


def weigh(survey):
    return bayes_factors.bayes_factors(
        survey, score_columns(survey, min_answers=bayes_factors.MIN_ANSWERS)
    )


def with_columns(survey, **columns):
    return Survey(survey.answers.assign(**columns), survey.usage, survey.options)


def noise(seed, homes, questions):
    rng = np.random.default_rng(seed)
    return Survey(
        pd.DataFrame(rng.normal(size=(homes, questions))).add_prefix("q"), rng.gamma(4, 150, homes)
    )


def test_the_factor_is_a_ratio_of_marginal_likelihoods():
    survey = planted.survey(homes=40, filled=1)
    x, y = stats.zscore(survey.answers.sauna), stats.zscore(stats.rankdata(survey.usage))
    linked = np.eye(40) + bayes_factors.EFFECT_SD**2 * np.outer(x, x)

    def likelihood(shape):
        # Centring y spent one dimension, and the scale has the prior 1/s.
        density = stats.multivariate_normal(cov=shape).pdf
        return integrate.quad(lambda s: density(y / s) / s**40 * 1e22, 0.3, 3)[0]

    assert weigh(survey).factor[0] == pytest.approx(likelihood(linked) / likelihood(np.eye(40)))


def test_what_matters_leads_what_is_new_and_the_useless_trail():
    survey = with_columns(planted.survey(homes=600), unasked=np.nan)
    routing = route(survey, {}, {})
    assert min(routing.weights[key] for key in planted.REAL) > 100
    assert routing.weights["unasked"] >= 1
    assert np.median([routing.weights[key] for key in planted.DECOYS]) == MIN_WEIGHT
    assert routing.show_no_link <= set(planted.DECOYS)
    assert len(routing.show_no_link) >= 7


def test_a_new_question_keeps_its_weight_until_its_trial_is_over():
    survey = with_columns(planted.survey(), new=np.nan)
    assert route(survey, {"new": MIN_SHOWINGS - 1}, {}).weights["new"] == 1
    assert route(survey, {"new": MIN_SHOWINGS}, {}).weights["new"] < 0.01


def test_skipping_fades_even_a_question_that_matters():
    survey, answered = planted.survey(), {"people": 120}
    rarely, often = (route(survey, {"people": skips}, answered).weights for skips in (5, 500))
    assert often["people"] < rarely["people"] / 1000


@pytest.mark.parametrize(("new", "each_reaches"), [(1, 0.5), (40, 0.05)])
def test_a_study_full_of_findings_still_tries_new_and_doubtful_questions(new, each_reaches):
    survey = noise(1, homes=2000, questions=41 + new)
    survey.answers.iloc[:, :40] += stats.zscore(survey.usage)[:, None] * 0.4
    survey.answers.iloc[MIN_SHOWINGS:, 40] = survey.answers.iloc[:, 41:] = np.nan
    reached = expected_reach(np.array([*route(survey, {}, {}).weights.values()]), 20)
    assert reached[41:] == pytest.approx(each_reaches, abs=0.08)
    assert reached[40] > 0


def test_questions_that_few_homes_can_read_do_not_thin_out_the_trial_of_others():
    survey = noise(1, homes=2000, questions=81)
    survey.answers.iloc[:, :40] += stats.zscore(survey.usage)[:, None] * 0.4
    survey.answers.iloc[:, 40:] = np.nan
    languages = {key: ["en" if n <= 40 else "de"] for n, key in enumerate(survey.answers)}
    weights = np.array([*route(survey, {}, {}, languages=languages).weights.values()])
    assert expected_reach(weights[:41], 20)[40] == pytest.approx(0.5, abs=0.08)


@pytest.mark.parametrize("real", [slice(0, 30), slice(170, 200)])
def test_it_learns_where_in_the_order_the_real_questions_lie(real):
    survey = noise(2, homes=300, questions=200)
    survey.answers.iloc[:, real] += stats.zscore(survey.usage)[:, None] * 0.4
    prior = weigh(survey).prior()
    assert prior[real].min() > 3 * prior[::-1][real].max()


def test_questions_that_are_answered_alike_are_twins():
    survey = planted.survey()
    twins = route(with_columns(survey, no_sauna=1 - survey.answers.sauna), {}, {}).twins
    assert twins == [("sauna", "no_sauna", pytest.approx(1))]


def test_only_a_question_that_all_but_restates_usage_is_suspicious():
    survey = noise(3, homes=200, questions=2)
    bill, heating = (
        survey.usage + survey.answers[key] * sd for key, sd in [("q0", 60), ("q1", 500)]
    )
    assert route(with_columns(survey, bill=bill, heating=heating), {}, {}).track_usage == {"bill"}


@pytest.mark.parametrize("homes", [0, 1, 3])
@pytest.mark.parametrize("keys", [[], ["sauna", "heating"]])
def test_without_evidence_all_questions_weigh_about_the_same(homes, keys):
    survey = planted.survey().homes(np.arange(homes))
    weights = route(Survey(survey.answers[keys], survey.usage, survey.options), {}, {}).weights
    assert weights == pytest.approx(dict.fromkeys(keys, 1), rel=0.25)


def test_looking_after_every_home_rarely_convinces_in_noise():
    def ever_convinced(seed):
        survey = noise(seed, homes=200, questions=20)
        return any(
            bayes_factors.are_convincing(survey.homes(np.arange(n))) for n in range(20, 201, 10)
        )

    assert sum(map(ever_convinced, range(40))) <= 40 / 5
    assert bayes_factors.are_convincing(planted.survey())


def test_one_lucky_question_among_many_barely_tried_is_no_finding():
    """Routing gives the lucky one most of the answers, and so most of the screen's error budget."""
    survey = noise(4, homes=300, questions=300)
    survey.answers.iloc[9:, 1:] = np.nan
    ranks = stats.zscore(stats.rankdata(survey.usage))
    unrelated = survey.answers.q0 - ranks * (ranks @ survey.answers.q0) / 300
    survey.answers["q0"] = 0.2 * ranks + stats.zscore(unrelated) * np.sqrt(1 - 0.2**2)
    assert fit_audit(survey).verdict == "nothing_found"
    assert fit_audit(Survey(survey.answers[["q0"]], survey.usage)).verdict == "found"


def test_a_contrast_is_two_crowds_with_rounded_averages():
    survey = planted.survey(homes=200, filled=1)
    found = {each.question: each for each in contrasts(survey, fit_audit(survey).model)}
    kwh = pd.Series(survey.usage).groupby(survey.answers.sauna.to_numpy()).mean().round(-1)
    assert set(found) == planted.REAL
    assert (found["sauna"].answer, found["sauna"].kwh, found["sauna"].others_kwh) == (
        1,
        kwh[1],
        kwh[0],
    )
    assert planted.HEATING[int(found["heating"].answer)] == "Electric"


@pytest.mark.parametrize(("owners", "is_shown"), [(14, False), (15, True)])
def test_a_contrast_needs_fifteen_homes_on_each_side(owners, is_shown):
    pool = (np.arange(200) < owners).astype(float)
    usage = np.random.default_rng(5).normal(500, 40, 200) + 400 * pool
    survey = Survey(pd.DataFrame({"pool": pool}), usage)
    model = fit_audit(survey).model
    assert (model.questions, bool(contrasts(survey, model))) == (["pool"], is_shown)


def test_sharpness_grows_with_every_answer():
    model = fit_audit(planted.survey()).model
    left = sorted({term.question for term in model.terms})
    steps = [model.sharpness(left[known:]) for known in range(len(left) + 1)]
    assert (steps[0], steps[-1]) == (0, pytest.approx(1))
    assert steps == sorted(set(steps))


def test_draws_follow_their_stated_chances_and_reach():
    rng, weights, met = np.random.default_rng(6), np.array([8.0, 4, 2, 1, 1] * 4), np.zeros(20)
    for _ in range(1500):
        left = list(range(20))
        for _ in range(8):
            place, chance = draw(weights[left], np.zeros(len(left), bool), rng)
            assert chance == weights[left[place]] / weights[left].sum()
            met[left.pop(place)] += 1 / 1500
    assert met == pytest.approx(expected_reach(weights, 8), abs=0.05)
