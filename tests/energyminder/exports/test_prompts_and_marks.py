from datetime import timedelta

from audits.models import Tip
from audits.tips.operations import mark
from households.consent.operations import withdraw
from modeling.models import ShownGuess
from questions.answering import operations as answering
from tests.support.exports import rows_of, table
from tests.support.factories import NOW, HouseholdFactory, QuestionFactory

EARLIER, LATER = NOW - timedelta(hours=1), NOW + timedelta(hours=1)


def guess(household, question):
    ShownGuess.objects.create(household=household, question=question, first_shown_at=NOW)


def test_an_answer_is_prompted_if_first_given_after_a_guess(export, household):
    given = {
        "echoed": [(1, LATER)],
        "changed": [(0, EARLIER), (1, LATER)],
        "before": [(1, EARLIER)],
        "restored": [(1, EARLIER), (0, LATER), (1, LATER)],
    }
    for key, answers in given.items():
        guess(household, question := QuestionFactory(key=key))
        for value, moment in answers:
            answering.answer(household, question, str(value), now=moment)
    answering.answer(household, QuestionFactory(key="never_guessed"), "1", now=LATER)

    archive = export()

    assert rows_of(archive, "prompted.csv") == [
        [household.pseudonym, key, "2025-03-01T12:00:00Z"] for key in ["echoed", "changed"]
    ]
    assert table(archive, "answer_history.csv").groupby("key").after_guess.agg(list).to_dict() == {
        "echoed": ["yes"],
        "changed": ["no", "yes"],
        "before": ["no"],
        "restored": ["no", "yes", "yes"],
        "never_guessed": ["no"],
    }


def test_it_has_the_tips_and_the_marks_of_participants(export, household):
    tip, gone = Tip.objects.create(title="=Dry outside", text="On a line."), HouseholdFactory()
    mark(household, tip, "not_for_us", now=NOW)
    mark(gone, tip, "done", now=NOW)
    withdraw(gone.user)

    archive = export()

    number = str(tip.pk)
    assert rows_of(archive, "tip_marks.csv") == [
        [household.pseudonym, number, "not_for_us", "2025-03-01T12:00:00Z"]
    ]
    described = [number, "'=Dry outside", "On a line.", "habit", "rest", "yes"]
    assert rows_of(archive, "tips.csv")[-1] == [*described, "en"]


def test_no_mark_gives_a_guess_away(export, db):
    question = QuestionFactory(text="Do you have an electric clothes dryer?")
    tips = {
        "tied": Tip.objects.create(title="Tied", question=question, answers=[1]),
        "on its subject": Tip.objects.create(title="Dryer", subject="dryer"),
        "unrelated": Tip.objects.create(title="Car", subject="car"),
    }
    guessed, answered, unguessed = homes = HouseholdFactory.create_batch(3)
    guess(guessed, question)
    guess(answered, question)
    answering.answer(answered, question, "1", now=EARLIER)
    for home in homes:
        for tip in tips.values():
            mark(home, tip, "done", now=LATER)

    marks = table(export(), "tip_marks.csv").groupby("household").tip.agg(list).to_dict()

    every = [str(tip.pk) for tip in tips.values()]
    assert marks == {
        guessed.pseudonym: [str(tips["unrelated"].pk)],
        answered.pseudonym: every,
        unguessed.pseudonym: every,
    }
