"""Which tips fit a home, and in what order. Nothing here reads the database."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain, zip_longest

from django.utils.translation import gettext as _

from audits.costs.queries import Prices
from audits.models import Needs, Shape, Subject, Tip
from audits.tips import conditions
from audits.tips.advice import Advice
from audits.tips.seasons import is_southern
from audits.tips.sizes import APPLIANCES, Evidence, Size, sizes_of
from audits.tips.worth import worth_of
from common.formatting import active_language
from households.models import Study
from modeling.baselines.appliances import Appliance, Said, told_by
from modeling.methods.baseline.results import Breakdown
from questions import values
from questions.models import Question
from questions.starters.catalogue import BY_KEY

CHANCE_OF_AN_IF = 0.5
APARTMENT = BY_KEY["starter_home"].options.index("Apartment")
HEAT_PUMPS = {
    Subject.HOT_WATER: Appliance.HEAT_PUMP_WATER_HEATER,
    Subject.SHOWERS: Appliance.HEAT_PUMP_WATER_HEATER,
    Subject.DRYER: Appliance.HEAT_PUMP_DRYER,
}


@dataclass(frozen=True)
class Library:
    """The tips that can be given, each with the question and answers that it is tied to, if any."""

    tips: list[tuple[Tip, tuple[Question, list[float]] | None]]
    currency: str  # of their costs
    is_southern: bool  # so that winter is in July

    @classmethod
    def of(cls, tips: Iterable[Tip], study: Study) -> "Library":
        usable = (tip for tip in tips if tip.is_active and not conditions.is_broken(tip))
        tied = [(tip, conditions.in_force(tip)) for tip in usable]
        return cls(tied, study.currency, is_southern(study.zone.key))


@dataclass(frozen=True)
class Guess:
    """What a home's day suggests that it would answer."""

    question: Question
    says_yes: bool
    sentence: str


@dataclass(frozen=True)
class Home:
    """What is known of a home. Any of it may be missing."""

    year: Breakdown | None = None
    said: Said = field(default_factory=Said)
    answers: Mapping[int, float | None] = field(default_factory=dict)  # by question; None: declined
    prices: Prices | None = None
    shapes: Collection[Shape] = ()
    guesses: Collection[Guess] = ()


def best_of(ranked: list[Advice], count: int = 2) -> list[Advice]:
    """Return a few of a home's tips: on different subjects, and then with a figure, if it can.

    Beyond that, habits and investments take turns.
    """
    left, chosen = list(filter(None, chain(*zip_longest(*apart(ranked))))), list[Advice]()
    while left and len(chosen) < count:
        told = {each.subject for each in chosen}
        chosen.append(min(left, key=lambda each: (each.subject in told, not each.has_figure)))
        left.remove(chosen[-1])
    return chosen


def apart(ranked: list[Advice]) -> tuple[list[Advice], list[Advice]]:
    """Return the habits, and the investments."""
    return [each for each in ranked if each.is_habit], [e for e in ranked if not e.is_habit]


def rank(library: Library, home: Home, *, fewest: int = 0) -> list[Advice]:
    """Return the tips that fit a home: its habits by their worth, and then its investments.

    A guess never leads, so that pages without guesses name the same first tip. If too few fit,
    everyday tips make up the `fewest`. A tip without a wording for the reader is passed over.
    """
    sizes = sizes_of(home.year, home.said, is_southern=library.is_southern)
    language = active_language()
    fitting = (
        _advice(tip, tie, sizes[tip.acts_on], home, library.currency)
        for tip, tie in library.tips
        if language in tip.wordings
    )
    ranked = sorted(filter(None, fitting), key=_place)
    if first := next((each for each in ranked if not each.is_guessed), None):
        ranked.remove(first)
        ranked.insert(0, first)
    if len(ranked) < fewest:
        ranked += _everyday(library, home)[: fewest - len(ranked)]
    return ranked


def _everyday(library: Library, home: Home) -> list[Advice]:
    """Return the tips on everything else that only the shape of the home's day keeps from it."""
    others = [shape for shape in Shape if shape not in home.shapes]
    return [
        replace(each, reason="")
        for each in rank(library, replace(home, shapes=others))
        if each.tip.shape and each.subject == Subject.REST
    ]


def _place(advice: Advice) -> tuple[bool, float, bool, int]:
    """Order by worth, which each "if" halves. What the meter plainly shows needs none."""
    is_plain = advice.size.evidence == Evidence.PLAIN
    doubts = [each for each in advice.doubts if not (is_plain and each == advice.subject)]
    expected = advice.worth.weight * CHANCE_OF_AN_IF ** len(doubts)
    return not advice.is_habit, -expected, not advice.reason, advice.tip.pk


@dataclass(frozen=True)
class _Fit:
    """Why a tip fits."""

    is_sure: bool  # that the home has its subject
    reason: str = ""
    questions: frozenset[int] = frozenset()
    is_guessed: bool = False


def _advice(
    tip: Tip, tie: tuple[Question, list[float]] | None, size: Size, home: Home, currency: str
) -> Advice | None:
    fit = _by_answer(tip, *tie, home) if tie else _by_subject(tip, size, home)
    if fit is None or (is_met := _meets_needs(tip, size, home.said)) is False:
        return None
    worth = worth_of(tip, size, home.prices, home.year.block_hours if home.year else None)
    if worth is None:
        return None
    doubts: list[Subject | Needs] = [] if fit.is_sure else [tip.acts_on]
    doubts += [] if is_met else [Needs(tip.needs)]
    return Advice(
        tip,
        size,
        worth,
        home.year,
        currency,
        tuple(doubts),
        fit.reason,
        fit.questions,
        fit.is_guessed,
    )


def _by_subject(tip: Tip, size: Size, home: Home) -> _Fit | None:
    """Fit a tip to a home that has its subject, or seems to. Any "no" outweighs a "yes" here."""
    if tip.shape and tip.shape not in home.shapes:
        return None
    reason = (
        # Translators: the shape is a clause such as "Use is high at night".
        _("%(shape)s, going by your readings.") % {"shape": Shape(tip.shape).label}
        if tip.shape
        else ""
    )
    if (appliance := appliance_of(tip)) is None:
        is_there = size.evidence or (tip.shape and tip.subject != Subject.BLOCK)
        return _Fit(True, reason) if is_there else None
    if size.is_of_heaters:
        told_by_questions = frozenset(home.said.questions.get(Appliance.ELECTRIC_HEATING, ()))
        is_for_main_heating = tip.kind == Tip.Kind.INVESTMENT and tip.needs
        return None if is_for_main_heating else _Fit(True, reason, told_by_questions)
    if appliance in home.said.denies:
        return None
    if appliance in home.said.has:
        return _Fit(True, reason, frozenset(home.said.questions.get(appliance, ())))
    if size.evidence or (tip.shape and size.kwh.high):
        return _Fit(False, reason)
    for guess in home.guesses:
        if guess.question.pk not in home.answers and told_by(guess.question, guess.says_yes).get(
            appliance
        ):
            return _Fit(False, reason or guess.sentence, is_guessed=True)
    return None


def _by_answer(tip: Tip, question: Question, answers: list[float], home: Home) -> _Fit | None:
    """Fit a tip to a home that gave one of its answers, or seems as if it would."""
    appliance = appliance_of(tip)
    # Such a tip may be for plug-in heaters, which a home that heats with gas can have.
    any_kind = Appliance.ELECTRIC_HEATING if tip.subject == Subject.HEATING else appliance
    if any_kind and home.said.lacks(any_kind):
        return None
    is_sure = any_kind is None or any_kind in home.said.has
    if question.pk in home.answers:
        value = home.answers[question.pk]
        if value is None or not conditions.admits(tip, question, answers, value):
            return None
        words = {"question": question.worded.text, "answer": values.write(question, value)}
        reason = _("To “%(question)s” you said: %(answer)s.") % words
        return _Fit(is_sure, reason, frozenset([question.pk]))
    for guess in home.guesses:
        if guess.question == question and conditions.admits(tip, question, answers, guess.says_yes):
            return _Fit(is_sure, guess.sentence, is_guessed=True)
    return None


def appliance_of(tip: Tip) -> Appliance | None:
    """Return what a home must have for the tip to act on, or None if every home has it."""
    return APPLIANCES.get(tip.acts_on)


def _meets_needs(tip: Tip, size: Size, said: Said) -> bool | None:
    """Say whether the home is what the tip needs, or return None if it has not said."""
    if not tip.needs:
        return True
    if tip.needs == Needs.HOUSE:
        kind = said.starters.get("starter_home")
        return None if kind is None else kind != APARTMENT
    if size.is_of_heaters:
        return tip.needs == Needs.NO_HEAT_PUMP
    pump = HEAT_PUMPS.get(tip.acts_on, Appliance.HEAT_PUMP)
    if pump in said.has | said.denies:
        return (pump in said.has) == (tip.needs == Needs.HEAT_PUMP)
    if pump == Appliance.HEAT_PUMP_WATER_HEATER and Appliance.HEAT_PUMP in said.has:
        return None if tip.needs == Needs.HEAT_PUMP else False  # it may heat the water too
    return None
