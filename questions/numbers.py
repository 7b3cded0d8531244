"""Numbers as people type them into a box: "1,200", "2½", "about 3 loads", "none"."""

import re
from collections.abc import Callable

from django.core.exceptions import ValidationError
from django.utils import formats
from django.utils.translation import gettext as _

from common import typed_numbers
from common.formatting import active_language
from common.spelling import without_accents
from questions.lexicons.languages import lexicon_of
from questions.lexicons.lexicon import NOTHING, NumberWords

LARGEST = typed_numbers.LARGEST
MAX_LENGTH = 100
SIGNS = str.maketrans("−–⁄", "--/", "$£€°")
ALIASES = {"fahrenheit": "f", "celsius": "c", "€": "eur", "euro": "eur"}  # in any language
HEDGE = re.compile(f"^{without_accents(typed_numbers.HEDGE)}")
# With either mark, this is a number with three decimals to some people and thousands to others.
AMBIGUOUS = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")
GROUPED = re.compile(r"\d{1,3}([\s']\d{3})+([.,]\d*)?")
PLAIN = re.compile(r"(\d+\.?\d*|\.\d+)(e[+-]?\d+)?")
TYPED = re.compile(
    r"(?P<sign>[+-]?)\s*(?:(?:(?P<whole>\d+)\s+)?(?P<over>\d+)/(?P<under>[1-9]\d*)"
    r"|(?P<digits>[.,]?\d(?:[\d.,']|\s(?=\d{3}(?!\d)))*(?:e[+-]?\d+)?)(?P<thousands>k\b)?)(?P<rest>.*)",
    re.ASCII,
)


def read_number(
    typed: str, *, about: str = "", fits: Callable[[float], bool] = lambda number: True
) -> float:
    """Parse a number in the reader's language, or raise a `ValidationError` on how to mend it.

    `about` holds the words that may follow the number. `fits` settles what "1.200" means.
    """
    words = lexicon_of(active_language()).numbers
    if len(typed) > MAX_LENGTH or not (parts := TYPED.fullmatch(_tidy(typed, about, words))):
        raise ValidationError(_("Please type a number, such as 3 or 2.5."))
    _check_rest(parts["rest"], about, words)

    if parts["over"]:
        candidates = [int(parts["whole"] or 0) + int(parts["over"]) / int(parts["under"])]
    else:
        candidates = [
            n * (1000 if parts["thousands"] else 1) for n in _interpretations(parts["digits"])
        ]
    candidates = [0 - number if parts["sign"] == "-" else number for number in candidates]
    number = _choose(candidates, parts["digits"], fits)
    if abs(number) > LARGEST:
        raise ValidationError(_("That number is too large."))
    return number


def write_number(number: float) -> str:
    """Format a number, grouping from five digits on so that a year stays a year."""
    digits = f"{number:.6f}".rstrip("0").rstrip(".")
    written = formats.number_format(digits, force_grouping=abs(number) >= 10_000)
    has_decimal_comma = "." in digits and formats.get_format("DECIMAL_SEPARATOR") == ","
    return _unambiguous(written) if has_decimal_comma else written


def as_typed(number: object) -> str:
    """Format a float in full and ungrouped, for editing in a box. Anything else gives ""."""
    return _unambiguous(_with_local_mark(f"{number:.15g}")) if isinstance(number, float) else ""


def _with_local_mark(digits: str) -> str:
    return digits.replace(".", formats.get_format("DECIMAL_SEPARATOR"))


def _unambiguous(decimal: str) -> str:
    """Give 1,125 a fourth decimal, so that nobody takes it for thousands."""
    return f"{decimal}0" if AMBIGUOUS.fullmatch(decimal) else decimal


def _tidy(typed: str, about: str, words: NumberWords) -> str:
    # The space keeps 2½ from becoming 21/2. On some keyboards º and ´ stand in for ° and '.
    spaced = re.sub(r"(?=[¼-¾⅐-⅞])", " ", typed).replace("º", "°").replace("´", "'")
    text = without_accents(spaced).casefold().translate(SIGNS).lstrip("¡¿").strip()
    text = re.sub(r"\d", lambda digit: str(int(digit[0])), text)
    text = " ".join(HEDGE.sub("", text).split()).rstrip(".!? ")
    for phrase, plainly in words.phrases.items():
        text = re.sub(phrase, plainly, text).strip()
    if _words(words.homonyms.get(text, ""), words) & _words(about, words):
        return text
    # From the top, so that "dix-sept" is not read as "dix".
    for number, name in reversed(list(enumerate(words.names.split()))):
        text = re.sub(rf"^(?:{name})\b", str(number), text)
    return text


def _check_rest(rest: str, about: str, words: NumberWords) -> None:
    """Refuse what follows a number unless it leaves the number as it is, as in "3 loads"."""
    found, known = _words(rest, words), _words(about, words)
    joiner, name = ("|".join(each.split()) or NOTHING for each in (words.joiners, words.names))
    is_range = re.match(rf"\s*(?:-|(?:{joiner})\b)\s*(?:\d|(?:{name})\b)", rest)
    if is_range or (re.search(r"[\d+]", rest) and not found <= known):
        raise ValidationError(_("Please type one number. Your best guess is fine."))
    others = found - known - _words(words.fillers, words)
    are_shortened = all(  # as in "20 min"
        len(word) > 2 and any(whole.startswith(word) for whole in known) for word in others
    )
    if not are_shortened or found & _words(words.multipliers, words):
        raise ValidationError(
            _("Please type only the number, in digits and in the unit that is asked for.")
        )


def _interpretations(digits: str) -> list[float]:
    """Return what these digits can mean with a decimal point, then with a decimal comma."""
    if re.search(r"[\s']\d", digits) and not GROUPED.fullmatch(digits):
        return []
    digits = re.sub(r"[\s']", "", digits)
    found = []
    for mark, separator in [(".", ","), (",", ".")]:
        whole, _mark, fraction = digits.partition(mark)
        if separator in whole and not re.fullmatch(
            rf"[1-9]\d{{0,2}}([{separator}]\d{{3}})+", whole
        ):
            continue
        plain = whole.replace(separator, "") + ("." if _mark else "") + fraction
        if PLAIN.fullmatch(plain):
            found.append(float(plain))
    return list(dict.fromkeys(found))


def _choose(candidates: list[float], digits: str, fits: Callable[[float], bool]) -> float:
    if not candidates:
        raise ValidationError(_("Please type a number, such as 3 or 2.5."))
    likely = [number for number in candidates if fits(number)] or candidates[:1]
    if len(likely) == 1:
        return likely[0]
    small, large = sorted(likely, key=abs)
    if formats.get_format("THOUSAND_SEPARATOR") in digits:
        return large
    raise ValidationError(
        _("Do you mean %(large)s, or %(small)s? For the second, type %(padded)s.")
        % {
            "large": f"{large:.0f}",
            "small": _with_local_mark(f"{small:g}"),
            "padded": as_typed(small),
        }
    )


def _words(text: str, words: NumberWords) -> set[str]:
    """Return a text's words in the singular, with one spelling for each unit."""
    aliases = ALIASES | dict(words.aliases)
    found = re.findall(r"\w+|[%+€]", without_accents(text).casefold())
    singular = (aliases.get(word) or re.sub(words.plural, "", word) for word in found)
    return {aliases.get(word, word) for word in singular}
