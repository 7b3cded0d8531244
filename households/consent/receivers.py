"""Keeping the default consent text in each of the study's languages."""

from typing import Any

from django.dispatch import receiver

from households.consent.default_text import missing_wordings
from households.languages.operations import languages_chosen
from households.models import ConsentText, Study


@receiver(languages_chosen)
def translate_default_text(languages: list[str], **details: Any) -> None:
    newest = ConsentText.objects.order_by("pk").last()
    if newest and (wordings := missing_wordings(newest, languages)):
        newest.translations |= wordings
        newest.save(update_fields=["translations"])
        Study.objects.update(consent_checked_at=None)  # nobody has checked the new wordings
