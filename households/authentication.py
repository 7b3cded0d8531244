from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed, PermissionDenied
from rest_framework.request import Request

from households import tokens
from households.models import ApiToken, User


class BearerAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate(self, request: Request) -> tuple[User, ApiToken] | None:
        found = super().authenticate(request)
        view = (request.parser_context or {}).get("view")
        if found and found[1].feed_only and not getattr(view, "takes_feed_tokens", False):
            raise PermissionDenied(_("This token can only send readings."))
        return found

    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        if (token := tokens.use(key, today=timezone.localdate())) is None:
            raise AuthenticationFailed(_("This token is unknown, or has been revoked."))
        return token.user, token
