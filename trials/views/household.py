from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from households.access import for_household
from households.models import Household
from households.paging import page_of
from trials import taking_part
from trials.models import Arm


@for_household
def my_trials(request: HttpRequest, household: Household) -> HttpResponse:
    deliveries, trials = (
        taking_part.deliveries(household),
        taking_part.trials_of(household, now=timezone.now()),
    )
    context = {
        "trials": [(trial, deliveries.filter(arm__trial=trial).first()) for trial in trials],
        "page": page_of(request, deliveries),
    }
    return render(request, "trials/mine.html", context)


@for_household
@require_POST
def say_done(request: HttpRequest, household: Household, delivery_id: int) -> HttpResponse:
    challenges = taking_part.deliveries(household).filter(arm__kind=Arm.Kind.CHALLENGE)
    delivery = get_object_or_404(challenges, pk=delivery_id)
    taking_part.say_done(delivery, done=request.POST.get("done") == "yes", now=timezone.now())
    if request.headers.get("HX-Request"):
        return render(request, "trials/_done.html", {"delivery": delivery})
    return redirect("my_trials")


@for_household
@require_POST
def leave(request: HttpRequest, household: Household, trial_id: int) -> HttpResponse:
    for trial in taking_part.trials_of(household, now=timezone.now()):
        if trial.pk == trial_id:
            taking_part.leave(household, trial, now=timezone.now())
            messages.success(request, _("You have left. You will get nothing more from it."))
    return redirect("my_trials")
