import pytest
from django import forms
from django.test.html import parse_html

from common.zone_field import LongSelect

CHOICES = [("", "None <yet>"), ("Europe/London", "London"), ('a"b', "A & B")]


@pytest.mark.parametrize("value", [None, "", "Europe/London", 'a"b', "unknown"])
def test_a_long_select_is_the_same_html_as_djangos(value):
    ours, djangos = (
        widget({"class": "wide"}, CHOICES).render("zone", value, {"id": "z", "disabled": True})
        for widget in (LongSelect, forms.Select)
    )
    assert parse_html(ours) == parse_html(djangos)
