"""The operator's pages for invitation letters, each with a code and a QR code of its link."""

from dataclasses import dataclass
from typing import NamedTuple

from allauth.account.decorators import reauthentication_required
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from common.tables.writing import to_csv
from households.access import for_role
from households.languages.links import in_language
from households.models import Role
from households.queries import absolute_url, current_study
from meters import queries
from meters.invitations import codes
from meters.invitations.forms import BatchForm, LetterForm
from meters.invitations.qr import QrCode, qr_code
from meters.invitations.signals import letters_taken
from meters.invitations.wording import letter_text
from meters.models import Invitation
from meters.occupancies import operations as occupancies

LETTERS_IN_A_BATCH = 250  # in one language. A browser's print preview stalls on many more.


class Batch(NamedTuple):
    """Letters to print at once. It is named by its meters, so using a code does not shift it."""

    first: str
    last: str
    letters: int


@dataclass(frozen=True)
class Side:
    """A meter's letter in one language."""

    language: str
    text: str
    address: str
    link: str

    @property
    def qr(self) -> QrCode:
        return qr_code(self.link)


@dataclass(frozen=True)
class PrintedLetter:
    meter: str
    code: str
    sides: list[Side]


def batches(invitations: QuerySet[Invitation]) -> list[Batch]:
    """Split the invitations into batches that a browser can print."""
    meters = list(invitations.values_list("meter__identifier", flat=True))
    size = LETTERS_IN_A_BATCH // len(current_study().languages)
    parts = [meters[start : start + size] for start in range(0, len(meters), size)]
    return [Batch(part[0], part[-1], len(part)) for part in parts]


@for_role(Role.OPERATOR)
def mailing(request: HttpRequest) -> HttpResponse:
    """Let the operator word the letter, and give every unclaimed meter a code."""
    form = LetterForm(request.POST or None)
    if form.is_valid():
        form.save()
        occupancies.invite_unclaimed()
        messages.success(request, _("The letters are ready to print."))
        return redirect("letters")
    context = {
        "form": form,
        "uninvited": queries.uninvited().count(),
        "batches": batches(queries.invitations()),
        "address": absolute_url("/", request),
    }
    return render(request, "meters/invitations/letters.html", context)


@for_role(Role.OPERATOR)
@reauthentication_required
def sheets(request: HttpRequest) -> HttpResponse:
    """Show one batch of letters, ready to print in one language or in all the study's."""
    form, chosen = BatchForm(request.GET), queries.invitations().none()
    if form.is_valid():
        between = form.cleaned_data["first"], form.cleaned_data["last"]
        chosen = queries.invitations().filter(meter__identifier__range=between)
    study, only = current_study(), form.cleaned_data.get("language")
    languages = [only] if only in study.languages else list(study.languages)
    texts = {each: letter_text(study, each) for each in languages}
    # Codes that were issued since may have joined the batch.
    letters = [_printed(each, texts, request) for each in chosen[: 2 * LETTERS_IN_A_BATCH]]
    if len(letters) > 1:  # a single letter is no mailing
        letters_taken.send(Invitation, now=timezone.now())
    context = {"letters": letters, "languages": languages}
    return render(request, "meters/invitations/sheets.html", context)


def _printed(invitation: Invitation, texts: dict[str, str], request: HttpRequest) -> PrintedLetter:
    code = codes.display(invitation.code)
    paths = "/", reverse("join", args=[code])
    sides = [
        Side(
            language, text, *(absolute_url(in_language(path, language), request) for path in paths)
        )
        for language, text in texts.items()
    ]
    return PrintedLetter(invitation.meter.identifier, code, sides)


@for_role(Role.OPERATOR)
@reauthentication_required
def spreadsheet(request: HttpRequest) -> HttpResponse:
    """Return every working code as a CSV file, for a mail merge."""
    rows = queries.mailing_rows(queries.invitations(), request)
    if queries.invitations().exists():
        letters_taken.send(Invitation, now=timezone.now())
    attachment = {"Content-Disposition": 'attachment; filename="letters.csv"'}
    return HttpResponse(to_csv(rows), content_type="text/csv", headers=attachment)
