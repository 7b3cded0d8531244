"""The operator's pages for invitation letters, each with a code and a QR code of its link."""

from dataclasses import dataclass
from typing import NamedTuple

from allauth.account.decorators import reauthentication_required
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from common.tables.writing import to_csv
from households.access import for_role
from households.models import Role, Study
from households.queries import absolute_url, current_study
from meters import queries
from meters.invitations.forms import BatchForm, LetterForm
from meters.invitations.qr import QrCode, qr_code
from meters.invitations.signals import letters_taken
from meters.models import Invitation
from meters.occupancies import operations as occupancies

LETTERS_IN_A_BATCH = 250  # a browser's print preview stalls on many more

DEFAULT_TEXT = _(
    "Dear resident,\n\n"
    "Why does one home use more electricity than another? We invite you to find out with your "
    "neighbours.\n\n"
    "See your home's use beside others, answer a few quick questions, and get an audit that "
    "explains your use. It takes about five minutes.\n\n"
    "Taking part is free, and your choice. Other households never see your readings or answers, "
    "and you can leave and delete your data at any time."
)


class Batch(NamedTuple):
    """Letters to print at once. It is named by its meters, so using a code does not shift it."""

    first: str
    last: str
    letters: int


@dataclass(frozen=True)
class PrintedLetter:
    meter: str
    code: str
    link: str

    @property
    def qr(self) -> QrCode:
        return qr_code(self.link)


def batches(invitations: QuerySet[Invitation]) -> list[Batch]:
    """Split the invitations into batches that a browser can print."""
    meters = list(invitations.values_list("meter__identifier", flat=True))
    starts = range(0, len(meters), LETTERS_IN_A_BATCH)
    parts = [meters[start : start + LETTERS_IN_A_BATCH] for start in starts]
    return [Batch(part[0], part[-1], len(part)) for part in parts]


@for_role(Role.OPERATOR)
def mailing(request: HttpRequest) -> HttpResponse:
    """Let the operator word the letter, and give every unclaimed meter a code."""
    form = LetterForm(request.POST or None, initial={"text": _text()})
    if form.is_valid():
        Study.objects.update(letter_text=form.cleaned_data["text"])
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
    """Show one batch of letters, ready to print."""
    form, chosen = BatchForm(request.GET), queries.invitations().none()
    if form.is_valid():
        between = form.cleaned_data["first"], form.cleaned_data["last"]
        chosen = queries.invitations().filter(meter__identifier__range=between)
    # Codes that were issued since may have joined the batch.
    _header, *rows = queries.mailing_rows(chosen[: 2 * LETTERS_IN_A_BATCH], request)
    letters = [PrintedLetter(*row) for row in rows]
    if len(letters) > 1:  # a single letter is no mailing
        letters_taken.send(Invitation, now=timezone.now())
    context = {"letters": letters, "text": _text(), "address": absolute_url("/", request)}
    return render(request, "meters/invitations/sheets.html", context)


@for_role(Role.OPERATOR)
@reauthentication_required
def spreadsheet(request: HttpRequest) -> HttpResponse:
    """Return every working code as a CSV file, for a mail merge."""
    rows = queries.mailing_rows(queries.invitations(), request)
    if queries.invitations().exists():
        letters_taken.send(Invitation, now=timezone.now())
    attachment = {"Content-Disposition": 'attachment; filename="letters.csv"'}
    return HttpResponse(to_csv(rows), content_type="text/csv", headers=attachment)


def _text() -> str:
    return current_study().letter_text or str(DEFAULT_TEXT)
