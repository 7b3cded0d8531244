import re
from zipfile import ZipFile

import pytest
from django.conf import settings
from django.urls import reverse
from hypothesis import example, given
from hypothesis import strategies as st

from households.models import Study
from households.queries import current_study
from households.study.palette import DARK, LIGHT, contrast, palette_of, stylesheet
from tests.support.factories import store_days
from tests.support.pages import text_of

BASE = (settings.STATICFILES_DIRS[0] / "css/base.css").read_text()


def tokens(name):
    """A token's value on a light screen, and on a dark one."""
    found = re.findall(rf"--{name}: (#\w+);", BASE)
    return ["#ffffff" if each == "#fff" else each for each in found]


def test_contrast_is_wcags():
    assert (contrast("#000000", "#ffffff"), round(contrast("#ffffff", "#767676"), 2)) == (21, 4.54)


@given(st.binary(min_size=3, max_size=3).map(lambda rgb: f"#{rgb.hex()}"))
@example("#ffffff")
@example("#000000")
@example("#ffff00")
@example("#0000ff")
def test_any_accent_can_be_read_on_the_stylesheets_backgrounds(colour):
    for place, theme in enumerate([LIGHT, DARK]):
        shades = palette_of(colour, theme)
        behind = [tokens(name)[place] for name in ["surface", "page", "more-soft", "danger-soft"]]
        for other in [*behind, shades.soft, shades.on_accent]:
            assert contrast(shades.accent, other) >= 4.5
        for text in ["ink", "muted"]:
            assert contrast(tokens(text)[place], shades.soft) >= 4.5
        assert contrast(shades.history, behind[0]) >= 3


def test_a_colour_that_can_be_read_stays_and_another_keeps_its_hue():
    assert palette_of("#003399", LIGHT).accent == "#003399"
    assert re.fullmatch(r"#(\w\w)(?:\1)00", palette_of("#ffff00", LIGHT).accent)


@pytest.mark.parametrize(
    ("colour", "is_warm"),
    [
        ("#c2570c", True),
        ("#ffcc00", True),
        ("#c8102e", True),
        ("#003399", False),
        ("#444444", False),
    ],
)
def test_beside_a_warm_accent_more_is_blue(colour, is_warm):
    assert ("--more: #2b5cc4;" in stylesheet(colour)) == is_warm


@pytest.mark.parametrize(
    ("typed", "stored"), [("#AA0055", "#aa0055"), ("#0b6b5d", ""), ("red;}", None)]
)
def test_the_operator_picks_it_and_every_page_links_it(client, operator, typed, stored):
    fields = client.get(reverse("study_settings")).context["form"].initial
    fields = {name: value for name, value in fields.items() if value is not None}
    page = client.post(reverse("study_settings"), fields | {"accent": typed})
    assert current_study().accent == (stored or "")
    assert (stored is None) == ("Write a colour like" in text_of(page) if page.content else False)
    client.logout()
    links = re.findall(r"/accent/\w+\.css", client.get("/").text)
    assert links == ["/accent/aa0055.css"] * bool(stored)
    for link in links:
        assert client.get(link).text.startswith(":root { --accent: #aa0055;")


def test_reports_that_need_no_server_have_it(open_study, command, tmp_path):
    Study.objects.update(accent="#aa0055")
    store_days({"a": 10}, days=59)
    command("home_reports", "--out", tmp_path / "reports.zip")
    assert b"--accent: #aa0055;" in ZipFile(tmp_path / "reports.zip").read("reports-001.html")
