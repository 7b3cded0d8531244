"""The operator's page for days of moving in."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from common.file_messages import in_words
from common.pagination import page_of
from common.tables.errors import BadFile
from households.access import for_role
from households.models import Role
from meters import queries
from meters.moves.forms import MovesForm
from meters.moves.operations import import_moves


@for_role(Role.OPERATOR)
def moves(request: HttpRequest) -> HttpResponse:
    today = timezone.localdate()
    form = MovesForm(request.POST, request.FILES) if request.method == "POST" else MovesForm()
    if form.is_valid():
        given = form.cleaned_data
        try:
            stored = import_moves(
                form.source, given["dates"], replace=given["replace"], today=today
            )
        except BadFile as error:
            form.add_error("file", in_words(error.message))
        else:
            messages.success(request, str(stored))
            return redirect("moves")
    context = {
        "form": form,
        "page": page_of(request, queries.changed_hands(today=today)),
        "meters": queries.meters().count(),
        "unknown": queries.of_unknown_residents().count(),
    }
    return render(request, "meters/moves/moves.html", context)
