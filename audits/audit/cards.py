"""An audit's cards: what one answer goes with, how surely, and whether it is the cause."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from common.formatting import active_language
from modeling.methods.model import Basis
from questions import categories, values
from questions.links.reading import Reading, link_of
from questions.models import Kind, Link, Question

SURVEY_KWH = 890  # in 30 days, in the national survey's average home


class Marker(StrEnum):
    """Why a card only marks a kind of home."""

    NO_USE = "no_use"  # it is about nothing that uses electricity
    TOO_LARGE = "too_large"  # for the thing to use by itself
    BACKWARDS = "backwards"  # more of the thing goes with less
    OUT_OF_SEASON = "out_of_season"


@dataclass(frozen=True)
class Alternative:
    """Another answer, and how much more the household's own goes with."""

    value: float
    gap: float
    change: int  # as a what-if gives it


@dataclass(frozen=True)
class Card:
    """One answer, and what goes with it against the average answer.

    Amounts are kWh in 30 days or, in an audit without an average, percent.
    """

    question: Question
    value: float
    amount: int
    margin: float  # of its 80% range
    basis: Basis
    against: Alternative
    usual: float | None  # a number's average, or the share of homes that press this button
    in_percent: bool = False
    is_in_season: bool = True

    @property
    def answer(self) -> str:
        return values.write(self.question, self.value)

    @property
    def other_answer(self) -> str:
        return values.write(self.question, self.against.value)

    @property
    def step(self) -> int:
        """Return what goes with one more of a number."""
        return self.against.change if self.against.value > self.value else -self.against.change

    @property
    def tenths_alike(self) -> int | None:
        """Return how many homes in ten answer the same, from 1 to 9."""
        return None if self.usual is None else min(max(round(10 * self.usual), 1), 9)

    @property
    def range(self) -> tuple[int, int]:
        """Return the ends of the 80% range, the one nearer zero first."""
        unit = 5 if abs(self.amount) - self.margin >= 10 and not self.in_percent else 1
        low = max(abs(self.amount) - self.margin, 0) // unit
        high = -((-abs(self.amount) - self.margin) // unit)
        sign = unit if self.amount > 0 else -unit
        return int(low * sign), int(high * sign)

    @property
    def why(self) -> str:
        return str(self._reading.why)

    @property
    def is_in_readers_language(self) -> bool:
        """Say whether the household can be asked about it."""
        return active_language() in self.question.wordings

    @cached_property
    def marker(self) -> Marker | None:
        """Return why the amount is not what a thing uses, if that can be told."""
        if self._reading.link == Link.MARKS:
            return Marker.NO_USE
        if not self.is_in_season:
            return Marker.OUT_OF_SEASON
        if self._reading.link is None or self.question.kind == Kind.CHOICE:
            return None
        if self._slope < 0:
            return Marker.BACKWARDS
        size = self._slope if self.question.kind == Kind.NUMBER else abs(self.against.gap)
        kwh, most = size * (SURVEY_KWH / 100 if self.in_percent else 1), self._reading.most_kwh
        return Marker.TOO_LARGE if most is not None and kwh > most else None

    @property
    def link(self) -> Link | None:
        return Link.MARKS if self.marker else self._reading.link

    @property
    def basis_label(self) -> str:
        return {
            Basis.SURVEY: _("From a national survey"),
            Basis.CONFIRMED: _("National survey, confirmed here"),
            Basis.STUDY: _("Found in this study"),
        }[self.basis]

    @property
    def _slope(self) -> float:
        return self.against.gap if self.value > self.against.value else -self.against.gap

    @cached_property
    def _reading(self) -> Reading:
        return link_of(self.question)


@dataclass(frozen=True)
class Topic:
    """The cards of one category."""

    category: categories.Category
    cards: list[Card]

    @property
    def amount(self) -> int:
        return sum(card.amount for card in self.cards)


def by_topic(cards: Iterable[Card]) -> list[Topic]:
    """Group cards by category, with the largest category first."""
    grouped = defaultdict(list)
    for card in cards:
        grouped[card.question.category].append(card)
    topics = [Topic(categories.describe(name), cards) for name, cards in grouped.items()]
    return sorted(topics, key=lambda topic: -abs(topic.amount))
