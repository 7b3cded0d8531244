"""The weather page's forms: a file, a search, and the town that was picked from it."""

from django import forms
from django.utils.translation import gettext_lazy as _

from common.file_fields import date_order_field, encoding_field
from weather.fetching.open_meteo import MAX_TEXT


class FileForm(forms.Form):
    file = forms.FileField()
    encoding = encoding_field()
    dates = date_order_field()


class SearchForm(forms.Form):
    town = forms.CharField(label=_("Town or postcode"), min_length=2, max_length=100)


class PlaceForm(forms.Form):
    name = forms.CharField(max_length=MAX_TEXT)
    latitude = forms.FloatField(min_value=-90, max_value=90)
    longitude = forms.FloatField(min_value=-180, max_value=180)
