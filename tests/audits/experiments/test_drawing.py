from collections import Counter
from itertools import permutations
from random import Random

import cattrs
import pytest

from audits.experiments import drawing
from audits.experiments.examples import STARTS, SUBJECTS, Example
from audits.experiments.responses import statements_of
from audits.models import Respondent
from tests.support.factories import LAST_DAY


def test_an_examples_guess_names_exactly_its_two_stretches():
    for seed, (high, low) in enumerate(10 * list(permutations(STARTS, 2))):
        insight = Example("car", high, low, seed).insight(LAST_DAY)
        assert insight.sentence == (
            f"Your high use from {high:02}:00 to {high + 2:02}:00, with low use from {low:02}:00 "
            f"to {low + 2:02}:00, looks like homes that charge an electric car"
        )
        assert [each.start for each in insight.priced] == [2 * high]


def test_the_sentence_above_every_view_settles_each_statement():
    for task in (each for n in range(40) for each in drawing.memory_tasks(Respondent(), Random(n))):
        sentence = cattrs.structure(task.example, Example).insight(LAST_DAY).sentence
        use, guess, reason = statements_of(task)
        assert use.is_true == (f"{use.wording} use from {use.start:02}:00" in sentence)
        assert guess.is_true == sentence.endswith(f"homes that {SUBJECTS[guess.wording].homes}")
        assert reason.is_true == (f"from {reason.start:02}:00" in sentence)
        assert reason.start != use.start


def test_views_come_once_in_any_order_and_any_pattern_of_truth_is_as_likely():
    drawn = [drawing.memory_tasks(Respondent(), Random(seed)) for seed in range(1000)]
    assert {len({task.view for task in tasks}) for tasks in drawn} == {4}
    assert len({tuple(task.view for task in tasks) for tasks in drawn}) == 120
    truths = Counter(
        tuple(each["is_true"] for each in task.statements) for tasks in drawn for task in tasks
    )
    assert list(truths.values()) == pytest.approx([500] * 8, abs=70)


def test_a_choice_is_between_two_different_ones_of_forty_options():
    tasks = [task for n in range(100) for task in drawing.choice_tasks(Respondent(), Random(n))]
    assert len(tasks) == 500
    assert all(task.options[0] != task.options[1] for task in tasks)
    assert len({tuple(option.values()) for task in tasks for option in task.options}) == 40
