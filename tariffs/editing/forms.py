"""A form for each kind of tariff. All make `Terms`, and the simplest that fits is shown."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any, ClassVar

from django import forms
from django.http import QueryDict
from django.utils.dates import MONTHS, WEEKDAYS, WEEKDAYS_ABBR
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from django_stubs_ext import StrOrPromise

from tariffs import rate_names, wording
from tariffs.editing.fields import BlockLimitField, MinuteField, PriceField, StartField, UntilField
from tariffs.editing.operations import MAX_BLOCKS, MAX_NAME, MAX_RATES
from tariffs.pricing.terms import (
    ALL_DAY,
    ALL_YEAR,
    EVERY_DAY,
    Block,
    MonthDay,
    Per,
    Rate,
    Terms,
    When,
    last_of,
)

Values = dict[str, Any]
Rates = tuple[Rate, ...]
WEEKEND = (5, 6)


class BlockFields(forms.Form):
    """A price, and others for the kWh above some limits."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for place in range(MAX_BLOCKS):
            self.fields[f"above{place}"] = BlockLimitField()
            self.fields[f"price{place}"] = PriceField(label=_("Each costs"), required=False)

    @staticmethod
    def values_of_blocks(rate: Rate) -> Values:
        values: Values = {"price": rate.price}
        for place, block in enumerate(rate.blocks):
            values |= {f"above{place}": block.above_kwh, f"price{place}": block.price}
        return values

    def block_fields(self) -> Iterator[tuple[forms.BoundField, forms.BoundField]]:
        return ((self[f"above{place}"], self[f"price{place}"]) for place in range(MAX_BLOCKS))

    def blocks(self) -> tuple[Block, ...]:
        pairs = ([self.cleaned_data[each.name] for each in pair] for pair in self.block_fields())
        return tuple(Block(above, price) for above, price in pairs if above)

    def clean(self) -> None:
        for above, price in self.block_fields():
            self.need_both(above.name, price.name)

    def need_both(self, one: str, other: str) -> None:
        """Ask for either field if only the other is filled in."""
        for given, wanted in [(one, other), (other, one)]:
            if (
                self.cleaned_data.get(given) is not None
                and self.cleaned_data.get(wanted, 0) is None
            ):
                self.add_error(wanted, _("Please fill this in too."))


class PricesForm(forms.Form):
    """What every kind of tariff has. A subclass adds the prices of a kWh."""

    kind: ClassVar[str]
    title: ClassVar[StrOrPromise]

    start = StartField(label=_("These prices apply from"), required=False)
    standing_charge = PriceField(label=_("Standing charge"), required=False)
    # It has no default, because a month's charge taken for a day's is thirty times too much.
    standing_per = forms.ChoiceField(
        label=_("Charged"), choices=[("", "–"), *wording.PER.items()], required=False
    )
    export_price = PriceField(
        label=_("Paid for a kWh sent to the grid"),
        required=False,
        help_text=_("Only for homes with solar panels."),
    )
    is_confirmed = forms.BooleanField(label=_("I have checked, and it is right"), required=False)

    def __init__(self, data: QueryDict | None, *, like: Terms | None, **initial: Any) -> None:
        """Start from the terms in `like`, as far as this kind can hold them."""
        if like:
            initial |= self.values_of(like.rates) or {}
            initial["standing_charge"] = like.standing_charge or None
            initial["standing_per"] = like.standing_per.value if like.standing_charge else ""
            initial["export_price"] = like.export_price or None
        super().__init__(data, initial=initial)

    @classmethod
    def values_of(cls, rates: Rates) -> Values | None:
        """Return the fields' values for these rates, or None if this kind cannot hold them."""
        raise NotImplementedError

    def rates(self) -> Rates:
        raise NotImplementedError

    def clean_standing_per(self) -> str:
        if self.cleaned_data.get("standing_charge") and not self.cleaned_data["standing_per"]:
            raise forms.ValidationError(_("Is it for a day, a month or a year?"))
        return self.cleaned_data["standing_per"]

    def terms(self) -> Terms:
        given = self.cleaned_data
        per = Per(given["standing_per"]) if given["standing_charge"] else Per.DAY
        charge, export = (given[name] or Decimal(0) for name in ("standing_charge", "export_price"))
        return Terms(self.rates(), charge, per, export)


class OnePriceForm(PricesForm):
    kind, title = "one", _("One price")

    price = PriceField(label=_("Price of a kWh"), help_text=_("A bill may call it the unit rate."))

    @classmethod
    def values_of(cls, rates: Rates) -> Values | None:
        return {"price": rates[0].price} if rates == (Rate(rates[0].price),) else None

    def rates(self) -> Rates:
        return (Rate(self.cleaned_data["price"]),)


class DayAndNightForm(PricesForm):
    kind, title = "night", _("Day and night")

    day_price = PriceField(label=_("A kWh by day"))
    night_price = PriceField(label=_("A kWh at night"))
    night_from = MinuteField(label=_("Night begins at"))
    night_until = UntilField(label=_("Night ends at"))
    cheap_days = forms.TypedMultipleChoiceField(
        label=_("The night price also applies all day on"),
        choices=[(day, WEEKDAYS[day]) for day in WEEKEND],
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )

    @classmethod
    def values_of(cls, rates: Rates) -> Values | None:
        if not (when := rates[0].when) or when.is_all_day:
            return None
        values = {
            "day_price": rates[0].price,
            "night_price": rates[-1].price,
            "night_from": when.minutes[1],
            "night_until": when.minutes[0],
            "cheap_days": [day for day in WEEKEND if day not in when.weekdays],
        }
        return values if cls._rates_from(values) == rates else None

    def clean(self) -> None:
        if self.cleaned_data.get("night_from", -1) == self.cleaned_data.get("night_until"):
            self.add_error("night_until", _("The night cannot end when it begins."))

    def rates(self) -> Rates:
        return self._rates_from(self.cleaned_data)

    @staticmethod
    def _rates_from(values: Values) -> Rates:
        weekdays = tuple(day for day in EVERY_DAY if day not in values["cheap_days"])
        by_day = When((values["night_until"], values["night_from"]), weekdays)
        return (
            Rate(values["day_price"], rate_names.DAY, by_day),
            Rate(values["night_price"], rate_names.NIGHT),
        )


class BlocksForm(PricesForm, BlockFields):
    kind, title = "blocks", _("Monthly blocks")

    price = PriceField(label=_("Price of a month's first kWh"))

    @classmethod
    def values_of(cls, rates: Rates) -> Values | None:
        is_plain = rates == (Rate(rates[0].price, blocks=rates[0].blocks),)
        return cls.values_of_blocks(rates[0]) if is_plain else None

    def rates(self) -> Rates:
        return (Rate(self.cleaned_data["price"], blocks=self.blocks()),)


def _month(label: StrOrPromise) -> forms.Field:
    choices = [("", "–"), *MONTHS.items()]
    return forms.TypedChoiceField(
        label=label, choices=choices, coerce=int, empty_value=None, required=False
    )


def _day(label: StrOrPromise) -> forms.Field:
    return forms.IntegerField(label=label, min_value=1, max_value=31, required=False)


class RateForm(BlockFields):
    """One of several rates. Left empty, it is none."""

    name = forms.CharField(label=_("Name, such as Peak"), max_length=MAX_NAME, required=False)
    price = PriceField(label=_("Price of a kWh"), required=False)
    from_minute = MinuteField(label=pgettext_lazy("time of day", "From"), required=False)
    until_minute = UntilField(label=pgettext_lazy("time of day", "Until"), required=False)
    weekdays = forms.TypedMultipleChoiceField(
        label=_("Only on these days"),
        choices=list(WEEKDAYS_ABBR.items()),
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    first_month, first_day = _month(_("First month")), _day(_("From its day"))
    last_month, last_day = _month(_("Last month")), _day(_("To its day"))
    is_removed = forms.BooleanField(label=_("Remove this price"), required=False)

    @classmethod
    def values_of(cls, rate: Rate) -> Values:
        values = cls.values_of_blocks(rate) | {"name": rate_names.shown(rate.name)}
        when = rate.when or When()
        if not when.is_all_day:
            values["from_minute"], values["until_minute"] = when.minutes
        if when.weekdays != EVERY_DAY:
            values["weekdays"] = when.weekdays
        if when.season != ALL_YEAR:
            (first_month, first), (last_month, last) = when.season
            values |= {"first_month": first_month, "last_month": last_month}
            values["first_day"] = first if first > 1 else None
            values["last_day"] = last if last < last_of(last_month) else None
        return values

    @property
    def is_used(self) -> bool:
        return any(field.value() for field in self)

    @property
    def has_season(self) -> bool:
        return any(field.value() for field in self if field.name.startswith(("first", "last")))

    @property
    def has_blocks(self) -> bool:
        return any(field.value() for pair in self.block_fields() for field in pair)

    def clean(self) -> None:
        given = self.cleaned_data
        if given["is_removed"]:
            self.errors.clear()
            return
        super().clean()
        if self.is_used and given.get("price", 0) is None:
            self.add_error("price", _("Please fill this in too."))
        self.need_both("from_minute", "until_minute")
        self.need_both("first_month", "last_month")
        for end in ("first", "last"):
            day, month = given.get(f"{end}_day"), given.get(f"{end}_month")
            if day and not (month and day <= last_of(month)):
                self.add_error(f"{end}_day", _("Please choose a month that has this day."))

    def rate(self, name: str) -> Rate | None:
        """Return the rate, with this name unless it has its own."""
        given = self.cleaned_data
        if given["is_removed"] or given["price"] is None:
            return None
        minutes = given["from_minute"], given["until_minute"]
        when = When(
            ALL_DAY if minutes[0] == minutes[1] else minutes,
            tuple(sorted(set(given["weekdays"]))) or EVERY_DAY,
            self._season(),
        )
        timed = None if when == When() else when
        return Rate(given["price"], rate_names.stored(given["name"]) or name, timed, self.blocks())

    def _season(self) -> tuple[MonthDay, MonthDay]:
        given = self.cleaned_data
        if not (last := given["last_month"]):
            return ALL_YEAR
        first = given["first_month"], given["first_day"] or 1
        return first, (last, given["last_day"] or last_of(last))


class RatesForm(PricesForm):
    """Any tariff, as a list of rates."""

    kind, title = "rates", _("Times and seasons")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        data = self.data if self.is_bound else None
        initial = dict(enumerate(self.initial.get("rows", [])))
        self.rows = [
            RateForm(data, prefix=f"rate{n}", initial=initial.get(n)) for n in range(MAX_RATES)
        ]

    @classmethod
    def values_of(cls, rates: Rates) -> Values:
        return {"rows": [RateForm.values_of(rate) for rate in rates]}

    def clean(self) -> None:
        if any(row.errors for row in self.rows):
            raise forms.ValidationError(_("Please correct the prices that are marked below."))
        if not self.rates():
            raise forms.ValidationError(_("Please give at least one price."))

    def rates(self) -> Rates:
        found = (row.rate(rate_names.numbered(n)) for n, row in enumerate(self.rows, start=1))
        return tuple(rate for rate in found if rate)


KINDS: list[type[PricesForm]] = [OnePriceForm, DayAndNightForm, BlocksForm, RatesForm]


def kind_for(wanted: str | None, like: Terms | None) -> type[PricesForm]:
    """Return the kind of this name, or else the simplest that can hold these terms."""
    fitting = (kind for kind in KINDS if like is None or kind.values_of(like.rates))
    return next((kind for kind in KINDS if kind.kind == wanted), None) or next(fitting)
