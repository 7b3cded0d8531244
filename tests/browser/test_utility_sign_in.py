"""From the utility's button to the home's use and its data, on a phone, with no letter."""

from zipfile import ZipFile

from tests.support import openid_provider
from tests.support.processes import Installation

STUDY = """
from households.study.operations import open_study
from tests.support.factories import NOW, store_days
store_days({"M-1": 10, "M-2": 20})
open_study(now=NOW)
"""


def test_a_customer_joins_links_its_meter_and_downloads_its_data(tmp_path, visitor):
    with openid_provider.serving() as provider:
        provider.customer["meter_id"] = ["M-1", "M-2", "007"]
        variables = {f"ENERGYMINDER_OIDC_{name}": each for name, each in provider.settings.items()}
        site = Installation(tmp_path, **variables)
        site.run("migrate")
        site.python(STUDY)
        with site.serving("serve", "--no-workers") as server:
            ada = visitor(server.url, 320)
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
