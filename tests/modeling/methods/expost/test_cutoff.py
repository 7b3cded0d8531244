import json
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.methods.expost.cutoff import Agreements, cutoff_grid, displacements


@pytest.fixture
def reference(shared):
    return json.loads((shared / "reference/topk.json").read_text())


def test_every_pair_of_every_case_matches_topklists(reference):
    for case in reference["cases"]:
        lists, delta, nu = case["lists"], case["delta"], case["nu"]
        # Where the package crashes, the lists agree throughout.
        expected = [
            len(lists[0]) if [a, b] in case.get("error_pairs", []) else case["k_matrix"][a][b]
            for a, b in permutations(range(len(lists)), 2)
        ]
        assert Agreements(displacements(lists) <= delta).cutoffs(nu) == expected, case["id"]
        overall = len(lists[0]) if case["package_error"] else case["max_k"]
        assert cutoff_grid(lists, [delta], [nu]) == {(delta, nu): overall}, case["id"]
    assert len(reference["cases"]) == 44


def test_bare_agreement_sequences_match_topklists(reference):
    found = [
        Agreements(np.array([[digit == "1" for digit in stream["agreement"]]])).cutoffs(
            stream["nu"]
        )[0]
        for stream in reference["streams"]
    ]
    assert found == [stream["k"] for stream in reference["streams"]]
    assert len(found) == 171


def test_whole_grids_match_topklists(reference):
    lists = {case["id"]: case["lists"] for case in reference["cases"]}
    found = [list(cutoff_grid(lists[grid["case"]]).values()) for grid in reference["grids"]]
    assert found == [[k for row in grid["max_k"] for k in row] for grid in reference["grids"]]
    assert [len(grid) for grid in found] == [190, 190]


def test_the_vignettes_simulation_is_reproduced(reference, monkeypatch):
    simulated = reference["published"]["simulated"]
    monkeypatch.setattr("modeling.methods.expost.cutoff.C", simulated["const"])
    agreements = Agreements(np.array([simulated["agreement"]], dtype=bool))
    assert [agreements.cutoffs(nu)[0] + 1 for nu in simulated["nu"]] == simulated["j0"]


def test_identical_lists_agree_to_the_end():
    assert set(cutoff_grid(["abcde", "abcde"]).values()) == {5}


@given(st.integers(1, 30).flatmap(lambda n: st.tuples(*[st.permutations(range(n))] * 2)))
def test_the_order_of_the_lists_and_the_names_of_items_do_not_matter(lists):
    renamed = [[f"q{item}" for item in ranking] for ranking in reversed(lists)]
    assert cutoff_grid(lists, [0, 3]) == cutoff_grid(renamed, [0, 3])
