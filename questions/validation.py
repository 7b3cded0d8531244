"""What makes a question answerable, whether it was typed or imported."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from questions.models import MAX_OPTION_LENGTH, MAX_OPTIONS, Kind, Question


def settle_shape(question: Question) -> None:
    """Drop what the question's kind has no use for, and check the rest."""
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
