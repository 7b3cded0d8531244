from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from energyminder.demo.roles import ROLES, email_of
from households.models import User
from meters import codes
from meters.models import Invitation


@login_not_required
def step_in(request: HttpRequest) -> HttpResponse:
    if (role := request.POST.get("role")) in ROLES:
        login(request, get_object_or_404(User, email=email_of(role)))
        return redirect("home")
    letter = Invitation.objects.order_by("meter__identifier").last()
    context = {"roles": ROLES, "code": letter and codes.display(letter.code)}
    return render(request, "demo/roles.html", context)
