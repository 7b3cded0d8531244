"""Emailing each month's report, once, to a household that asks for it."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from allauth.account.models import EmailAddress
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone, translation

from audits.comparison.queries import newest_comparison
from audits.models import EmailedReport
from audits.reports.queries import report_of
from audits.summary.queries import summary_of
from common.request_cache import one_request
from households.languages.queries import language_of
from households.mail import sending, subscriptions
from households.models import Household, Subscription
from households.queries import participants

WAITS_FOR_OTHERS = timedelta(days=10)  # after the month, for the readings to compare it with


def due(*, now: datetime) -> QuerySet[Household]:
    """Return the households whose newest whole month has not gone to their confirmed address."""
    comparison, reached = newest_comparison(), timezone.localdate(now) - WAITS_FOR_OTHERS
    if comparison and comparison.last_day:
        reached = max(reached, comparison.last_day + timedelta(1))
    confirmed = EmailAddress.objects.filter(
        user=OuterRef("user"), email__iexact=OuterRef("user__email"), verified=True
    )
    is_new = Q(emailed_report=None) | Q(emailed_report__month__lt=F("usage_summary__whole_month"))
    return participants().filter(
        is_new,
        Exists(confirmed),
        user__in=_subscribed().values("user"),
        usage_summary__whole_month__lt=reached.replace(day=1),
    )


def send_due(*, now: datetime) -> None:
    sending.send(_letters(now), now=now)


@dataclass
class ReportLetter(sending.Letter):
    household: int
    month: date
    month_before: date | None  # that went last

    def claim(self, now: datetime) -> bool:
        still_due = due(now=now).filter(pk=self.household, usage_summary__whole_month=self.month)
        if not (still_due.exists() and super().claim(now)):
            return False
        EmailedReport.objects.update_or_create({"month": self.month}, household_id=self.household)
        return True

    def release(self) -> None:
        super().release()
        record = EmailedReport.objects.filter(pk=self.household)
        if self.month_before:
            record.update(month=self.month_before)
        else:
            record.delete()


def _letters(now: datetime) -> Iterator[ReportLetter]:
    households = due(now=now).select_related("emailed_report", "user")
    for household in sending.random_batch(households):
        # As one request, so that its readings are fetched once.
        with one_request(), translation.override(language_of(household.user)):
            summary = summary_of(household)
            month = summary.stored.whole_month if summary else None
            report = report_of(household, month) if month else None
        subscription = _subscribed().filter(user=household.user_id).first()
        if report and subscription:
            before = (
                household.emailed_report.month if hasattr(household, "emailed_report") else None
            )
            template, context = "audits/reports/email/report", {"report": report}
            yield ReportLetter(subscription, template, context, household.pk, report.month, before)


def _subscribed() -> QuerySet[Subscription]:
    return subscriptions.subscribed(Subscription.Topic.REPORT)
