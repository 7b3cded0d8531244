"""One guess, as its home is told of it."""

from dataclasses import dataclass

from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from audits.day.curve import DayCurve
from meters.usage import OUTCOME_DAYS
from modeling.methods.patterns.telling import Stretch, telling_stretches
from modeling.models import Guess
from questions.models import Question


@dataclass(frozen=True)
class Insight:
    guess: Guess
    curve: DayCurve
    answered_yes: bool | None = None  # what the home itself has answered
    is_right: bool | None = None  # what it has said of this guess

    @property
    def question(self) -> Question:
        return self.guess.pattern.question

    @property
    def says_yes(self) -> bool:
        return bool(self.guess.says_yes)

    @property
    def contradicts_answer(self) -> bool:
        return self.answered_yes not in (None, self.says_yes)

    @cached_property
    def stretches(self) -> list[Stretch]:
        return telling_stretches(self.guess.hours, self.says_yes, self.curve.kwh)

    @property
    def half_hours(self) -> list[int]:
        return [place for stretch in self.stretches for place in stretch.half_hours]

    @property
    def kwh_a_day(self) -> float:
        return float(self.curve.kwh[self.half_hours].sum())

    @property
    def kwh_30d(self) -> float:
        return self.kwh_a_day * OUTCOME_DAYS

    @property
    def percent(self) -> int:
        return round(100 * self.kwh_a_day / self.curve.total)

    @property
    def sentence(self) -> str:
        words = {"homes": self._homes}
        for place, stretch in enumerate(self.stretches, start=1):
            words[f"start{place}"], words[f"end{place}"] = stretch.from_clock, stretch.to_clock
        if len(self.stretches) == 1:
            return _("Your use between %(start1)s and %(end1)s looks like %(homes)s") % words
        sentence = _(
            "Your use from %(start1)s to %(end1)s and from %(start2)s to %(end2)s "
            "looks like %(homes)s"
        )
        return sentence % words

    @property
    def _homes(self) -> str:
        question = self.question
        if phrase := question.homes_if_yes if self.says_yes else question.homes_if_no:
            return _("homes that %(phrase)s") % {"phrase": phrase}
        if self.says_yes:
            return _("homes that answer yes to “%(question)s”") % {"question": question.text}
        return _("homes that answer no to “%(question)s”") % {"question": question.text}
