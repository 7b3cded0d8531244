"""What a new study asks households to agree to. The operator can rewrite it."""

from collections.abc import Iterable

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext_noop

from households.models import ConsentText, Wording

_USES = gettext_noop(
    "We store your email address, your answers, the tips that you mark, and the readings that "
    "you link or add.\n"
    "We use them to compare your home with others and to learn what goes with using more or "
    "less electricity.\n"
    "If your meter is read by the hour, we may guess things from it, such as how you cook. "
    "Only you see such a guess.\n"
    "To learn what helps, we may show messages, or other versions of a page, to homes that are "
    "drawn at random. You can leave any such trial.\n"
    "We may post your home a report of its meter's readings, which our staff print. "
    "You can turn that off.\n"
    "Other households never see your name, answers or readings. They see only figures for "
    "groups of at least 15 homes, and any question of yours that we approve, without your name.\n"
    "The people who run the study can see its data. They publish only results for groups."
)
_HOURS_CLAUSE = gettext_noop(
    "The study's researchers may download your readings hour by hour, with a code in place of "
    "your name. Such readings can show when you are at home."
)
_RIGHTS = gettext_noop(
    "You can skip any question and change any answer. We keep a record of changes, "
    "of when each question was shown and answered, and of whether you have seen your audit and "
    "come back.\n"
    "Taking part is your choice. Under Account you can download your data, withdraw, or delete "
    "it all, at any time. Otherwise it is erased a set time after the study closes."
)
# Translated one by one, so that in each language the clause is word for word in the text.
_PARTS = (_USES, _HOURS_CLAUSE, _RIGHTS)


def default_text(languages: Iterable[str]) -> ConsentText:
    """Return the default text, not yet stored, with a wording for each of these languages."""
    text = ConsentText(
        language=settings.LANGUAGE_CODE, text="\n".join(_PARTS), hours_clause=_HOURS_CLAUSE
    )
    text.translations = missing_wordings(text, languages)
    return text


def missing_wordings(text: ConsentText, languages: Iterable[str]) -> dict[str, Wording]:
    """Return the catalogue's wordings that a text lacks, or none if it is the operator's own."""
    english = text.wording_for(settings.LANGUAGE_CODE)
    is_default = english.text.splitlines() == "\n".join(_PARTS).splitlines()
    if not is_default or english.hours_clause not in ("", _HOURS_CLAUSE):
        return {}
    wordings = {}
    for language in set(languages) - set(text.wordings):
        with translation.override(language):
            parts = list(map(translation.gettext, _PARTS))
            clause = english.hours_clause and translation.gettext(_HOURS_CLAUSE)
        if set(parts).isdisjoint(_PARTS):  # or English would be on record as this language
            wordings[language] = {"text": "\n".join(parts), "hours_clause": clause}
    return wordings
