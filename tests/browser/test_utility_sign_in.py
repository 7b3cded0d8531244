"""From the utility's button to the home's use and its data, on a phone, with no letter."""

from zipfile import ZipFile

import pytest

from tests.support import openid_provider
from tests.support.factories import store_days


@pytest.fixture
def provider(transactional_db, open_study, settings):
    store_days({"M-1": 10, "M-2": 20})
    with openid_provider.serving() as provider:
        settings.OIDC = provider.settings
        yield provider


def test_a_customer_joins_links_its_meter_and_downloads_its_data(provider, live_server, visitor):
    provider.customer["meter_id"] = ["M-1", "M-2", "007"]
    ada = visitor(live_server.url, 320)
    ada.page.route_web_socket("**/ws/**", lambda socket: None)  # this server has none
    ada.page.goto("/account/signup/")
    ada.sees("You need no letter")
    ada.press("Join with Town Power")
    ada.press("Log in")
    ada.sees("Town Power has confirmed")
    ada.page.get_by_label("I have read this").check()
    ada.press("Join")
    ada.sees("has named these meters")
    ada.press("I live at meter M-2", "link")
    ada.sees("Did you already live in this home")
    ada.page.get_by_label("Yes").check()
    ada.press("Link my meter")
    ada.sees("You used about 600 kWh")

    ada.page.goto("/account/data/")
    ada.page.locator("form[action$='/download/'] button").click()
    ada.sees("Is it you?")
    ada.press("Sign in again with Town Power")
    ada.press("Log in")
    ada.sees("Thank you, it is you")
    with ada.page.expect_download() as download:
        ada.press("Continue")
    assert "utility_sign_in.csv" in ZipFile(download.value.path()).namelist()
