import pandas as pd
from playwright.sync_api import expect

from tests.support.factories import PASSWORD
from tests.support.processes import Installation


def registers():
    """Five weeks by the hour, in a layout that we do not know."""
    hours = pd.date_range("2025-01-27", "2025-03-03", freq="h")
    rows = [
        f"{hour:%d.%m.%Y %H:%M};{1000 + place // 2},{5 * (place % 2)}"
        for place, hour in enumerate(hours)
    ]
    return {
        "name": "zaehler.csv",
        "mimeType": "text/csv",
        "buffer": "\n".join(["Zeit;Zählerstand", *rows]).encode("cp850"),
    }


def without_a_unit():
    rows = [f"{start},0.4" for start in pd.date_range("2025-01-27", periods=96, freq="15min")]
    content = "\n".join(["Time,Value", *rows]).encode()
    return {"name": "values.csv", "mimeType": "text/csv", "buffer": content}


def test_a_household_without_a_utility_brings_its_own_readings(tmp_path, visitor):
    site = Installation(tmp_path)
    with site.serving() as server:
        site.run("study", "open")
        home = visitor(server.url, 360)
        page = home.page
        page.goto("/account/signup/")
        page.get_by_label("Email").fill("home@example.org")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_label("I have read this").check()
        home.press("Join")
        page.goto("/usage/")
        home.press("Upload a file", "link")
        home.sees("Drop a file here")

        page.get_by_label("Drop a file here").set_input_files(registers())
        home.sees("Does this look right?")
        page.get_by_text("Read as windows-1252 text").click()
        page.get_by_label("Encoding").select_option("cp850")
        home.press("Read the file again")
        home.sees("Read as cp850 text")
        home.sees("Use is taken from 'Zählerstand'")
        page.get_by_text("Change what the columns mean").click()
        expect(page.get_by_label("What the meter showed")).to_be_checked()
        home.sees("420 kWh")
        home.press("Store these readings")
        home.sees("The readings are stored")
        home.press("See your usage", "link")
        home.sees("You used about 360 kWh")
        home.press("Your day", "link")
        home.sees("Always on: 500 watts")
        home.press("Usage", "link")

        page.evaluate("window.neverReloaded = true")
        home.press("Day", "link")
        home.sees("Sun 2 Mar 2025")
        page.get_by_role("link", name="Earlier").press("Enter")
        home.sees("Sat 1 Mar 2025")
        expect(page.get_by_role("link", name="Earlier")).to_be_focused()
        page.wait_for_function("() => Object.values(Chart.instances)[0]?.data.labels.length === 24")
        assert page.evaluate("window.neverReloaded")
        page.reload()
        home.sees("Sat 1 Mar 2025")

        home.press("Add readings", "link")
        page.get_by_text("Undo", exact=True).click()
        home.press("Erase these readings")
        home.sees("Undone")
        page.goto("/usage/")
        home.sees("Add your readings to see your use")

        home.press("Upload a file", "link")
        page.get_by_label("Drop a file here").set_input_files(without_a_unit())
        home.sees("About how much electricity do you use in a month?")
        expect(page.get_by_role("radio", name="Nearer", checked=True)).to_have_count(0)
        page.get_by_label("Nearer 290 kWh").check()
        page.get_by_role("button", name="Show me the result").first.click()
        home.sees("each period's average in kW")
        home.press("Discard this file")
        home.sees("The file was discarded")
    assert site.log == ""
    assert list((tmp_path / "data/uploads").iterdir()) == []
