import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import expect

from tests.support.processes import MANAGE, Installation

PAGES = {
    "Household": {
        "/usage/": "Homes like yours are",
        "/usage/?zoom=month": "Something may be staying on",
        "/usage/?against=previous": "Where it goes in a year",
        "/usage/?zoom=year": "Readings are missing on 4 days",
        "/usage/?zoom=day": "Against the day before",
        "/usage/files/": "Drop a file here",
        "/usage/typed/": "Number on the meter",
        "/audit/": "Do you charge an electric or plug-in hybrid car at home?",
        "/ask/mine/": "Not accepted",
        "/learned/": "Nobody has asked about these yet",
        "/answer/": "Your audit so far",
        "/answer/1/report/": "What is wrong with it?",
        "/account/": "SIM-",
        "/account/data/move/": "Your last day",
        "/account/data/delete/": "cannot be undone",
    },
    "Moderator": {
        "/moderate/": "Waiting for review 8",
        "/moderate/?status=flagged": "Reported by 1 home",
        "/moderate/log/": "Rejected",
        "/moderate/7/": "This is a starter question",
        "/moderate/add/": "Add",
    },
    "Analyst": {
        "/progress/": "What would help most now",
        "/models/": "Cross-validated",
        "/forecasts/": "The next day",
        "/routing/": "Reach 100%",
        "/analyses/1/": "questions go with usage",
        "/analyses/": "supported",
        "/careless/": "answers within a second",
        "/exports/": "Download the aggregates",
        "/account/tokens/": "Make a token",
    },
    "Operator": {
        "/operate/checklist/": "The study is open",
        "/operate/checklist/close/": "erased for good",
        "/operate/letters/": "Ready to print",
        "/operate/people/": "moderator@simulated.invalid",
        "/operate/people/1/": "Roles",
        "/operate/study/groups/": "Electricity",
        "/operate/study/starters/": "12 of 12 starters are on",
        "/operate/data/": "Far too large for a home",
        "/operate/data/?list=stale": "Newest reading",
        "/operate/data/files/": "simulated town",
        "/operate/data/meters/": "SIM-0001",
        "/operate/data/meters/1/": "One-time code",
        "/operate/weather/": "simulated weather",
        "/operate/status/": "Background jobs",
    },
}


def installed_from_a_wheel(folder, **variables):
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps"]
    subprocess.run([*pip, "--target", folder / "wheel", Path(MANAGE[1]).parent], check=True)
    program = [sys.executable, folder / "wheel/bin/energyminder"]
    site = Installation(folder, program=program, PYTHONPATH=str(folder / "wheel"), **variables)
    places = "import energyminder.settings as s, trials; print(s.ASSET_DIR, trials.__file__)"
    assert site.python(places).count(str(folder / "wheel")) == 2
    shutil.rmtree(folder / "data")
    return site


def test_a_visitor_steps_into_each_role_of_an_installed_wheels_town(tmp_path, visitor):
    real = tmp_path / "real.sqlite3"
    site = installed_from_a_wheel(tmp_path, DATABASE_URL=f"sqlite:///{real}")
    with site.serving("demo") as server:
        guest = visitor(server.url, 320)
        guest.page.goto("/")
        guest.sees("Explore the demo")
        for role, pages in PAGES.items():
            guest.press("Choose a role", "link")
            guest.sees("Step into")
            guest.page.get_by_role("button", name=role).click()
            for path, text in pages.items():
                guest.page.goto(path)
                guest.sees(text)
                expect(guest.page.get_by_role("banner")).to_contain_text("simulated")
        assert guest.page.goto("/nowhere/").status == 404
        expect(guest.page.get_by_role("banner")).to_contain_text("simulated")

    assert not real.exists()
    assert [path.name for path in (tmp_path / "data").iterdir()] == ["demo"]
