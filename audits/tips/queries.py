"""Reading the library, and what a household's tips follow from."""

from collections.abc import Iterable

from django.db.models import Q, QuerySet

from audits.costs.queries import prices_of
from audits.day.load_profile import profile_of
from audits.day.queries import Day
from audits.models import Shape, Tip, TipMark
from audits.summary.queries import summary_of
from audits.tips import conditions
from audits.tips.advice import Advice
from audits.tips.ranking import Guess, Home, Library, apart, appliance_of, rank
from common.formatting import active_language
from households.models import Household
from households.queries import current_study
from modeling.baselines.appliances import Appliance, said_by, told_by
from questions import values
from questions.models import Question, State
from questions.queries import answers_of, modelled_questions

SHORTLIST_LENGTH = 4


def all_tips() -> QuerySet[Tip]:
    return Tip.objects.select_related("question__merge__into").order_by("pk")


def matching(words: str) -> QuerySet[Tip]:
    """Return the tips that have these words, or whose question has, in any wording."""
    places = ["", *(f"translations__{language}__" for language in current_study().languages)]
    found = Q()
    for place in places:
        for field in (f"{place}title", f"{place}text", f"question__{place}text"):
            found |= Q(**{f"{field}__icontains": words})
    return all_tips().filter(found)


def library(household: Household | None = None) -> Library:
    """Return the tips that can be given, without any that this household has marked."""
    # Few are tied to a question, so joining three tables for each would mostly fetch nothing.
    tips = Tip.objects.filter(is_active=True).prefetch_related("question").order_by("pk")
    if household:
        tips = tips.exclude(marks__household=household)
    return Library.of(tips, current_study())


def questions_without_tips() -> list[Question]:
    """Return the questions that go with usage, and whose answers lead to no tip."""
    tips = library().tips
    tied = {tie[0].pk for _tip, tie in tips if tie}
    covered = {appliance_of(tip) for tip, tie in tips if not (tie or tip.shape)}

    def tells_of(question: Question) -> set[Appliance]:
        told = (told_by(question, value) for value in values.buttons(question) or [1])
        return {appliance for each in told for appliance, has in each.items() if has}

    others = modelled_questions().filter(matters=True).exclude(pk__in=tied).order_by("pk")
    return [question for question in others if not tells_of(question) & covered]


def marks_of(household: Household) -> QuerySet[TipMark]:
    return household.tipmark_set.select_related("tip").order_by("-marked_at", "pk")


def markable(household: Household) -> QuerySet[Tip]:
    """Return the tips that it can be shown, and any others whose mark it can take back."""
    shown = Q(is_active=True) & Tip.worded_in(active_language())
    return Tip.objects.filter(shown | Q(pk__in=marks_of(household).values("tip")))


def fitting(household: Household, day: Day | None = None, *, fewest: int = 0) -> list[Advice]:
    """Return a household's unmarked tips in order. Its guesses count only if its day is given."""
    profile = profile_of(household)
    guesses = [
        Guess(each.question, each.says_yes, f"{each.sentence}.")
        for each in (day.insights if day else [])
        if each.is_right is not False
    ]
    return _ranked(household, conditions.shapes_of(profile) if profile else [], guesses, fewest)


def first_tip(household: Household) -> Advice | None:
    return next(iter(fitting(household)), None)


def shortlist(ranked: list[Advice]) -> list[Advice]:
    """Return the first few tips. The last place goes to an investment, if one fits."""
    habits, investments = apart(ranked)
    return (habits[: SHORTLIST_LENGTH - bool(investments)] + investments)[:SHORTLIST_LENGTH]


def for_cards(household: Household, questions: Iterable[Question]) -> dict[int, Advice]:
    """Return the first tip that follows from each question, by its id. No tip comes twice."""
    ranked, found = _ranked(household, [], []), {}
    for question in questions:
        if advice := next((each for each in ranked if question.pk in each.questions), None):
            found[question.pk] = advice
            ranked.remove(advice)
    return found


def _ranked(
    household: Household, shapes: list[Shape], guesses: list[Guess], fewest: int = 0
) -> list[Advice]:
    if not (tips := library(household)).tips:
        return []
    summary = summary_of(household)
    settled = answers_of(household).exclude(state=State.SKIPPED)
    home = Home(
        summary.year if summary else None,
        summary.said if summary else said_by([household])[household.pk],
        dict(settled.values_list("question", "value")),
        prices_of(household),
        shapes,
        guesses,
    )
    return rank(tips, home, fewest=fewest)
