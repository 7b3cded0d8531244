"""The form for the utility's file of moves."""

from django import forms
from django.utils.translation import gettext_lazy as _

from common.file_fields import date_order_field, encoding_field
from common.tables.sources import Source
from common.uploads import name_of
from meters.formats.meter_days import MAX_BYTES


class MovesForm(forms.Form):
    file = forms.FileField(
        label=_("File"),
        help_text=_(
            "CSV or Excel, with the columns meter and day. Of several days, the latest counts."
        ),
    )
    replace = forms.BooleanField(
        label=_("Correct wrong days: let this file move a meter's day back"), required=False
    )
    dates = date_order_field()
    encoding = encoding_field()

    @property
    def source(self) -> Source:
        file = self.cleaned_data["file"]
        return Source.of(name_of(file), file.read(MAX_BYTES + 1), self.cleaned_data["encoding"])
