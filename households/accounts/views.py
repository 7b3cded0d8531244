"""The pages for one's own API tokens, and the operator's pages for other people's accounts."""

from allauth.account.adapter import get_adapter
from allauth.account.decorators import reauthentication_required
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from common.pagination import SearchForm, page_of
from common.refusals import show_refusal
from households import queries
from households.access import for_role, signed_in_user
from households.accounts import operations, tokens
from households.accounts.forms import AccessForm, StaffForm, TokenForm
from households.models import Household, Role, User


@reauthentication_required(allow_get=True)
def api_tokens(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    form, secret = TokenForm(request.POST or None, user=user), ""
    if form.is_valid():
        with show_refusal(form):
            secret = tokens.issue(user, **form.cleaned_data, now=timezone.now())
            form = TokenForm(user=user)
    context = {
        "form": form,
        "secret": secret,
        "first_url": queries.absolute_url(reverse("v1:me"), request),
        "tokens": user.api_tokens.order_by("-pk"),
    }
    return render(request, "households/accounts/tokens.html", context)


@require_POST
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    get_object_or_404(signed_in_user(request).api_tokens, pk=token_id).delete()
    messages.success(request, _("The token no longer works."))
    return redirect("api_tokens")


@for_role(Role.OPERATOR)
def people(request: HttpRequest) -> HttpResponse:
    """List the accounts, and add a member of staff."""
    form = StaffForm(request.POST or None)
    if form.is_valid():
        with show_refusal(form, "email"):
            return _add_staff(request, form)
    search = SearchForm(request.GET).words
    context = {"page": page_of(request, queries.people(search)), "search": search, "form": form}
    return render(request, "households/accounts/people.html", context)


@for_role(Role.OPERATOR)
@reauthentication_required(allow_get=True)
def person(request: HttpRequest, user_id: int) -> HttpResponse:
    """Show one account, and change its roles or block it."""
    user = get_object_or_404(User, pk=user_id)
    initial = {"roles": user.granted_roles, "active": user.is_active}
    form = AccessForm(request.POST or None, initial=initial)
    if form.is_valid():
        with show_refusal(form):
            operations.set_access(user, **form.cleaned_data, by=signed_in_user(request))
            messages.success(request, _("Access saved for %(email)s.") % {"email": user.email})
            return redirect("people")
    context = {"person": user, "form": form, "takes_part": queries.household_of(user) is not None}
    if household := Household.objects.filter(user=user).first():  # also one that has withdrawn
        context["occupancies"] = household.occupancies.select_related("meter").order_by("-pk")
    return render(request, "households/accounts/person.html", context)


@for_role(Role.OPERATOR)
@require_POST
@reauthentication_required
def reset_link(request: HttpRequest, user_id: int) -> HttpResponse:
    return _show_reset_link(request, get_object_or_404(User, pk=user_id))


@for_role(Role.OPERATOR)
@require_POST
@reauthentication_required
def drop_second_factor(request: HttpRequest, user_id: int) -> HttpResponse:
    """Turn off another person's second factor. One's own goes only under Account."""
    others = User.objects.exclude(pk=signed_in_user(request).pk)
    operations.drop_second_factor(user := get_object_or_404(others, pk=user_id))
    get_adapter(request).send_notification_mail("mfa/email/totp_deactivated", user)
    messages.success(request, _("They now sign in with their password alone."))
    return redirect("person", user_id)


@reauthentication_required
def _add_staff(request: HttpRequest, form: StaffForm) -> HttpResponse:
    user = operations.add_staff(**form.cleaned_data, by=signed_in_user(request))
    return _show_reset_link(request, user)


def _show_reset_link(request: HttpRequest, user: User) -> HttpResponse:
    link = queries.absolute_url(operations.password_reset_path(user), request)
    return render(request, "households/accounts/reset_link.html", {"person": user, "link": link})
