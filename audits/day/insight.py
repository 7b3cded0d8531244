"""A guess from a household's load profile, put into hours, kWh and a sentence."""

from dataclasses import dataclass
from datetime import date

import numpy as np
from django.utils.functional import cached_property
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from audits.day.load_profile import LoadProfile
from common.arrays import Floats
from common.period import Period
from meters.usage.daily import OUTCOME_DAYS
from modeling.methods.patterns.salience import Stretch, half_hours_of, salient_stretches
from modeling.methods.patterns.weeks import DAYS_READ, HOURS
from modeling.models import Guess, Pattern
from questions.models import Question

SAME_KWH = 1e-6
# By whether each stretch is high.
SENTENCES = {
    (True,): gettext_lazy("Your high use between %(start1)s and %(end1)s looks like %(homes)s"),
    (False,): gettext_lazy("Your low use between %(start1)s and %(end1)s looks like %(homes)s"),
    (True, True): gettext_lazy(
        "Your high use from %(start1)s to %(end1)s and from %(start2)s to %(end2)s "
        "looks like %(homes)s"
    ),
    (False, False): gettext_lazy(
        "Your low use from %(start1)s to %(end1)s and from %(start2)s to %(end2)s "
        "looks like %(homes)s"
    ),
    (True, False): gettext_lazy(
        "Your high use from %(start1)s to %(end1)s, with low use from %(start2)s to %(end2)s, "
        "looks like %(homes)s"
    ),
}


@dataclass(frozen=True)
class Insight:
    """A guess, with the load profile that it is about and what the household has said."""

    guess: Guess
    profile: LoadProfile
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
        """Return the salient stretches of the day: those that speak most for the guess."""
        guess = self.guess
        return salient_stretches(guess.hours, self.says_yes, guess.is_high, self.profile.half_hours)

    @property
    def half_hours(self) -> list[int]:
        return half_hours_of(self.stretches)

    @property
    def kwh_a_day(self) -> float:
        return self._kwh_a_day_in(self.stretches)

    @cached_property
    def priced(self) -> list[Stretch]:
        """Return the stretches where it uses more than other homes and than in its average hour.

        A price on any other hours would read as the cost of something that does not run then.
        """
        kwh = self.profile.half_hours
        high = [stretch for stretch in self.stretches if stretch.is_high]
        return [each for each in high if kwh[each.half_hours].mean() > kwh.mean() + SAME_KWH]

    @property
    def priced_kwh_a_day(self) -> float | None:
        return self._kwh_a_day_in(self.priced) if self.priced else None

    @property
    def priced_kwh_30d(self) -> float:
        return self._kwh_a_day_in(self.priced) * OUTCOME_DAYS

    @property
    def priced_percent(self) -> int:
        return round(100 * self._kwh_a_day_in(self.priced) / self.profile.total)

    @property
    def sentence(self) -> str:
        words = {"homes": self._homes_that_say(yes=self.says_yes)}
        # A high stretch leads, so that one sentence serves for a high and a low one.
        stretches = sorted(self.stretches, key=lambda stretch: not stretch.is_high)
        for place, stretch in enumerate(stretches, start=1):
            words[f"start{place}"], words[f"end{place}"] = stretch.from_clock, stretch.to_clock
        return str(SENTENCES[tuple(stretch.is_high for stretch in stretches)]) % words

    @property
    def other_homes(self) -> str:
        """Name the homes against which its hours are high or low."""
        return self._homes_that_say(yes=not self.says_yes)

    def _homes_that_say(self, *, yes: bool) -> str:
        question = self.question.worded
        if phrase := question.homes_if_yes if yes else question.homes_if_no:
            # Translators: this follows "looks like" and "compared with". The phrase is such as
            # "cook with electricity".
            return _("homes that %(phrase)s") % {"phrase": phrase}
        if yes:
            return _("homes that answer yes to “%(question)s”") % {"question": question.text}
        return _("homes that answer no to “%(question)s”") % {"question": question.text}

    def _kwh_a_day_in(self, stretches: list[Stretch]) -> float:
        return float(self.profile.half_hours[half_hours_of(stretches)].sum())


def example(today: date) -> Insight:
    """Make up an insight on which analysts can see the views. A real one is not for their eyes."""
    halves, hours = np.arange(0.25, HOURS, 0.5), np.arange(0.5, HOURS)
    kwh = 0.09 + 0.2 * _hill(halves, 7.5, 0.8) + 0.15 * _hill(halves, 20, 2.5)
    kwh += 0.75 * _hill(halves, 18.25, 0.55)
    added = 0.16 * _hill(hours, 18.2, 0.8) - 0.03 * _hill(hours, 12.5, 1.2) + 0.002
    question = Question(category="cooking", homes_if_yes=_("cook with electricity"))
    return simulated(question, kwh, added, today)


def simulated(question: Question, kwh: Floats, added: Floats, today: date) -> Insight:
    """Return a guess of yes, from a day's kWh by the half hour and what each hour added to it."""
    day = kwh[::2] + kwh[1::2]
    profile = LoadProfile(
        Period.window_to(today, DAYS_READ), np.tile(day, (DAYS_READ, 1)), kwh[::2] / day
    )
    guess = Guess(
        pattern=Pattern(question=question),
        says_yes=True,
        hours=added.tolist(),
        is_high=(day > day.mean()).tolist(),
    )
    return Insight(guess, profile)


def _hill(hours: Floats, top: float, width: float) -> Floats:
    return np.exp(-0.5 * ((hours - top) / width) ** 2)
