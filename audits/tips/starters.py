"""The tips that are tied to a starter question. Those with figures come from the migrations."""

from dataclasses import dataclass
from typing import Any

from audits.models import Subject, Tip
from audits.tips.shipped import add_wordings
from households.languages.queries import chosen_languages
from households.models.translatable import shipped
from questions.models import Question

HABIT, INVESTMENT = Tip.Kind.HABIT, Tip.Kind.INVESTMENT
YES = ("Yes",)


@dataclass(frozen=True)
class StarterTip:
    """A tip, and the homes that it is for."""

    given: tuple[str, ...] | int  # the labels of their answers, or their lowest number
    kind: Tip.Kind
    title: str
    text: str
    subject: Subject = Subject.REST


TIPS = {
    "starter_home": [
        StarterTip(
            ("Detached house", "Attached house"),
            HABIT,
            shipped("Look in the rooms that you rarely enter"),
            shipped(
                "A heater, pump or dehumidifier in a cellar, loft or garage can run for months "
                "unnoticed. See that each is still needed. Leave on whatever guards against frost, "
                "damp, radon or flooding."
            ),
            Subject.ALWAYS_ON,
        ),
        StarterTip(
            ("Apartment",),
            HABIT,
            shipped("Find the heaters that came with the apartment"),
            shipped(
                "A heated bathroom floor or towel rail may have been on since before you moved in. "
                "If you have one, look for its switch, and run it only when you need it."
            ),
            Subject.ALWAYS_ON,
        ),
        StarterTip(
            ("Mobile home",),
            HABIT,
            shipped("Switch off pipe heating once the frosts are over"),
            shipped(
                "If heating cable protects the pipes under your home, it may run all summer. Set a "
                "reminder to switch it on again before the first frost, and replace it if it is "
                "worn."
            ),
            Subject.ALWAYS_ON,
        ),
    ],
    "starter_people": [
        StarterTip(
            2,
            HABIT,
            shipped("Agree on one change together"),
            shipped(
                "A habit lasts longer when everyone at home has had a say. Pick one, such as that "
                "the last to leave a room switches things off, and look at your usage again in a "
                "month."
            ),
        ),
    ],
    "starter_heaters": [
        StarterTip(
            1,
            HABIT,
            shipped("Run a plug-in heater only while you are beside it"),
            shipped(
                "Use its thermostat, and switch it off when you leave or go to sleep. Plug it "
                "straight into the wall, and keep it well away from curtains, bedding and washing."
            ),
            Subject.HEATING,
        ),
    ],
    # The seed's tip of this title takes a tank for granted, which the starter's wording does not.
    "seed_electric_water": [
        StarterTip(
            YES,
            HABIT,
            shipped("Use the tank's holiday setting when you go away"),
            shipped(
                "If you have a tank, it need not reheat water for a week or more that nobody uses. "
                "Keep it safe from frost. Bacteria can grow in lukewarm water, so when you are "
                "back, heat it fully for some hours, as its manual says, and run the taps before "
                "you shower. Take care: the water can scald."
            ),
            Subject.HOT_WATER,
        ),
    ],
    "starter_two_tanks": [
        StarterTip(
            YES,
            INVESTMENT,
            shipped("Ask whether one water heater would do"),
            shipped(
                "If one serves a tap that you seldom use, a plumber can take it out or fit one "
                "that heats only while the water runs. Don't just turn it down: bacteria can grow "
                "in lukewarm water."
            ),
            Subject.HOT_WATER,
        ),
    ],
    "starter_cooling": [
        StarterTip(
            ("Central", "Room units"),
            HABIT,
            shipped("Let the air conditioning rest while you are out"),
            shipped(
                "Set it warmer, or use its timer, when nobody is at home. A very cold setting does "
                "not cool the home faster when you are back. Keep it cool enough for pets."
            ),
            Subject.COOLING,
        ),
        StarterTip(
            ("Central",),
            INVESTMENT,
            shipped("Have the ducts checked for leaks"),
            shipped(
                "If ducts run through a hot roof space, cooled air can escape before it reaches "
                "you. A technician can seal and insulate them at the next service."
            ),
            Subject.COOLING,
        ),
        StarterTip(
            ("Room units",),
            INVESTMENT,
            shipped("Close the gap around a window unit or hose"),
            shipped(
                "If a unit or its hose sits in an open window, hot air comes straight back in. A "
                "sealing kit closes the gap. Make sure that you can still get out in a fire."
            ),
            Subject.COOLING,
        ),
    ],
    "starter_fans": [
        StarterTip(
            1,
            HABIT,
            shipped("Stop the fan when you leave the room"),
            shipped("A fan cools people, not rooms, so in an empty one it only uses electricity."),
        ),
    ],
    "starter_dryer": [
        StarterTip(
            1,
            HABIT,
            shipped("Clear the dryer's lint filter after every load"),
            shipped(
                "Lint slows the air, so the clothes take longer to dry. It can also catch fire."
            ),
            Subject.DRYER,
        ),
    ],
    "starter_car": [
        StarterTip(
            YES,
            HABIT,
            shipped("Let the parked car rest"),
            shipped(
                "Heating the cabin long before you leave, or keeping its cameras on at home, uses "
                "electricity that never moves the car."
            ),
            Subject.CAR,
        ),
        StarterTip(
            YES,
            HABIT,
            shipped("Keep the car's tyres at the right pressure"),
            shipped(
                "Soft tyres take more energy for every trip, and that comes back through your "
                "meter. Check them once a month, against the label on the car."
            ),
            Subject.CAR,
        ),
    ],
    "starter_bulbs": [
        StarterTip(
            4,
            HABIT,
            shipped("Light the spot, not the whole room"),
            shipped(
                "One lamp where you sit can do the work of several in the ceiling. Keep stairs "
                "well lit."
            ),
        ),
    ],
    "starter_outside_bulbs": [
        StarterTip(
            1,
            INVESTMENT,
            shipped("Put outdoor lights on a motion sensor"),
            shipped(
                "They then come on when someone arrives, and rest for most of the night. Some "
                "bulbs have a sensor built in. Leave any wiring to an electrician."
            ),
        ),
    ],
}


def add_tips(question: Question, **kwargs: Any) -> None:
    """Give a starter that has just been created its tips."""
    value_of = {"Yes": 1} | {option: place for place, option in enumerate(question.options)}
    languages = chosen_languages()
    for tip in TIPS.get(question.key, []):
        fields: dict[str, Any] = {"kind": tip.kind, "text": tip.text, "subject": tip.subject}
        if isinstance(tip.given, int):
            fields["at_least"] = tip.given
        else:
            fields["answers"] = [value_of[label] for label in tip.given]
        fields["translations"] = {}  # or a seed's tip would keep those of its former text
        stored, _is_new = Tip.objects.update_or_create(fields, question=question, title=tip.title)
        add_wordings(stored, languages)
