"""Choosing the study's languages, and a person's."""

from collections.abc import Collection

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.dispatch import Signal
from django.utils.translation import gettext as _

from households.models import Study, User
from households.queries import locked_study

# Sent with `languages`. What ships with the product, in apps that this one cannot import, then
# takes its wordings from the catalogue.
languages_chosen = Signal()


@transaction.atomic
def choose_for_study(main: str, others: Collection[str] = ()) -> None:
    """Set the study's languages. The wordings of one that is dropped are kept."""
    known = dict(settings.LANGUAGES)
    if unknown := [code for code in (main, *others) if code not in known]:
        cause = _("There is no translation for “%(code)s”. The languages are: %(codes)s.")
        raise ValidationError(cause % {"code": unknown[0], "codes": ", ".join(known)})
    study = locked_study()
    study.make_original(main)
    study.other_languages = sorted(set(others) - {main})
    study.save(update_fields=["language", "other_languages", "translations", *Study.TRANSLATED])
    languages_chosen.send(Study, languages=list(study.languages))


def remember(user: User, language: str) -> None:
    user.language = language
    User.objects.filter(pk=user.pk).update(language=language)
