"""What templates know of the utility's sign-in."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest

from energyminder.sign_in.queries import customer_of
from households.access import signed_in_user


def utility_context(request: HttpRequest) -> dict[str, Any]:
    """Give every template the utility's name, which is empty while its sign-in is off."""
    return {
        "utility": {
            "name": settings.OIDC.get("NAME", ""),
            "is_connected": lambda: customer_of(signed_in_user(request)) is not None,
        }
    }
