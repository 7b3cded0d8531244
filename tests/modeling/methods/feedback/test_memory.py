import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from modeling.methods.feedback.memory import MEASURES, analyse

VIEWS = ["shap", "bars", "line", "polar", "text"]
PEOPLE = 50


@pytest.fixture
def tasks():
    """Only the line differs, and only in right answers. Everyone rates effort alike."""
    rng = np.random.default_rng(5)
    views = np.concatenate([rng.permutation(VIEWS)[:4] for _ in range(PEOPLE)])
    tasks = pd.DataFrame({name: rng.integers(2, 60, len(views)) for name in MEASURES})
    right = rng.binomial(3, np.where(views == "line", 0.9, 0.5))
    return tasks.assign(person=np.arange(PEOPLE).repeat(4), view=views, right=right, effort=4)


def test_each_view_is_compared_with_the_first_by_errors_clustered_by_person(tasks):
    tasks.loc[0, "reading_seconds"] = 86_400  # counts as five minutes
    formula = "np.log(reading_seconds.clip(upper=300)) ~ C(view, levels=VIEWS)"
    groups = {"groups": tasks.person, "use_correction": False}
    expected = smf.ols(formula, tasks).fit(cov_type="cluster", cov_kwds=groups)

    reading = analyse(tasks, VIEWS).regressions[0]

    estimates = [each.estimate for each in reading.differences]
    assert [reading.reference_mean, *(each.value for each in estimates)] == pytest.approx(
        expected.params.tolist()
    )
    errors = expected.bse[1:] * np.sqrt(PEOPLE / (PEOPLE - 1))
    assert [each.se for each in estimates] == pytest.approx(errors.tolist())


def test_only_the_planted_difference_is_clear(tasks):
    found = {each.measure: each.differences for each in analyse(tasks, VIEWS).regressions}
    clear = [(name, each.view) for name in MEASURES for each in found[name] if each.is_clear]
    assert clear == [("right", "line")]
    assert {each.estimate.se for each in found["effort"]} == {None}
