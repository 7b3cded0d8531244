"""A file's wordings of a question, set against those that the study has."""

from copy import copy
from datetime import datetime

from django.conf import settings
from django.utils import translation

from common.tables.errors import BadValue, quote
from households.languages.queries import main_language
from households.models import Wording
from modeling.surveys import starters
from modeling.surveys.files import WORDING_COLUMNS
from questions.models import Question
from questions.moderation.decisions import Action, decide, lock
from questions.moderation.translating import is_answered, worded_as
from questions.moderation.wording import is_typo_fix, same_meaning
from questions.queries import is_frozen
from questions.starters.catalogue import BY_KEY
from questions.starters.queries import is_starter


def align(draft: Question, stored: Question | None) -> None:
    """Give a file's question the original language, and order of options, that the study's has.

    Raises BadValue if the two cannot be compared, and the study's has answers.
    """
    starter = _starter_for(draft, stored)
    known = starter or stored
    draft.language = _language_of(draft, known, is_ours=starter is not None)
    if (twin := draft.translations.pop(draft.language, None)) and twin["text"] != draft.text:
        raise BadValue("two_wordings", column=f"text_{draft.language}", language=draft.language)
    if known is None:
        return
    if known.language in draft.translations:
        draft.make_original(known.language)
    elif known.language != draft.language and starter:
        _take_as_starter(draft, starter)
    elif known.language != draft.language:
        _take_as_translation(draft, known)
    if starters.describes(draft) if starter else _names(draft.options) == _names(known.options):
        _reorder(draft, known)


def store(question: Question, draft: Question, *, now: datetime) -> None:
    """Store an aligned draft's language and translations. `question` is as the import found it.

    Raises BadValue for a new meaning once the question has answers, which any wording may have
    been read for.
    """
    stored = lock(question)
    found = {
        language: _followed(stored, question, draft, language) for language in draft.translations
    }
    taken = {language: wording for language, wording in found.items() if wording}
    translations = stored.translations | taken
    translations.pop(draft.language, None)
    if (draft.language, translations) != (stored.language, stored.translations):
        held = {code: each for code, each in stored.held_translations.items() if code not in taken}
        fields = {
            "language": draft.language,
            "translations": translations,
            "held_translations": held,
        }
        decide(stored, Action.WORDED if taken else Action.RELABELLED, None, now, **fields)


def _followed(stored: Question, found: Question, draft: Question, language: str) -> Wording | None:
    """Return the translation to store, or None to leave it. An empty cell erases nothing.

    The same old file undoes no moderator's mending or withdrawing, and a starter stays worded as
    homes have answered it.
    """
    given, asked = draft.translations[language], stored.translations.get(language)
    if not (before := asked or found.held_translations.get(language)):
        return given
    after = before | {name: value for name, value in given.items() if value}
    by_moderators = stored.decisions.filter(
        by_import=False, changes__translations__0__has_key=language
    )
    if _is_mended(stored, language, before, after):
        return None if by_moderators.exists() else after
    if not (is_frozen(stored) if asked else is_answered(stored, language)):
        return after if asked else given
    if is_starter(stored):
        return None
    raise BadValue("meaning_changed", key=quote(stored.key), text=quote(before["text"]))


def _starter_for(draft: Question, stored: Question | None) -> Question | None:
    """Return the starter that a row may describe, with a wording in each language of the site."""
    if draft.key not in BY_KEY or draft.version > 1 or (stored and not is_starter(stored)):
        return None
    shipped = BY_KEY[draft.key].draft()
    shipped.options = (stored or shipped).options
    shipped.copy_shipped_translations(dict(settings.LANGUAGES))
    starter = copy(stored or shipped)
    starter.translations = shipped.translations | starter.translations
    return starter


def _language_of(draft: Question, known: Question | None, *, is_ours: bool) -> str:
    """Return the language of a row's `text`. One that we shipped shows it, whatever is said."""
    if known and (is_ours or not draft.language):
        for language, wording in known.wordings.items():
            if is_typo_fix(wording["text"], draft.text):
                return language
    return draft.language or (known.language if known and not is_ours else main_language())


def _take_as_starter(draft: Question, starter: Question) -> None:
    """Make a row that asks a starter in another language its translation."""
    theirs = starter.wording_for(draft.language)
    in_english = dict(zip(map(str.casefold, theirs.options), starter.options, strict=True))
    english = copy(draft)
    english.options = [in_english.get(option.casefold(), option) for option in draft.options]
    english.unit = "" if draft.unit.casefold() == theirs.unit.casefold() else draft.unit
    if starters.describes(english):
        draft.unit, draft.options, draft.why = theirs.unit, theirs.options, draft.why or theirs.why
        _put_behind(draft, starter)


def _take_as_translation(draft: Question, stored: Question) -> None:
    """Make a row that has only one of a question's translations that translation."""
    theirs = stored.wording_for(draft.language)
    is_alike = (draft.kind, len(draft.options)) == (stored.kind, len(stored.options))
    if is_alike and theirs.language == draft.language:
        if _names(draft.options) == _names(theirs.options):
            draft.options = theirs.options
        _put_behind(draft, stored)
    elif is_frozen(stored) and not is_typo_fix(stored.text, draft.text):
        key, text = quote(stored.key), quote(stored.text)
        raise BadValue("new_language", key=key, text=text, column=f"text_{draft.language}")


def _put_behind(draft: Question, known: Question) -> None:
    draft.translations[known.language] = {name: getattr(known, name) for name in WORDING_COLUMNS}
    draft.make_original(known.language)


def _reorder(draft: Question, known: Question) -> None:
    """Stored answers are positions, so every wording's options go where the study has them."""
    given = [option.casefold() for option in draft.options]
    for language, wording in draft.translations.items():
        found = dict(zip(given, wording["options"], strict=True))
        pairs = zip(known.options, known.wording_for(language).options, strict=True)
        wording["options"] = [found.get(option.casefold(), own) for option, own in pairs]
    draft.options = known.options


def _is_mended(question: Question, language: str, before: Wording, after: Wording) -> bool:
    with translation.override(language):
        return same_meaning(*(worded_as(question, language, each) for each in (before, after)))


def _names(options: list[str]) -> set[str]:
    return {option.casefold() for option in options}
