"""The pages that lead to the utility and back, and from there to the customer's meter."""

import time
from collections.abc import Callable
from functools import wraps
from typing import Any

from allauth.account.adapter import get_adapter as get_account_adapter
from allauth.account.decorators import reauthentication_required
from allauth.account.internal.flows.reauthentication import resume_request
from allauth.account.utils import get_next_redirect_url, passthrough_next_redirect_url
from allauth.decorators import rate_limit
from allauth.socialaccount import views as allauth_views
from allauth.socialaccount.adapter import get_adapter
from allauth.socialaccount.internal.flows.connect import disconnect as disconnect_account
from allauth.socialaccount.providers.base import AuthProcess, ProviderException
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from common.refusals import show_refusal
from energyminder.joining.operations import start_without_code
from energyminder.sign_in import claims, confirming, operations, queries
from energyminder.sign_in.adapters import failure, provider_failure
from energyminder.sign_in.forms import CustomerSignupForm, NamedMeterForm
from households.access import for_household, signed_in_user
from households.models import Household
from meters.occupancies.operations import first_possible_day
from meters.queries import current_occupancy, records_begin

View = Callable[..., HttpResponseBase]


def if_set_up(view: View) -> View:
    """Hide a view while the utility's sign-in is off."""

    @wraps(view)
    def guarded(request: HttpRequest) -> HttpResponseBase:
        if not settings.OIDC:
            raise Http404
        return view(request)

    return guarded


@login_not_required
@if_set_up
@require_POST
def start(request: HttpRequest) -> HttpResponse:
    """Sign in through the utility, or connect it to the account that is signed in."""
    connects = request.user.is_authenticated and not queries.customer_of(signed_in_user(request))
    process = AuthProcess.CONNECT if connects else AuthProcess.LOGIN
    return _hand_over(request, process, get_next_redirect_url(request))


@rate_limit(action="ask_utility")
def _hand_over(
    request: HttpRequest, process: str, next_url: str | None, **parameters: str
) -> HttpResponse:
    """Send the browser to the provider, by a page that moves on at once.

    Browsers hold every redirect after a form to `form-action`, which would then have to list all
    the hosts that the provider passes through.
    """
    try:
        url = get_adapter().get_provider(request).start(process, next_url, **parameters)
    except ProviderException as error:
        return provider_failure(request, error)
    response = render(request, "energyminder/sign_in/leaving.html", {"url": url})
    response["Refresh"] = f"0; url={url}"
    return response


@login_not_required
@if_set_up
@require_GET
def callback(request: HttpRequest) -> HttpResponse:
    try:
        return get_adapter().get_provider(request).finish()
    except ProviderException as error:
        return provider_failure(request, error)


class SignupView(allauth_views.SignupView):
    form_class = CustomerSignupForm

    def get_authenticated_redirect_url(self) -> str:
        return reverse("account")

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        """Refuse a form that was left open, since someone else may have found it."""
        waited = time.time() - self.sociallogin.state["started_at"]
        if waited > claims.BELIEVED_FOR.total_seconds():
            return failure(request, "expired", status=400)
        return super().post(request, *args, **kwargs)


signup = if_set_up(SignupView.as_view())


def confirm(request: HttpRequest) -> HttpResponse:
    """Take the place of the page that asks for the password again, for those who have none."""
    user = signed_in_user(request)
    method = get_account_adapter().get_reauthentication_methods(user)[0]
    here = passthrough_next_redirect_url(request, method["url"], "next")
    if method["id"] != confirming.METHOD:
        return redirect(here)
    is_confirmed = confirming.is_recent(request)
    if request.method == "POST" and is_confirmed:
        return resume_request(request) or redirect("account")
    if request.method == "POST" and queries.customer_of(user):
        return _hand_over(request, AuthProcess.REDIRECT, here, **confirming.AFRESH)
    return render(request, "energyminder/sign_in/confirm.html", {"is_confirmed": is_confirmed})


@if_set_up
@require_POST
@reauthentication_required
def disconnect(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    if not user.has_usable_password():
        messages.error(request, _("Set a password first, or you could not sign in again."))
    elif customer := queries.customer_of(user):
        disconnect_account(request, customer)
    return redirect("account")


@if_set_up
@for_household
def link_meter(request: HttpRequest, household: Household) -> HttpResponse:
    """Link a meter that the utility has named, or say why none can be."""
    now, today = timezone.now(), timezone.localdate()
    named = queries.named_meters(household, now=now)
    if occupancy := current_occupancy(household):
        if not queries.seems_left(occupancy, named or []):
            return redirect("usage")
        context = {"occupancy": occupancy, "named": named}
        return render(request, "energyminder/sign_in/other_meter.html", context)
    chosen = _chosen(named or [], request.GET.get("meter"))
    if not (chosen and chosen.meter) or chosen.obstacle:
        return render(request, "energyminder/sign_in/meters.html", {"named": named})
    form = NamedMeterForm(request.POST or None, records_begin=records_begin(today=today))
    form.ask_about(first_possible_day(chosen.meter, household, today=today))
    if form.is_valid():
        with show_refusal(form):
            moved_in = form.cleaned_data["moved_in"]
            start_without_code(household, chosen.meter, moved_in=moved_in, now=now)
            operations.follow_claim(household, now=now)
            messages.success(request, _("Your meter is linked."))
            return redirect("usage")
    return render(request, "energyminder/sign_in/link_meter.html", {"form": form, "chosen": chosen})


def _chosen(named: list[queries.NamedMeter], identifier: str | None) -> queries.NamedMeter | None:
    """Return the meter with this id, or without an id the only one."""
    matching = [each for each in named if identifier in (None, each.identifier)]
    return matching[0] if len({each.identifier for each in matching}) == 1 else None
