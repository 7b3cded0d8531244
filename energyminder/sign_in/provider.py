"""The exchange with the utility's provider: allauth's, with stricter checks and fewer claims kept.

Only the adapter imports this, on first use, so that a site without it loads none of its libraries.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

import jwt
from allauth.socialaccount.internal import jwtkit
from allauth.socialaccount.models import SocialApp, SocialLogin, SocialToken
from allauth.socialaccount.providers.base import ProviderException
from allauth.socialaccount.providers.oauth2.client import OAuth2Error
from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView
from allauth.socialaccount.providers.openid_connect.provider import OpenIDConnectProvider
from allauth.socialaccount.providers.openid_connect.views import OpenIDConnectOAuth2Adapter
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.crypto import get_random_string, salted_hmac
from django.utils.functional import cached_property

from energyminder.sign_in import claims
from households.queries import absolute_url

Json = dict[str, Any]
ENDPOINTS = ["authorization_endpoint", "token_endpoint", "jwks_uri", "userinfo_endpoint"]
# The standard's default, which is not allauth's.
DEFAULTS = {"token_endpoint_auth_methods_supported": ["client_secret_basic"]}


@contextmanager
def _reading(what: str) -> Iterator[None]:
    """Turn no answer, or one of the wrong shape, into an error that names only the step and kind.

    allauth takes the shape on trust, and its errors can quote a customer's details.
    """
    wrong_shape = (ValueError, LookupError, TypeError, AttributeError, OverflowError)
    try:
        yield
    except (OSError, OAuth2Error, jwt.PyJWTError, *wrong_shape) as error:
        raise ProviderException(f"{what}: {type(error).__name__}") from error


def _nonce(state_id: str) -> str:
    """Return what ties an ID token to the browser that asked for it."""
    return salted_hmac(__name__, state_id, algorithm="sha256").hexdigest()


class Exchange(OpenIDConnectOAuth2Adapter):
    """The requests that the site makes of the provider."""

    @cached_property
    @_reading("discovery")
    def openid_config(self) -> Json:
        config = DEFAULTS | super().openid_config
        if config["issuer"].rstrip("/") != self.provider_id:
            raise ProviderException("discovery: it names another issuer")
        schemes = {"https", urlsplit(self.provider_id).scheme}
        if any(urlsplit(config[name]).scheme not in schemes for name in config.keys() & ENDPOINTS):
            raise ProviderException("discovery: an endpoint is not https")
        return config

    def get_callback_url(self, request: HttpRequest, app: SocialApp) -> str:
        return absolute_url(reverse("account_utility_callback"), request)

    @_reading("discovery")
    def get_client(self, request: HttpRequest, app: SocialApp) -> Any:
        return super().get_client(request, app)

    @_reading("token")
    def get_access_token_data(self, *args: Any, **kwargs: Any) -> Json:
        return super().get_access_token_data(*args, **kwargs)

    @_reading("token")
    def parse_token(self, data: Json) -> SocialToken:
        return super().parse_token(data)

    @_reading("claims")
    def complete_login(
        self, request: HttpRequest, app: SocialApp, token: SocialToken, response: Json
    ) -> SocialLogin:
        signed = self._verified(response["id_token"], app)
        if signed.get("nonce") != _nonce(request.GET["state"]):
            raise ProviderException("ID token: it was issued for another request")
        has_more = "userinfo_endpoint" in self.openid_config
        more = self._fetch_user_info(token.token) if has_more else signed
        if more["sub"] != signed["sub"]:
            raise ProviderException("userinfo: it is about another customer")
        login = self.get_provider().sociallogin_from_response(request, {"userinfo": signed | more})
        login.state["auth_time"] = float(signed.get("auth_time") or 0)
        return login

    @_reading("ID token")
    def _verified(self, id_token: str, app: SocialApp) -> Json:
        """Return its claims. allauth would skip the signature, or allow for no clock's error."""
        config = self.openid_config
        algorithm, key = jwtkit.fetch_key(id_token, config["jwks_uri"], jwtkit.lookup_kid_jwk)
        return jwt.decode(
            id_token,
            key,
            [algorithm],
            options={"require": ["exp", "sub"]},
            issuer=config["issuer"],
            audience=app.client_id,
            leeway=claims.CLOCK_ERROR,
        )


class Utility(OpenIDConnectProvider):
    """The provider that the settings describe."""

    oauth2_adapter_class = Exchange
    pkce_enabled_default = True

    def __init__(self, request: HttpRequest) -> None:
        scopes = ["openid", *settings.OIDC.get("SCOPES", "email").replace(",", " ").split()]
        app = SocialApp(
            provider=self.id,
            provider_id=claims.issuer(),
            name=settings.OIDC["NAME"],
            client_id=settings.OIDC["CLIENT_ID"],
            secret=settings.OIDC["CLIENT_SECRET"],
            settings={"server_url": claims.issuer(), "scope": scopes},
        )
        super().__init__(request, app=app)

    @_reading("discovery")
    def start(self, process: str, next_url: str | None, **parameters: str) -> str:
        """Return the address at which the customer signs in."""
        state_id = get_random_string(32)
        return self.redirect(
            self.request,
            process,
            next_url,
            state_id=state_id,
            auth_params={"nonce": _nonce(state_id), **parameters},
            started_at=time.time(),
        ).url

    def finish(self) -> HttpResponse:
        """Take the provider's answer, and go on to whatever `start` was asked for."""
        return OAuth2CallbackView.adapter_view(self.get_oauth2_adapter(self.request))(self.request)

    def extract_uid(self, data: Json) -> str:
        uid = super().extract_uid(data)
        if len(uid) > claims.LONGEST_SUBJECT or not uid.isprintable():
            raise ProviderException("ID token: its subject cannot be stored")
        return uid

    def extract_common_fields(self, data: Json) -> Json:
        return {"email": data["userinfo"].get("email")}

    def extract_extra_data(self, data: Json) -> Json:
        return {"meters": claims.meter_ids(data["userinfo"].get(settings.OIDC["METER_CLAIM"]))}
