"""Common uses of electricity, for finding those that no question asks about."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice

from django.utils.translation import gettext_lazy as _

from common.spelling import without_accents
from questions.lexicons.languages import lexicon_of
from questions.links.markers import INFLUENCES, MARKERS, Circumstance
from questions.links.reading import mentions, simplify
from questions.links.things import THINGS, Thing
from questions.queries import open_questions

# Each with the beginnings of English words that a question on it would use, between bars.
SUBJECTS = [
    (
        _("The size of the home"),
        "floor area|square|rooms|bedroom|how large|how big is your home|m²",
    ),
    (_("Who lives there"), "people|children|teenager|adults|kids|occupant"),
    (_("Time spent at home"), "at home on|from home|weekday|someone home|holiday|vacation"),
    (_("Insulation and windows"), "insulat|glaz|draught|draft|windows"),
    (_("Heating"), "heating|heater|heats|heat pump|furnace|radiator|boiler|thermostat"),
    (_("Air conditioning and fans"), "air con|air-con|aircon|a/c|cooling|fan"),
    (_("Hot water"), "hot water|water heat|shower|baths|immersion"),
    (_("Cooking"), "cook|oven|stove|hob|microwave|kettle|bak|fryer"),
    (_("Fridges and freezers"), "fridges|refrigerator|freezer|your fridge|second fridge"),
    (_("Washing and drying clothes"), "laundry|dryer|washing machine|clothes|tumble"),
    (_("Washing dishes"), "dish"),
    (_("Lighting"), "light|bulb|lamp"),
    (_("TVs, games and computers"), "tv|television|computer|console|gaming|laptop|screens"),
    (_("Things left on standby"), "standby|stand-by|unplug|switch off|turn off"),
    (_("Electric cars and bikes"), "electric car|electric vehicle|charge a|e-bike|plug-in hybrid"),
    (_("Pools, hot tubs and saunas"), "pool|hot tub|sauna|jacuzzi"),
    (_("Aquariums and pets"), "aquarium|fish|terrarium|pet|dog|a cat|cats"),
    (_("Damp and ventilation"), "humidif|dehumidif|ventilat|damp|purifier"),
    (_("Workshops, gardens and pumps"), "workshop|tools|garden|greenhouse|well pump|sump|mower"),
    (_("Solar panels and batteries"), "solar|photovoltaic|battery|batteries"),
]

# What could explain a home that uses more, or less, than its answers do. These are narrower than
# the subjects, most of which the starter questions touch.
PROMPTS: dict[str, Sequence[Thing | Circumstance]] = {
    "more": sorted(THINGS, key=lambda thing: -thing.most_kwh),
    "less": [*MARKERS, *INFLUENCES],
}
MAX_PROMPTS = 6


def unasked_subjects() -> list[str]:
    """Return the subjects that no open question mentions."""
    if (texts := _asked_in_english(with_options=False)) is None:
        return []
    asked = "\n".join(texts)
    return [
        str(subject)
        for subject, stems in SUBJECTS
        if not re.search(rf"\b(?:{stems})", asked, re.IGNORECASE)
    ]


def unasked_prompts(gap: str) -> list[str]:
    """Return a few possible reasons for such a gap that no open question or option mentions."""
    if gap not in PROMPTS or (texts := _asked_in_english(with_options=True)) is None:
        return []
    asked = "\n".join(map(simplify, texts))
    unasked = (each for each in PROMPTS[gap] if each.name and not mentions(asked, each.words))
    return [str(each.name) for each in islice(unasked, MAX_PROMPTS)]


def _asked_in_english(*, with_options: bool) -> list[str] | None:
    """Return the open questions' English wordings, and English keywords for those without one.

    Return None if one is in no language that we can read, since it could be about anything.
    """
    asked: list[str] = []
    for question in open_questions():
        glossed = [code for code in sorted(question.wordings) if lexicon_of(code).glossary]
        if not (language := "en" if "en" in question.wordings else next(iter(glossed), "")):
            return None
        wording = question.wording_for(language)
        for text in [wording.text, *(wording.options if with_options else [])]:
            asked += [text] if language == "en" else _keywords(text, language)
    return asked


@lru_cache(maxsize=8192)
def _keywords(text: str, language: str) -> list[str]:
    plain = " ".join(re.findall(r"\w+", without_accents(text).casefold()))
    glossary = lexicon_of(language).glossary
    return [english for english, words in glossary.items() if re.search(rf"\b(?:{words})", plain)]
