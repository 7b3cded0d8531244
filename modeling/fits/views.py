"""The analyst's view of the current audit models."""

from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from common import privacy_gate
from households.access import for_role
from households.models import Role, Study
from modeling.fits import queries
from modeling.methods.model import AuditModel, Term
from modeling.models import Fit
from questions.models import Kind, Question


@dataclass(frozen=True)
class TermRow:
    """A term of the model in kWh, with its 95% interval."""

    question: Question
    option: str
    answers: int
    basis: str
    kwh: float
    low: float
    high: float


@for_role(Role.ANALYST)
def fits(request: HttpRequest) -> HttpResponse:
    newest = [queries.newest_fit(method) for method in Study.AuditMethod.values]
    questions = Question.objects.in_bulk(field_name="key")
    sections = [{"fit": fit, "terms": _rows(fit, questions)} for fit in newest if fit]
    return render(request, "modeling/fits/fits.html", {"sections": sections})


def _rows(fit: Fit, questions: dict[str, Question]) -> list[TermRow]:
    return [
        _row(fit.model, term, questions)
        for term in fit.model.terms
        if fit.passes_gate and term.selected and privacy_gate.is_crowd(term.answers)
    ]


def _row(model: AuditModel, term: Term, questions: dict[str, Question]) -> TermRow:
    """Convert a term to kWh at the average home: for yes against no, or for one more unit."""
    question = questions[term.question]
    chosen = [(term.question, term.option), term.only_if or ("", None)]
    is_switch = question.kind in (Kind.YES_NO, Kind.CHOICE)
    step = (term.high - term.low if is_switch and not model.drops_outliers else 1) / term.scale
    step *= term.power * term.centre ** (1 - 1 / term.power)
    slope = step * (2 * model.intercept if model.squared else 1)
    return TermRow(
        question,
        ", ".join(questions[key].worded.options[at] for key, at in chosen if at is not None),
        term.answers,
        term.basis,
        kwh=slope * term.weight,
        low=slope * (term.weight - term.margin),
        high=slope * (term.weight + term.margin),
    )
