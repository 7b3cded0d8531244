from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from households import tokens
from households.models import ApiToken, User


class BearerAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        if (token := tokens.use(key, today=timezone.localdate())) is None:
            raise AuthenticationFailed(_("This token is unknown, or has been revoked."))
        return token.user, token
