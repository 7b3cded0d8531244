"""The conjoint's forty options: every combination of view, text, kind of tip and chat frame."""

from dataclasses import dataclass
from itertools import product

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from audits.day.charts import View

# The paper compares every view with SHAP's.
VIEWS = [View.SHAP, View.BARS, View.LINE, View.POLAR, View.TEXT]
# Each attribute's name and levels, the reference first.
ATTRIBUTES: dict[str, tuple[StrOrPromise, dict[str, StrOrPromise]]] = {
    "view": (_("View"), {view.value: view.label for view in VIEWS}),
    "text": (_("Explanatory text"), {"no": _("Without text"), "yes": _("With text")}),
    "tip": (_("Kind of tip"), {"curtailment": _("A habit"), "efficiency": _("An investment")}),
    "chat": (_("Chat frame"), {"no": _("As a card"), "yes": _("As a chat")}),
}
# By the example's subject and the kind of tip.
TIPS = {
    "cooking": {
        "curtailment": _("Put a lid on the pan, and turn the heat down once it boils."),
        "efficiency": _("When your hob is due for replacing, choose an induction one."),
    },
    "water": {
        "curtailment": _("Take shorter showers, and rinse the dishes in cold water."),
        "efficiency": _("Fit a water-saving shower head, and insulate the hot pipes."),
    },
    "dryer": {
        "curtailment": _("Hang the washing up to dry whenever the weather allows."),
        "efficiency": _("When your dryer is due for replacing, choose one with a heat pump."),
    },
    "heaters": {
        "curtailment": _("Switch the heater off whenever you leave the room."),
        "efficiency": _("Buy a heater with a thermostat, and seal draughty windows."),
    },
    "cooling": {
        "curtailment": _("Set the cooling a degree warmer, and close the blinds by day."),
        "efficiency": _("Fit outside blinds to the windows that get the most sun."),
    },
}


@dataclass(frozen=True)
class Option:
    """One level of each of the `ATTRIBUTES`."""

    view: str
    text: str
    tip: str
    chat: str


OPTIONS = [Option(*levels) for levels in product(*(each[1] for each in ATTRIBUTES.values()))]
