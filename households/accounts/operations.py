"""Changing who has access: roles, second factors, reset links and sessions."""

from collections.abc import Callable, Collection
from typing import Any

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from allauth.mfa.models import Authenticator
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from households.languages.links import in_language
from households.models import Role, User

ADDRESS_TAKEN = gettext_lazy("That address has an account. Choose it below to give it a role.")


def has_account(email: str) -> bool:
    return User.objects.filter(email__iexact=email).exists()


def set_access(user: User, roles: Collection[str], *, active: bool, by: User) -> None:
    """Give a user exactly these roles, and allow or block their signing in."""
    # This also means that a study always keeps an operator.
    if user == by and not (active and Role.OPERATOR in roles):
        raise ValidationError(_("Only another operator can take away your own access."))
    flags = {"is_active": active} | {f"is_{role}": role in roles for role in Role.values}
    for name, value in flags.items():
        setattr(user, name, value)
    user.save(update_fields=flags)


@transaction.atomic
def add_staff(email: str, roles: Collection[str], *, by: User) -> User:
    """Make an account without a password, for a reset link to open."""
    try:
        user = User.objects.create_user(email)
    except IntegrityError:
        raise ValidationError(ADDRESS_TAKEN) from None
    set_access(user, roles, active=True, by=by)
    return user


def drop_second_factor(user: User) -> None:
    Authenticator.objects.filter(user=user).delete()


def password_reset_path(user: User) -> str:
    """Return the path at which the user sets a new password. It works once, for three days."""
    key = {"uidb36": user_pk_to_url_str(user), "key": default_token_generator.make_token(user)}
    return in_language(reverse("account_reset_password_from_key", kwargs=key), user.language)


def end_sessions_of(user: User) -> None:
    """Delete the user's sessions, and any that hold their address from a sign-up or sign-in."""
    _end_sessions(
        lambda held: held.get(SESSION_KEY) == str(user.pk) or repr(user.email) in repr(held).lower()
    )


def end_sessions_without_an_account() -> None:
    """Delete every session that belongs to no account: it can still hold an address."""
    known = set(map(str, User.objects.values_list("pk", flat=True)))
    _end_sessions(lambda held: held.get(SESSION_KEY) not in known)


def _end_sessions(is_over: Callable[[dict[str, Any]], bool]) -> None:
    for session in Session.objects.all():
        if is_over(session.get_decoded()):
            session.delete()
