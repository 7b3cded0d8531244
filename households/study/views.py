"""The operator's pages for the study's settings, and its logo and accent."""

from copy import copy

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST

from common.refusals import show_refusal
from households import queries
from households.access import for_role, signed_in_user
from households.consent.editing import ConsentTextForm
from households.consent.queries import languages_without_a_wording
from households.mail import subscriptions
from households.models import Logo, Role, Study
from households.study import operations, palette
from households.study.forms import StudyForm


@for_role(Role.OPERATOR)
def study_settings(request: HttpRequest, form_class: type[StudyForm]) -> HttpResponse:
    """Show the settings. The form is passed in, since it also holds a price of the tariffs'."""
    study = copy(queries.current_study())  # a form changes its instance, even when it refuses
    form = form_class(request.POST or None, request.FILES or None, instance=study)
    if form.is_valid():
        with show_refusal(form):
            form.apply()
            return _saved(request, "study_settings")
    return render(request, "households/study/study.html", {"form": form})


@for_role(Role.OPERATOR)
def consent_text(request: HttpRequest) -> HttpResponse:
    form = ConsentTextForm(request.POST or None, current=queries.current_consent_text())
    if form.is_valid():
        operations.save_consent_text(form.wordings, now=timezone.now())
        if unchanged := form.left_behind():
            words = _("These wordings have not changed, so check that they still agree: %(names)s.")
            messages.warning(request, words % {"names": ", ".join(unchanged)})
        return _saved(request, "consent_text")
    context = {"form": form, "lacking": languages_without_a_wording()}
    return render(request, "households/study/consent_text.html", context)


@for_role(Role.OPERATOR)
@require_POST
def send_test_mail(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    with show_refusal(request):
        subscriptions.send_test(user, now=timezone.now())
        said = _(
            "The mail server took a test for %(email)s. Check that it arrives, and not as spam."
        )
        messages.success(request, said % {"email": user.email})
    return redirect("checklist")


@login_not_required
@cache_control(public=True, max_age=365 * 24 * 3600, immutable=True)
def logo(request: HttpRequest, digest: str) -> HttpResponse:
    return HttpResponse(get_object_or_404(Logo, digest=digest).png, content_type="image/png")


@login_not_required
@cache_control(public=True, max_age=24 * 3600)
def accent(request: HttpRequest, digits: str) -> HttpResponse:
    """Serve the accent as a file, since no page may have inline styles."""
    return HttpResponse(palette.stylesheet(f"#{digits}"), content_type="text/css")


def _saved(request: HttpRequest, page: str) -> HttpResponse:
    messages.success(request, _("Settings saved."))
    return redirect("checklist" if queries.current_study().state == Study.State.DRAFT else page)
