"""Naming learners, answer levels, and what an effect compares."""

from django.utils.translation import gettext as _

from modeling.methods.expost.findings import AnswerLevel, Effect, Learner
from questions import values
from questions.models import Kind, Question
from questions.numbers import write_number


def learner(name: Learner) -> str:
    return {
        "forest": _("Random forest"),
        "lasso": _("Lasso"),
        "paper": _("Paper's audit"),
        "screened": _("Screened audit"),
    }[name]


def answer_level(question: Question, level: AnswerLevel) -> str:
    """Name an answer level by its answers, or by their mean if they may not be shown."""
    if not level.answers:
        digits = 0 if abs(level.mean_answer) >= 20 else 1 if abs(level.mean_answer) >= 1 else 3
        return _("about %(number)s") % {"number": write_number(round(level.mean_answer, digits))}
    if question.kind == Kind.CHOICE and len(level.answers) > 1:
        return _("Rarer options")
    low, high = (
        write_number(value) if question.kind == Kind.NUMBER else values.write(question, value)
        for value in (level.answers[0], level.answers[-1])
    )
    return low if low == high else _("%(low)s to %(high)s") % {"low": low, "high": high}


def comparison(question: Question, effect: Effect) -> str:
    """Say what an effect's kWh are for, such as "for yes than for no"."""
    if effect.group is not None:
        answer = answer_level(question, effect.groups[effect.group])
        return _("for “%(answer)s” than for other answers") % {"answer": answer}
    if question.kind == Kind.YES_NO:
        return _("for yes than for no")
    if question.kind == Kind.AGREE:
        return _("per step toward agreeing")
    if unit := question.worded.unit:
        return _("per extra unit (%(unit)s)") % {"unit": unit}
    return _("per extra unit")
