"""A model applied to one household's answers: its cards, and what would sharpen or change them."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from audits.audit.answers import Answers
from audits.audit.cards import Alternative, Card, Topic, by_topic
from common.formatting import active_language
from common.waterfall import WaterfallStep, waterfall
from modeling.methods.model import AuditModel, Basis, Term
from modeling.methods.model import Explanation as Attribution
from modeling.methods.prior.season import CATEGORIES, Season
from modeling.methods.prior.table import Prior
from questions import values
from questions.models import Kind, Question
from questions.starters.queries import is_starter

MAX_CARDS = 10
SMALLEST_SHARE = 0.02  # of the average home's use
# A small card goes too if nearly all homes answer so, since its what-if would dwarf it.
SMALL_SHARE, MAX_GAP_RATIO = 0.05, 6


class WhatIf(NamedTuple):
    change: int
    counted_as: float | None  # a number beyond those that the model knows


class OutOfSeason(NamedTuple):
    """An answer on heating or cooling that has no card for these weeks."""

    question: Question
    answer: str
    percent_a_year: int
    has_weather: bool


@dataclass(frozen=True)
class Explanation(ABC):
    """What an audit in kWh shares with one in percent."""

    in_percent: ClassVar[bool]

    answers: Answers
    season: Season | None  # of the weeks that the household is shown; None if the fit knows none

    @property
    @abstractmethod
    def model(self) -> AuditModel: ...

    @property
    @abstractmethod
    def average(self) -> int: ...

    @property
    @abstractmethod
    def average_label(self) -> str: ...

    @property
    @abstractmethod
    def _questions(self) -> dict[str, Question]:
        """Return the open questions that the audit may speak of, by key."""

    @property
    @abstractmethod
    def _named(self) -> list[Question]:
        """Return the questions that may have a card."""

    @property
    def _scale(self) -> float:
        """Return the factor from the model's unit to that of the cards."""
        return 1

    @cached_property
    def cards_by_size(self) -> list[Card]:
        cards = filter(self._matters, self._cards())
        return sorted(cards, key=lambda card: -abs(card.amount))[:MAX_CARDS]

    @cached_property
    def topics(self) -> list[Topic]:
        return by_topic(self.cards_by_size)

    @property
    def cards(self) -> list[Card]:
        return [card for topic in self.topics for card in topic.cards]

    @cached_property
    def estimate(self) -> int:
        return self._estimate_for(self.answers.values)

    @property
    def other_answers(self) -> int:
        """Return what the average and the cards leave over of the estimate."""
        return self.estimate - self.average - sum(card.amount for card in self.cards)

    @property
    def waterfall(self) -> list[WaterfallStep]:
        return waterfall(self._steps())

    def card_for(self, question_id: int) -> Card | None:
        return next((card for card in self.cards if card.question.pk == question_id), None)

    @cached_property
    def would_sharpen(self) -> list[Question]:
        """Return the questions that could get a card, and that the household can still be asked."""
        readable = (each for each in self._named if active_language() in each.wordings)
        return [question for question in readable if question.key not in self.answers.settled]

    @cached_property
    def sharpness(self) -> int:
        """Return how complete the audit is, in percent: 100 once nothing would sharpen it."""
        if not self.would_sharpen:
            return 100
        open_keys = {term.question for term in self.model.terms} - self.answers.settled
        return min(99, round(100 * self.model.sharpness(open_keys)))

    def what_if(self, question: Question, value: float) -> WhatIf:
        """Return what another answer to this question would change, all else being equal."""
        own = self.answers.values[question.key]
        before, after = self._estimates_if(question, [own, value])
        term = self._term(question, value)
        bounded = min(max(value, term.low), term.high) if question.kind == Kind.NUMBER else value
        return WhatIf(self._change(before, after), None if bounded == value else _rough(bounded))

    @cached_property
    def out_of_season(self) -> list[OutOfSeason]:
        """Return the starters that add much over a year, but that play no part in these weeks."""
        season, said = self.season, self.answers.values
        starters = {key: each for key, each in self._questions.items() if is_starter(each)}
        resting = [
            question
            for key, question in starters.items()
            if question.category in CATEGORIES and key in said and question not in self._named
        ]
        if not (season and (resting := [q for q in resting if not season.factor(q.category)])):
            return []
        options = {key: each.options for key, each in starters.items()}
        yearly = Prior.national().model(options).explain(said).effects
        return [
            OutOfSeason(
                question,
                values.write(question, said[question.key]),
                round(yearly[question.key]),
                has_weather=season.factor(question.category) is not None,
            )
            for question in resting
            if yearly[question.key] >= 100 * SMALLEST_SHARE
        ]

    def _steps(self) -> list[WaterfallStep]:
        return [
            WaterfallStep(self.average_label, self.average, is_total=True),
            *(WaterfallStep(topic.category.label, topic.amount) for topic in self.topics),
            WaterfallStep(_("Other answers"), self.other_answers),
            WaterfallStep(_("Our estimate"), self.estimate, is_total=True),
        ]

    def _estimate_for(self, said: dict[str, float]) -> int:
        """Return the estimate for these answers, or the average if the model uses none of them."""
        if any(term.question in said for term in self.model.terms):
            is_own = said == self.answers.values
            explained = self._explained if is_own else self.model.explain(said)
            return round(explained.estimate * self._scale)
        return self.average

    @cached_property
    def _explained(self) -> Attribution:
        return self.model.explain(self.answers.values)

    def _matters(self, card: Card) -> bool:
        size = abs(card.amount)
        is_dwarfed = abs(card.against.gap) > MAX_GAP_RATIO * size
        least = SMALL_SHARE if is_dwarfed else SMALLEST_SHARE
        # The survey's ranges are wide for not knowing the place, and not for doubt of the sign.
        doubt = card.margin if card.basis == Basis.STUDY else card.margin / 2
        return size >= least * self.average and size > doubt

    def _cards(self) -> Iterator[Card]:
        explained, said = self._explained, self.answers.values
        for question in self._named:
            if (key := question.key) in said:
                yield Card(
                    question,
                    said[key],
                    round(explained.effects[key] * self._scale),
                    explained.margins[key] * self._scale,
                    self._term(question, said[key]).basis,
                    self._alternative(question, said[key], explained.effects[key]),
                    self._usual(question, said[key]),
                    in_percent=self.in_percent,
                    is_in_season=not self.season or self.season.factor(question.category) != 0,
                )

    def _alternative(self, question: Question, value: float, effect: float) -> Alternative:
        """Return the button that lies furthest on the other side of average, or the next number."""
        others: list[float] = [each for each in values.buttons(question) if each != value]
        if question.kind == Kind.NUMBER:
            term = self._term(question, value)
            known = min(max(value, term.low), term.high)
            others = [known - 1 if known - 1 >= term.low else known + 1]
        own, *theirs = self._estimates_if(question, [value, *others])
        gaps = [
            Alternative(each, own - kwh, self._change(own, kwh))
            for each, kwh in zip(others, theirs, strict=True)
        ]
        return max(gaps, key=lambda each: each.gap * effect)

    def _usual(self, question: Question, value: float) -> float | None:
        term = self._term(question, value)
        if question.kind == Kind.NUMBER:
            return _rough(term.centre ** (1 / term.power))
        if question.kind == Kind.YES_NO:
            return term.centre if value else 1 - term.centre
        return term.centre if term.option == value else None

    def _change(self, before: float, after: float) -> int:
        return round(after) - round(before)

    def _estimates_if(self, question: Question, answers: list[float]) -> list[float]:
        estimates = self.model.what_if(self.answers.values, question.key, answers)
        return [float(each) * self._scale for each in estimates]

    def _term(self, question: Question, value: float) -> Term:
        """Return the term for this answer: that of its option, or else the question's first."""
        terms = [term for term in self.model.terms if term.question == question.key]
        return next((term for term in terms if term.option == value), terms[0])


def _rough(answer: float) -> float:
    """Round to a whole number or, below ten, to tenths."""
    return round(answer, 1 if abs(answer) < 10 else 0)
