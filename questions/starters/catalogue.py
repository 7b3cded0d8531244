"""The starter questions. Their keys, kinds and options are public, and the prior relies on them."""

import re
from dataclasses import asdict, dataclass

from households.models.translatable import shipped
from questions.models import Kind, Link, Origin, Question, Status

# A starter that is also one of the paper's six seeds, and so is in every study.
SEED = "seed_electric_water"
# The ways to write each of the starters' units, in the singular and without "a" or "per".
UNITS = {
    "people": ["people", "person", "resident", "occupant", "member", "household member"],
    "heaters": ["heater", "plug in heater", "portable heater", "space heater"],
    "fans": ["fan", "ceiling fan"],
    "loads": ["load", "load week", "cycle", "cycle week", "time", "time week"],
    "bulbs": ["bulb", "light bulb", "lightbulb", "globe"],
}


@dataclass(frozen=True, kw_only=True)
class Starter:
    """The fields that a starter's question is created with."""

    key: str
    text: str
    kind: Kind
    options: tuple[str, ...] = ()
    unit: str = ""
    minimum: float | None = None
    maximum: float | None = None
    category: str
    why: str
    link: Link = Link.USES

    def draft(self) -> Question:
        """Return its question, unsaved."""
        fields = asdict(self) | {"options": list(self.options)}
        return Question(**fields, origin=Origin.EXPERT, status=Status.APPROVED)

    def counts_in(self, unit: str) -> bool:
        """Say whether a number in this unit plainly is the count that the starter asks for."""
        return _singular(unit) in {"", "count", "number", *UNITS.get(self.unit, [])}


def _singular(unit: str) -> str:
    words = re.findall(r"\w+|[^\w\s/.#-]", unit.casefold())
    return " ".join(word.removesuffix("s") or word for word in words if word not in ("a", "per"))


STARTERS = (
    Starter(
        key="starter_home",
        text=shipped(
            "What kind of home do you live in? Terraced, row and semi-detached houses count "
            "as attached."
        ),
        kind=Kind.CHOICE,
        options=(
            shipped("Detached house"),
            shipped("Attached house"),
            shipped("Apartment"),
            shipped("Mobile home"),
        ),
        category="home",
        why=shipped(
            "Kinds of home differ in their size, their outside walls and what they have room for."
        ),
        link=Link.MARKS,
    ),
    Starter(
        key="starter_people",
        text=shipped("How many people live in your home, including you?"),
        kind=Kind.NUMBER,
        # Translators: a unit, which follows a number.
        unit=shipped("people"),
        minimum=1,
        maximum=30,
        category="people",
        why=shipped("Each person brings more cooking, washing, hot water and screens."),
    ),
    Starter(
        key="starter_heating",
        text=shipped(
            "What mainly heats your home? A heat pump is electricity, and district heating is "
            "another fuel."
        ),
        kind=Kind.CHOICE,
        options=(
            shipped("Electricity"),
            shipped("Gas"),
            shipped("Another fuel"),
            shipped("No heating"),
        ),
        category="heating",
        why=shipped(
            "Electric heating puts the whole job of keeping a home warm on its electricity meter."
        ),
    ),
    Starter(
        key="starter_heaters",
        text=shipped("How many plug-in heaters do you use in cold weather?"),
        kind=Kind.NUMBER,
        # Translators: a unit, which follows a number.
        unit=shipped("heaters"),
        minimum=0,
        maximum=20,
        category="heating",
        why=shipped("A plug-in heater draws about as much as a kettle, and stays on for hours."),
    ),
    Starter(
        key=SEED,
        text=shipped("Is your hot water heated with electricity? A heat pump counts."),
        kind=Kind.YES_NO,
        category="hot water",
        why=shipped("Water takes a lot of energy to heat, and it is needed every day of the year."),
    ),
    Starter(
        key="starter_two_tanks",
        text=shipped("Does your home have more than one water heater for its taps and showers?"),
        kind=Kind.YES_NO,
        category="hot water",
        why=shipped(
            "A second water heater has its own water to keep hot, and often serves a larger home."
        ),
    ),
    Starter(
        key="starter_cooling",
        text=shipped(
            "What air conditioning do you use? Central means one system for the whole home."
        ),
        kind=Kind.CHOICE,
        # Translators: kinds of air conditioning.
        options=(shipped("Central"), shipped("Room units"), shipped("None")),
        category="cooling",
        why=shipped(
            "Air conditioning runs for hours on a hot day, and each room adds to its work."
        ),
    ),
    Starter(
        key="starter_fans",
        text=shipped("How many ceiling fans do you use?"),
        kind=Kind.NUMBER,
        # Translators: a unit, which follows a number.
        unit=shipped("fans"),
        minimum=0,
        maximum=30,
        category="cooling",
        why=shipped(
            "One fan uses little, but several can run all day, and go with more rooms to cool."
        ),
    ),
    Starter(
        key="starter_dryer",
        text=shipped(
            "How many loads a week do you dry in an electric tumble dryer at home? If you have "
            "none, answer 0."
        ),
        kind=Kind.NUMBER,
        # Translators: a unit, which follows a number.
        unit=shipped("loads"),
        minimum=0,
        maximum=50,
        category="appliances",
        why=shipped("A dryer heats air for an hour or more with every load."),
    ),
    Starter(
        key="starter_car",
        text=shipped("Do you charge an electric or plug-in hybrid car at home?"),
        kind=Kind.YES_NO,
        category="transport",
        why=shipped(
            "What the car would have burned as fuel goes through your electricity meter instead."
        ),
    ),
    Starter(
        key="starter_bulbs",
        text=shipped("About how many indoor light bulbs are on for four hours a day or more?"),
        kind=Kind.NUMBER,
        # Translators: a unit, which follows a number.
        unit=shipped("bulbs"),
        minimum=0,
        maximum=300,
        category="lighting",
        why=shipped("The bulbs that stay on for hours use most of a home's electricity for light."),
    ),
    Starter(
        key="starter_outside_bulbs",
        text=shipped("How many outdoor light bulbs do you leave on all night?"),
        kind=Kind.NUMBER,
        # Translators: a unit, which follows a number.
        unit=shipped("bulbs"),
        minimum=0,
        maximum=200,
        category="lighting",
        why=shipped("A light that is on from dusk to dawn burns for half of all hours in a year."),
    ),
)
BY_KEY = {starter.key: starter for starter in STARTERS}
KEYS = tuple(BY_KEY)
