import contextlib

import pytest
from django.core.exceptions import ValidationError
from hypothesis import given
from hypothesis import strategies as st

from questions import values
from questions.models import Kind, Question
from questions.numbers import read_number, write_number


def read(typed, **fields):
    return values.read(Question(kind=Kind.NUMBER, text="How many a week?", **fields), typed)


@pytest.mark.parametrize(
    ("typed", "number"),
    [
        (" 3 ", 3),
        ("2.5", 2.5),
        ("2,5", 2.5),
        (".5", 0.5),
        ("0,125", 0.125),
        ("1,200", 1200),
        ("1 200", 1200),
        ("1'200.50", 1200.5),
        ("1.200,5", 1200.5),
        ("1.200.000", 1_200_000),
        ("−4", -4),
        ("1/2", 0.5),
        ("1 1/2", 1.5),
        ("2½", 2.5),
        ("٣", 3),
        ("２０", 20),
        ("2k", 2000),
        ("about 3.", 3),
        ("~ 3 times per week", 3),
        ("$120", 120),
        ("Three", 3),
        ("none", 0),
        ("twelve", 12),
        ("1e9", 1e9),
    ],
)
def test_it_reads_what_people_type(typed, number):
    assert read(typed) == number


@pytest.mark.parametrize(
    ("typed", "unit", "number"),
    [
        ("1 load", "loads", 1),
        ("68°F", "°F", 68),
        ("20 degrees celsius", "°C", 20),
        ("1,500 sq. ft.", "square feet", 1500),
        ("85 m2", "m²", 85),
        ("20 min", "minutes", 20),
        ("4 hrs", "hours", 4),
    ],
)
def test_the_questions_own_unit_may_follow(typed, unit, number):
    assert read(typed, unit=unit) == number


@pytest.mark.parametrize(
    ("typed", "unit", "message"),
    [
        ("", "", "type a number"),
        ("lots", "", "type a number"),
        ("nan", "", "type a number"),
        ("1,2,3", "", "type a number"),
        ("3-4", "", "one number"),
        ("3 or 4", "", "one number"),
        ("1/0", "", "one number"),
        ("1:30", "hours", "one number"),
        ("two hundred", "", "only the number"),
        ("20°C", "°F", "in the unit"),
        ("30 minutes", "hours", "in the unit"),
        ("2 a day", "loads", "in the unit"),
        ("1e999", "", "too large"),
        ("1.200", "", "Do you mean 1200, or 1.2"),
    ],
)
def test_it_asks_again_rather_than_guess(typed, unit, message):
    with pytest.raises(ValidationError, match=message):
        read(typed, unit=unit)


def test_the_range_is_enforced_and_settles_doubts():
    assert (read("1.200", minimum=100), read("1,200", maximum=24)) == (1200, 1.2)
    with pytest.raises(ValidationError, match="from 0 to 24"):
        read("25", minimum=0, maximum=24)


@given(st.integers(-(10**11), 10**11))
def test_what_is_written_reads_back(cents):
    assert read_number(write_number(cents / 100)) == cents / 100


@given(st.text("0123456789.,-+/ek' ½", max_size=12) | st.text(max_size=12))
def test_anything_typed_is_a_finite_number_or_a_message(typed):
    with contextlib.suppress(ValidationError):
        assert abs(read(typed)) <= 1e12
