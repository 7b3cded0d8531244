"""The form for asking for an export."""

from django import forms
from django.utils.translation import gettext_lazy as _


class ExportForm(forms.Form):
    hourly = forms.BooleanField(
        label=_("Add hourly readings"),
        required=False,
        help_text=_("Only of homes whose consent covers them. They can show when people are in."),
    )
