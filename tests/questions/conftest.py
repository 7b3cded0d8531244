import pytest

from households.languages.operations import choose_for_study
from tests.support.factories import HouseholdFactory, QuestionFactory


@pytest.fixture
def three_languages(no_seeds):
    choose_for_study("en", ["fr", "de"])


@pytest.fixture
def home_in(three_languages):
    return lambda language: HouseholdFactory(user__language=language)


@pytest.fixture
def dishes(three_languages):
    """A choice in English and French."""
    french = {"text": "Comment lavez-vous la vaisselle ?", "options": ["À la main", "En machine"]}
    blanks = dict.fromkeys(["unit", "why", "homes_if_yes", "homes_if_no"], "")
    return QuestionFactory(
        text="How do you wash the dishes?",
        kind="choice",
        options=["By hand", "By machine"],
        translations={"fr": french | blanks},
    )
