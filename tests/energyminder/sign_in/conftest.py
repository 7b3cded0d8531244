import pytest

from tests.support import openid_provider
from tests.support.factories import store_days


@pytest.fixture
def provider(open_study, settings):
    """The utility's sign-in is set up, and the study has readings of its first customer."""
    store_days({"M-1": 10})
    with openid_provider.serving() as provider:
        settings.OIDC = provider.settings
        yield provider
