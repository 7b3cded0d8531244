"""The form for a list of meters and their days."""

from datetime import date, timedelta
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from common.file_fields import date_order_field, encoding_field
from common.tables.sources import Source
from common.uploads import name_of
from households.queries import current_study
from meters.formats.meter_days import MAX_BYTES
from modeling.models import FROM_1971_TO_2099, SavingsList
from modeling.savings.changes_file import Changes, read_changes, read_pasted


class ListForm(forms.Form):
    name = forms.CharField(
        label=_("Name"),
        max_length=SavingsList.LONGEST_NAME,
        help_text=_("Such as “Fridge rebate”. A listed household finds it in its own data."),
    )
    pasted = forms.CharField(
        label=_("Paste the meters and their days"),
        required=False,
        widget=forms.Textarea(
            {
                "rows": 5,
                "spellcheck": "false",
                "placeholder": "A-1001,2025-03-14\nA-1002,2025-04-02",
            }
        ),
    )
    file = forms.FileField(
        label=_("Or choose a file"),
        required=False,
        help_text=_("CSV or Excel, with the columns meter and day. A meter counts from its first."),
    )
    last_day = forms.DateField(
        label=_("Last day to count"),
        required=False,
        validators=FROM_1971_TO_2099,
        widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d"),
        help_text=_("Leave it empty for the newest readings."),
    )
    dates = date_order_field()
    encoding = encoding_field()

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        if "file" in given and "pasted" in given and bool(given["file"]) == bool(given["pasted"]):
            raise forms.ValidationError(_("Either paste a list or choose a file."))
        return given

    @property
    def end(self) -> date | None:
        last_day = self.cleaned_data["last_day"]
        return last_day + timedelta(1) if last_day else None

    def read(self) -> Changes:
        """Return the list that was given, or raise BadFile."""
        given, zone = self.cleaned_data, current_study().zone
        if not (file := given["file"]):
            return read_pasted(str(_("The pasted list")), given["pasted"], zone, given["dates"])
        source = Source.of(name_of(file), file.read(MAX_BYTES + 1), given["encoding"])
        return read_changes(source, zone, given["dates"])
