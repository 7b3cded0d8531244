"""A sample is told from chance, and no subtraction gives a home away."""

import numpy as np
import pytest

from common.set_history import SetHistory
from modeling.methods import representativeness
from modeling.methods.representativeness import Usage, against_chance, compare

KWH = np.r_[np.full(50, 300.0), np.full(50, 900.0)]


def look(history=None, kwh=KWH, **sizes):
    """Each sample is so many of the first meters."""
    samples = {name: np.arange(len(kwh)) < size for name, size in sizes.items()}
    return compare(kwh, samples, (history or SetHistory()).among(range(len(kwh))), days=28)


def test_a_frugal_sample_differs_and_all_meters_do_not():
    found = look(all=100, frugal=42)
    whole, frugal = found.samples.values()
    assert (found.everyone, frugal.usage) == (Usage(100, 600), Usage(40, 300))
    assert (frugal.percent, frugal.differs) == (-50, True)
    assert (whole.percent, whole.chance_low, whole.chance_high, whole.differs) == (0, 0, 0, False)
    # By the hypergeometric law, 99% of samples of 42 hold 15 to 27 large homes: ±14.3%.
    assert (frugal.chance_low, frugal.chance_high) == pytest.approx((-15, 15), abs=2)


def test_random_samples_of_skewed_usage_seldom_differ(monkeypatch):
    monkeypatch.setattr(representativeness, "DRAWS", 500)
    rng = np.random.default_rng(1)
    kwh = rng.lognormal(6, 0.9, 400)
    chance = against_chance(kwh[:20], kwh)
    means = np.array([rng.choice(kwh, 20, replace=False).mean() for _ in range(5000)])
    percents = 100 * (means / kwh.mean() - 1)
    assert 0.002 < np.mean((percents < chance.chance_low) | (percents > chance.chance_high)) < 0.025


@pytest.mark.parametrize(
    ("outer", "inner", "shown"),
    [
        (60, 30, [True, True]),
        (60, 14, [True, False]),
        (60, 46, [True, False]),  # the 14 between them
        (86, 30, [False, True]),  # the 14 outside
        (90, 88, [False, False]),
    ],
)
def test_a_sample_and_each_remainder_must_pass_the_gate(outer, inner, shown):
    found = look(kwh=np.full(100, 500.0), outer=outer, inner=inner)
    assert [sample is not None for sample in found.samples.values()] == shown


def test_a_remainder_that_one_home_dominates_withholds_the_sample():
    assert look(kwh=np.r_[np.full(99, 500.0), 4000], sample=80).samples == {"sample": None}


def test_too_few_meters_show_nothing():
    found = look(kwh=KWH[:14], sample=14)
    assert (found.everyone, found.samples) == (None, {"sample": None})


def test_newcomers_wait_until_there_are_five():
    history = SetHistory()
    percents = [look(history, sample=size).samples["sample"].percent for size in range(50, 57)]
    assert percents == [-50, -50, -50, -50, -50, -41, -41]


def test_a_remainder_never_changes_by_fewer_than_five():
    history = SetHistory()
    look(history, outer=60, inner=30)
    # Five more take part, and answer. So does one who took part before.
    outer, inner = np.arange(100) < 65, np.isin(np.arange(100), [*range(31), *range(60, 65)])
    found = compare(KWH, {"outer": outer, "inner": inner}, history.among(range(100)), days=28)
    assert (found.samples["outer"].usage.meters, found.samples["inner"]) == (65, None)
