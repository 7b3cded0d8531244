"""What the study has learned: supported findings only, in words for anyone."""

from collections.abc import Collection
from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from households.models import Study
from modeling.fits.queries import newest_fit
from modeling.methods.contrasts import Contrast
from questions import values
from questions.links.reading import link_of
from questions.models import Kind, Link, Question
from questions.queries import modelled_questions

NEUTRAL = 3


@dataclass(frozen=True)
class AnswerAverage:
    label: str
    kwh: float
    width: float  # of its bar, in percent


@dataclass(frozen=True)
class Finding:
    """A question that evidence supports, with the average use at an answer and at the others."""

    question: Question
    group: AnswerAverage
    others: AnswerAverage
    homes: int

    @property
    def gap(self) -> float:
        return abs(self.group.kwh - self.others.kwh)

    @property
    def caveat(self) -> str:
        """Return why the gap is not the thing's own use, if its answer only marks a home."""
        reading = link_of(self.question)
        return str(reading.why) if reading.link == Link.MARKS else ""


def findings() -> list[Finding]:
    """Return the findings about open questions, with the widest gap first.

    They never come from the paper's method, which also reports noise.
    """
    contrasts = _contrasts()
    keys = [each.question for each in contrasts]
    asked = modelled_questions().in_bulk(keys, field_name="key")
    return [_finding(each, asked[each.question]) for each in contrasts if each.question in asked]


def count_besides(keys: Collection[str]) -> int:
    """Count the findings whose questions are not among these keys."""
    return len({each.question for each in _contrasts()}.difference(keys))


def _contrasts() -> list[Contrast]:
    fit = newest_fit(Study.AuditMethod.SCREENED)
    return fit.contrasts if fit else []


def _finding(contrast: Contrast, question: Question) -> Finding:
    amounts = [contrast.kwh, contrast.others_kwh]
    group, others = (
        AnswerAverage(label, kwh, 100 * kwh / max(amounts))
        for label, kwh in zip(_labels(question, contrast), amounts, strict=True)
    )
    if question.kind == Kind.AGREE and contrast.answer <= NEUTRAL:
        group, others = others, group  # "Disagree" reads better than "Don't disagree"
    return Finding(question, group, others, contrast.homes)


def _labels(question: Question, contrast: Contrast) -> tuple[str, str]:
    """Name the two sides of a contrast, such as "3 or more" and "Under 3"."""
    said = {"answer": values.write(question, contrast.answer)}
    match question.kind:
        case Kind.NUMBER:
            group, others = _("%(answer)s or more") % said, _("Under %(answer)s") % said
        case Kind.AGREE:
            group, others = {
                2: (_("Any other answer"), _("Strongly disagree")),
                3: (_("Don't disagree"), _("Disagree")),
                4: (_("Agree"), _("Don't agree")),
                5: (_("Strongly agree"), _("Any other answer")),
            }[int(contrast.answer)]
        case _:
            group, others = said["answer"], _("Any other answer")
    if question.kind == Kind.NUMBER and contrast.others_answer == 0:
        others = pgettext("the answer 0", "None")
    elif contrast.others_answer is not None:
        others = values.write(question, contrast.others_answer)
    return group, others
