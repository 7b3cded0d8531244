"""The languages that have a lexicon."""

from questions.lexicons import de, en, es, fr
from questions.lexicons.lexicon import Lexicon

LEXICONS = {"en": en.LEXICON, "fr": fr.LEXICON, "de": de.LEXICON, "es": es.LEXICON}


def lexicon_of(language: str) -> Lexicon:
    """Return the lexicon of a language or of a regional variety, or else an empty one."""
    return LEXICONS.get(language.partition("-")[0], Lexicon())
