"""Giving a question its wordings in other languages, without pooling two meanings.

A translation freezes like an original, once a home has answered it. Every change is logged.
"""

import re
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import translation
from django.utils.translation import gettext as _

from households.languages.queries import name_of
from households.models import User, Wording
from households.queries import current_study
from questions import values
from questions.answering.operations import move_translated
from questions.asking.operations import new_key
from questions.models import AnswerEvent, Merge, Question, State, Status
from questions.moderation.decisions import Action, decide, lock, log
from questions.moderation.differences import differences
from questions.moderation.wording import is_typo_fix, same_meaning
from questions.queries import is_frozen
from questions.starters.queries import is_starter

TRANSLATABLE = [Status.PENDING, Status.APPROVED, Status.RETIRED]
MAX_KEY_LENGTH = 100
PHRASES = ["homes_if_yes", "homes_if_no"]


class WordingIsFrozen(ValidationError):
    def __init__(self) -> None:
        super().__init__(
            _(
                "Homes have answered this wording, so its meaning is frozen. You can mend a typo. "
                "If it is a wrong translation, set its answers apart."
            )
        )


class Unconfirmed(ValidationError):
    def __init__(self, doubts: list[str]) -> None:
        ask = _("Its answers are pooled with the original's. Confirm that it means the same.")
        super().__init__([*doubts, ask])


@dataclass(frozen=True)
class Draft:
    """What there is of a question in one language, for a moderator to go on from."""

    language: str
    wording: Wording
    state: str  # asked, held, offered (by a merged duplicate) or missing

    @property
    def name(self) -> str:
        return name_of(self.language)


def drafts(question: Question) -> list[Draft]:
    """Return a draft for each of the study's languages but the original's."""
    others = [each for each in current_study().languages if each != question.language]
    return [_draft(question, language) for language in others]


def _draft(question: Question, language: str) -> Draft:
    if wording := question.translations.get(language):
        return Draft(language, wording, "asked")
    if wording := question.held_translations.get(language):
        return Draft(language, wording, "held")
    if record := next(iter(_merges_with(question, language)), None):
        return Draft(language, _offer(record, language), "offered")
    return Draft(language, {}, "missing")


def _merges_with(question: Question, language: str) -> QuerySet[Merge]:
    merges = question.absorbed.filter(Question.worded_in(language, "duplicate__"))
    return merges.select_related("duplicate").order_by("pk")


def _offer(record: Merge, language: str) -> Wording:
    """Return a duplicate's wording, with its options in the places of the other question's.

    A place is left empty unless exactly one of them went there.
    """
    theirs = record.duplicate.wording_for(language)
    places = record.positions
    options = [
        theirs.options[places.index(place)] if places.count(place) == 1 else ""
        for place in range(len(record.into.options))
    ]
    return {"text": theirs.text, "unit": theirs.unit, "options": options}


def is_answered(question: Question, language: str) -> bool:
    """Say whether a home has answered this translation, even if it took that back."""
    events = AnswerEvent.objects.filter(question=question, translation=language)
    return events.filter(state=State.ANSWERED).exists()


def worded_as(question: Question, language: str, wording: Wording) -> Question:
    """Return a copy, never to be saved, that has only this wording."""
    draft = copy(question)
    draft.language, draft.translations = "", {language: wording}
    return draft.only_in(language)


@transaction.atomic
def save(
    question: Question,
    language: str,
    wording: Wording,
    *,
    means_the_same: bool = False,
    keep_answers: bool = False,
    by: User | None,
    now: datetime,
) -> None:
    """Store a translation, and ask it from now on.

    `means_the_same` is the moderator's word, needed where the question has answers or the two
    wordings seem to differ. As in English, a starter's can be reworded and `keep_answers`.
    """
    stored = lock(question, *TRANSLATABLE)
    if stored.version != question.version:
        raise ValidationError(_("This question has just been changed. Open it again."))
    check_offered(language)
    if language == stored.language:
        raise ValidationError(_("That is the original's language. Edit the question itself."))
    new = _cleaned(stored, language, wording)
    asked = stored.translations.get(language)
    earlier = asked or stored.held_translations.get(language)
    is_mended = earlier is not None and _is_mended(new, earlier)
    is_reworded = keep_answers and is_starter(stored) and not _moves_an_option(new, earlier or {})
    if not (is_mended or is_reworded) and is_answered(stored, language):
        raise WordingIsFrozen
    doubts = differences(stored, new)
    if not (means_the_same or (asked and is_mended)) and (doubts or is_frozen(stored)):
        raise Unconfirmed(doubts)
    if new.wordings[language] != asked:
        action = Action.CONFIRMED if means_the_same else Action.WORDED
        translations = stored.translations | new.wordings
        held = _without(stored.held_translations, language)
        decide(stored, action, by, now, translations=translations, held_translations=held)
    if not asked:
        _note_lenders(stored, new)


def check_offered(language: str) -> None:
    if language not in current_study().languages:
        raise ValidationError(_("Choose one of the study's languages."))


def _cleaned(stored: Question, language: str, wording: Wording) -> Question:
    """Check a wording like any question, and that it has the original's parts."""
    new = worded_as(stored, language, wording)
    if len(new.options) != len(stored.options):
        problem = _("Give as many options as the original has, in the same order.")
        raise ValidationError({"options": problem})
    values.clean_question(new)
    if stored.unit and not new.unit:
        raise ValidationError({"unit": _("The original has a unit, so give one too.")})
    for name in PHRASES:
        setattr(new, name, phrase(getattr(new, name), language))
    return new


def _is_mended(new: Question, earlier: Wording) -> bool:
    old = worded_as(new, new.language, earlier)
    if len(old.options) == len(new.options):  # one that the question has gained since is empty
        old.options = [was or now for was, now in zip(old.options, new.options, strict=True)]
    return same_meaning(old, new)


def _moves_an_option(new: Question, earlier: Wording) -> bool:
    old = [option.casefold() for option in earlier.get("options", [])]
    pairs = zip(old, map(str.casefold, new.options), strict=False)
    return any(now != was and now in old for was, now in pairs)


def _note_lenders(stored: Question, new: Question) -> None:
    for record in _merges_with(stored, new.language):
        if _is_lent(record, new.language, new.wordings[new.language]):
            record.lent = sorted({*record.lent, new.language})
            record.save()


def _is_lent(record: Merge, language: str, wording: Wording) -> bool:
    return is_typo_fix(record.duplicate.wording_for(language).text, wording["text"], language)


@transaction.atomic
def withdraw(question: Question, language: str, *, by: User | None, now: datetime) -> None:
    """Stop asking a translation. It is held, so that it stays frozen if it has answers."""
    stored = lock(question, *TRANSLATABLE)
    if language not in stored.translations:
        raise ValidationError(_("No such translation is being asked."))
    decide(stored, Action.WITHDRAWN, by, now, **_holding(stored, language))


@transaction.atomic
def set_apart(question: Question, language: str, *, by: User | None, now: datetime) -> Question:
    """Withdraw a wrong translation, and make it a retired question that has its answers.

    The other languages' answers stay. These homes are asked again once there is a new wording.
    """
    stored = lock(question, *TRANSLATABLE)
    wording = (stored.held_translations | stored.translations).get(language)
    if not (wording and is_answered(stored, language)):
        raise ValidationError(_("No home has answered this wording."))
    shared = ["kind", "minimum", "maximum", "category", "origin", "created_at", "opened_at"]
    apart = Question(**{name: getattr(stored, name) for name in shared}, **wording)
    # Options that the question gained while the translation was held.
    apart.options = [own or other for own, other in zip(apart.options, stored.options, strict=True)]
    apart.key = f"{new_key('apart')}_{stored.key}"[:MAX_KEY_LENGTH]
    apart.language, apart.status = language, Status.RETIRED
    apart.save()
    move_translated(language, away_from=stored, to=apart, now=now)
    log(apart, Action.RETIRED, by, now, other=stored)
    decide(stored, Action.SET_APART, by, now, other=apart, **_holding(stored, language))
    return apart


def key_before_setting_apart(key: str) -> str:
    """Return the key of the question from which this one's answers came, or else its own."""
    return re.sub("^apart_[0-9a-f]{10}_", "", key)


def give_back(record: Merge, *, by: User | None, now: datetime) -> None:
    """Take away the wordings that a question has from a merge that is being undone."""
    for language in record.lent:
        stored = lock(record.into)
        wording = (stored.held_translations | stored.translations).get(language)
        if not (wording and _is_lent(record, language, wording)):
            continue
        if is_answered(stored, language):
            set_apart(stored, language, by=by, now=now)
        elif language in stored.translations:
            withdraw(stored, language, by=by, now=now)
        held = _without(lock(stored).held_translations, language)
        Question.objects.filter(pk=stored.pk).update(held_translations=held)


@transaction.atomic
def relabel(question: Question, language: str, *, by: User | None, now: datetime) -> None:
    """Correct the language that a question's original is said to be in."""
    stored = lock(question)
    if language not in dict(settings.LANGUAGES):  # it may be one that the study does not offer
        raise ValidationError(_("Choose a language."))
    if language == stored.language:
        return
    details = {"text": stored.text, "language": name_of(language)}
    if is_starter(stored):
        raise ValidationError(_("“%(text)s” is a starter, whose original is English.") % details)
    if language in stored.translations or is_answered(stored, language):
        raise ValidationError(_("“%(text)s” has another wording in %(language)s.") % details)
    held = _without(stored.held_translations, language)
    decide(stored, Action.RELABELLED, by, now, language=language, held_translations=held)


def held_for(stored: Question, options: Sequence[str]) -> dict[str, Any]:
    """Return the fields that hold all translations, for an original that no longer says the same.

    Their options follow the original's to their new places.
    """
    was_at = {option: place for place, option in enumerate(stored.options)}
    held = {
        language: _without(wording, *PHRASES)
        | {"options": [wording["options"][was_at[o]] if o in was_at else "" for o in options]}
        for language, wording in (stored.held_translations | stored.translations).items()
    }
    return {"translations": {}, "held_translations": held}


def without_outdated(stored: Question, **texts: str) -> dict[str, Any]:
    """Return the translations without the reason or phrases that the original now changes."""
    changed = [
        name
        for name in texts
        if not is_typo_fix(getattr(stored, name), texts[name], stored.language)
    ]
    kept = {
        language: {name: "" if name in changed else text for name, text in wording.items()}
        for language, wording in stored.translations.items()
    }
    return {"translations": kept}


def phrase(typed: str, language: str) -> str:
    """Strip a typed phrase of its full stop, and of the words that its sentence already has."""
    with translation.override(language):
        lead = re.escape(_("homes that %(phrase)s") % {"phrase": ""})
    return re.sub(f"^{lead}", "", typed.strip(" .…"), flags=re.IGNORECASE)


def _holding(stored: Question, language: str) -> dict[str, Any]:
    held = {code: wording for code, wording in stored.translations.items() if code == language}
    return {
        "translations": _without(stored.translations, language),
        "held_translations": stored.held_translations | held,
    }


def _without(mapping: dict[str, Any], *keys: str) -> dict[str, Any]:
    return {key: value for key, value in mapping.items() if key not in keys}
