from decimal import Decimal

import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse
from django.utils import translation

from tariffs.editing.fields import BlockLimitField, PriceField
from tariffs.models import PriceList
from tariffs.money import in_currency
from tests.support.languages import read_in
from tests.support.pages import text_of


@pytest.mark.parametrize(
    ("language", "typed", "price"),
    [
        ("de", "0,285", "0.285"),
        ("de", "0.285", "0.285"),
        ("de", "1,500", "1.5"),
        ("de", "1.500", None),
        ("en", "1,500", None),
        ("fr", "28,5 centimes", "0.285"),
        ("fr", "1\u202f250,50 €", "1250.5"),
        ("es", "28,5 céntimos/kWh", "0.285"),
    ],
)
def test_a_price_is_read_as_its_language_writes_it_or_not_at_all(language, typed, price):
    with translation.override(language):
        if price:
            assert PriceField().clean(typed) == Decimal(price)
        else:
            with pytest.raises(ValidationError):
                PriceField().clean(typed)


@pytest.mark.parametrize("typed", ["1000", "1.000", "1,000", "1\xa0000", "1'000"])
def test_a_blocks_limit_may_be_grouped(typed):
    assert BlockLimitField().clean(typed) == 1000


def test_money_has_its_symbol_where_the_language_puts_it():
    with translation.override("de"):
        assert in_currency(Decimal("-1234.50"), "€") == "−1.234,50\xa0€"


def test_prices_typed_in_german_come_back_in_their_form_in_any_language(client, household):
    read_in("de", household.user)
    typed = {"day_price": "1,234", "night_price": "0,2", "night_from": "22:00"}
    client.post(reverse("add_own_prices") + "?kind=night", typed | {"night_until": "06:00"})
    prices = PriceList.objects.get()
    stored = [(rate.name, rate.price) for rate in prices.terms.rates]
    assert stored == [("Day", Decimal("1.234")), ("Night", Decimal("0.2"))]

    url = reverse("edit_own_prices", args=[prices.pk])
    read_in("fr", household.user)
    assert 'name="day_price" value="1,234"' in client.get(url).text
    rows = client.get(url + "?kind=rates").context["form"].rows
    with translation.override("fr"):
        shown = {each.html_name: each.value() for row in rows for each in row if each.value()}
    assert client.post(url + "?kind=rates", shown).status_code == 302
    assert PriceList.objects.get().stored == prices.stored
    assert "1,234" in text_of(client.get(reverse("my_tariff")))
