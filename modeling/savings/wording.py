"""A list's total in words, for its page, the API and the command."""

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from common.charts import Chart, Series
from common.formatting import grouped
from common.privacy_gate import MAX_SHARE, MIN_HOMES
from common.set_history import MIN_CHANGE
from modeling.methods.savings.results import Saving, Verdict, chance_difference, verdict_on_total
from modeling.savings.results import LeftOut, ListTotal, NoTotal

WARNING = _(
    "Volunteers are no random sample. Homes that sign up may have been about to use less anyway, "
    "so this shows what changed, and not what caused it. Only a trial can show that."
)
LEFT_OUT = {
    LeftOut.UNKNOWN: _("Not among the utility's meters"),
    LeftOut.BASELINE: _("Without a usable baseline, or not to be used"),
    LeftOut.AFTER_END: _("Changed after the last day that counts"),
    LeftOut.REPORTING: _("Too early to tell, or too few readings since the change"),
    LeftOut.PRIVACY: _("Held back, so that no single home shows through"),
}
NO_TOTAL = {
    NoTotal.FEW_HOMES: (
        _("Not enough homes for a total"),
        _(
            "A total needs %(homes)d homes with three weeks of readings before their change, and "
            "some since."
        ),
    ),
    NoTotal.LARGE_HOMES: (
        _("No total, as the largest homes would show through"),
        _(
            "No home may make up more than %(percent)d%% of a total. Without those that would, "
            "fewer than %(homes)d are left. Add more meters to the list."
        ),
    ),
    NoTotal.LIKE_EARLIER: (
        _("No total, as this list is too like an earlier one"),
        _(
            "Adding and subtracting totals must never leave fewer than %(change)d homes. Holding "
            "some back for that leaves too few. Add at least %(change)d meters that no list has "
            "had, or ask the operator for this list's total."
        ),
    ),
}


def headline(total: ListTotal) -> str:
    if total.saving:
        return verdict(total.saving)
    return str(NO_TOTAL[total.why_none or NoTotal.FEW_HOMES][0])


def explanation(total: ListTotal) -> str:
    if total.saving:
        return beside_chance(total.saving)
    rules = {"homes": MIN_HOMES, "percent": round(100 * MAX_SHARE), "change": MIN_CHANGE}
    return NO_TOTAL[total.why_none or NoTotal.FEW_HOMES][1] % rules


def verdict(total: Saving) -> str:
    sentence = {
        Verdict.SAVED: gettext("These homes used %(percent)s%% less than expected"),
        Verdict.USED_MORE: gettext("These homes used %(percent)s%% more than expected"),
        Verdict.UNCLEAR: gettext("No clear saving or rise"),
    }[verdict_on_total(total)]
    return sentence % {"percent": grouped(100 * abs(total.share))}


def beside_chance(total: Saving) -> str:
    """Say how large a difference it takes, since one outside the 80% range may still be unclear."""
    share = chance_difference(total) / total.expected_kwh if total.expected_kwh else 0
    sentence = gettext(
        "Without any change, such a list can be %(percent)s%% off by chance. That is its 95%% "
        "range, which the verdict rests on."
    )
    return sentence % {"percent": grouped(100 * share)}


def left_out(total: ListTotal) -> list[tuple[str, int]]:
    return [
        (str(text), total.left_out[why]) for why, text in LEFT_OUT.items() if why in total.left_out
    ]


def chart(saving: Saving, homes: int) -> Chart:
    return Chart(
        "beside",
        gettext("An average home"),
        [gettext("Expected"), gettext("Used")],
        [Series("kWh", "bars", [round(saving.expected_kwh / homes), round(saving.kwh / homes)])],
        mine=1,
        horizontal=True,
    )
