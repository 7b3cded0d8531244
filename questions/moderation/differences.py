"""Signs that a translation asks something else than its original. They are hints, not proof."""

import re
from collections.abc import Iterator

from django.utils.translation import gettext as _

from common.spelling import without_accents
from questions.lexicons.languages import lexicon_of
from questions.lexicons.lexicon import NOTHING, TranslationChecks
from questions.models import Question

# Each measure in all four languages, without accents.
MEASURES = {
    "minute": r"min|minut(?:es?|en|os?)",
    "hour": r"h|hrs?|hours?|heures?|stunden?|std|horas?",
    "day": r"days?|daily|jours?|journees?|quotidien\w*|tag(?:en?|es)?|taglich|dias?|diari[oa]s?",
    "week": r"weeks?|weekly|semaines?|hebdomadaires?|wochen?|wochentlich|semanas?|semanal(?:es)?",
    "month": r"months?|monthly|mois|mensuel\w*|monat\w*|meses|(?<=[al] )mes|^mes$|mensual(?:es)?",
    "year": r"yrs?|years?|yearly|ans|(?<=par )an|annees?|annuel\w*|jahr\w*|anos?|anual(?:es)?",
    "square metre": r"m2|sqm|qm|square met\w+|metres? carres?|quadratmeter\w*|metros? cuadrados?",
    "square foot": r"ft2|sq\.? ?ft|square f[eo]+t|pieds? carres?|quadratfuss|pies cuadrados",
    "celsius": r"(?<=°)c|celsius",
    "fahrenheit": r"(?<=°)f|fahrenheit",
    "kilometre": r"km|kilomet\w+",
    "mile": r"miles?|meilen?|millas?",
    "litre": r"lit(?:res?|ern?|ers|ros?)",
    "gallon": r"gall?on(?:s|e|en|es)?",
    "watt": r"w|watts?|vatios?",
    "kilowatt": r"kw",
    "kilowatt-hour": r"kwh",
}
SYMBOLS = set("%$£€")


def differences(original: Question, translated: Question) -> list[str]:
    """Describe where a question in one language seems to differ from itself in another."""
    found = []
    if _measures(original.unit) != _measures(translated.unit):
        units = {"original": original.unit or "–", "translated": translated.unit or "–"}
        found.append(_("The unit is “%(translated)s”, but “%(original)s” in the original.") % units)
    pairs = zip(
        [original.text, *original.options], [translated.text, *translated.options], strict=False
    )
    for own, theirs in pairs:
        quoted = {"original": own, "translated": theirs}
        if theirs != own and theirs in original.options:
            problem = _("“%(translated)s” is in the place of “%(original)s”. Keep the order.")
            found.append(problem % quoted)
        elif theirs:
            languages = original.language, translated.language
            found += [each % quoted for each in _between(own, theirs, *languages)]
    return found


def units_differ(one: str, other: str) -> bool:
    """Say whether two units, in any languages, plainly are not the same."""
    if not (one and other):
        return one != other
    return _measures_clash(one, other)


def _measures_clash(one: str, other: str) -> bool:
    """Say whether each names a measure that the other lacks. One alone may hide, as in Werktag."""
    own, theirs = _measures(one), _measures(other)
    return bool(own - theirs and theirs - own)


def _between(own: str, theirs: str, language: str, their_language: str) -> Iterator[str]:
    checks, their_checks = (
        lexicon_of(each).translation_checks for each in (language, their_language)
    )
    if not (checks and their_checks):  # words that are known on one side only would always differ
        checks = their_checks = TranslationChecks(counts="", negation=NOTHING)
    if _numbers(own, checks.counts) != _numbers(theirs, their_checks.counts):
        yield _("“%(translated)s” has other numbers than “%(original)s”.")
    if _measures_clash(own, theirs):
        yield _("“%(translated)s” has another unit or period than “%(original)s”.")
    if _has(checks.negation, own) != _has(their_checks.negation, theirs):
        yield _("Only one of “%(translated)s” and “%(original)s” seems to have a “not” or “no”.")


def _numbers(text: str, counts: str) -> set[str]:
    ungrouped = re.sub(r"(?<=\d)[.,' ](?=\d{3}\b)", "", _plain(text))
    digits = re.findall(r"(?<![a-z])\d+(?:\.\d+)?", ungrouped.replace(",", "."))
    words = enumerate(counts.split(), start=2)
    return {*digits, *(str(number) for number, word in words if _has(word, text))}


def _measures(text: str) -> set[str]:
    return {name for name, words in MEASURES.items() if _has(words, text)} | SYMBOLS & set(text)


def _has(words: str, text: str) -> bool:
    return bool(re.search(rf"\b(?:{words})\b", _plain(text)))


def _plain(text: str) -> str:
    return without_accents(text.casefold())
