"""The translations with which the starters and the paper's six seeds come."""

from collections.abc import Collection
from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils import timezone

from households.languages.queries import chosen_languages
from households.models import Wording
from households.models.translatable import shipped
from questions.models import Question
from questions.moderation.decisions import Action, decide
from questions.queries import is_frozen
from questions.starters.catalogue import KEYS, Starter

# A migration creates the seeds. Their texts are repeated here for the catalogue.
SEEDS = {
    "seed_air_conditioning": [
        shipped("When the weather is hot, we usually run air conditioning."),
        shipped("An air conditioner can run for hours on a hot day."),
    ],
    "seed_hot_tub": [
        shipped("Is there a hot tub at your home?"),
        shipped("A hot tub keeps a lot of water warm, day and night."),
    ],
    "seed_teenagers": [
        shipped("How many teenagers live with you?"),
        shipped("teenagers"),
        shipped("Each one brings more showers, washing and screens."),
    ],
    "seed_laundry": [
        shipped("In a usual week, how many loads of laundry does your home wash?"),
        shipped("loads"),
        shipped("Warming the water and drying the clothes both take heat."),
    ],
    "seed_electric_water": [
        shipped("Does your hot water come from an electric tank?"),
        shipped("A tank reheats after every shower, and keeps itself warm in between."),
    ],
    "seed_efficient_appliances": [
        shipped("Our large appliances, like the fridge and washer, are mostly efficient models."),
        shipped("Efficient models do the same work with less electricity."),
    ],
}


def translated_draft(starter: Starter) -> Question:
    """Return a starter's question in the study's languages, unsaved."""
    draft = starter.draft()
    draft.translations = _shipped_for(draft, chosen_languages())
    return draft


def _shipped_for(question: Question, languages: Collection[str]) -> dict[str, Wording]:
    """Return the catalogue's wordings for the languages in which a question never had one.

    Words that staff have changed get none: a rewritten reason is left out, and a rewritten
    question is not translated at all.
    """
    had = {*question.wordings, *question.held_translations}
    wanted = [each for each in languages if each not in had]
    bare = question.only_in(question.language)
    bare.homes_if_yes = bare.homes_if_no = ""
    if not bare.copy_shipped_translations(wanted):
        bare.why = ""
        bare.copy_shipped_translations(wanted)
    # A catalogue that lacks the question gives the English back.
    return {code: each for code, each in bare.translations.items() if each["text"] != question.text}


@transaction.atomic
def translate_shipped(languages: Collection[str], **signal: Any) -> None:
    """Give the starters and seeds their wordings in the study's languages."""
    questions = Question.objects.filter(key__in=[*KEYS, *SEEDS]).order_by("pk")
    for question in questions.select_for_update(no_key=True):
        if found := _shipped_for(question, languages):
            _add(question, found, timezone.now())


def _add(question: Question, found: dict[str, Wording], now: datetime) -> None:
    translations = question.translations | found
    if is_frozen(question):
        decide(question, Action.WORDED, None, now, translations=translations)
    else:  # like the question itself, it is not logged, and the study stays untouched
        question.translations = translations
        question.save()
