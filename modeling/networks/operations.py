"""Starting a comparison, and choosing which model serves a question."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from households.models import User
from households.queries import locked_study
from jobs.models import UNFINISHED
from jobs.operations import enqueue_for
from modeling import neural
from modeling.methods.patterns.results import Model
from modeling.models import ComparedQuestion, ModelComparison, ServingNetwork
from modeling.networks.tasks import compare_models
from modeling.patterns import guesses
from questions.models import Question


@transaction.atomic
def start(draft: ModelComparison, *, by: User) -> ModelComparison:
    """Store a draft and queue its job, unless a comparison is under way."""
    neural.require()
    locked_study()
    if ModelComparison.objects.filter(job__status__in=UNFINISHED).exists():
        raise ValidationError(_("A comparison is under way already."))
    draft.started_by = by
    enqueue_for(compare_models, draft)
    return draft


@transaction.atomic
def let_serve(compared: ComparedQuestion, network: Model) -> None:
    """Let a network make a question's guesses, once it has been trained again."""
    neural.require()
    if not compared.found.may_serve(network):
        raise ValidationError(
            _("A network may serve only if it is clearly better than the forest, and as faithful.")
        )
    stop_serving(compared.question)
    ServingNetwork.objects.create(
        question=compared.question, model=network, comparison=compared.comparison
    )


@transaction.atomic
def stop_serving(question: Question) -> None:
    locked_study()
    ServingNetwork.objects.filter(question=question).delete()
    guesses.return_to_forest(question)
