"""Asking for a mailing and handing it over. No report leaves without an entry in the log."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from audits.reports.report import Report, converter
from audits.reports.sheets import Sheet
from common.formatting import written
from common.period import Period
from common.tables.errors import quote
from energyminder.mailings import storage
from energyminder.mailings.tasks import prepare_mailing
from energyminder.models import Disclosure, Mailing, MailingEntry
from households.languages.links import in_language
from households.models import User
from households.queries import absolute_url, current_study, locked_study
from households.study.operations import refuse_if_closed
from jobs.models import UNFINISHED
from jobs.operations import enqueue_for
from meters import queries as meter_queries
from meters.invitations import codes
from meters.occupancies.operations import invite_unclaimed
from trials.mailings import operations as trial_operations
from trials.mailings.queries import current_trial
from trials.queries import today_at

POSTED_WITHIN = timedelta(days=60)


def check(mailing: Mailing, *, now: datetime) -> None:
    """Refuse a mailing that names an unknown meter, has an unlikely date or would spoil a trial."""
    first, last = Period.month_of(mailing.month).end, today_at(now) + POSTED_WITHIN
    if not first <= mailing.posted_on <= last:
        words = _("The day of posting must be from %(first)s, after the month, to %(last)s.")
        raise ValidationError(
            words % {"first": written(first, "j M Y"), "last": written(last, "j M Y")}
        )
    known = set(meter_queries.meters().values_list("identifier", flat=True))
    if unknown := [meter for meter in mailing.meters if meter not in known]:
        words = _("Unknown meters: %(count)s, such as %(meter)s. Ids are text: 007 is not 7.")
        raise ValidationError(words % {"count": len(unknown), "meter": quote(unknown[0])})
    if not mailing.hold_back and (trial := current_trial()) and not trial.is_over(today_at(now)):
        words = _(
            "The control is held back until %(day)s. To print for it sooner, stop its trial on "
            "the Trials page."
        )
        raise ValidationError(words % {"day": written(trial.period.last_day, "j M Y")})


@transaction.atomic
def request_mailing(mailing: Mailing, *, now: datetime) -> None:
    """Queue a mailing, which replaces the one before."""
    locked_study()
    check(mailing, now=now)
    if Mailing.objects.filter(job__status__in=UNFINISHED).exists():
        raise ValidationError(_("A mailing is being prepared. Please wait for it."))
    Mailing.objects.all().delete()
    mailing.created_at = now
    enqueue_for(prepare_mailing, mailing)


def hand_over(mailing: Mailing, part: int | None, *, by: User, now: datetime) -> list[MailingEntry]:
    """Log and return one part of a stored mailing's reports, or all of them."""
    entries = mailing.entries.order_by("pk")
    wanted = entries.exclude(part=None) if part is None else entries.filter(part=part)
    if not (reports := storage.still_allowed(wanted.select_related("meter"))):
        raise ValidationError(_("These reports are no longer available. Please prepare new ones."))
    drawn = [] if mailing.trial_id else storage.still_allowed(entries.defer("report"))
    with transaction.atomic():  # only now, since a city's reports are slow to read
        locked_study()  # or two parts fetched at once would each start a trial
        mailing.refresh_from_db()
        settle_trial(mailing, drawn, by=by, now=now)
        mailing.save(update_fields=["trial"])
        log(mailing, len(reports), recipient=by.email, channel=Disclosure.Channel.PAGE, now=now)
    return reports


@transaction.atomic
def settle_trial(
    mailing: Mailing, entries: Sequence[MailingEntry], *, by: User | None, now: datetime
) -> None:
    """Start the trial of a new control, or release an old one, now that the reports go out.

    A mailing that is prepared and never fetched leaves no trial behind.
    """
    refuse_if_closed(locked_study())
    if (trial := current_trial()) and trial != mailing.trial:
        if mailing.hold_back or not trial.is_over(today_at(now)):
            words = _("Another mailing has drawn a control since. Please prepare this one again.")
            raise ValidationError(words)
        trial_operations.release_control(trial, now=now)
    control = [each.meter_id for each in entries if each.part is None]
    if control and mailing.trial is None:
        mailed = [each.meter_id for each in entries if each.part]
        mailing.trial = trial_operations.start_trial(
            mailed, control, start=mailing.posted_on, weeks=mailing.weeks, by=by, now=now
        )


def log(mailing: Mailing, count: int, *, recipient: str, channel: str, now: datetime) -> None:
    Disclosure.objects.create(
        recipient=recipient,
        channel=channel,
        households=count,
        report_month=mailing.month,
        disclosed_at=now,
    )


def join_codes() -> dict[int, str]:
    """Return each unclaimed meter's code. One that is already in the post stays the same."""
    return dict(invite_unclaimed().values_list("meter", "code"))


def sheets(
    entries: Sequence[MailingEntry], by_meter: dict[int, str], request: HttpRequest | None = None
) -> Iterator[Sheet]:
    """Yield each report with its meter's code, or else with the link to the portal."""
    study = current_study()
    for entry in entries:
        report, meter = converter.structure(entry.report, Report), entry.meter.identifier
        code = codes.display(by_meter.get(entry.meter_id, ""))
        path = reverse("join", args=[code]) if code else reverse("home_report")
        link = absolute_url(in_language(path, report.language), request)
        yield Sheet(study, report, link, meter, code)
