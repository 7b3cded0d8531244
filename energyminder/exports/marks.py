"""Which marks on tips an export may hold. Only a household itself sees what was guessed of it."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from audits.models import Tip, TipMark
from audits.tips.queries import all_tips
from audits.tips.ranking import appliance_of
from modeling.baselines.appliances import told_by
from modeling.models import ShownGuess
from questions.models import Answer, Question, State


def exportable() -> QuerySet[TipMark]:
    """Return the marks, but none on a tip that a guess may have picked, since it would tell.

    A guess picks tips only while its question is unanswered.
    """
    guessed = list(Question.objects.filter(shown_guesses__isnull=False).distinct())
    tips, told = list(all_tips()), Q(pk__in=[])
    for question in guessed:
        follow = [tip for tip in tips if _follows_from(tip, question)]
        told |= Q(_guessed_and_unanswered(question), tip__in=follow)
    return TipMark.objects.exclude(told)


def _follows_from(tip: Tip, question: Question) -> bool:
    if tip.question:
        return tip.question.in_force == question.in_force
    return any(appliance_of(tip) in told_by(question, guess) for guess in (0, 1))


def _guessed_and_unanswered(question: Question) -> Q:
    """Select the marks made after a guess about this question, and before an answer to it."""
    same, then = {"household": OuterRef("household"), "question": question}, OuterRef("marked_at")
    shown = ShownGuess.objects.filter(**same, first_shown_at__lte=then)
    answered = Answer.objects.filter(**same, state=State.ANSWERED, given_at__lte=then)
    return Q(Exists(shown), ~Exists(answered))
