"""API tokens. They are too long to guess, so a fast hash protects them well enough."""

import hashlib
import secrets
from datetime import date, datetime

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext_lazy as _
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed, PermissionDenied
from rest_framework.request import Request

from households.languages.queries import language_of
from households.models import ApiToken, User

MAX_TOKENS = 20


@transaction.atomic
def issue(user: User, name: str, *, now: datetime, feed_only: bool = False) -> str:
    """Store a new token and return its secret, which cannot be read again."""
    if user.api_tokens.count() >= MAX_TOKENS:
        raise ValidationError(
            _("An account has at most %(most)s tokens. Revoke one first.") % {"most": MAX_TOKENS}
        )
    if feed_only and not user.is_operator:
        raise ValidationError(_("Only an operator's token can send readings."))
    secret = f"em_{secrets.token_urlsafe(32)}"
    token = ApiToken(
        user=user, name=name, digest=_digest(secret), created_at=now, feed_only=feed_only
    )
    token.clean_fields(exclude=["last_used_on"])
    token.save()
    return secret


def use(secret: str, *, today: date) -> ApiToken | None:
    """Return the token with this secret. Note only the day of use, to spare most writes."""
    matching = ApiToken.objects.filter(digest=_digest(secret), user__is_active=True)
    token = matching.select_related("user").first()
    if token and token.last_used_on != today:
        matching.update(last_used_on=today)
    return token


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


class BearerAuthentication(TokenAuthentication):
    """API authentication by token. A feed token opens only views that take one."""

    keyword = "Bearer"

    def authenticate(self, request: Request) -> tuple[User, ApiToken] | None:
        found = super().authenticate(request)
        view = (request.parser_context or {}).get("view")
        if found and found[1].feed_only and not getattr(view, "takes_feed_tokens", False):
            raise PermissionDenied(_("This token can only send readings and weather."))
        return found

    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        if (token := use(key, today=timezone.localdate())) is None:
            raise AuthenticationFailed(_("This token is unknown, or has been revoked."))
        translation.activate(language_of(token.user))  # until the middleware ends the request
        return token.user, token
