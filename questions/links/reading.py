"""Telling from a question's English wording why its answers may go with usage.

A question counts as being about a thing or a marker only if every other word in it is plain. One
word that is not known, such as "old", "shared" or "never", may turn its sense, so we cannot tell.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TypeVar

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from questions.links.markers import INFLUENCES, MARKERS, OPINIONS, OTHER_FUELS, Circumstance
from questions.links.things import DAYS, THINGS, Thing
from questions.models import Kind, Link, Question

Entry = TypeVar("Entry", Thing, Circumstance)

FOUND = "#"  # stands in a text for the words that a table knows
ELECTRIC = "electric(?:ity|ally|al)?"
ROOM = "(?:bed|bath|living )?room|kitchen|garage|basement|cellar|shed|garden|yard|attic"
PLAIN_PHRASES = [
    "(?:all|every|each|most|per|a|on at) night|on overnight|when (?:the weather|it) is",
    "how (?:many|often|much)|more than|or more|at least|a lot|all the time",
    r"(?:come|get \w+ water)s? from|connected to|plug(?:ged)? in|switched on|put up",
]
PLAIN_WORDS = [
    # Having and using
    "do|does|did|is|are|was|were|there|have|has|got|own|installed|fitted|live|living|use|used",
    "using|run|running|operate|operating|keep|kept|leave|left|stay|charge|charged|watch|watching",
    "play|wash|dry|boil|make|take|warm|cool|spend|go|through",
    # Who, and words that only join
    "i|we|you|my|our|your|any(?:one|body)|some(?:one|body)|it|that|which|a|an|the|and|or|of|in|at",
    "on|for|to|with|by",
    # What and where
    r"\d+|one|two|three|four|five|ten|any|all|most|some|second|extra|additional|another|separate",
    "main|central|portable|large|big|unit|system|source|meal",
    f"home|house|household|family|property|office|indoor|inside|{ROOM}",
    # How often and when
    "usual(?:ly)?|typical(?:ly)?|generally|normally|regularly|mainly|mostly|often|always|ever",
    "sometimes|constantly|currently|also|very|nearly|almost|roughly|about|around|approximately",
    "average|total|per|each|every|daily|weekly|during|last|time|load|cycle|hour|minute|day",
    "weekday|week|month|year|summer|winter|hot|cold|weather",
]
PLAIN = "|".join([*PLAIN_PHRASES, *PLAIN_WORDS])
# Where a thing stands, or when it runs, says nothing of how much there is of it.
WHERE_OR_WHEN = (
    rf"(?:your|my|our|the) {FOUND} (?:is |are )?in \w+ (?:{ROOM})"
    r"|(?:during|in) the (?:day|week)|on weekday|at \d+$"
)
PERIOD_DAYS = {"day|daily|night": 1, "week|weekly": 7, "month": DAYS, "year": 365}

GENERAL_REASONS = {
    Link.USES: _("This uses electricity itself."),
    Link.MARKS: _("This uses no electricity itself. It marks a kind of home."),
    None: _("It may use electricity itself, or go together with something that does."),
}


@dataclass(frozen=True)
class Reading:
    """Why a question's answers may go with usage.

    `most_kwh` is the most that the thing can plausibly use in 30 days: for a yes, for agreeing
    rather than not, or for each one of whatever a number counts, such as loads a week.
    """

    link: Link | None
    most_kwh: float | None
    why: StrOrPromise


def link_of(question: Question) -> Reading:
    """Return a question's link with usage. A moderator's link and reason overrule the wording."""
    reading = suggested_by_wording(question)
    if question.link and question.link != reading.link:
        reading = _general(Link(question.link))
    return replace(reading, why=question.worded.why or str(reading.why))


def suggested_by_wording(question: Question) -> Reading:
    """Return the link that the English wording alone suggests. Without one, we cannot tell."""
    wording = question.wording_for("en")
    if wording.language != "en":
        return _general(None)
    return _read(wording.text, question.kind, wording.unit)


def simplify(text: str) -> str:
    """Return a text as the tables spell it: in lower case, without punctuation."""
    text = text.casefold().replace("a/c", "ac").replace("/", " or ").replace("’", "'")
    text = re.sub(r"\b(what|it|there)'s", r"\1 is", text).replace("'d ", " would ")
    return " ".join(re.findall(r"\w+", text))


def mentions(text: str, words: str) -> bool:
    """Say whether a simplified text has these words, written as in the tables."""
    return bool(_pattern(words).search(text))


def _take(table: Sequence[Entry], text: str) -> tuple[list[Entry], str]:
    """Return the entries that a simplified text mentions, and the text without their words."""
    found = []
    for entry in table:
        text, times = _pattern(entry.words).subn(FOUND, text)
        if times:
            found.append(entry)
    return found, text


@lru_cache(maxsize=8192)
def _read(wording: str, kind: str, unit: str) -> Reading:
    text = simplify(wording)
    things, rest = _take(THINGS, text)
    rest, says_electric = _pattern(ELECTRIC).subn("", rest)
    electric = [thing for thing in things if says_electric or not thing.any_fuel]

    if mentions(text, OPINIONS.words) and (not things or "would" in text.split()):
        return Reading(Link.MARKS, None, OPINIONS.why)
    # A list's options have no order, so no answer is plainly more.
    if things and electric == things and kind != Kind.CHOICE and _asks_how_much(things, rest):
        most = sum(_most_kwh(thing, kind, f"{text} {simplify(unit)}") for thing in things)
        return Reading(Link.USES, round(most, 1), max(things, key=lambda t: t.most_kwh).why)
    if influences := _take(INFLUENCES, text)[0]:
        return Reading(None, None, influences[0].why)

    fuels, besides_fuel = _take([OTHER_FUELS], rest)
    is_fuelled = len(things) == 1 and f"{FOUND} {FOUND}" in besides_fuel  # as in "gas dryer"
    if fuels and (is_fuelled or not electric) and not says_electric and _is_plain(besides_fuel):
        return Reading(Link.MARKS, None, OTHER_FUELS.why)
    markers, besides_markers = _take(MARKERS, text)
    if markers and _is_plain(besides_markers):
        return Reading(Link.MARKS, None, markers[0].why)
    return _general(None)


def _general(link: Link | None) -> Reading:
    return Reading(link, None, GENERAL_REASONS[link])


@lru_cache(maxsize=256)
def _pattern(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{words})s?\b")


def _is_plain(rest: str) -> bool:
    return not _pattern(PLAIN).sub("", " ".join(rest.split())).strip(f" {FOUND}")


def _asks_how_much(things: list[Thing], rest: str) -> bool:
    """Say whether the words around these things ask only about having or using them."""
    is_list = len(things) == 1 or mentions(rest, "and|or")
    return is_list and _is_plain(rest) and not mentions(rest, WHERE_OR_WHEN)


def _most_kwh(thing: Thing, kind: str, text: str) -> float:
    """Return a thing's ceiling for a yes, or for each one of what a number counts."""
    if kind != Kind.NUMBER:
        return thing.most_kwh * thing.several
    counted = re.search(r"how (?:many )?(hours|minutes|times|loads|cycles|often|showers)", text)
    if not counted:
        return thing.most_kwh
    hours = {"hours": thing.several, "minutes": thing.several / 60}.get(
        counted[1], thing.hours_a_use
    )
    periods = [days for words, days in PERIOD_DAYS.items() if mentions(text, words)]
    if hours is None or not periods:
        return thing.most_kwh * thing.several
    return thing.watts / 1000 * hours * DAYS / min(periods)
