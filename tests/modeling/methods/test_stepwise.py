import json

import numpy as np
import pandas as pd
import pytest
from statsmodels.regression.linear_model import OLS

from modeling.methods import paper
from modeling.methods.stepwise import select_forward
from modeling.methods.survey import Survey


def test_it_matches_r(shared):
    cases = json.loads((shared / "reference/stepwise.json").read_text())["cases"]
    assert len(cases) == 7
    for case in cases:
        found = select_forward(np.array(case["Z"]), np.array(case["y"]))
        assert found.columns == case["selected"], case["id"]
        assert found.aic == pytest.approx(case["aic"], rel=1e-9), case["id"]


def test_it_stops_before_a_perfect_fit_when_homes_are_few():
    rng = np.random.default_rng(0)
    found = select_forward(rng.normal(size=(12, 30)), rng.normal(size=12))
    assert len(found.columns) == 10
    assert np.isfinite(found.aic).all()


def test_it_selects_nothing_without_columns_or_variation():
    assert select_forward(np.empty((5, 0)), np.arange(5.0)).columns == []
    assert select_forward(np.eye(5), np.zeros(5)).columns == []


def test_the_paper_method_zeroes_gaps_and_outliers():
    rng = np.random.default_rng(1)
    answers = pd.DataFrame({"rooms": rng.normal(size=60), "same": 1.0})
    answers.loc[0, "rooms"], answers.loc[1:5, "rooms"] = 40, np.nan
    usage = 500 + 50 * answers.rooms.fillna(0).clip(upper=3) + rng.normal(size=60)
    z = (answers.rooms - answers.rooms.mean()) / answers.rooms.std()
    expected = OLS(usage - usage.mean(), z.where(z.abs() < 3, 0)).fit()

    model = paper.fit(Survey(answers, usage.to_numpy()))

    assert model.questions == ["rooms"]
    assert model.predict(answers) == pytest.approx(usage.mean() + expected.fittedvalues)
    assert model.predict(answers)[:6] == pytest.approx([usage.mean()] * 6)
