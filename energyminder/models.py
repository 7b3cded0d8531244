"""The site's own tables: exports and mailings, the log of who took them, and backups."""

from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from common.formatting import grouped
from households.models import User
from jobs.models import JobRecord
from meters.models import Meter
from trials.models import Trial
from trials.models.design import MAX_WEEKS

EXPORT_KEPT_FOR = MAILING_KEPT_FOR = timedelta(days=1)


def export_folder() -> Path:
    return settings.DATA_DIR / "exports"


class Export(JobRecord):
    """A bundle that was asked for on the page or through the API, and waits to be fetched."""

    requested_by = models.ForeignKey(User, models.SET_NULL, null=True)
    households = models.JSONField(default=list)  # whose data it holds
    hourly = models.BooleanField(default=False)  # hourly readings were asked for
    hourly_households = models.JSONField(default=list)  # whose hours it holds

    def __str__(self) -> str:
        return f"Export {self.pk}"

    @property
    def path(self) -> Path:
        return export_folder() / f"{self.pk}.zip"


class LeftOut(models.TextChoices):
    """Why a meter gets no report."""

    REFUSING = "refusing", _("their household has withdrawn, was erased or wants none")
    UNREAD = "unread", _("they have under a week of readings in the month, or since a move")
    IMPLAUSIBLE = "implausible", _("their readings are implausible, or never count")


class Mailing(JobRecord):
    """One month's home reports for the post. The command's is never stored."""

    class HoldBack(models.IntegerChoices):
        TENTH = 10, _("A tenth of the meters")
        FIFTH = 20, _("A fifth of the meters")
        HALF = 50, _("Half of the meters")
        NONE = 0, _("None: print for every meter")

    month = models.DateField()  # its first day
    meters = models.JSONField(default=list, blank=True)  # ids; empty for all
    hold_back = models.PositiveSmallIntegerField(
        _("control to hold back"), choices=HoldBack, default=HoldBack.FIFTH
    )
    # For the meters whose household has chosen none. Empty for the study's main one.
    language = models.CharField(max_length=10, blank=True, default="")
    # For the trial that a first mailing starts.
    posted_on = models.DateField()
    weeks = models.PositiveSmallIntegerField(
        _("weeks to score"),
        default=26,
        validators=[MinValueValidator(1), MaxValueValidator(MAX_WEEKS)],
    )

    trial = models.ForeignKey(Trial, models.CASCADE, null=True)
    left_out = models.JSONField(default=dict)  # counts, by `LeftOut`

    def __str__(self) -> str:
        return f"Mailing {self.pk}"

    @property
    def reasons(self) -> list[str]:
        """Return a sentence for each reason for which meters were left out."""
        words = _("Meters left out, as %(reason)s: %(count)s.")
        return [
            words % {"reason": reason.label, "count": grouped(count)}
            for reason in LeftOut
            if (count := self.left_out.get(reason))
        ]


class MailingEntry(models.Model):
    """A meter's report that waits to be printed. A meter of the control has no part or report."""

    mailing = models.ForeignKey(Mailing, models.CASCADE, related_name="entries")
    meter = models.ForeignKey(Meter, models.CASCADE)
    since = models.DateField()  # the last move that was known
    part = models.PositiveSmallIntegerField(null=True)
    report = models.JSONField(null=True)

    def __str__(self) -> str:
        return f"Meter {self.meter_id} in mailing {self.mailing_id}"


class Disclosure(models.Model):
    """The export log: one row for each time that personal data left the portal."""

    class Channel(models.TextChoices):
        PAGE = "page", _("on the page")
        API = "api", _("through the API")
        COMMAND = "command", _("by command")

    # Text, so that it outlasts the account. For a command, the system's user name.
    recipient = models.CharField(max_length=254)
    channel = models.CharField(max_length=10, choices=Channel)
    households = models.PositiveIntegerField()
    hourly_households = models.PositiveIntegerField(default=0)  # those whose hours it held
    report_month = models.DateField(null=True)  # for home reports; None for an export
    disclosed_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Disclosure at {self.disclosed_at}"


class LetterDay(models.Model):
    """A day on which invitation letters were printed or downloaded."""

    day = models.DateField(unique=True)

    def __str__(self) -> str:
        return f"Letters on {self.day}"


class Backup(models.Model):
    """When the newest backup was taken, for the status page."""

    taken_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Backup at {self.taken_at}"
