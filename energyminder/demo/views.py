from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from energyminder.demo.roles import ROLES, account_of
from meters import codes
from meters.models import Invitation


@login_not_required
def step_in(request: HttpRequest) -> HttpResponse:
    if (role := request.POST.get("role")) in ROLES:
        login(request, account_of(role))
        return redirect("home")
    letter = Invitation.objects.order_by("meter__identifier").last()
    context = {"roles": ROLES, "code": letter and codes.display(letter.code)}
    return render(request, "demo/roles.html", context)
