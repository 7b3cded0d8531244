"""What households have said that they have, so that no breakdown or tip contradicts them.

A starter is recognised by its key. Other questions come from the crowd, so they are recognised by
their wording, and one that is not clearly about having the appliance is passed over. The
patterns are English, so they read a question's English wording if it has one.
"""

import json
import re
from collections import defaultdict
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import lru_cache
from typing import Any

from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from households.models import Household
from modeling.methods.baseline.results import Breakdown, EndUse
from questions.models import Answer, Kind, Question, State
from questions.starters.catalogue import KEYS
from questions.starters.queries import is_starter


class Appliance(Enum):
    ELECTRIC_HEATING = auto()  # of any kind, if only a plug-in heater
    AIR_CONDITIONING = auto()
    ELECTRIC_CAR = auto()
    ELECTRIC_WATER_HEATER = auto()
    ELECTRIC_DRYER = auto()
    MAIN_ELECTRIC_HEATING = auto()
    HEAT_PUMP = auto()  # for the rooms
    HEAT_PUMP_WATER_HEATER = auto()
    HEAT_PUMP_DRYER = auto()


NEEDED_FOR = {
    EndUse.HEATING: Appliance.ELECTRIC_HEATING,
    EndUse.COOLING: Appliance.AIR_CONDITIONING,
}


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


HAS = r"\b(have|has|own|use|run|is there|are there|what kind of|which kind of|what type of)"
AIR_CONDITIONING = r"(air[- ]?con|a/?c\b)"
DRYER = r"(tumble[- ]|clothes )?dr[yi]er"
HEAT_PUMP = r"heat[- ]?pump"
# By these, a "no" means that the home lacks it.
ASKS_IF_IT_HAS = {
    Appliance.ELECTRIC_HEATING: _words(
        r"^(?!.*water).*\bheat(ed|ing)?\b.*\b(with|by|on) electricity|\bheated electrically"
        rf"|{HAS} (an? |any )?electric(al)? (space |central )?heating|heating (system )?electric"
    ),
    Appliance.AIR_CONDITIONING: _words(
        rf"{HAS} (an? |any )?{AIR_CONDITIONING}|^(how many )?{AIR_CONDITIONING}|air[- ]conditioned"
    ),
    Appliance.ELECTRIC_CAR: _words(
        rf"({HAS}|charge) (an? |any )?(electric (car|vehicle)|EV\b)|car (is )?charged|charge a car"
    ),
    Appliance.ELECTRIC_WATER_HEATER: _words(
        rf"water (come from an|heated (with|by)) electric|{HAS} an electric (hot )?water"
    ),
    Appliance.ELECTRIC_DRYER: _words(rf"{HAS} (an? |any )?(electric )?{DRYER}(?! balls?| sheets?)"),
}
# By these, only a "yes" says anything: a home without a heat pump may have radiators.
ASKS_ABOUT_ONE_KIND = {
    Appliance.ELECTRIC_HEATING: _words(
        rf"^(?!.*(water|dr[yi]er|pool)).*{HEAT_PUMP}|(plug-in|electric|space|storage) heaters?"
    ),
    Appliance.AIR_CONDITIONING: _words(rf"(central|portable|window|room) {AIR_CONDITIONING}"),
}
ASKS_FOR_FUEL = _words(r"^(?!.*(water|second|other|pool|tub)).*\bheat(s|ed|ing)?\b")
ASKS_ABOUT_OTHER_FUEL = _words(
    r"^(?!.*(water|second|also|pool|tub|electric))"
    r"(.*\bheat(s|ed)?\b.*\b(with|by|on) (natural )?(gas|oil|propane|district)"
    r"|.*\b(gas|oil|district)(-fired)? (central )?(heating|boiler|furnace))"
)
ASKS_FOR_WATERS_FUEL = _words(
    r"^(?!.*(second|also|pool|tub|radiator))"
    r"(.*\bwater\b.*\b(heated|come from)|.*\bheats? (your|the|our) (hot )?water)"
)
ASKS_ABOUT_PLUG_IN_HEATERS = _words(r"^(?!.*main).*(plug-in|electric|space) heaters?")
ASKS_IF_IT_HAS_A_HEAT_PUMP = _words(rf"({HAS}|with|by) (an? |any ){HEAT_PUMP}")
NAMES_A_HEAT_PUMP = _words(HEAT_PUMP)
RESISTANCE = _words(r"storage heater|electric (radiator|furnace)|baseboard|resistance")
ELECTRIC = _words(rf"electric|{HEAT_PUMP}|storage heater")
OTHER_FUEL = _words(r"\b(gas|oil|wood|pellets?|coal|propane|district|another fuel|no heating)\b")
NONE = _words(r"^(none|no\b)")
IS_NEGATED = _words(r"\b(not|never|no|without|plan|would|want)\b|n[’']t\b")
MAY_BE_RELEVANT = r"heat|boiler|furnace|air.?con|a/?c|electric|car|EV|dr[yi]er|water"
QUESTION_FIELDS = ["id", "key", "text", "kind", "unit", "version", "language"]


@dataclass
class Said:
    """What one household has said. A "yes" to any question outweighs a "no" to another."""

    has: set[Appliance] = field(default_factory=set)
    denies: set[Appliance] = field(default_factory=set)
    questions: dict[Appliance, set[int]] = field(default_factory=dict)  # that it said yes to
    starters: dict[str, float] = field(default_factory=dict)  # its answers' values, by key

    def note(self, appliance: Appliance, *, has: bool, question: int) -> None:
        (self.has if has else self.denies).add(appliance)
        if has:
            self.questions.setdefault(appliance, set()).add(question)

    def lacks(self, appliance: Appliance) -> bool:
        return appliance in self.denies - self.has

    def allow(self, breakdown: Breakdown) -> Breakdown:
        """Return the breakdown with what the home cannot have counted among the rest."""
        return breakdown.without({use for use, needed in NEEDED_FOR.items() if self.lacks(needed)})


def said_by(households: QuerySet[Household] | list[Household]) -> defaultdict[int, Said]:
    """Return what each of these households has said."""
    answers = Answer.objects.filter(household__in=households, state=State.ANSWERED)
    asked = Question.objects.filter(pk__in=answers.values("question"))
    as_text = [Cast(name, TextField()) for name in ("options", "translations")]
    rows = asked.values_list(*QUESTION_FIELDS, *as_text)
    by_id = {row[0]: row for row in rows}
    said = defaultdict[int, Said](Said)
    given = answers.values_list("household", "question", "value")
    for household, pk, value in given.iterator(chunk_size=20_000):
        if value is None or pk not in by_id:  # it was answered this very moment
            continue
        starter, told = _read(by_id[pk], value)
        if starter:
            said[household].starters[starter] = value
        for appliance, has in told.items():
            said[household].note(appliance, has=has, question=pk)
    return said


@lru_cache(maxsize=10_000)
def _read(row: tuple[Any, ...], value: float) -> tuple[str, dict[Appliance, bool]]:
    """Return the question's key if it is a starter, and what this answer to it tells.

    It is remembered by all that the question says, so an edit counts at once.
    """
    *plain, options, translations = row
    fields = dict(zip(QUESTION_FIELDS, plain, strict=True))
    question = Question(
        **fields, options=json.loads(options), translations=json.loads(translations)
    )
    texts = [question.text, question.wording_for("en").text]
    if not (question.key in KEYS or any(map(_words(MAY_BE_RELEVANT).search, texts))):
        return "", {}
    return question.key if is_starter(question) else "", told_by(question, value)


def told_by(question: Question, value: float) -> dict[Appliance, bool]:
    """Return whether a home that gives this answer has each appliance that it tells of."""
    english = question.wording_for("en")
    option = english.options[int(value)] if question.kind == Kind.CHOICE else ""
    if is_starter(question):
        told = read_starter(question.key, value, option)
        is_about_main = question.key == "starter_heating"
    else:
        told = read_answer(english.text, question.kind, value, option)
        told |= read_heat_pump(english.text, question.kind, value, option)
        is_about_main = not ASKS_ABOUT_PLUG_IN_HEATERS.search(english.text)
    if is_about_main and Appliance.ELECTRIC_HEATING in told:
        told[Appliance.MAIN_ELECTRIC_HEATING] = told[Appliance.ELECTRIC_HEATING]
    return told


def read_starter(key: str, value: float, option: str) -> dict[Appliance, bool]:
    """Return whether the home has the appliance that this answer to a starter tells of."""
    match key:
        case "starter_heating":
            return {Appliance.ELECTRIC_HEATING: option == "Electricity"}
        case "starter_heaters" if value > 0:
            return {Appliance.ELECTRIC_HEATING: True}
        case "starter_cooling":
            return {Appliance.AIR_CONDITIONING: option != "None"}
        case "starter_dryer":
            return {Appliance.ELECTRIC_DRYER: value > 0}
        case "starter_car":
            return {Appliance.ELECTRIC_CAR: value > 0}
        case "seed_electric_water":
            return {Appliance.ELECTRIC_WATER_HEATER: value > 0}
    return {}


def read_answer(text: str, kind: str, value: float, option: str) -> dict[Appliance, bool]:
    """Return whether the home has each appliance that this answer tells of."""
    if (is_yes := _is_yes(text, kind, value, option)) is None:
        return {}
    if ELECTRIC.search(option) or OTHER_FUEL.search(option):
        if ASKS_FOR_FUEL.search(text):
            return {Appliance.ELECTRIC_HEATING: bool(ELECTRIC.search(option))}
        if ASKS_FOR_WATERS_FUEL.search(text):
            return {Appliance.ELECTRIC_WATER_HEATER: bool(ELECTRIC.search(option))}
    if is_yes and not option:
        if ASKS_ABOUT_OTHER_FUEL.search(text):
            return {Appliance.ELECTRIC_HEATING: False}
        if ASKS_FOR_WATERS_FUEL.search(text) and OTHER_FUEL.search(text):
            return {} if ELECTRIC.search(text) else {Appliance.ELECTRIC_WATER_HEATER: False}
    kinds = ASKS_ABOUT_ONE_KIND.items() if is_yes else []
    found = {each: True for each, asks in kinds if asks.search(text)}
    return found | {each: is_yes for each, asks in ASKS_IF_IT_HAS.items() if asks.search(text)}


def read_heat_pump(text: str, kind: str, value: float, option: str) -> dict[Appliance, bool]:
    """Return whether the home's heating, water heater or dryer is a heat pump, if this tells."""
    is_yes = _is_yes(text, kind, value, option)
    asked = text.partition("?")[0]  # what follows may say that a heat pump counts too
    named = option or asked
    if is_yes is None or re.search("pool|tub", asked, re.IGNORECASE):
        return {}
    if re.search(DRYER, asked, re.IGNORECASE):
        pump = Appliance.HEAT_PUMP_DRYER
    elif re.search(r"(?<!to.)water(?!.source)", asked, re.IGNORECASE):
        pump = Appliance.HEAT_PUMP_WATER_HEATER
    else:
        pump = Appliance.HEAT_PUMP
    if not NAMES_A_HEAT_PUMP.search(named):
        is_main = ASKS_FOR_FUEL.search(asked) and not re.search(r"\b(also|any)\b", asked)
        return {pump: False} if is_yes and is_main and RESISTANCE.search(named) else {}
    if is_yes:
        return {} if RESISTANCE.search(named) else {pump: True}
    # "No" to one kind of heat pump leaves the others.
    return {pump: False} if ASKS_IF_IT_HAS_A_HEAT_PUMP.search(asked) else {}


def _is_yes(text: str, kind: str, value: float, option: str) -> bool | None:
    """Read an answer as a yes or a no, or return None if it is not clearly either."""
    if IS_NEGATED.search(text) or (kind == Kind.AGREE and value not in (1, 4, 5)):
        return None
    return not NONE.search(option) if option else value > (1 if kind == Kind.AGREE else 0)
