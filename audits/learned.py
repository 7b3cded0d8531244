"""What the study has learned: supported findings only, in words for anyone."""

from collections import defaultdict
from dataclasses import dataclass

from django.utils.translation import gettext as _

from households.models import Study
from modeling.methods.contrasts import Contrast
from modeling.queries import newest_fit
from questions import categories, queries, values
from questions.models import Kind, Question


@dataclass(frozen=True)
class Group:
    label: str
    kwh: float
    width: float  # of its bar, in percent


@dataclass(frozen=True)
class Finding:
    question: Question
    more: Group
    less: Group
    homes: int

    @property
    def gap(self) -> float:
        return self.more.kwh - self.less.kwh


def findings() -> list[Finding]:
    """The widest gap first. They never come from the paper's method, which also reports noise."""
    fit = newest_fit(Study.AuditMethod.SCREENED)
    contrasts = fit.contrasts if fit else []
    keys = [each.question for each in contrasts]
    still_open = queries.modelled_questions().in_bulk(keys, field_name="key")
    return [
        _finding(each, still_open[each.question])
        for each in contrasts
        if each.question in still_open
    ]


def by_topic(found: list[Finding]) -> list[tuple[categories.Category, list[Finding]]]:
    grouped = defaultdict(list)
    for finding in found:
        grouped[finding.question.category].append(finding)
    return [(categories.describe(name), some) for name, some in grouped.items()]


def _finding(contrast: Contrast, question: Question) -> Finding:
    amounts = [contrast.kwh, contrast.others_kwh]
    groups = [
        Group(label, kwh, 100 * kwh / max(amounts))
        for label, kwh in zip(_labels(question, contrast.answer), amounts, strict=True)
    ]
    less, more = sorted(groups, key=lambda group: group.kwh)
    return Finding(question, more, less, contrast.homes)


def _labels(question: Question, answer: float) -> tuple[str, str]:
    said = {"answer": values.write(question, answer)}
    match question.kind:
        case Kind.YES_NO:
            return _("Yes"), _("No")
        case Kind.CHOICE:
            return said["answer"], _("Another answer")
        case Kind.AGREE:
            return {
                2: (_("Another answer"), _("Strongly disagree")),
                3: (_("Don't disagree"), _("Disagree")),
                4: (_("Agree"), _("Don't agree")),
                5: (_("Strongly agree"), _("Another answer")),
            }[int(answer)]
        case _:
            return _("%(answer)s or more") % said, _("Under %(answer)s") % said
