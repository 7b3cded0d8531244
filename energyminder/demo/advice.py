"""What the simulated town's moderator has allowed to be guessed, and which tips they have tied."""

from datetime import datetime

from audits.models import Tip
from households.models import User
from questions import moderation
from questions.models import Question

GUESSED = {
    "electric_cooking": ("cook with electricity", "don't cook with electricity"),
    "home_by_day": ("have someone at home by day", "are empty on workdays"),
    "seed_electric_water": ("heat their water with electricity", "have no electric hot-water tank"),
}
# Seeded tips that one of the town's questions fits better: its key, and the answers.
RETIED = {
    "Cook with the lid on": ("electric_cooking", [1]),
    "Save the oven for big meals": ("electric_cooking", [1]),
    "Warm or cool the room that you are in": ("home_by_day", [1]),
    "Let the computer sleep": ("home_by_day", [1]),
    "Let the air do the drying": ("dryer", [1]),
    "If you buy a dryer, choose a heat-pump model": ("dryer", [1]),
    "Seal the draughts": ("heating", [1, 2]),
    "Change the last halogen bulbs for LEDs": ("led_bulbs", [1, 2, 3]),
}


def prepare(moderator: User, now: datetime) -> None:
    questions = Question.objects.in_bulk(field_name="key")
    for key, phrases in GUESSED.items():
        moderation.allow_guesses(questions[key], *phrases, by=moderator, now=now)
    for title, (key, answers) in RETIED.items():
        tie = {"question": questions[key], "answers": answers, "shape": "", "at_least": None}
        Tip.objects.filter(title=title).update(**tie)
    Tip.objects.create(
        title="Let the parked car rest",
        text="Heating the cabin long before you leave, or keeping its cameras on at home, uses "
        "electricity that never moves the car.",
        question=questions["electric_car"],
        answers=[1],
    )
