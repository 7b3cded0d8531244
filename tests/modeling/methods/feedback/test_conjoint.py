import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from modeling.methods.feedback.conjoint import Choices, analyse
from modeling.methods.feedback.results import Gap

PEOPLE, EACH = 60, 10
COLOURS = ["red", "green", "blue"]


@pytest.fixture
def rows():
    """Options whose chances depend on both attributes, and on the person."""
    rng = np.random.default_rng(3)
    size = PEOPLE * EACH
    rows = pd.DataFrame(
        {"colour": rng.choice(COLOURS, size), "width": rng.choice(["s", "l"], size)}
    )
    rows["person"] = np.arange(PEOPLE).repeat(EACH)
    chance = 0.25 + 0.3 * (rows.colour == "blue") + 0.2 * (rows.width == "s") * (rows.person % 2)
    return rows.assign(chosen=(rng.random(size) < chance).astype(int))


def analysed(rows):
    attributes = rows.drop(columns=["person", "chosen"]).astype("category")
    found = analyse(Choices(rows.person.to_numpy(), rows.chosen.to_numpy(bool), attributes))
    return found, {level.name: level for level in found.levels}


def clustered(rows):
    return {"cov_type": "cluster", "cov_kwds": {"groups": rows.person, "use_correction": False}}


def test_odds_ratios_are_those_of_a_logit_with_effect_codes_and_a_dummy_for_neither(rows):
    neither = pd.DataFrame({"person": range(PEOPLE), "chosen": [1, 0, 0, 0, 0] * 12})
    rows = pd.concat([rows, neither], ignore_index=True)
    coded = rows.assign(
        blue=1 * (rows.colour == "blue") - (rows.colour == "red"),
        green=1 * (rows.colour == "green") - (rows.colour == "red"),
        small=1 * (rows.width == "s") - (rows.width == "l"),
        neither=1 * rows.colour.isna(),
    )
    logit = smf.logit("chosen ~ blue + green + small + neither", coded)
    expected = logit.fit(disp=False, **clustered(rows))

    found, levels = analysed(rows)

    ratios = [*(levels[name].odds_ratio for name in ["blue", "green", "s"]), found.neither]
    assert [each.value for each in ratios] == pytest.approx(np.exp(expected.params[1:]).tolist())
    errors = expected.bse[1:] * np.sqrt(PEOPLE / (PEOPLE - 1))
    assert [each.se for each in ratios] == pytest.approx(errors.tolist())
    assert np.prod([levels[name].odds_ratio.value for name in COLOURS]) == pytest.approx(1)


def test_effects_leave_out_the_rows_for_neither(rows):
    expected = smf.ols("chosen ~ colour + width", rows).fit(**clustered(rows))
    neither = pd.DataFrame({"person": range(PEOPLE), "chosen": 0})

    found, levels = analysed(pd.concat([rows, neither], ignore_index=True))

    assert levels["red"].effect.value == pytest.approx(expected.params["colour[T.red]"])
    error = expected.bse["colour[T.red]"] * np.sqrt(PEOPLE / (PEOPLE - 1))
    assert levels["red"].effect.se == pytest.approx(error)
    assert (levels["blue"].effect.value, levels["blue"].effect.se) == (0, None)
    assert found.neither is None  # it was never chosen
    assert {level.gap for level in found.levels} == {None}


def test_repeating_each_persons_rows_makes_nothing_more_certain(rows):
    once, often = (analysed(each)[1]["red"] for each in [rows, pd.concat([rows] * 4)])
    assert often.effect.se == pytest.approx(once.effect.se)
    assert often.odds_ratio.low == pytest.approx(once.odds_ratio.low)


def test_a_level_leads_alone_only_if_it_clearly_beats_each_other(rows):
    assert analysed(rows)[0].leaders("colour") == ["blue"]
    twins = rows.colour.mask((rows.colour == "blue") & (rows.index % 2 == 0), "navy")
    assert analysed(rows.assign(colour=twins))[0].leaders("colour") == ["blue", "navy"]


def test_a_level_that_is_never_chosen_takes_only_its_own_attributes_odds_ratios(rows):
    rows.loc[rows.colour == "red", "chosen"] = 0
    _, levels = analysed(rows)
    _, without_red = analysed(rows[rows.colour != "red"])
    assert {(levels[name].odds_ratio, levels[name].gap) for name in COLOURS} == {
        (None, Gap.SEPARATED)
    }
    assert levels["red"].effect.high < 0
    assert levels["s"].odds_ratio.value == pytest.approx(without_red["s"].odds_ratio.value)


def test_separation_by_two_attributes_together_is_found_too(rows):
    rows = rows[rows.colour != "green"].copy()
    rows.loc[(rows.colour == "blue") & (rows.width == "s"), "chosen"] = 1
    rows.loc[(rows.colour == "red") & (rows.width == "l"), "chosen"] = 0
    found, _ = analysed(rows)
    assert {(level.odds_ratio, level.gap) for level in found.levels} == {(None, Gap.SEPARATED)}


def test_attributes_that_repeat_each_other_or_never_vary_leave_the_rest_as_it_is(rows):
    _, before = analysed(rows)
    _, levels = analysed(rows.assign(price=rows.width.map({"s": "low", "l": "high"}), make="ours"))
    assert (levels["ours"].effect, levels["ours"].gap) == (None, Gap.CONSTANT)
    for name in ["s", "low"]:
        level = levels[name]
        assert (level.effect, level.odds_ratio, level.gap) == (None, None, Gap.CONFOUNDED)
    assert levels["red"].effect.se == pytest.approx(before["red"].effect.se)
    assert levels["red"].odds_ratio.value == pytest.approx(before["red"].odds_ratio.value)


def test_what_rests_on_one_person_has_no_error(rows):
    _, alone = analysed(rows.assign(person=0))
    assert {(each.effect.se, each.gap, each.is_leading) for each in alone.values()} == {
        (None, Gap.NO_SPREAD, True)
    }
    _, levels = analysed(rows.assign(colour=rows.colour.mask(rows.person == 1, "teal")))
    assert (levels["teal"].effect.se, levels["red"].effect.se > 0) == (None, True)


def test_people_who_always_choose_neither_prefer_nothing(rows):
    neither = pd.DataFrame({"person": range(PEOPLE), "chosen": 1})
    found, _ = analysed(pd.concat([rows.assign(chosen=0), neither], ignore_index=True))
    assert len(found.leaders("colour")) == 3
    assert {(each.effect.value, each.odds_ratio) for each in found.levels} == {(0, None)}
