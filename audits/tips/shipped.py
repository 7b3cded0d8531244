"""Giving the tips that come with the product their wordings in a study's languages."""

from collections.abc import Collection
from typing import Any

from audits.models import Tip
from households.models.translatable import shipped

# The titles and texts that the migrations leave in a study, for `makemessages` to find.
FROM_MIGRATIONS = [
    shipped("Find out what stays on at night"),
    shipped(
        "Walk through your home before bed, and look for little lights and warm casings. TV boxes, "
        "consoles, computers and printers can usually be switched off at the wall. Leave on the "
        "router, and anything that an alarm or someone's health depends on."
    ),
    shipped("Switch off a fridge that you barely use"),
    shipped(
        "If you have a spare fridge or freezer, it runs all year, however little is in it. If "
        "everything fits into one, empty the other, unplug it and let it dry. Make sure that no "
        "child can get shut inside."
    ),
    shipped("Put screens and chargers on a switched strip"),
    shipped(
        "One switch or a timer then turns off a whole corner. Leave out the router, and anything "
        "that an alarm or someone's health depends on."
    ),
    shipped("Check what runs on a timer"),
    shipped(
        "If it is a heater, a pump or a water heater, it may keep the times that someone set long "
        "ago. See that each runs only as long as you need it. If you have storage heaters, turn "
        "their input down in mild weather."
    ),
    shipped("Seal the draughts"),
    shipped(
        "Your heating has to replace the warmth that leaks out. Strips around doors and windows "
        "are cheap, and simple to fit. Leave air vents open."
    ),
    shipped("Boil only what you will drink"),
    shipped(
        "If you use an electric kettle, it heats all the water in it, whether you pour it or not. "
        "Fill it with the cup that you are going to use."
    ),
    shipped("Warm or cool the room that you are in"),
    shipped(
        "If you spend the day in one room, close its door and turn the others down, though not so "
        "far that they get damp or freeze."
    ),
    shipped("Let the computer sleep"),
    shipped(
        "If a computer is on for much of the day, set it and its screen to sleep after a few idle "
        "minutes. A screen saver saves nothing."
    ),
    shipped("Cook with the lid on"),
    shipped(
        "If your hob is electric, this shows on your meter: a covered pan boils sooner, and "
        "simmers on a lower setting. Use a ring that is no wider than the pan."
    ),
    shipped("Save the oven for big meals"),
    shipped(
        "If your oven is electric, a microwave or a small air fryer needs less, having far less "
        "space to heat. When the oven is on, fill it and keep the door shut."
    ),
    shipped("Run the dishwasher full, on eco"),
    shipped(
        "If you have one, its eco programme takes longer because it heats the water less. Scrape "
        "plates, and skip the rinse under a hot tap."
    ),
    shipped("Change the last halogen bulbs for LEDs"),
    shipped(
        "Start with the lights that burn all evening. An LED gives the same light from much less "
        "electricity, and lasts longer."
    ),
    shipped("Take shorter showers"),
    shipped(
        "Every litre that runs away had to be heated. A song or a small timer makes a short shower "
        "easy to keep to."
    ),
    shipped(
        "For a week or more, it need not reheat water that nobody uses. Keep it safe from frost. "
        "Bacteria can grow in lukewarm water, so when you are back, heat it fully for some hours, "
        "as its manual says, and run the taps before you shower. Take care: the water can scald."
    ),
    shipped("Fit a water-saving shower head"),
    shipped(
        "It sprays less water at a pressure that feels the same, so there is less to heat. It is "
        "worth it if yours fills a 4-litre (1-gallon) bucket in 25 seconds or less. Check that it "
        "suits your shower first."
    ),
    shipped("Insulate the tank and its pipes"),
    shipped(
        "If you have a tank and it feels warm, it is losing heat. Foam sleeves and a jacket are "
        "simple to fit. Leave the thermostat, the wiring, the relief valve and any air vents "
        "uncovered."
    ),
    shipped("Turn the hot tub down between uses"),
    shipped(
        "Warm water loses heat around the clock. Close the cover as soon as you get out, and lower "
        "the temperature when you won't use it for some days. Keep its filter, water treatment "
        "and frost protection running."
    ),
    shipped("Replace a waterlogged hot tub cover"),
    shipped(
        "A cover that has grown heavy has soaked up water, and hardly insulates any more. A new "
        "one should close tightly all the way round."
    ),
    shipped("Keep the heat out before you cool"),
    shipped(
        "On hot days, close blinds on the sunny side and air the rooms at night. A fan cools your "
        "skin, so you can set the air conditioner a little warmer."
    ),
    shipped("Clean the air conditioner's filter if it is dirty"),
    shipped(
        "A dusty filter makes it run longer for the same cooling. Look at it once a month in the "
        "season."
    ),
    shipped("Shade sunny windows from outside"),
    shipped(
        "An awning or a shutter stops the sun before it passes the glass, which a curtain cannot "
        "do."
    ),
    shipped("Wash full loads, and wash them cool"),
    shipped(
        "Most of a washing machine's electricity heats water. Everyday clothes come clean on a "
        "cool programme."
    ),
    shipped("Let the air do the drying"),
    shipped(
        "If you use a tumble dryer, it needs more electricity than the wash before it. Spin at the "
        "highest speed that the clothes allow, and hang them outside or in an aired room."
    ),
    shipped("If you buy a dryer, choose a heat-pump model"),
    shipped(
        "It reuses its warm air, where others blow it away. The more loads you dry, the more that "
        "matters."
    ),
    shipped("Have consoles and gaming computers switch off"),
    shipped(
        "A paused game can draw nearly as much as one being played. Turn on automatic power-down, "
        "and choose the energy-saving rest mode."
    ),
    shipped("Help an older fridge along"),
    shipped(
        "Defrost it when ice builds up, and check that the door seals. Now and then, unplug it and "
        "dust the coils at the back. Set the fridge to 4 °C (40 °F) and the freezer to −18 °C (0 "
        "°F), and no colder."
    ),
    shipped("Compare labels when an appliance wears out"),
    shipped(
        "Look at the kWh on the label as well as at its class: a large efficient model can use "
        "more than a smaller one."
    ),
    shipped("Try the heating one degree lower"),
    shipped(
        "A warmer home loses heat faster. Turn it down by 1 °C (2 °F), day and night, and see "
        "after a week whether anyone has noticed. Stay at 18 °C (64 °F) or above, and warmer for "
        "babies and for anyone who is old or ill."
    ),
    shipped("Turn the heating down at night or while you are out"),
    shipped(
        "A home loses less heat while it is cooler. The figure is for 6 to 8 °C (10 to 15 °F) less "
        "for eight hours a day, and a smaller step saves less. With storage heaters, turn down "
        "their input instead. Keep it warm for babies, and for anyone who is old or ill."
    ),
    shipped("Let the heat pump run low and steady"),
    shipped(
        "It works best at one even temperature. A sudden rise can switch on its backup heater, "
        "which needs far more electricity. If it warms radiators or floors, lower its heating "
        "curve a step at a time, for as long as the rooms stay warm."
    ),
    shipped("Have the heat pump serviced if it has been neglected"),
    shipped(
        "Dirty filters and coils, or too little refrigerant, make it work harder. Ask the "
        "technician also when the backup heater comes on. The figure is for one that has been "
        "badly neglected, and a well-kept one gains little."
    ),
    shipped("Get a quote for a heat pump"),
    shipped(
        "It brings in warmth from outside, so it needs much less electricity than electric "
        "radiators, storage heaters or an electric furnace. It is a large purchase: compare "
        "several quotes, and ask about grants. If you rent, ask your landlord."
    ),
    shipped("Fit a thermostat with a timer"),
    shipped(
        "If yours has none, it can turn the heating down while you sleep or are out, so that "
        "nobody has to remember. The figure is for 6 to 8 °C (10 to 15 °F) less for eight hours a "
        "day. Leave the wiring to an electrician."
    ),
    shipped("Insulate the roof and seal the house's leaks"),
    shipped(
        "Insulation in the loft and under the floor keeps the heat that you have paid for, once "
        "the gaps are sealed. An older house gains most. An energy adviser can find the leaks, and "
        "see that enough fresh air still gets in."
    ),
    shipped("Make your next water heater a heat-pump model"),
    shipped(
        "It takes its heat from the air around it, so it needs much less electricity than a plain "
        "electric tank. It needs some space, and it hums. Choose one before the old tank fails, "
        "when there is no time to compare."
    ),
    shipped("Set the air conditioning one degree warmer"),
    shipped(
        "Raise it by 1 °C (2 °F), and let a fan make up the difference. In a heat wave, keep it "
        "cool enough for babies, pets and anyone who is old or ill."
    ),
    shipped("Stop the dryer as soon as the clothes are dry"),
    shipped(
        "If it can sense dampness, choose that programme and not a fixed time. Dry towels apart "
        "from light things, so that neither waits for the other. A load that you hang up needs no "
        "electricity at all."
    ),
    shipped("Charge the car in your cheapest hours"),
    shipped(
        "If your tariff has cheaper hours, set the timer in the car or its charger to them. The "
        "car takes the same electricity, and you pay less for it."
    ),
    shipped("Set your timers to your cheapest hours"),
    shipped(
        "If your tariff has cheaper hours, see that a water heater, storage heater, pump or "
        "charger runs in them. A timer's clock can drift, or miss a change of the clocks. If your "
        "supplier switches it, ask them."
    ),
    shipped("Find your hungriest appliances"),
    shipped(
        "Whatever makes heat or cold uses the most. Borrow a plug-in power meter, and leave it on "
        "each suspect for a few days. Then start with the largest: run it less often, fuller or "
        "cooler."
    ),
]


def translate_tips(languages: Collection[str], **kwargs: Any) -> None:
    """Word every shipped tip in the languages that the study has just chosen."""
    for tip in Tip.objects.all():
        add_wordings(tip, languages)


def add_wordings(tip: Tip, languages: Collection[str]) -> None:
    if tip.copy_shipped_translations(languages):
        tip.save(update_fields=["translations"])
