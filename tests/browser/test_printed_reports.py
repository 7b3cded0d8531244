"""Each report takes one sheet, on A4 and on Letter, and nothing on it is cut off."""

import io
import re
from zipfile import ZipFile

import pytest
from django.urls import reverse
from PIL import Image

from audits.comparison import operations as comparison
from audits.comparison import similar_homes
from audits.models import Tip
from audits.summary import operations as summaries
from households.languages.operations import choose_for_study
from households.models import Study
from households.study.forms import replace_logo
from meters.imports.operations import store_readings
from questions.answering.operations import answer
from tests.support.factories import (
    NOW,
    QuestionFactory,
    house,
    neighbours,
    readings_of,
    set_price,
    store_days,
)
from tests.support.planted_days import store_curves
from tests.support.planted_meters import COLD, HEAT, PERIOD, TABLE, at, plain_hours, since
from weather import operations as weather

CUT_OFF = """[...document.querySelectorAll('.sheet, .sheet > *')]
    .filter(it => it.scrollHeight > it.clientHeight + 1 || it.scrollWidth > it.clientWidth + 1)
    .map(it => it.closest('.sheet').className + ': ' + it.innerText.slice(0, 160))"""
WIDTHS = {"A4": 680, "Letter": 702}  # inside the margins, in CSS pixels


def words(length):
    return ("Whatever makes a long line wrap badly, somebody somewhere will write. " * 9)[:length]


@pytest.fixture
def town(open_study, household):
    set_price("0.25", "CHF")
    weather.store(TABLE)
    Image.new("RGB", (80, 300), "navy").save(logo := io.BytesIO(), "PNG")
    replace_logo(logo.getvalue())
    others = neighbours([list(8 + COLD / 2)] * 15, days=len(PERIOD))
    hours = plain_hours() + 2 * at(1, 2) + (COLD + HEAT)[:, None] / 8
    hours += at(19, 20) * 3 * since("2025-02-12")[:, None]
    store_curves({"everything " * 9 + "!": hours}, days=len(PERIOD))
    house(household, "everything " * 9 + "!")
    store_days({"solar": [-3 if day % 4 else 8 for day in range(59)]}, days=59)
    store_days({"short": 10}, days=10)
    store_readings([readings_of("meter,start,end,kwh", "bills,2024-12-01,2025-03-01,900")])
    return [household, *others]


def lengthen_every_text(homes):
    Study.objects.update(name=words(80), contact=words(200))
    Tip.objects.update(title=words(80), text=words(400), language="de", translations={})
    similar_homes.pick(questions := QuestionFactory.create_batch(2, text=words(140), language="de"))
    for home in homes:
        for question in questions:
            answer(home, question, 1, now=NOW)


@pytest.fixture
def save_pages(command, client, settings):
    """Saves a mailing and the household's own page, and returns each with its count of sheets."""

    def save_pages(folder):
        comparison.refresh()
        summaries.refresh(now=NOW)
        command("home_reports", "--out", folder / "reports.zip")
        ZipFile(folder / "reports.zip").extractall(folder)
        static = (settings.ASSET_DIR / "static").as_uri()
        own = client.get(reverse("home_report")).text.replace("/static/", f"{static}/")
        (folder / "own.html").write_text(own)
        return {folder / "reports-001.html": 19, folder / "own.html": 1}

    return save_pages


def test_each_report_takes_one_sheet(town, save_pages, tmp_path, request):
    files = save_pages(tmp_path / "usual")
    choose_for_study("de")  # whose words are the longest
    files |= save_pages(tmp_path / "german")
    lengthen_every_text(town)
    files |= save_pages(tmp_path / "longest")
    # Only now, since Django refuses the database while the browser's event loop runs.
    page = request.getfixturevalue("visitor")(None, 1280).page
    page.emulate_media(media="print")
    for file, sheets in files.items():
        page.goto(file.as_uri())
        for paper, width in WIDTHS.items():
            page.set_viewport_size({"width": width, "height": 900})
            assert page.evaluate(CUT_OFF) == []
            assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == sheets
