"""The values that a question takes: reading, checking and writing them, and defining them."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from questions.models import Kind, Question, Response
from questions.numbers import LARGEST, read_number, write_number

MAX_OPTIONS = 100
MAX_OPTION_LENGTH = 200


def buttons(question: Question) -> dict[int, str]:
    """Return the values that can be tapped, with the reader's labels. A number has none."""
    match question.kind:
        case Kind.YES_NO:
            return {1: _("Yes"), 0: _("No")}
        case Kind.AGREE:
            return {
                1: _("Strongly disagree"),
                2: _("Disagree"),
                3: _("Neither agree nor disagree"),
                4: _("Agree"),
                5: _("Strongly agree"),
            }
        case _:
            return dict(enumerate(question.worded.options))


def read(question: Question, given: str) -> float:
    """Return the value to store for what was tapped or typed, or raise a `ValidationError`."""
    if question.kind != Kind.NUMBER:
        return check(question, {str(value): value for value in buttons(question)}.get(given, -1))
    wording = question.worded
    number = read_number(
        given, about=f"{wording.unit} {wording.text}", fits=lambda n: in_range(question, n)
    )
    return check(question, number)


def check(question: Question, value: float) -> float:
    """Return the value as a float, or raise a `ValidationError` if the question cannot take it."""
    if question.kind != Kind.NUMBER and value not in buttons(question):
        raise ValidationError(_("Please choose one of the answers."))
    if not abs(value) <= LARGEST:
        raise ValidationError(_("That number is too large."))
    if not in_range(question, value):
        raise ValidationError(_("Please give a number %(range)s.") % {"range": range_of(question)})
    return float(value)


def write(question: Question, value: float) -> str:
    """Return a stored value in words: its button's label, or the number with its unit."""
    if question.kind == Kind.NUMBER:
        # Not "1 people": a unit that is a word is a plural, and the question names it anyway.
        unit = question.worded.unit
        is_word = unit.isalpha() and len(unit) > (2 if unit.endswith("s") else 3)
        return f"{write_number(value)} {'' if value == 1 and is_word else unit}".strip()
    return buttons(question)[int(value)]


def in_range(question: Question, number: float) -> bool:
    too_low = question.minimum is not None and number < question.minimum
    too_high = question.maximum is not None and number > question.maximum
    return not (too_low or too_high)


def range_of(question: Question) -> str:
    """Describe a question's bounds, such as "from 1 to 9". Without any, return ""."""
    low, high = (
        "" if bound is None else write_number(bound)
        for bound in (question.minimum, question.maximum)
    )
    if low and high:
        return _("from %(low)s to %(high)s") % {"low": low, "high": high}
    if low:
        return _("from %(low)s upward") % {"low": low}
    return _("up to %(high)s") % {"high": high} if high else ""


def said(response: Response) -> str:
    """Return a response in words: its value, or else its state."""
    if response.value is None:
        return response.get_state_display()
    return write(response.question_to_show, response.value)


def clean_question(question: Question) -> None:
    """Drop what a typed or imported question's kind has no use for, and check the rest."""
    question.text = " ".join(question.text.split())
    if question.kind != Kind.NUMBER:
        question.unit, question.minimum, question.maximum = "", None, None
    if question.kind == Kind.CHOICE:
        _check_options(question.options)
    else:
        question.options = []
    low, high = question.minimum, question.maximum
    if low is not None and high is not None and low > high:
        raise ValidationError({"maximum": _("The highest answer is below the lowest.")})


def _check_options(options: list[str]) -> None:
    if not 2 <= len(options) <= MAX_OPTIONS:
        problem = _("Give between 2 and %(most)s options.") % {"most": MAX_OPTIONS}
    elif len({option.casefold() for option in options}) < len(options):
        problem = _("Two options are the same.")
    elif any(len(option) > MAX_OPTION_LENGTH for option in options):
        problem = _("Keep each option to %(most)s characters.") % {"most": MAX_OPTION_LENGTH}
    elif any("|" in option for option in options):
        problem = _("Put each option on a line of its own, without “|”.")
    else:
        return
    raise ValidationError({"options": problem})
