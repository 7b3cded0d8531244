from datetime import date, timedelta

import numpy as np
import pytest

from modeling.savings.partition import Cell, Entry, choose

DAY = date(2025, 1, 20)


def entries(meters, kwh=100, day=DAY):
    return {meter: Entry(day, kwh) for meter in meters}


def cell(listed, **more):
    return Cell({meter: [entry] for meter, entry in listed.items()}, **more)


def after(cells, listed, choice):
    """The cells once a choice has been published."""
    known = {meter: past for each in cells for meter, past in each.entries.items()}
    chosen = set(choice.meters)
    rests = [{m: past for m, past in each.entries.items() if m not in chosen} for each in cells]
    parts = [{m: [*known.get(m, []), listed[m]] for m in part} for part in choice.cells]
    return [Cell(each) for each in rests + parts if each]


def test_three_lists_cannot_be_combined_into_one_home():
    earlier = [cell(entries(range(21))), cell(entries(range(100, 120)))]
    choice = choose(entries([*range(1, 21), *range(100, 120)]), earlier)
    assert sorted(map(len, choice.cells)) == [16, 20]


def test_a_home_cannot_be_hidden_among_four_that_used_next_to_nothing():
    first = entries(range(20)) | entries(range(20, 24), kwh=1)
    second = choose(entries(range(1, 20)), [cell(first)])
    assert len(second.meters) == 18  # one more sits out, so that none is over half of the rest


def test_newcomers_count_from_five_unless_one_dominates_them():
    earlier = [cell(entries(range(40)))]
    assert len(choose(entries(range(44)), earlier).meters) == 40
    assert len(choose(entries(range(45)), earlier).meters) == 45
    choice = choose(entries(range(44)) | entries([44], kwh=401), earlier)
    assert (len(choice.meters), choice.too_large) == (40, {44})


def test_days_may_move_together_but_not_alone():
    earlier, later = [cell(entries(range(25)))], DAY + timedelta(30)
    assert len(choose(entries(range(25), day=later), earlier).meters) == 25
    padded = entries(range(25)) | entries(range(4), day=DAY + timedelta(1))
    assert choose(padded | entries([4], day=later), earlier).meters == [*range(5, 25)]


def test_a_list_that_is_too_short_says_nothing_of_its_homes_sizes():
    assert choose(entries(range(13)) | entries([13], kwh=9000), []).too_large == set()
    assert choose(entries(range(14)) | entries([14], kwh=9000), []).too_large == {14}


@pytest.mark.parametrize("seed", range(10))
def test_no_combination_of_many_totals_is_a_single_home(seed):
    draw = np.random.default_rng(seed)
    kwh, cells, totals = draw.lognormal(5, 0.5, 40), [], []
    for _ in range(80):  # twice as many as there are homes
        meters = np.flatnonzero(draw.random(40) < draw.uniform(0.5, 1)).tolist()
        listed = {meter: Entry(DAY, kwh[meter]) for meter in meters}
        choice = choose(listed, cells)
        cells = after(cells, listed, choice)
        totals.append(np.isin(range(40), choice.meters))
    assert np.any(totals)
    # A home's leverage is 1 if the totals determine it, and 1/n if it is one of n alike.
    leverage = np.diag(np.linalg.pinv(np.array(totals, float)) @ totals)
    assert leverage.max() <= 1 / 5 + 1e-9
