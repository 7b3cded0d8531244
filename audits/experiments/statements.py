"""The memory task's statements about an example, one on each of the paper's three topics."""

from dataclasses import dataclass
from random import Random

from django.utils.translation import gettext_lazy as _

from audits.experiments.examples import LENGTH, STARTS, SUBJECTS, Example
from modeling.methods.patterns.salience import clock

TOPICS = ["use", "guess", "explanation"]  # in the order of a task's statements
WORDINGS = {
    "high": _("From %(start)s to %(end)s, the home's use was high."),
    "low": _("From %(start)s to %(end)s, the home's use was low."),
    "reason": _("The hours from %(start)s to %(end)s were given as a reason for the guess."),
    **{key: subject.statement for key, subject in SUBJECTS.items()},
}


@dataclass(frozen=True)
class Statement:
    """Something true or false of an example. It gets its words in the reader's language."""

    wording: str  # a key of WORDINGS
    is_true: bool
    start: int = 0  # the hour, if it names a stretch

    @property
    def text(self) -> str:
        hours = {"start": clock(2 * self.start), "end": clock(2 * (self.start + LENGTH))}
        return str(WORDINGS[self.wording]) % hours


def about(example: Example, other_subject: str, rng: Random) -> list[Statement]:
    """Draw three statements, each true half of the time, of which none gives away another.

    They ask only for what the sentence above every view says, so the text view can answer too.
    """
    stretches = [("high", example.high), ("low", example.low)]
    (level, start), (other_level, other_start) = rng.sample(stretches, 2)
    unmarked = rng.choice([hour for hour in STARTS if hour not in (start, other_start)])
    pairs = [
        (Statement(level, True, start), Statement(other_level, False, start)),
        (Statement(example.subject, True), Statement(other_subject, False)),
        (Statement("reason", True, other_start), Statement("reason", False, unmarked)),
    ]
    return [rng.choice(pair) for pair in pairs]
