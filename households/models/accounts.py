"""Accounts, and their roles, API tokens and subscriptions."""

from typing import Any, ClassVar

from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models, transaction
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
        # The operator vouches for the address, so a broken mail server locks no staff out.
        EmailAddress.objects.create(user=user, email=user.email, primary=True, verified=True)
        return user

    def create_superuser(self, email: str, password: str | None = None) -> "User":
        return self.create_user(email, password, is_operator=True)


class User(AbstractBaseUser):
    """An account, known by its email address."""

    email = models.EmailField(_("email address"), unique=True)
    is_active = models.BooleanField(default=True)
    is_moderator = models.BooleanField(default=False)
    is_analyst = models.BooleanField(default=False)
    is_operator = models.BooleanField(default=False)
    joined_at = models.DateTimeField(default=timezone.now)
    # Empty until a study has more than one, so that it can then start from the browser's.
    language = models.CharField(max_length=10, blank=True)

    objects: ClassVar[UserManager] = UserManager()
    _password: str | None  # Django keeps a new password here until it is saved

    USERNAME_FIELD = EMAIL_FIELD = "email"

    def save(self, *args: Any, **kwargs: Any) -> None:
        """Save, and after a new password revoke what the old one gave. Django ends its sessions."""
        has_new_password = self._password is not None and not self._state.adding
        with transaction.atomic():
            super().save(*args, **kwargs)
            if has_new_password:
                self.revoke_earlier_access()

    def revoke_earlier_access(self) -> None:
        """Delete the tokens, and call off a change of address that waits for its link.

        A feed token stays: it reads nothing, and the readings must go on arriving.
        """
        self.api_tokens.filter(feed_only=False).delete()
        self.unconfirmed_new_addresses().delete()

    def unconfirmed_new_addresses(self) -> models.QuerySet[EmailAddress]:
        """Return the addresses that it has asked to change to, and not yet confirmed."""
        return EmailAddress.objects.filter(user=self, verified=False).exclude(email=self.email)

    @property
    def has_second_factor(self) -> bool:
        return Authenticator.objects.filter(user=self).exists()

    @property
    def granted_roles(self) -> list[Role]:
        """Return the roles that were given to it by name."""
        return [role for role in Role if getattr(self, f"is_{role}")]

    @property
    def roles(self) -> list[Role]:
        """Return the roles it can act in. An operator could grant itself any, so has them all."""
        return list(Role) if self.is_operator else self.granted_roles


class ApiToken(models.Model):
    """A key with which a program acts as its user. The secret is shown once, and never stored."""

    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(_("name"), max_length=80)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField()
    last_used_on = models.DateField(null=True)
    feed_only = models.BooleanField(default=False)  # it sends data, and reads nothing personal

    def __str__(self) -> str:
        return self.name


class Subscription(models.Model):
    """Whether a user gets mail on a topic, and when the last one went."""

    class Topic(models.TextChoices):
        ALERTS = "alerts"
        NEWS = "news"
        PAPER = "paper"  # home reports by post
        QUEUE = "queue"
        REPORT = "report"
        TRIALS = "trials"

    user = models.ForeignKey(User, models.CASCADE, related_name="subscriptions", db_index=False)
    topic = models.CharField(max_length=10, choices=Topic)
    is_on = models.BooleanField()
    sent_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "topic"], name="one_for_a_topic")]

    def __str__(self) -> str:
        return f"User {self.user_id} on {self.topic}"
