"""Which households a tip is for: those whose day has a shape, or that give some answers."""

import numpy as np
from django.utils.translation import gettext as _

from audits.day.load_profile import LoadProfile
from audits.models import Shape, Tip
from questions import values
from questions.models import Kind, Question, Status

ALWAYS_ON_WATTS = 150
PEAK_KW = 0.15  # below this, there is nothing worth a tip
# These hours' use, as a multiple of the day's average.
PEAKS = {
    Shape.NIGHT: (slice(0, 5), 1.1),
    Shape.MORNING: (slice(6, 9), 1.3),
    Shape.DAYTIME: (slice(9, 16), 1.1),
    Shape.EVENING: (slice(17, 21), 1.3),
}


def shapes_of(profile: LoadProfile) -> list[Shape]:
    """Return the shapes that a load profile has."""
    shapes = [Shape.ALWAYS_ON] if profile.always_on_watts >= ALWAYS_ON_WATTS else []
    for shape, (hours, times) in PEAKS.items():
        day = profile.weekdays if shape == Shape.DAYTIME else profile.hours
        if day is not None and np.mean(day[hours]) > max(PEAK_KW, times * np.mean(day)):
            shapes.append(shape)
    return shapes


def in_force(tip: Tip) -> tuple[Question, list[float]] | None:
    """Return a tip's question and answers, followed through any merges.

    Return None if the tip has no question, is outdated, or has lost its answers in a merge.
    """
    if tip.question is None or tip.is_outdated:
        return None
    question, answers = tip.question, tip.answers
    while question.status == Status.MERGED:
        merge = question.merge
        # A tip for heat pumps is not for every home that heats with electricity.
        others = {into for own, into in enumerate(merge.positions) if own not in answers}
        answers = sorted({merge.carry(answer) for answer in answers} - others)
        question = merge.into
    return None if tip.answers and not answers else (question, answers)


def is_broken(tip: Tip) -> bool:
    """Say whether a tip's question is no longer asked, or has changed its meaning."""
    condition = in_force(tip)
    is_asked = condition is not None and condition[0].status == Status.APPROVED
    return tip.question is not None and not is_asked


def admits(tip: Tip, question: Question, answers: list[float], value: float) -> bool:
    """Say whether an answer's value meets the tip's condition."""
    if question.kind != Kind.NUMBER:
        return value in answers
    is_low = tip.at_least is not None and value < tip.at_least
    is_high = tip.at_most is not None and value > tip.at_most
    return not (is_low or is_high)


def in_words(tip: Tip) -> str:
    """Describe a tip's condition for the moderators' library."""
    if (condition := in_force(tip)) is None:
        return (
            tip.question.worded.text
            if tip.question
            else tip.get_shape_display() or _("Every home that has it")
        )
    question, answers = condition
    bounds = {_("at least %(number)s"): tip.at_least, _("at most %(number)s"): tip.at_most}
    wanted = [values.write(question, answer) for answer in answers] + [
        words % {"number": values.write(question, bound)}
        for words, bound in bounds.items()
        if bound is not None
    ]
    return f"{question.worded.text} → {', '.join(wanted)}"
