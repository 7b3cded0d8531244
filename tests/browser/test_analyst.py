from zipfile import ZipFile

from playwright.sync_api import expect

from tests.support import planted
from tests.support.factories import PASSWORD
from tests.support.processes import Installation

CHARTS_DRAWN = """() => [...document.querySelectorAll("canvas")].filter(Chart.getChart).length"""


def start(analyst, trees):
    analyst.press("Analyse", "link")
    analyst.sees("New analysis")
    analyst.page.get_by_text("Seed and trees").click()
    analyst.page.get_by_label("Trees in a forest").fill(str(trees))
    analyst.press("Start the analysis")


def download(analyst, name, to, role="link"):
    with analyst.page.expect_download() as started:
        analyst.press(name, role)
    started.value.save_as(to)
    return to


def test_an_analyst_cancels_reruns_reads_exports_and_tries_the_api(tmp_path, visitor):
    site = Installation(tmp_path, DJANGO_SUPERUSER_PASSWORD=PASSWORD)
    planted.write_files(tmp_path)
    site.run("migrate")
    site.run("createsuperuser", "--noinput", "--email", "analyst@example.org")
    site.run("import_readings", "usage.csv")
    site.run("import_survey", "questions.csv", "answers.csv")

    with site.serving() as server:
        analyst = visitor(server.url, 1100, "dark")
        analyst.page.goto("/account/login/")
        analyst.page.get_by_label("Email").fill("analyst@example.org")
        analyst.page.get_by_label("Password").fill(PASSWORD)
        analyst.press("Sign in")

        start(analyst, trees=2000)
        expect(analyst.page.locator("[aria-current=step]")).to_contain_text("Growing ten forests")
        analyst.page.get_by_text("Cancel", exact=True).click()
        analyst.press("Yes, go ahead")
        analyst.sees("Cancelled")

        start(analyst, trees=20)
        analyst.sees("3 questions go with usage")
        assert analyst.page.evaluate(CHARTS_DRAWN) == 7
        report = download(analyst, "Download the report", tmp_path / "report.html")

        analyst.press("Exports", "link")
        analyst.press("Prepare an export")
        analyst.sees("150 households, as of")
        analyst.press("Download the export", "link")
        analyst.page.get_by_label("Password").fill(PASSWORD)
        export = download(analyst, "Continue", tmp_path / "study.zip", role="button")
        assert "results/report.html" in ZipFile(export).namelist()

        requests = []
        analyst.page.on("request", lambda request: requests.append(request.url))
        analyst.page.goto("/api/")
        analyst.page.get_by_text("All analyses, newest first").click()
        analyst.press("Try it out")
        analyst.press("Execute")
        expect(analyst.page.locator(".live-responses-table")).to_contain_text('"cancelled"')
        assert [url for url in requests if not url.startswith(server.url)] == []
        assert analyst.problems == []
    assert site.log == ""

    reader, requests = visitor(server.url, 375), []
    reader.page.on("request", lambda request: requests.append(request.url))
    reader.page.goto(report.as_uri())
    reader.sees("Do you have a sauna?")
    assert (reader.page.evaluate(CHARTS_DRAWN), requests) == (7, [report.as_uri()])
