"""The forms that send a file, and say how to read it."""

from dataclasses import fields
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext, pgettext
from django.utils.translation import gettext_lazy as _

from common.file_messages import in_words
from common.formatting import grouped
from common.tables.sources import ENCODINGS
from common.zone_field import LongSelect, zone_names
from households.queries import current_study
from meters.formats.layouts.mapping import MOST_ROWS_PER_PERIOD, ColumnMapping
from meters.formats.options import MAX_ID_LENGTH
from meters.models import Upload
from meters.uploads import mappings
from meters.uploads.choices import Choices

# The field of `Choices` for each setting. Two are named apart from `ColumnMapping`'s fields.
CHOICE_OF = {name: name for name in ("zone", "day_first", "decimal")}
MAPPED = {each.name for each in fields(ColumnMapping)} - set(CHOICE_OF)
CHOICE_OF |= {"meter_id": "meter", "all_sent_out": "sent_out"}
DATE_PARTS = ("year", "month", "day")


def _zones() -> list[tuple[str, Any]]:
    usual = _("The supplier's if we know it, or else %(zone)s") % {"zone": current_study().zone.key}
    places = (zone for zone in zone_names() if "/" in zone or zone == "UTC")
    return [("", usual), *((zone, zone.replace("_", " ")) for zone in places)]


def _encodings() -> list[tuple[str, Any]]:
    named = ((name, f"{gettext(script)} ({name})") for name, script in ENCODINGS.items())
    return [("", _("Detect it")), *named]


class FileForm(forms.Form):
    file = forms.FileField(error_messages={"required": _("Please choose a file.")})


class UploadForm(forms.Form):
    """A form about an upload. Its `changes` are to the upload's `Choices`."""

    def __init__(self, data: QueryDict | None, upload: Upload) -> None:
        super().__init__(data, auto_id=f"{type(self).__name__}-%s")
        self.choices = Choices.of(upload)

    @property
    def changes(self) -> dict[str, Any]:
        return self.cleaned_data


class EncodingForm(UploadForm):
    """The choice of an encoding. It has its own form, because it changes the columns' names."""

    encoding = forms.ChoiceField(
        label=_("Encoding"),
        required=False,
        choices=_encodings,
        help_text=_("If letters look wrong, choose one that suits the file's language."),
    )

    def __init__(self, data: QueryDict | None, upload: Upload) -> None:
        super().__init__(data, upload)
        self.initial["encoding"] = self.choices.encoding
        if upload.preview.get("encoding") == "":  # detecting it has failed, and would again
            choices = [("", _("Choose one")), *_encodings()[1:]]
            self.fields["encoding"] = forms.ChoiceField(
                label=_("Encoding"),
                choices=choices,
                help_text=_("Choose one that suits the file's language."),
            )


class SettingsForm(UploadForm):
    """What a file of any format may leave open."""

    zone = forms.ChoiceField(
        label=_("Time zone of the file's times"), required=False, choices=_zones, widget=LongSelect
    )
    day_first = forms.NullBooleanField(
        label=_("01/02/2025 means"),
        required=False,
        widget=forms.Select(
            choices=[
                ("", _("Whatever the other dates show")),
                ("True", _("1 February")),
                ("False", _("2 January")),
            ]
        ),
    )
    decimal = forms.ChoiceField(
        label=_("1,234 means"),
        required=False,
        choices=[
            ("", _("Whatever the other numbers show")),
            (".", _("Over a thousand")),
            (",", _("A little over one")),
        ],
    )
    meter_id = forms.CharField(
        label=_("Meter id, if the file names none"), max_length=MAX_ID_LENGTH, required=False
    )
    all_sent_out = forms.BooleanField(
        label=_("The whole file is energy sent to the grid, such as from solar panels"),
        required=False,
    )

    def __init__(self, data: QueryDict | None, upload: Upload) -> None:
        super().__init__(data, upload)
        self.initial = {field: getattr(self.choices, name) for field, name in CHOICE_OF.items()}
        if upload.owner_id:
            del self.fields["meter_id"]

    @property
    def changes(self) -> dict[str, Any]:
        return {name: self.cleaned_data.get(field, "") for field, name in CHOICE_OF.items()}


class ColumnField(forms.ChoiceField):
    def __init__(self, label: Any, **settings: Any) -> None:
        super().__init__(label=label, required=False, **settings)


class ColumnsField(forms.MultipleChoiceField):
    def __init__(self, label: Any, **settings: Any) -> None:
        super().__init__(
            label=label, required=False, widget=forms.CheckboxSelectMultiple, **settings
        )


class LabelsField(forms.CharField):
    def __init__(self, label: Any) -> None:
        hint = _("With commas between several.")
        super().__init__(label=label, required=False, max_length=500, help_text=hint)

    def prepare_value(self, value: Any) -> Any:
        # A label is recognised without its punctuation.
        is_list = isinstance(value, list)
        return ", ".join(label.replace(",", " ") for label in value) if is_list else value

    def clean(self, value: Any) -> list[str]:
        return [label.strip() for label in super().clean(value).split(",") if label.strip()]


class MappingForm(SettingsForm):
    """What the columns of an unknown table mean."""

    shape = forms.ChoiceField(
        label=_("What is in each row?"),
        widget=forms.RadioSelect,
        choices=[
            ("periods", _("The use in one period, such as half an hour, a day or a bill")),
            ("registers", _("What the meter showed: a total that keeps counting up")),
            ("days", _("A whole day, with a column for each time of day")),
        ],
    )
    date = ColumnField(_("Date, if it has a column of its own"))
    start = ColumnField(_("Start, or time of the reading"))
    end = ColumnField(_("End"), help_text=_("A start or an end is enough."))
    end_date = ColumnField(_("Date of the end, if it has a column of its own"))
    year = ColumnField(_("Year, if the date is in parts"))
    month = ColumnField(_("Month"))
    day = ColumnField(_("Day"))
    period_number = ColumnField(
        _("Column that numbers each day's periods from 1"),
        help_text=_("Instead of a start or an end. Give the minutes too."),
    )
    duration = ColumnField(_("Column with each period's length"))
    stated_zone = forms.CharField(
        label=_("Time zone that the file itself names"),
        required=False,
        max_length=50,
        help_text=_("Such as UTC. It counts before the one chosen above."),
    )
    use_is_negative = forms.BooleanField(
        label=_("Use is written as numbers below zero"), required=False
    )
    rows_per_period = forms.IntegerField(
        label=_("Rows to add up for each period, as with a second circuit"),
        required=False,
        min_value=1,
        max_value=MOST_ROWS_PER_PERIOD,
    )
    sent_out_tables = LabelsField(_("Sheets or zipped files that are all export"))
    skipped_tables = LabelsField(_("Sheets or zipped files to leave out"))
    blanks = LabelsField(_("What the file says for a missing reading"))
    includes_last_day = forms.BooleanField(
        label=_("Last days are included, as on a bill: a date means the end of that day"),
        required=False,
    )
    used = ColumnsField(_("Electricity used"), help_text=_("Several tariffs are added up."))
    sent_out = ColumnsField(_("Electricity sent to the grid"))
    unit = forms.ChoiceField(
        label=_("Unit"),
        choices=[
            *((unit, unit) for unit in ("kWh", "Wh", "MWh")),
            ("kW", _("kW, on average over the period")),
            ("W", _("W, on average over the period")),
        ],
    )
    minutes = forms.IntegerField(
        label=_("Minutes in each period"),
        required=False,
        min_value=1,
        max_value=1440,
        help_text=_("If you leave it empty, we go by the times."),
    )
    meter = ColumnField(_("Column with the meter's id"))
    unit_column = ColumnField(_("Column with each row's unit"))
    kind = ColumnField(_("Column that says what each row measures"))
    more_kinds = ColumnsField(
        _("Later columns that say more"), help_text=_("Their words follow, after a space.")
    )
    used_kinds = LabelsField(_("What it says for use"))
    sent_out_kinds = LabelsField(_("What it says for export"))
    quality = ColumnField(_("Column that marks estimates"))
    estimates = LabelsField(_("What it says for an estimate"))
    save_as = forms.CharField(
        label=_("Remember this description as"),
        max_length=mappings.LONGEST_NAME,
        required=False,
        help_text=_(
            "Such as the supplier's name. The next file like this then needs no questions."
        ),
    )

    def __init__(self, data: QueryDict | None, upload: Upload) -> None:
        super().__init__(data, upload)
        table = upload.preview["table"]
        described = self.choices.mapping or self.choices.guess or {"shape": "periods"}
        said = {name: value for name, value in described.items() if value not in ("", None)}
        self.initial.update(said, save_as=self.choices.save_as)
        self.initial.update(zip(DATE_PARTS, described.get("date_parts", []), strict=False))
        columns = [(name, name) for name in table["names"]]
        for field in self.fields.values():
            if isinstance(field, ColumnField):
                field.choices = [("", pgettext("column", "None")), *columns]
            elif isinstance(field, ColumnsField):
                field.choices = columns

    def clean(self) -> None:
        if not self.errors:
            mappings.from_values(self._mapping)

    @property
    def changes(self) -> dict[str, Any]:
        return super().changes | {"mapping": self._mapping, "save_as": self.cleaned_data["save_as"]}

    @property
    def _mapping(self) -> dict[str, Any]:
        mapping = {name: value for name, value in self.cleaned_data.items() if name in MAPPED}
        mapping["date_parts"] = list(filter(None, map(self.cleaned_data.get, DATE_PARTS)))
        mapping["rows_per_period"] = mapping["rows_per_period"] or 1
        # The page hides what a shape has no use for.
        unused = {"start": "", "end": "", "used": [], "sent_out": []}
        return mapping | unused if mapping["shape"] == "days" else mapping


class QuestionForm(UploadForm):
    """What a guess leaves open. No answer is chosen beforehand, so that none is a mere click."""

    answer = forms.ChoiceField(
        widget=forms.RadioSelect, error_messages={"required": _("Please choose an answer.")}
    )

    def __init__(self, data: QueryDict | None, upload: Upload) -> None:
        super().__init__(data, upload)
        self.question = upload.preview["question"]
        self.fields["answer"].label = in_words(self.question["text"])
        self.fields["answer"].choices = [  # type: ignore[attr-defined]
            (key, in_words(text)) for key, text in self.question["answers"]
        ]

    @property
    def changes(self) -> dict[str, Any]:
        answer = {self.question["key"]: self.cleaned_data["answer"]}
        return {"answers": self.choices.answers | answer}


class AskAgainForm(UploadForm):
    """Taking back the answers, to be asked once more."""

    @property
    def changes(self) -> dict[str, Any]:
        return {"answers": {}, "mapping": None}


class MetersForm(UploadForm):
    """Which of a file's meters are the household's."""

    meters = forms.MultipleChoiceField(
        label=_("Which of them measure your home?"),
        widget=forms.CheckboxSelectMultiple,
        help_text=_("If you choose several, we add them up."),
        error_messages={"required": _("Please choose at least one.")},
    )

    def __init__(self, data: QueryDict | None, upload: Upload) -> None:
        super().__init__(data, upload)
        self.initial["meters"] = self.choices.meters
        self.fields["meters"].choices = [  # type: ignore[attr-defined]
            (meter, _with_totals(meter, used, sent))
            for meter, used, sent in upload.preview["meters"]
        ]


def _with_totals(meter: str, used: int, sent: int) -> str:
    plain = _("%(meter)s, with %(used)s kWh")
    with_export = _("%(meter)s, with %(used)s kWh used and %(sent)s kWh sent to the grid")
    totals = {"meter": meter, "used": grouped(used), "sent": grouped(sent)}
    return (with_export if sent else plain) % totals
