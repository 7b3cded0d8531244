"""The front page and the account page."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from energyminder import navigation
from households.access import signed_in_user
from households.accounts.forms import PENDING_CODE
from households.models import Role, Study
from households.queries import current_study, household_of
from meters.queries import current_occupancy


@login_not_required
def home(request: HttpRequest) -> HttpResponse:
    """Welcome a visitor, or send a user to the page that they need first."""
    if not request.user.is_authenticated:
        return render(request, "energyminder/welcome.html")
    household = household_of(request.user)
    has_code = PENDING_CODE in request.session or (household and household.pending_code)
    if has_code and not current_study().closed_at:
        return redirect("link_meter")
    user = signed_in_user(request)
    if user.is_operator and current_study().state == Study.State.DRAFT:
        return redirect("checklist")
    if Role.ANALYST in user.roles:
        return redirect("progress")
    sections = navigation.menu(user.roles, request.path).sections
    return redirect(sections[0].start if sections else "usage")


def account(request: HttpRequest) -> HttpResponse:
    household = household_of(request.user)
    context = {"household": household, "occupancy": household and current_occupancy(household)}
    return render(request, "energyminder/account.html", context)
