"""The form for the study's settings and logo."""

import hashlib
import io
from typing import Any

from django import forms
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from PIL import Image, ImageOps

from common.zone_field import LongSelect, zone_names
from households.languages.forms import TranslationFields
from households.languages.operations import choose_for_study
from households.models import Logo, Study
from households.queries import current_study
from households.study.palette import DEFAULT_ACCENT

FORMATS = ["PNG", "JPEG", "WEBP", "GIF"]
MAX_LOGO_BYTES = 5_000_000
MAX_LOGO_PIXELS = 25_000_000
LARGEST = (1200, 300)  # sharp on a letter


def as_png(file: "UploadedFile[bytes]") -> bytes:
    """Redraw an uploaded picture as a PNG, so that nothing but pixels reaches a page."""
    if (file.size or 0) > MAX_LOGO_BYTES:
        raise ValidationError(_("That picture is larger than 5 MB."))
    try:
        with Image.open(file, formats=FORMATS) as given:
            if given.width * given.height > MAX_LOGO_PIXELS:
                raise Image.DecompressionBombError
            picture = ImageOps.exif_transpose(given).convert("RGBA")
    except Image.DecompressionBombError:
        raise ValidationError(_("That picture has more than 25 million pixels.")) from None
    except (OSError, ValueError, SyntaxError):
        raise ValidationError(_("That is not a PNG, JPEG, WebP or GIF picture.")) from None
    picture.thumbnail(LARGEST)
    picture.save(png := io.BytesIO(), "PNG")
    return png.getvalue()


@transaction.atomic
def replace_logo(png: bytes | None) -> None:
    """Replace the study's logo, or with None remove it."""
    Logo.objects.all().delete()
    if png:
        logo = Logo.objects.create(digest=hashlib.sha256(png).hexdigest(), png=png)
        Study.objects.update(logo=logo)


def _zones() -> list[tuple[str, str]]:
    zones = [(zone, zone) for zone in zone_names()]
    return zones if current_study().chosen_zone else [("", gettext("Not chosen (UTC)")), *zones]


class StudyForm(forms.ModelForm[Study]):
    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        required=False,
        choices=_zones,
        widget=LongSelect,
        help_text=_("Days begin in this zone, so it is locked while readings are stored."),
    )
    main_language = forms.ChoiceField(
        label=_("Main language"),
        required=False,
        choices=settings.LANGUAGES,
        help_text=_("For everyone whose own language the study does not offer."),
    )
    offered_languages = forms.MultipleChoiceField(
        label=_("Languages"),
        required=False,
        choices=settings.LANGUAGES,
        widget=forms.CheckboxSelectMultiple,
        help_text=_("A home is asked only the questions that have a wording in its language."),
    )
    new_logo = forms.FileField(
        label=_("Logo"),
        required=False,
        widget=forms.FileInput({"accept": "image/png,image/jpeg,image/webp,image/gif"}),
        help_text=_("For every page and letter. PNG, JPEG, WebP or GIF, up to 5 MB."),
    )
    remove_logo = forms.BooleanField(label=_("Remove the logo"), required=False)

    field_order = [
        "name",
        "contact",
        "main_language",
        "offered_languages",
        "new_logo",
        "remove_logo",
        "accent",
    ]

    class Meta:
        model = Study
        fields = [
            "name",
            "contact",
            "accent",
            "time_zone",
            "currency",
            "retention_days",
            "audit_method",
            "routing",
            "outside_factors",
        ]
        widgets = {"accent": forms.ColorInput, "outside_factors": forms.Textarea({"rows": 3})}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["time_zone"] = self.instance.chosen_zone
        self.initial["accent"] = self.instance.accent or DEFAULT_ACCENT
        self.fields["time_zone"].disabled = self.instance.time_zone_locked
        if self.instance.closed_at:  # the purge has its day, and the audits are frozen
            del self.fields["retention_days"], self.fields["audit_method"]
        if not self.instance.logo_id:
            del self.fields["remove_logo"]
        # The main one is ticked too, so that choosing another does not drop it.
        offered = list(self.instance.languages)
        self.initial.update(main_language=offered[0], offered_languages=offered)
        self.wordings = TranslationFields(self, self.instance)

    def clean(self) -> None:
        super().clean()
        self.instance.translations = self.wordings.clean()

    def clean_accent(self) -> str:
        colour = self.cleaned_data["accent"].lower()
        return "" if colour == DEFAULT_ACCENT else colour

    def clean_new_logo(self) -> bytes | None:
        file = self.cleaned_data["new_logo"]
        return file and as_png(file)

    @transaction.atomic
    def apply(self) -> None:
        """Save only this form's fields, so that nothing else in the study's row is overwritten."""
        own = {*self.Meta.fields} & {*self.fields} - {"time_zone"}
        self.instance.save(update_fields=[*own, "translations"])
        if main := self.cleaned_data["main_language"]:
            choose_for_study(main, self.cleaned_data["offered_languages"])
        if zone := self.cleaned_data["time_zone"]:
            # An import may have locked the zone since this form was read.
            Study.objects.filter(time_zone_locked=False).update(time_zone=zone)
        if self.cleaned_data["new_logo"] or self.cleaned_data.get("remove_logo"):
            replace_logo(self.cleaned_data["new_logo"])
