"""The study's settings and its logo."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext_lazy as _

from households.models.translatable import Translatable
from households.study.palette import DEFAULT_ACCENT, LIGHT, Palette, palette_of

DEFAULT_NAME = "EnergyMinder"


def key_digest() -> str:
    """Return a digest of the secret key, by which a study notices that the key has changed."""
    return salted_hmac("study", "", algorithm="sha256").hexdigest()


class Study(Translatable):
    """The one row of settings. Its `language` is the study's main one."""

    TRANSLATED = ("letter_text", "outside_factors")

    class State(models.TextChoices):
        DRAFT = "draft", _("Draft")
        OPEN = "open", _("Open")
        CLOSED = "closed", _("Closed")

    class AuditMethod(models.TextChoices):
        SCREENED = "screened", _("Screened: only what passes a test for chance")
        PAPER = "paper", _("Paper: the published method, which also reports noise")

    class Routing(models.TextChoices):
        EVIDENCE = "evidence", _("By evidence: promising questions are asked most")
        EVEN = "even", _("Even: every question has the same chance, for a replication")

    name = models.CharField(_("name"), max_length=80, default=DEFAULT_NAME)
    contact = models.CharField(
        _("contact"),
        max_length=200,
        blank=True,
        help_text=_("How households reach you, such as an email address or a phone number."),
    )
    other_languages = models.JSONField(default=list, blank=True)
    time_zone = models.CharField(_("time zone"), max_length=64, blank=True)
    time_zone_locked = models.BooleanField(default=False)
    currency = models.CharField(_("currency symbol"), max_length=5, default="$")
    audit_method = models.CharField(
        _("audit method"), max_length=10, choices=AuditMethod, default=AuditMethod.SCREENED
    )
    routing = models.CharField(
        _("order of questions"), max_length=10, choices=Routing, default=Routing.EVIDENCE
    )
    outside_factors = models.TextField(
        _("note on outside factors"),
        max_length=500,
        blank=True,
        help_text=_("Shown on every audit: a cold month, a long power cut, a change of price."),
    )
    retention_days = models.PositiveSmallIntegerField(
        _("days that personal data is kept after closing"),
        default=365,
        validators=[MinValueValidator(1), MaxValueValidator(3660)],
        help_text=_("Then all accounts of households, readings and answers are erased for good."),
    )
    day_view = models.CharField(max_length=10, blank=True)  # an experiment's winner; empty: bars
    letter_text = models.TextField(blank=True)  # empty: the default
    accent = models.CharField(  # empty: the default
        _("accent colour"),
        max_length=7,
        blank=True,
        validators=[RegexValidator(r"\A#[0-9a-f]{6}\Z", _("Write a colour like #0b6b5d."))],
        help_text=_(
            "For buttons, links, charts, letters and reports. Where text in it would be hard to "
            "read, it is made darker, or lighter on a dark screen."
        ),
    )
    logo = models.ForeignKey("Logo", models.SET_NULL, null=True, blank=True)

    key_digest = models.CharField(max_length=64, default=key_digest)  # of the key that it runs with
    consent_checked_at = models.DateTimeField(null=True, blank=True)
    starters_chosen_at = models.DateTimeField(null=True, blank=True)
    mail_tested_at = models.DateTimeField(null=True, blank=True)
    opened_at = models.DateTimeField(null=True, blank=True)
    closed_at = models.DateTimeField(null=True, blank=True)
    purged_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.CheckConstraint(condition=models.Q(pk=1), name="only_one_study"),
            models.CheckConstraint(
                condition=models.Q(purged_at=None) | models.Q(closed_at__isnull=False),
                name="purged_study_stays_closed",
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def languages(self) -> dict[str, str]:
        """Return the study's languages with their own names, the main one first."""
        names = dict(settings.LANGUAGES)
        chosen = [code for code in (self.language, *self.other_languages) if code in names]
        # A backup may come from a site with a catalogue that this one lacks.
        return {code: names[code] for code in chosen or [settings.LANGUAGE_CODE]}

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.chosen_zone or "UTC")

    @property
    def chosen_zone(self) -> str:
        """Return the zone chosen on the page or in the environment, or an empty string."""
        return self.time_zone or ("" if self.time_zone_locked else settings.NEW_STUDY_TIME_ZONE)

    @property
    def palette(self) -> Palette:
        """Return the accent's shades for a white page, such as an email."""
        return palette_of(self.accent or DEFAULT_ACCENT, LIGHT)

    @property
    def state(self) -> State:
        if self.closed_at:
            return self.State.CLOSED
        return self.State.OPEN if self.opened_at else self.State.DRAFT

    @property
    def purge_at(self) -> datetime | None:
        """Return when a closed study's personal data is erased."""
        return self.closed_at and self.closed_at + timedelta(self.retention_days)


class Logo(models.Model):
    """The study's logo. It is kept apart from the study's row, which every request reads."""

    digest = models.CharField(max_length=64, primary_key=True)
    png = models.BinaryField()

    def __str__(self) -> str:
        return f"Logo {self.digest[:12]}"
