from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from households.access import signed_in_user
from households.forms import PENDING_CODE
from households.models import Role
from households.queries import household_of
from meters.queries import current_occupancy

STAFF_HOMES = {Role.OPERATOR: "study_settings", Role.MODERATOR: "queue", Role.ANALYST: "analyses"}


@login_not_required
def home(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated:
        return render(request, "site/welcome.html")
    household = household_of(request.user)
    if PENDING_CODE in request.session or (household and household.pending_code):
        return redirect("link_meter")
    roles = signed_in_user(request).roles
    staff_pages = (page for role, page in STAFF_HOMES.items() if role in roles)
    return redirect(next(staff_pages, "usage"))


def account(request: HttpRequest) -> HttpResponse:
    household = household_of(request.user)
    context = {"household": household, "occupancy": household and current_occupancy(household)}
    return render(request, "site/account.html", context)
