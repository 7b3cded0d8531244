"""Cells that are cut out as bytes come out as pandas' own categories do."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from common.tables import categories

TOP = "!,!,!\n" + "meter,2025-01-01T00:00,\n" * 10


def parse(rows):
    text = (TOP + rows).encode()
    return categories.parse(text, ",", 3, lines=text.count(b"\n")).cells()


@given(st.lists(st.sampled_from([*'\n\r,," 07aé日\0', "2025-01-01", "x" * 70])).map("".join))
def test_any_text_gives_the_cells_or_the_error_that_pandas_does(rows):
    try:
        expected = pd.read_csv(
            io.StringIO(TOP + rows, newline=""),
            names=range(3),
            dtype="category",
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            low_memory=False,
        )
    except pd.errors.ParserError as error:
        with pytest.raises(pd.errors.ParserError, match=re.escape(str(error))):
            parse(rows)
    else:
        pd.testing.assert_frame_equal(parse(rows), expected)


@pytest.mark.parametrize("cell", ["7" * 15, "7" * 16, "7" * 17, "7" * 15 + "é", "7" * 1000])
def test_a_cell_that_is_longer_than_those_in_the_sample_stays_whole(cell, monkeypatch):
    monkeypatch.setattr(categories, "SAMPLE_BYTES", len(TOP))
    assert parse(f"{cell},b,c\n").iloc[-1].tolist() == [cell, "b", "c"]


def test_cells_that_share_a_hash_stay_apart(monkeypatch):
    monkeypatch.setattr(categories, "WEIGHTS", np.zeros_like(categories.WEIGHTS))
    column = parse("b\na\nb\n")[0]
    assert column[-3:].tolist() == ["b", "a", "b"]
    assert column.cat.categories.tolist() == ["!", "a", "b", "meter"]
