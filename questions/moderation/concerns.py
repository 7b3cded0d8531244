"""Hints that a question deserves a moderator's second look. They never reject it."""

import re
from functools import cache

from django.db import models
from django.utils.translation import gettext_lazy as _

from common.spelling import without_accents
from questions.lexicons.languages import lexicon_of
from questions.models import Question


class Concern(models.TextChoices):
    CONTACT = "contact", _("Has contact details")
    PLACE = "place", _("May point to one home")
    NAME = "name", _("May name a person")
    IDENTITY = "identity", _("Asks who someone is")
    SENSITIVE = "sensitive", _("Touches on private matters")
    SECURITY = "security", _("Could help a burglar")
    RESTATES = "restates", _("May restate usage")
    TRACKS = "tracks", _("Tracks usage suspiciously well")
    UNCHECKED = "unchecked", _("Not checked for personal details in this language")


IN_ANY_LANGUAGE = {
    Concern.CONTACT: r"""
        \w@[\w-]+\.\w | (?i:https?://|www\.) | (?<!\w)@\w{3}
        | (?<![\d.,])
          (?! (?: \d{4}\s?-\s?\d{4}  # years
                | \d{1,3}(?:[\s.]\d{3})?\s?-\s?\d{1,2}[\s.]\d{3}  # a range, as in 1.000-2.000
                | \d\d?\.\d\d?\.\d{4}  # a date
              ) (?![\d\s.-]*\d) )
          \+?\(?\d(?:[\s().-]{0,2}\d){6,14}(?![\d,])  # a phone number
    """,
    Concern.RESTATES: r"(?i: \bkwh\b | \bkilo[vw]at+(?:ios?|s)?.?(?:hour|heure|stunde|hora) )",
}


def concerns_about(question: Question) -> list[Concern]:
    """Return the concerns that any of a question's wordings, or its link with usage, raises."""
    raised = {name for language in question.wordings for name in _raised_in(question, language)}
    found = [each for each in Concern if each in raised]
    if not any(lexicon_of(language).concerns for language in question.wordings):
        found.append(Concern.UNCHECKED)
    if question.tracks_usage_since and not question.may_track_usage:
        found.append(Concern.TRACKS)
    about_usage = {Concern.RESTATES, Concern.TRACKS}
    return [each for each in found if not (question.restates_usage and each in about_usage)]


def _raised_in(question: Question, language: str) -> set[str]:
    wording = question.wording_for(language)
    parts = [without_accents(part) for part in [wording.text, wording.unit, *wording.options]]
    return {name for name, pattern in _patterns(language) if any(map(pattern.search, parts))}


@cache
def _patterns(language: str) -> list[tuple[str, re.Pattern[str]]]:
    patterns = [*IN_ANY_LANGUAGE.items(), *lexicon_of(language).concerns.items()]
    return [(name, re.compile(pattern, re.VERBOSE)) for name, pattern in patterns]
