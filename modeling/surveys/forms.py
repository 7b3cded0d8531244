"""The forms for a survey tool's export: the file, its column of ids, and corrections."""

from collections.abc import Iterator, Sequence
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from common.file_fields import encoding_field
from common.file_messages import size_in_words
from households.queries import current_study
from modeling.surveys.exports.kinds import Reading
from modeling.surveys.exports.options import MAX_LENGTH, MAX_OPTIONS
from modeling.surveys.exports.sheets import LIMITS
from modeling.surveys.plans import MAX_TEXT, Correction
from questions.models import Kind

READINGS = {
    Reading.YES_NO: Kind.YES_NO.label,
    Reading.NUMBER: Kind.NUMBER.label,
    Reading.CHOICE: Kind.CHOICE.label,
    Reading.TICKS: _("Several ticks: yes or no for each"),
    Reading.AGREE: _("Agreement: in words, or 5 agrees most"),
    Reading.AGREE_7: _("Agreement: 7 agrees most"),
    Reading.AGREE_REVERSED: _("Agreement: 1 of 5 agrees most"),
    Reading.AGREE_7_REVERSED: _("Agreement: 1 of 7 agrees most"),
    Reading.LEFT_OUT: _("Leave it out"),
}
FIELDS_OF_A_COLUMN = ("text", "reading", "options", "is_closed")


class FileForm(forms.Form):
    file = forms.FileField()
    encoding = encoding_field()

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        if len(languages := current_study().languages) > 1:
            self.fields["language"] = forms.ChoiceField(
                label=_("Language of its questions"), choices=languages, required=False
            )

    def clean_file(self) -> "UploadedFile[bytes]":
        file = self.cleaned_data["file"]
        if file.size > LIMITS.bytes:
            problem = gettext("That file is larger than %(size)s. Zip it, or export fewer rows.")
            raise forms.ValidationError(problem % {"size": size_in_words(LIMITS.bytes)})
        return file


class StepForm(forms.Form):
    """A form that acts only on the preview which it was shown with."""

    seen = forms.IntegerField(widget=forms.HiddenInput, min_value=0, max_value=2**31)


class ColumnForm(StepForm):
    column = forms.TypedChoiceField(label=_("The column with the meter's id"), coerce=int)

    def __init__(self, candidates: Sequence[dict[str, Any]], *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        choices = [(each["place"], self._describe(each)) for each in candidates]
        self.fields["column"].choices = [("", _("Choose a column")), *choices]  # type: ignore[attr-defined]
        if self.initial.get("column") is None and candidates and candidates[0]["known"]:
            self.initial["column"] = candidates[0]["place"]

    @staticmethod
    def _describe(candidate: dict[str, Any]) -> str:
        words = ngettext(
            "%(title)s (%(known)s of %(ids)s id known)",
            "%(title)s (%(known)s of %(ids)s ids known)",
            candidate["ids"],
        )
        return words % candidate


class PreviewForm(StepForm):
    """A kind, a wording and any missing options for each column on one page of the preview."""

    has_consent = forms.BooleanField(
        label=_("These households have agreed to take part in this study."), required=False
    )

    def __init__(self, columns: Sequence[dict[str, Any]], *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.columns = columns
        for column in columns:
            readings = [column["reading"], Reading.LEFT_OUT] if column["is_stored"] else READINGS
            self.fields[f"reading-{column['key']}"] = forms.ChoiceField(
                label=_("Kind of answer"),
                choices=[(each, READINGS[each]) for each in readings],
                initial=column["reading"],
                required=False,
            )
            self.fields[f"text-{column['key']}"] = forms.CharField(
                label=_("Wording"), max_length=MAX_TEXT, initial=column["text"], required=False
            )
            if any(map(column.get, ["may_lack_options", "vouched", "is_closed"])):
                self._ask_for_options(column)

    def _ask_for_options(self, column: dict[str, Any]) -> None:
        self.fields[f"options-{column['key']}"] = forms.CharField(
            label=_("Missing options, one on each line"),
            help_text=_("Copy them from your survey. Answers that match them are kept."),
            widget=forms.Textarea({"rows": 3}),
            max_length=MAX_OPTIONS * MAX_LENGTH,
            initial="\n".join(column["vouched"]),
            required=False,
        )
        self.fields[f"is_closed-{column['key']}"] = forms.BooleanField(
            label=_("Nobody could write in here, so every answer is an option."),
            initial=column["is_closed"],
            required=False,
        )

    def rows(self) -> Iterator[dict[str, Any]]:
        """Yield each column with its kind in words and its fields."""
        for column in self.columns:
            names = [f"{name}-{column['key']}" for name in FIELDS_OF_A_COLUMN]
            fields = [self[name] for name in names if name in self.fields]
            has_errors = any(field.errors for field in fields)
            reading = Reading(column["reading"])
            kind = Kind.AGREE.label if reading == Reading.AGREE else READINGS[reading]
            yield column | {"kind": kind, "fields": fields, "has_errors": has_errors}

    def corrections(self) -> dict[str, Correction]:
        """Return what was changed, by the column's key."""
        corrections = {column["key"]: self._correction(column) for column in self.columns}
        return {key: each for key, each in corrections.items() if each != Correction()}

    def _correction(self, column: dict[str, Any]) -> Correction:
        changed = {
            name: self.cleaned_data[field]
            for name in FIELDS_OF_A_COLUMN
            if (field := f"{name}-{column['key']}") in self.changed_data
        }
        # Browsers send other line ends than they were given, which is no change.
        lines = [*filter(None, map(_on_one_line, changed.get("options", "").splitlines()))]
        return Correction(
            changed.get("reading", ""),
            _on_one_line(changed.get("text", "")),
            tuple(lines) if "options" in changed and lines != column["vouched"] else None,
            changed.get("is_closed"),
        )


def _on_one_line(text: str) -> str:
    return " ".join(text.split())
