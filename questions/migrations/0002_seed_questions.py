"""The six questions that every study starts with, under reserved keys."""

from typing import Any

from django.apps.registry import Apps
from django.db import migrations

SEEDS: list[dict[str, Any]] = [
    {
        "key": "seed_air_conditioning",
        "text": "When the weather is hot, we usually run air conditioning.",
        "kind": "agree",
        "category": "cooling",
        "why": "An air conditioner can run for hours on a hot day.",
    },
    {
        "key": "seed_hot_tub",
        "text": "Is there a hot tub at your home?",
        "kind": "yes_no",
        "category": "hot water",
        "why": "A hot tub keeps a lot of water warm, day and night.",
    },
    {
        "key": "seed_teenagers",
        "text": "How many teenagers live with you?",
        "kind": "number",
        "unit": "teenagers",
        "minimum": 0,
        "maximum": 12,
        "category": "people",
        "why": "Each one brings more showers, washing and screens.",
    },
    {
        "key": "seed_laundry",
        "text": "In a usual week, how many loads of laundry does your home wash?",
        "kind": "number",
        "unit": "loads",
        "minimum": 0,
        "maximum": 50,
        "category": "appliances",
        "why": "Warming the water and drying the clothes both take heat.",
    },
    {
        "key": "seed_electric_water",
        "text": "Does your hot water come from an electric tank?",
        "kind": "yes_no",
        "category": "hot water",
        "why": "A tank reheats after every shower, and keeps itself warm in between.",
    },
    {
        "key": "seed_efficient_appliances",
        "text": "Our large appliances, like the fridge and washer, are mostly efficient models.",
        "kind": "agree",
        "category": "appliances",
        "why": "Efficient models do the same work with less electricity.",
    },
]


def add_seeds(apps: Apps, editor: object) -> None:
    question = apps.get_model("questions", "Question")
    for seed in SEEDS:
        question.objects.create(**seed, origin="expert", status="approved")


class Migration(migrations.Migration):
    dependencies = [("questions", "0001_initial")]
    operations = [migrations.RunPython(add_seeds)]
