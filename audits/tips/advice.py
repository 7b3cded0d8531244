"""A tip as one home is given it, in words."""

from dataclasses import dataclass
from decimal import Decimal

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from audits.models import Needs, Subject, Tip
from audits.summary.wording import dates
from audits.tips.ranges import Range
from audits.tips.sizes import Method, Size
from audits.tips.worth import Worth
from common.formatting import grouped, percentage
from common.period import YEAR_DAYS
from modeling.methods.baseline.results import Breakdown, EndUse
from tariffs.money import Money

IF_IT_HAS = {
    # Translators: these clauses follow "If" and "You said that".
    Subject.HEATING: gettext_lazy("you heat with electricity"),
    Subject.COOLING: gettext_lazy("you use air conditioning"),
    Subject.HOT_WATER: gettext_lazy("you heat water with electricity"),
    Subject.SHOWERS: gettext_lazy("you heat water with electricity"),
    Subject.DRYER: gettext_lazy("you use a tumble dryer"),
    Subject.CAR: gettext_lazy("you charge a car at home"),
}
IF_IT_IS = {
    # Translators: these clauses follow "If".
    Needs.HEAT_PUMP: gettext_lazy("you heat with a heat pump"),
    Needs.NO_HEAT_PUMP: gettext_lazy("you have no heat pump"),
    Needs.HOUSE: gettext_lazy("you live in a house"),
}
IF_THAT_IS = {
    Needs.HEAT_PUMP: gettext_lazy("yours is a heat-pump model"),
    Needs.NO_HEAT_PUMP: gettext_lazy("yours isn't a heat-pump model"),
}
SAVES = {
    # Translators: in these, the share is such as "5% to 10%", "about 10%" or "up to 10%".
    Subject.HEATING: gettext_lazy("This saves %(share)s of your heating."),
    Subject.COOLING: gettext_lazy("This saves %(share)s of your cooling."),
    Subject.ALWAYS_ON: gettext_lazy("This saves %(share)s of what is always on."),
    Subject.BLOCK: gettext_lazy("This saves %(share)s of your regular block."),
    Subject.HOT_WATER: gettext_lazy("This saves %(share)s of your hot water."),
    Subject.SHOWERS: gettext_lazy("This saves %(share)s of the hot water for your showers."),
    Subject.DRYER: gettext_lazy("This saves %(share)s of your dryer's electricity."),
    Subject.CAR: gettext_lazy("This saves %(share)s of your car's charging."),
    Subject.REST: gettext_lazy("This saves %(share)s of everything else that you use."),
}


@dataclass(frozen=True)
class Advice:
    """A tip that fits a home, what it is worth there, and why it is given."""

    tip: Tip
    size: Size
    worth: Worth
    year: Breakdown | None
    currency: str
    doubts: tuple[Subject | Needs, ...] = ()  # what it takes for granted, and the home has not said
    reason: str = ""  # the answer, guess or shape that called for it
    questions: frozenset[int] = frozenset()  # whose answers it follows from
    is_guessed: bool = False

    @property
    def subject(self) -> Subject:
        return self.tip.acts_on

    @property
    def is_habit(self) -> bool:
        return self.tip.kind == Tip.Kind.HABIT

    @property
    def has_figure(self) -> bool:
        return bool(self.worth.kwh or self.worth.money)

    @property
    def condition(self) -> str:
        """Return such words as "If you heat with electricity", or an empty string."""
        is_if = IF_IT_IS if self.subject == Subject.HEATING else IF_IT_IS | IF_THAT_IS
        doubts = self.doubts
        if self.subject == Subject.HEATING and Needs.HEAT_PUMP in doubts:
            doubts = (Needs.HEAT_PUMP,)  # which is electric
        match [IF_IT_HAS[each] if isinstance(each, Subject) else is_if[each] for each in doubts]:
            case [one]:
                return _("If %(condition)s") % {"condition": one}
            case [first, second]:
                return _("If %(first)s and %(second)s") % {"first": first, "second": second}
        return ""

    @property
    def in_kwh(self) -> str:
        """Return such words as "120 to 340 kWh a year", or an empty string."""
        if (kwh := self.worth.kwh) is None:
            return ""
        amount = _numbers(kwh)
        if self.tip.saves_low == self.tip.saves_high and 0 < kwh.low < kwh.high:
            amount = _("about %(range)s") % {"range": amount}  # its source gives no range
        return _("%(amount)s kWh a year") % {"amount": amount}

    @property
    def in_money(self) -> str:
        if self.worth.money is None:
            return ""
        low, high = self.worth.money
        amount = _between(str(low), str(high), is_from_nothing=not low.amount)
        return _("%(amount)s a year") % {"amount": amount}

    @property
    def saving(self) -> str:
        """Return the saving as one sentence with its condition, or else only the condition."""
        figures = {"condition": self.condition, "kwh": self.in_kwh, "money": self.in_money}
        if self.in_kwh and self.in_money:
            amount = _("%(kwh)s, or %(money)s") % figures
        elif not (amount := self.in_kwh or self.in_money):
            return self._without_a_figure
        if self.condition:
            # Translators: the condition is such as "If you heat with electricity".
            words = _("%(condition)s, this could save %(amount)s.")
        elif self.size.is_of_heaters:
            words = _("On your plug-in heaters, this could save %(amount)s.")
        else:
            words = _("This could save %(amount)s.")
        return words % (figures | {"amount": amount})

    @property
    def _without_a_figure(self) -> str:
        if self.condition:
            return _("%(condition)s, this one is for you.") % {"condition": self.condition}
        if self.size.is_of_heaters:
            words = _("Going by cold days, your plug-in heaters use %(kwh)s kWh a year.")
            return words % {"kwh": _numbers(self.size.kwh.rounded())}
        return ""

    @property
    def cost(self) -> Money | None:
        if self.tip.cost is None:
            return None
        return Money(Decimal(self.tip.cost), self.currency, is_estimate=True)

    @property
    def payback(self) -> str:
        if (years := self.worth.payback_years(self.tip.cost or 0)) is None:
            return ""
        words = ngettext(
            "That is paid back in %(years)s year.",
            "That is paid back in %(years)s years.",
            int(years.high),
        )
        return words % {"years": _numbers(years)}

    @property
    def because(self) -> str:
        """Return why the home gets this tip."""
        if self.reason:
            return self.reason
        if self.size.is_of_heaters:
            return _("Your use rises on cold days, and your only electric heating is plug-in.")
        if self.subject in IF_IT_HAS and self.subject not in self.doubts:
            return _("You said that %(fact)s.") % {"fact": IF_IT_HAS[self.subject]}
        if self.size.part == EndUse.BLOCK and self.year and self.year.block_hours:
            start, end = (f"{hour:02}:00" for hour in self.year.block_hours)
            words = _("Something large ran mostly from %(start)s to %(end)s (%(dates)s).")
            return words % {"start": start, "end": end, "dates": dates(self.year.period)}
        if self.size.part == EndUse.HEATING:
            return _("Your use rises on cold days.")
        if self.size.part == EndUse.COOLING:
            return _("Your use rises on hot days.")
        if self.subject in IF_IT_HAS:
            return _("Your readings would fit that, but they can't tell for sure.")
        is_base = self.size.part == EndUse.ALWAYS_ON
        if is_base and self.year and (kwh := self.year.kwh_of(EndUse.ALWAYS_ON)):
            words = _("What is always on took %(percent)s%% of your electricity (%(dates)s).")
            percent = max(round(100 * kwh / self.year.kwh), 1)
            return words % {"percent": percent, "dates": dates(self.year.period)}
        return _("This suits most homes.")

    @property
    def working(self) -> list[str]:
        """Return the sentences that say how the figure came about, or why there is none."""
        tip = self.tip
        kwh = _numbers(self.size.kwh.rounded())
        use = _("We put that use at %(kwh)s kWh a year.") % {"kwh": kwh}
        if tip.moves_use and self.worth.money:
            words = _(
                "This saves no electricity. It is what the same use would cost less in your "
                "tariff's cheapest hours."
            )
            return [words, use, *self._sizing()]
        if tip.saves_low is None or tip.saves_high is None:
            return []
        share = _between(
            percentage(grouped(tip.saves_low)),
            percentage(grouped(tip.saves_high)),
            is_from_nothing=not tip.saves_low,
        )
        of_heaters = _("This saves %(share)s of what your heaters use.")
        saves = (of_heaters if self.size.is_of_heaters else SAVES[self.subject]) % {"share": share}
        if self.size.method == Method.UNKNOWN:
            return [saves, _("We don't have the readings yet to say how much that is for you.")]
        if self.worth.kwh is None:
            return [saves, _("That is too little to show in your readings.")]
        return [saves, use, *self._sizing()]

    def _sizing(self) -> list[str]:
        if self.size.method == Method.MEASURED:
            sentences = [_("That comes from your own readings.")]
        elif self.size.method == Method.SHARE:
            sentences = [_("Your readings don't set it apart, so we take a typical share.")]
        else:
            sentences = [_("A meter can't set it apart, so we start from a typical amount.")]
        if self.year is None:
            return sentences
        if self.size.method != Method.MEASURED:
            if self.size.part == EndUse.BLOCK:
                sentences.append(_("We take it to be within your regular block."))
            else:
                sentences.append(_("On your usage page it is within “Everything else”."))
        if len(self.year.period) < YEAR_DAYS and self.size.method != Method.TYPICAL:
            # Translators: the dates are such as "March 2026" or "3 March – 5 June 2026".
            words = _("We have only %(dates)s, so we allow for the seasons, and for more doubt.")
            sentences.append(words % {"dates": dates(self.year.period)})
        return sentences


def _numbers(amount: Range) -> str:
    return _between(grouped(amount.low), grouped(amount.high), is_from_nothing=not amount.low)


def _between(low: str, high: str, *, is_from_nothing: bool) -> str:
    if is_from_nothing:
        words = _("up to %(high)s")
    else:
        words = _("about %(high)s") if low == high else _("%(low)s to %(high)s")
    return words % {"low": low, "high": high}
