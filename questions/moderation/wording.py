"""Telling a mended typo from a new meaning. In doubt it is a new meaning, which loses nothing."""

import re
import unicodedata
from difflib import SequenceMatcher

from rapidfuzz.distance import OSA

from common.formatting import active_language
from common.spelling import without_accents
from questions.lexicons.languages import lexicon_of
from questions.lexicons.lexicon import Spelling
from questions.models import Question

# A number, a word or a sign. Last come the vowel marks of other scripts, which are not letters.
TOKEN = re.compile(r"-?\d+(?:[.,]\d+)*|[^\W\d]+|[<>=+%$£€]|[\u0300-\u1cff]")
MAX_MENDED_WORDS = 3
LONG_WORD = 10


def same_meaning(before: Question, after: Question) -> bool:
    """Say whether an edit does no more than mend typos, so that the answers still apply."""
    return (
        before.kind == after.kind
        and is_typo_fix(before.text, after.text, after.language)
        and is_typo_fix(before.unit, after.unit, after.language)
        and len(before.options) == len(after.options)
        and all(
            is_typo_fix(old, new, after.language) and (new == old or new not in before.options)
            for old, new in zip(before.options, after.options, strict=True)
        )
    )


def is_typo_fix(before: str, after: str, language: str = "") -> bool:
    """Say whether two texts differ only as a typo and its correction do.

    That is case, punctuation, spacing or a doubled word. In a language with a lexicon, it is also
    articles, accents, or slips in a few words. The language is the reader's unless it is given.
    """
    spelling = lexicon_of(language or active_language()).spelling
    articles = spelling.articles.split() if spelling else []
    old, new = _words(before, articles), _words(after, articles)
    mended = 0
    for change, *span in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        gone, come = old[span[0] : span[1]], new[span[2] : span[3]]
        if change == "equal" or ("".join(gone) == "".join(come) and "".join(gone).isalpha()):
            continue
        if not spelling or len(gone) != len(come):
            return False
        pairs = list(zip(gone, come, strict=True))
        slips = [pair for pair in pairs if not _differ_in_accents(*pair, spelling)]
        if any(_are_other_words(*pair, spelling) for pair in pairs):
            return False
        if not all(_is_slip(*pair, spelling) for pair in slips):
            return False
        mended += len(slips)
    return mended <= MAX_MENDED_WORDS


def _words(text: str, articles: list[str]) -> list[str]:
    tokens = TOKEN.findall(re.sub("['’]", "", unicodedata.normalize("NFC", text.casefold())))
    words = [token for token in tokens if token not in articles] or tokens
    return [word for word, previous in zip(words, ["", *words], strict=False) if word != previous]


def _are_other_words(old: str, new: str, spelling: Spelling) -> bool:
    same_stem = re.sub(spelling.affixes, "", old) == re.sub(spelling.affixes, "", new)
    return old != new and (same_stem or {old, new} <= set(spelling.lookalikes.split()))


def _differ_in_accents(old: str, new: str, spelling: Spelling) -> bool:
    spelled_out = str.maketrans(dict(spelling.substitutes))
    return old.isalpha() and (
        without_accents(old) == without_accents(new)
        or old.translate(spelled_out) == new.translate(spelled_out)
    )


def _is_slip(old: str, new: str, spelling: Spelling) -> bool:
    if not (old + new).isalpha() or {old, new} & set(spelling.negations.split()):
        return False
    distance = OSA.distance(old, new)
    if distance == 1 and sorted(old) == sorted(new):
        return True
    # Another first letter, or another letter in a short word, is too often another word:
    # TVs and EVs, cook and cool, kW and kWh.
    shortest = min(len(old), len(new))
    if old[0] != new[0] or shortest < 3 or (len(old) == len(new) and shortest < 5):
        return False
    return distance <= (2 if shortest >= LONG_WORD else 1)
