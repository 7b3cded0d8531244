"""A household's audit in kWh: from the average home, through its answers, to its meter."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from audits.audit.cards import Card
from audits.audit.explanation import Explanation
from audits.comparison.standing import Difference, Standing
from audits.models import PeerFigures
from common import privacy_gate
from common.waterfall import WaterfallStep
from households.models import Study
from modeling.methods.model import AuditModel, Basis
from modeling.models import Fit
from questions import values
from questions.models import Origin, Question
from questions.queries import GivenAnswer, open_questions

MAX_UNUSED_CARDS = 3
# A home is invited to say what is missing once its audit is this sharp, and still this far off.
SHARP_PERCENT, UNEXPLAINED_PERCENT = 70, 25


class UnusedCard(NamedTuple):
    question: Question
    answer: str


@dataclass(frozen=True)
class Audit(Explanation):
    """A fitted model applied to one household's answers.

    It uses whole kWh throughout, so that what is shown adds up exactly.
    """

    in_percent = False

    fit: Fit
    fitted: PeerFigures  # all admitted homes, in the window that the model was fitted on
    peers: PeerFigures  # and in the window that the home is shown
    standing: Standing | None = None  # the home, where it can be compared with others

    @cached_property
    def model(self) -> AuditModel:
        """Return the fit's model, with heating and cooling as in the household's own weeks."""
        own, fitted = self.season, self.fit.season
        if own is None or fitted is None or own == fitted:
            return self.fit.model
        factors = {k: own.factor_from(fitted, q.category) for k, q in self._questions.items()}
        # Their kWh follow the degree days alone, and not the average home's use as well.
        return self.fit.model.times({k: f / self._scale for k, f in factors.items() if f != 1})

    @property
    def homes(self) -> int:
        return privacy_gate.blurred_count(self.fit.households)

    @property
    def has_prior(self) -> bool:
        return any(term.basis != Basis.STUDY for term in self.model.terms)

    @property
    def respondents_differ(self) -> bool:
        """Say whether the homes that answered use clearly more or less than the average home."""
        theirs = self.fit.average
        return theirs is not None and not Difference.of(theirs, self.fitted.average).is_small

    @property
    def average(self) -> int:
        """Return where the audit starts: the average of the homes that it learned from."""
        if self.fit.average and self.respondents_differ:
            return round(privacy_gate.blurred_kwh(self.fit.average) * self._scale)
        return round(self.peers.average)

    @property
    def average_label(self) -> str:
        return _("Average home that answered") if self.respondents_differ else _("Average home")

    @property
    def unexplained(self) -> Literal["more", "less"] | None:
        """Say which way the meter is from the estimate, if this home may know what is missing."""
        if not self.standing or self.standing.is_net_metered or self.sharpness < SHARP_PERCENT:
            return None
        gap = Difference.of(self.standing.kwh, self.estimate)
        return None if gap.size < UNEXPLAINED_PERCENT else "less" if gap.is_less else "more"

    @property
    def gap(self) -> int:
        """Return the kWh that are not explained, without a sign."""
        return abs(self.standing.kwh - self.estimate) if self.standing else 0

    def change_from(self, question: Question, before: float | None) -> int:
        """Return how far the estimate has moved since this question had that answer, or none."""
        said = {key: each for key, each in self.answers.values.items() if key != question.key}
        said |= {} if before is None else {question.key: before}
        return self.estimate - self._estimate_for(said)

    @cached_property
    def unused(self) -> list[GivenAnswer]:
        """Return the answers that play no part, first those that people would expect to matter."""
        in_model = {term.question for term in self.fit.model.terms}
        given = [each for each in self.answers.given if each.value is not None]
        return sorted(
            (each for each in given if each.key not in in_model),
            key=lambda each: (not each.restates_usage, each.origin != Origin.EXPERT, each.question),
        )

    def leaves_out(self, question: Question) -> bool:
        return any(each.key == question.key for each in self.unused)

    @cached_property
    def unused_cards(self) -> list[UnusedCard]:
        explained = {each.question.key for each in self.out_of_season}
        return [
            UnusedCard(question, values.write(question, each.value or 0))
            for each in self.unused[:MAX_UNUSED_CARDS]
            if each.key not in explained and (question := self._questions.get(each.key))
        ]

    def _matters(self, card: Card) -> bool:
        if self.fit.method == Study.AuditMethod.PAPER:  # as published: the ten largest
            return bool(card.amount)
        return super()._matters(card)

    def _steps(self) -> list[WaterfallStep]:
        if not self.standing:
            return super()._steps()
        is_net, kwh = self.standing.is_net_metered, self.standing.kwh
        label = _("Own power and the rest") if is_net else _("Not explained")
        return [
            *super()._steps(),
            WaterfallStep(label, kwh - self.estimate),
            WaterfallStep(_("Your meter"), kwh, is_total=True),
        ]

    @cached_property
    def _questions(self) -> dict[str, Question]:
        keys = {term.question for term in self.fit.model.terms}
        keys |= {each.key for each in self.unused[:MAX_UNUSED_CARDS]}
        return open_questions().in_bulk(keys, field_name="key")

    @cached_property
    def _named(self) -> list[Question]:
        keys = [key for key in self.model.questions if key in self.fit.named]
        named = (self._questions[key] for key in keys if key in self._questions)
        return [question for question in named if not question.restates_usage]

    @property
    def _scale(self) -> float:
        """Return the factor from the fit's window to the household's."""
        return self.peers.average / self.fitted.average if self.fitted.average else 1
