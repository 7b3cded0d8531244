"""The tips that every study starts with. None gives a figure for what it saves."""

from typing import Any

from django.apps.registry import Apps
from django.db import migrations

HABIT, INVESTMENT = "habit", "investment"
YES = {"answers": [1]}

# By a shape of the day, or by a seed question's key: which answers, then kind, title and text.
SEEDS: dict[str, tuple[dict[str, Any], list[tuple[str, str, str]]]] = {
    "always_on": (
        {},
        [
            (
                HABIT,
                "Find out what stays on at night",
                "Walk through your home before bed, and look for little lights and warm casings. TV boxes, consoles, computers and printers can usually be switched off at the wall. Leave on the router, and anything that an alarm or someone's health depends on.",
            ),
            (
                HABIT,
                "Switch off a fridge that you barely use",
                "A spare fridge or freezer runs all year, however little is in it. If everything fits into one, empty the other, unplug it and let it dry. Make sure that no child can get shut inside.",
            ),
            (
                INVESTMENT,
                "Put screens and chargers on a switched strip",
                "One switch or a timer then turns off a whole corner. Leave out the router, and anything that an alarm or someone's health depends on.",
            ),
        ],
    ),
    "night": (
        {},
        [
            (
                HABIT,
                "Check the timers that run at night",
                "Heaters, pumps and towel rails often keep the times that someone set long ago. See that each runs only as long as you need it, and turn storage heaters down in mild weather.",
            ),
            (
                INVESTMENT,
                "Seal the draughts",
                "If it is heating that runs at night, it has to replace the warmth that leaks out. Strips around doors, windows and the loft hatch are cheap. Leave air vents open.",
            ),
        ],
    ),
    "morning": (
        {},
        [
            (
                HABIT,
                "Boil only what you will drink",
                "A kettle heats all the water in it, whether you pour it or not. Fill it with the cup that you are going to use.",
            ),
        ],
    ),
    "daytime": (
        {},
        [
            (
                HABIT,
                "Warm or cool the room that you are in",
                "If you spend the day in one room, close its door and turn the others down, though not so far that they get damp or freeze. With a heat pump, keep the temperature steady instead.",
            ),
            (
                HABIT,
                "Let the computer sleep",
                "Set it and its screen to sleep after a few idle minutes. A screen saver saves nothing.",
            ),
        ],
    ),
    "evening": (
        {},
        [
            (
                HABIT,
                "Cook with the lid on",
                "If your hob is electric, this shows on your meter: a covered pan boils sooner, and simmers on a lower setting. Use a ring that is no wider than the pan.",
            ),
            (
                HABIT,
                "Save the oven for big meals",
                "If your oven is electric, a microwave or a small air fryer needs less, having far less space to heat. When the oven is on, fill it and keep the door shut.",
            ),
            (
                HABIT,
                "Run the dishwasher full, on eco",
                "If you have one, its eco programme takes longer because it heats the water less. Scrape plates, and skip the rinse under a hot tap.",
            ),
            (
                INVESTMENT,
                "Change the last halogen bulbs for LEDs",
                "Start with the lights that burn all evening. An LED gives the same light from much less electricity, and lasts longer.",
            ),
        ],
    ),
    "seed_electric_water": (
        YES,
        [
            (
                HABIT,
                "Take shorter showers",
                "The tank has to heat every litre again. A song or a small timer makes a short shower easy to keep to.",
            ),
            (
                HABIT,
                "Use the tank's holiday setting when you go away",
                "For a week or more, it need not reheat water that nobody uses. Keep it safe from frost. Bacteria can grow in lukewarm water, so when you are back, heat it fully for some hours, as its manual says, and run the taps before you shower. Take care: the water can scald.",
            ),
            (
                INVESTMENT,
                "Fit a water-saving shower head",
                "It sprays less water at a pressure that feels the same, so there is less to heat. Check that it suits your shower first.",
            ),
            (
                INVESTMENT,
                "Insulate the tank and its pipes",
                "If they feel warm, they are losing heat. Foam sleeves and a jacket are simple to fit. Leave the thermostat, the wiring and the relief valve uncovered. When the tank wears out, ask about a heat-pump water heater.",
            ),
        ],
    ),
    "seed_hot_tub": (
        YES,
        [
            (
                HABIT,
                "Turn the hot tub down between uses",
                "Warm water loses heat around the clock. Close the cover as soon as you get out, and lower the temperature when you won't use it for some days. Keep its filter, water treatment and frost protection running.",
            ),
            (
                INVESTMENT,
                "Replace a waterlogged hot tub cover",
                "A cover that has grown heavy has soaked up water, and hardly insulates any more. A new one should close tightly all the way round.",
            ),
        ],
    ),
    "seed_air_conditioning": (
        {"answers": [4, 5]},
        [
            (
                HABIT,
                "Keep the heat out before you cool",
                "On hot days, close blinds on the sunny side and air the rooms at night. A fan cools your skin, so you can set the air conditioner a little warmer.",
            ),
            (
                HABIT,
                "Clean the air conditioner's filter",
                "A dusty filter makes it run longer for the same cooling. Look at it once a month in the season.",
            ),
            (
                INVESTMENT,
                "Shade sunny windows from outside",
                "An awning or a shutter stops the sun before it passes the glass, which a curtain cannot do.",
            ),
        ],
    ),
    "seed_laundry": (
        {"at_least": 4},
        [
            (
                HABIT,
                "Wash full loads, and wash them cool",
                "Most of a washing machine's electricity heats water. Everyday clothes come clean on a cool programme.",
            ),
            (
                HABIT,
                "Let the air do the drying",
                "If you use a tumble dryer, it needs more electricity than the wash before it. Spin at the highest speed that the clothes allow, and hang them outside or in an aired room.",
            ),
            (
                INVESTMENT,
                "If you buy a dryer, choose a heat-pump model",
                "It reuses its warm air, where others blow it away. The more loads you dry, the more that matters.",
            ),
        ],
    ),
    "seed_teenagers": (
        {"at_least": 1},
        [
            (
                HABIT,
                "Have consoles and gaming computers switch off",
                "A paused game can draw nearly as much as one being played. Turn on automatic power-down, and choose the energy-saving rest mode.",
            ),
        ],
    ),
    "seed_efficient_appliances": (
        {"answers": [1, 2]},
        [
            (
                HABIT,
                "Help an older fridge along",
                "Defrost it when ice builds up, and check that the door seals. Now and then, unplug it and dust the coils at the back. Set the fridge to 4 °C (40 °F) and the freezer to −18 °C (0 °F), and no colder.",
            ),
            (
                INVESTMENT,
                "Compare labels when an appliance wears out",
                "Look at the kWh on the label as well as at its class: a large efficient model can use more than a smaller one.",
            ),
        ],
    ),
}


def add_seeds(apps: Apps, editor: object) -> None:
    tips = apps.get_model("audits", "Tip").objects
    questions = apps.get_model("questions", "Question").objects.in_bulk(field_name="key")
    for subject, (answers, seeds) in SEEDS.items():
        tie = {"question": questions[subject], **answers} if answers else {"shape": subject}
        for kind, title, text in seeds:
            tips.create(kind=kind, title=title, text=text, **tie)


class Migration(migrations.Migration):
    dependencies = [("audits", "0004_daily_patterns")]
    operations = [migrations.RunPython(add_seeds)]
