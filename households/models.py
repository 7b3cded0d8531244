from typing import Any, ClassVar
from zoneinfo import ZoneInfo

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Role(models.TextChoices):
    """Staff roles. Any account can also be a household."""

    MODERATOR = "moderator", _("Moderator")
    ANALYST = "analyst", _("Analyst")
    OPERATOR = "operator", _("Operator")


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, email: str | None) -> "User":
        return self.get(email__iexact=email)

    def create_user(self, email: str, password: str | None = None, **fields: Any) -> "User":
        user = self.model(email=email.lower(), **fields)
        user.set_password(password)
        user.save()
        return user

    def create_superuser(self, email: str, password: str | None = None) -> "User":
        return self.create_user(email, password, is_operator=True)


class User(AbstractBaseUser):
    email = models.EmailField(_("email address"), unique=True)
    is_active = models.BooleanField(default=True)
    is_moderator = models.BooleanField(default=False)
    is_analyst = models.BooleanField(default=False)
    is_operator = models.BooleanField(default=False)
    joined_at = models.DateTimeField(default=timezone.now)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = EMAIL_FIELD = "email"

    @property
    def granted_roles(self) -> list[Role]:
        return [role for role in Role if getattr(self, f"is_{role}")]

    @property
    def roles(self) -> list[Role]:
        """An operator could give themselves any role, and so has them all."""
        return list(Role) if self.is_operator else self.granted_roles


class ApiToken(models.Model):
    """Lets a program act as its user. The secret itself is shown once, and never stored."""

    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(_("name"), max_length=80)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField()
    last_used_on = models.DateField(null=True)
    feed_only = models.BooleanField(default=False)  # it can send readings, and read nothing

    def __str__(self) -> str:
        return self.name


class Subscription(models.Model):
    class Topic(models.TextChoices):
        NEWS = "news"
        QUEUE = "queue"
        TRIALS = "trials"

    user = models.ForeignKey(User, models.CASCADE, related_name="subscriptions", db_index=False)
    topic = models.CharField(max_length=10, choices=Topic)
    is_on = models.BooleanField()
    sent_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "topic"], name="one_for_a_topic")]

    def __str__(self) -> str:
        return f"User {self.user_id} on {self.topic}"


class ConsentText(models.Model):
    """One version of what households agree to. Never edited: the newest is offered."""

    text = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Consent text, version {self.pk}"


class Household(models.Model):
    user = models.OneToOneField(User, models.SET_NULL, null=True, related_name="household")
    survey_id = models.CharField(max_length=100, blank=True)
    # From the join link, until it is used: an emailed confirmation may open another browser.
    pending_code = models.CharField(max_length=20, blank=True)
    consented_at = models.DateTimeField(null=True)
    # None when consent was given with a survey taken elsewhere.
    consent_text = models.ForeignKey(ConsentText, models.PROTECT, null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["survey_id"],
                condition=~models.Q(survey_id=""),
                name="one_household_for_each_survey_id",
            )
        ]

    def __str__(self) -> str:
        return f"Household {self.pk}"


class Study(models.Model):
    """The one row of settings."""

    class AuditMethod(models.TextChoices):
        SCREENED = "screened", _("Screened: only what passes a test for chance")
        PAPER = "paper", _("Paper: the published method, which also reports noise")

    class Routing(models.TextChoices):
        EVIDENCE = "evidence", _("By evidence: promising questions are asked most")
        EVEN = "even", _("Even: every question has the same chance, for a replication")

    name = models.CharField(_("name"), max_length=80, default="EnergyMinder")
    contact = models.CharField(
        _("contact"),
        max_length=200,
        blank=True,
        help_text=_("How households reach you, such as an email address or a phone number."),
    )
    time_zone = models.CharField(_("time zone"), max_length=64, blank=True)
    time_zone_locked = models.BooleanField(default=False)
    price_per_kwh = models.DecimalField(
        _("price of a kWh"),
        max_digits=9,
        decimal_places=4,
        null=True,
        blank=True,
        help_text=_("With a price, the audit also shows money."),
    )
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

    class Meta:
        constraints = [
            models.CheckConstraint(condition=models.Q(pk=1), name="only_one_study"),
            models.CheckConstraint(
                condition=models.Q(price_per_kwh__gt=0) | models.Q(price_per_kwh=None),
                name="price_is_positive",
                violation_error_message=_("The price must be above zero, or empty."),
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone or settings.NEW_STUDY_TIME_ZONE or "UTC")
