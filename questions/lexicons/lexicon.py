"""What a language's file holds. Whatever it leaves out is not understood, and so is not guessed.

Words are written without accents, and in lower case, unless their comment says otherwise. A list
is one text, with spaces between its words.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

NOTHING = "(?!)"  # a pattern that never matches


@dataclass(frozen=True)
class NumberWords:
    names: str = ""  # from zero upward, with "|" between alternatives
    # Patterns to replace, in order, before the names are read.
    phrases: Mapping[str, str] = field(default_factory=dict)
    # A name that is another word in a question with any of these words.
    homonyms: Mapping[str, str] = field(default_factory=dict)
    fillers: str = ""  # may follow any number without changing it
    multipliers: str = ""  # change the number that they follow
    joiners: str = ""  # stand between the ends of a range
    plural: str = NOTHING  # the pattern of a plural's ending
    aliases: Mapping[str, str] = field(default_factory=dict)  # of units


@dataclass(frozen=True)
class Spelling:
    articles: str = ""
    negations: str = ""
    # With their accents. Each is a letter or an accent away from another, and means something else.
    lookalikes: str = ""
    # A pattern, with accents, for the parts of a word that turn its sense or its tense.
    affixes: str = NOTHING
    # How a letter is written on a keyboard that lacks it.
    substitutes: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class TranslationChecks:
    """What a translation must keep."""

    counts: str  # patterns for the numbers from two on. The word for one is often an article
    negation: str  # a pattern


@dataclass(frozen=True)
class Lexicon:
    numbers: NumberWords = field(default_factory=NumberWords)
    spelling: Spelling | None = None
    # For each `Concern`, a verbose pattern. Capitals count.
    concerns: Mapping[str, str] = field(default_factory=dict)
    # English words that the tables of subjects and things know: a pattern for the same here.
    glossary: Mapping[str, str] = field(default_factory=dict)
    translation_checks: TranslationChecks | None = None
