"""A text that people write, with a wording for each language."""

from collections.abc import Collection, Mapping
from types import SimpleNamespace
from typing import Any, ClassVar

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import translation
from django_stubs_ext.db.models import TypedModelMeta

from common.formatting import active_language

Wording = dict[str, Any]  # a field's name: its text, or its list of texts

_shipped: set[str] = set()


def shipped(text: str) -> str:
    """Mark an English text that comes with the product and is stored with a study.

    It is returned as it is. `makemessages` extracts it, without a context, so another use of the
    same words with another meaning needs one.
    """
    _shipped.add(text)
    return text


class Translatable(models.Model):
    """A row whose own fields hold the original wording, and `translations` the others.

    They share the row so that a page in any language costs the same queries.
    """

    TRANSLATED: ClassVar[tuple[str, ...]]  # the fields that a wording has

    language = models.CharField(max_length=10, default="en")  # of the original
    translations = models.JSONField(default=dict, blank=True)  # language: wording

    class Meta(TypedModelMeta):
        abstract = True

    @staticmethod
    def worded_in(language: str, prefix: str = "") -> Q:
        """Return a filter for the rows that can be read in this language."""
        own, translated = f"{prefix}language", f"{prefix}translations__has_key"
        return Q(**{own: language}) | Q(**{translated: language})

    @property
    def wordings(self) -> dict[str, Wording]:
        """Return each language's wording, the original first."""
        original = {name: getattr(self, name) for name in self.TRANSLATED}
        return {self.language: original} | self.translations

    @property
    def worded(self) -> SimpleNamespace:
        """Return the wording for the reader's language, as `wording_for` does."""
        return self.wording_for(active_language())

    def wording_for(self, language: str) -> SimpleNamespace:
        """Return the fields in this language, or else the original, and their `language`."""
        wordings = self.wordings
        found = language if language in wordings else self.language
        return SimpleNamespace(**self._blank_wording() | wordings[found], language=found)

    def make_original(self, language: str) -> None:
        """Move this language's wording, even an empty one, into the row's own fields."""
        wordings = self.wordings
        self.translations = {
            code: wording
            for code, wording in wordings.items()
            if code != language and any(wording.values())
        }
        for name, value in (self._blank_wording() | wordings.get(language, {})).items():
            setattr(self, name, value)
        self.language = language

    def copy_shipped_translations(self, languages: Collection[str]) -> bool:
        """Add the catalogue's wording for languages that have none. Say whether any was added.

        Only a row whose texts are all `shipped` gets one, so not one that staff have rewritten.
        It is a copy, so that a later catalogue changes no question or consent.
        """
        original = self.wordings[self.language]
        if self.language != settings.LANGUAGE_CODE or not _texts_of(original) <= _shipped:
            return False
        missing = [language for language in languages if language not in self.wordings]
        for language in missing:
            with translation.override(language):
                self.translations[language] = {
                    name: _from_catalogue(value) for name, value in original.items()
                }
        return bool(missing)

    def _blank_wording(self) -> Wording:
        return {name: type(getattr(self, name))() for name in self.TRANSLATED}


def _texts_of(wording: Mapping[str, Any]) -> set[str]:
    lists = (value if isinstance(value, list) else [value] for value in wording.values())
    return {text for texts in lists for text in texts if text}


def _from_catalogue(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(translation.gettext, value))
    return translation.gettext(value)
